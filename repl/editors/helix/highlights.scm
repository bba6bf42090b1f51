(comment) @comment
(text) @string
(number) @constant.numeric
(sign) @operator

((word) @keyword
  (#any-of? @keyword
    "about" "action" "add" "after" "again" "also" "and" "anticlockwise" "any" "as" "ask" "at"
  "based" "before" "best" "box" "by" "cards" "categories" "change" "choices" "clockwise" "columns"
  "combos" "copies" "copy" "define" "die" "digits" "do" "draw" "drop" "each" "eliminate" "else"
  "end" "ended" "ends" "expect" "explain" "fill" "first" "for" "from" "game" "goes" "hands" "has"
  "hidden" "highest" "if" "in" "is" "last" "left" "let" "lowest" "makes" "means" "more" "most"
  "move" "next" "no" "not" "nothing" "of" "on" "once" "only" "opposite" "option" "or" "order"
  "out" "owner" "pays" "per" "play" "player" "players" "put" "ranked" "ranking" "read" "refuse"
  "remove" "reset" "rest" "reverse" "round" "rounds" "say" "score" "scores" "seats" "secret"
  "seen" "set" "show" "shown" "sit" "sitting" "some" "starts" "strategy" "subtract" "table" "take"
  "team" "teams" "test" "the" "then" "threshold" "throw" "times" "to" "together" "top" "turn"
  "unlocks" "until" "weight" "where" "while" "wild" "winner" "wins" "with" "word" "worst" "yes"))
