(comment) @comment
(text) @string
(number) @constant.numeric
(sign) @operator

((word) @keyword
  (#any-of? @keyword
    "about" "action" "add" "after" "again" "also" "and" "anticlockwise" "any" "as" "ask" "at"
  "based" "before" "best" "box" "by" "categories" "change" "choices" "clockwise" "columns"
  "combos" "define" "die" "digits" "do" "draw" "drop" "each" "eliminate" "else" "end" "ended"
  "ends" "expect" "explain" "fill" "first" "for" "from" "game" "goes" "has" "hidden" "highest"
  "if" "in" "is" "last" "left" "let" "lowest" "makes" "means" "more" "most" "move" "next" "no"
  "not" "nothing" "of" "on" "once" "only" "opposite" "option" "or" "order" "owner" "per" "play"
  "player" "players" "ranking" "read" "refuse" "remove" "reset" "rest" "reverse" "round" "rounds"
  "say" "scores" "seats" "secret" "seen" "set" "show" "shown" "sitting" "some" "starts" "strategy"
  "subtract" "table" "team" "teams" "test" "the" "then" "threshold" "throw" "times" "to"
  "together" "turn" "unlocks" "until" "where" "while" "wild" "winner" "wins" "with" "word" "yes"))
