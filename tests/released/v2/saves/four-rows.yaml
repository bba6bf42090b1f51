dicelang_save: 1
game: Four Rows
players: [Ann, Zoë]
bots: {}
first: []
seed: 5
manual_dice: false
practice: false
options: {}
rules:
- name: rulesets/four-rows.dice
  text: |
    game "Four Rows"
    about "Cross numbers off from left to right, in four rows. Everyone may use the white dice."
    players 1 or more

    choices rows: red, yellow, green, blue

    explain "Red and yellow run from 2 up to 12; green and blue from 12 down to 2."
    table last_number for rows: 12, 12, 2, 2

    turn has white = 2d6
    turn has coloured = 1d6 for each row in rows
    explain ""
    turn has used = no, not shown
    explain "Each player has four rows, red, yellow, green and blue, with nothing crossed off."
    player has crossed = {} for each row in rows
    player has misses = 0
    game has locked = rows - rows

    define further(row, number) = crossed(row) is empty or
      (number > highest(crossed(row)) if last_number(row) is 12 else number < lowest(crossed(row)))
    define allowed(row, number) = number is not last_number(row) or size(crossed(row)) >= 5

    on turn start
      throw white
      explain "Throw the coloured die of each row that is not locked."
      for each row in rows - locked: throw coloured(row)
      ask everyone at once to cross or pass
      explain "If two or more rows are locked, the game ends."
      if size(locked) >= 2: end game
      ask me to combine or pass
      explain "If you have crossed nothing off this turn, take a miss and lose 5 points."
      if not used
        add 1 to misses
        subtract 5 from score
      explain "If two or more rows are locked, or you have four misses, the game ends."
      if size(locked) >= 2 or misses is 4: end game

    action cross row from rows - locked "cross off the sum of the white dice"
      explain "The number is the sum of the white dice. It must lie beyond all your crosses in that row."
      only if further(row, total(white)) else "a row is crossed from left to right"
      explain "A row's last number needs at least five of your crosses in that row already."
      only if allowed(row, total(white)) else "the last number of a row needs five crosses before it"
      mark(row, total(white))

    action combine row from rows - locked, number from 2 to 12 "cross off a white die plus the row's"
      explain "The number must be the sum of one white die and that row's die."
      only if number - total(coloured(row)) in white else "no white die and the {row} one make {number}"
      explain "It must lie beyond all your crosses in that row."
      only if further(row, number) else "a row is crossed from left to right"
      explain "A row's last number needs at least five of your crosses in that row already."
      only if allowed(row, number) else "the last number of a row needs five crosses before it"
      mark(row, number)

    action pass "cross nothing": do nothing

    to mark(row, number)
      explain "Cross the number off in that row."
      add number to crossed(row)
      explain "Score a point for each cross that you now have in that row."
      add size(crossed(row)) to score
      explain ""
      if me is active: set used to yes
      explain "If it is the row's last number, score as much again and 1 more. The row is locked, but others who chose it at the same time still cross it off and may lock it too."
      if number is last_number(row)
        say "{me} locks the {row} row."
        add size(crossed(row)) + 1 to score
        add row to locked

    winner has highest score

    test "all may cross the white sum, and the thrower a colour too" with Ann, Bo
      play "1 3; 2; 5; 6; 6; cross red"
      expect Ann's score is 0
      play "cross blue"
      refuse "combine red 3"
      play "combine red 5"
      expect Ann's crossed(red) is {4, 5} and Ann's score is 3 and Bo's score is 1

    test "a thrower who crosses nothing has a miss, and 12 needs five crosses" with Ann, Bo
      play "6 6; 1; 1; 1; 1"
      refuse "cross red"
      play "pass; cross green; pass"
      expect Ann's score is -5 and Ann's misses is 1 and Bo's misses is 0
steps:
- {player: Ann, throw: '1'}
- {player: Zoë, throw: '5'}
- {player: Zoë, throw: 4 4}
- {player: Zoë, throw: '2'}
- {player: Zoë, throw: '1'}
- {player: Zoë, throw: '5'}
- {player: Zoë, throw: '3'}
- {player: Ann, move: cross red}
- {player: Zoë, move: pass}
- {player: Zoë, move: pass}
- {player: Ann, throw: 1 6}
- {player: Ann, throw: '6'}
- {player: Ann, throw: '6'}
- {player: Ann, throw: '1'}
- {player: Ann, throw: '6'}
- {player: Ann, move: pass}
- {player: Zoë, move: cross red}
- {player: Ann, move: pass}
- {player: Zoë, throw: 1 3}
- {player: Zoë, throw: '5'}
- {player: Zoë, throw: '2'}
- {player: Zoë, throw: '2'}
- {player: Zoë, throw: '3'}
- {player: Ann, move: pass}
- {player: Zoë, move: cross blue}
- {player: Zoë, move: pass}
- {player: Ann, throw: 6 6}
- {player: Ann, throw: '5'}
- {player: Ann, throw: '2'}
- {player: Ann, throw: '5'}
- {player: Ann, throw: '1'}
- {player: Ann, move: cross green}
- {player: Zoë, move: pass}
- {player: Ann, move: combine red 11}
- {player: Zoë, throw: 3 5}
- {player: Zoë, throw: '4'}
- {player: Zoë, throw: '3'}
- {player: Zoë, throw: '3'}
- {player: Zoë, throw: '2'}
- {player: Ann, move: cross green}
- {player: Zoë, move: cross yellow}
- {player: Zoë, move: combine green 8}
- {player: Ann, throw: 1 4}
- {player: Ann, throw: '2'}
- {player: Ann, throw: '6'}
- {player: Ann, throw: '6'}
- {player: Ann, throw: '2'}
- {player: Ann, move: cross green}
- {player: Zoë, move: pass}
- {player: Ann, move: pass}
- {player: Zoë, throw: 2 6}
- {player: Zoë, throw: '5'}
- {player: Zoë, throw: '2'}
- {player: Zoë, throw: '5'}
- {player: Zoë, throw: '2'}
- {player: Ann, move: cross blue}
- {player: Zoë, move: pass}
- {player: Zoë, move: pass}
- {player: Ann, throw: 1 2}
- {player: Ann, throw: '5'}
- {player: Ann, throw: '3'}
- {player: Ann, throw: '6'}
- {player: Ann, throw: '4'}
- {player: Ann, move: cross blue}
- {player: Zoë, move: pass}
- {player: Ann, move: pass}
- {player: Zoë, throw: 5 5}
- {player: Zoë, throw: '6'}
- {player: Zoë, throw: '3'}
- {player: Zoë, throw: '5'}
- {player: Zoë, throw: '3'}
- {player: Ann, move: cross yellow}
- {player: Zoë, move: pass}
- {player: Zoë, move: pass}
- {player: Ann, throw: 4 5}
- {player: Ann, throw: '2'}
- {player: Ann, throw: '3'}
- {player: Ann, throw: '5'}
- {player: Ann, throw: '5'}
- {player: Ann, move: pass}
- {player: Zoë, move: pass}
- {player: Ann, move: pass}
- {player: Zoë, throw: 2 4}
- {player: Zoë, throw: '5'}
- {player: Zoë, throw: '1'}
- {player: Zoë, throw: '2'}
- {player: Zoë, throw: '5'}
- {player: Ann, move: pass}
- {player: Zoë, move: pass}
- {player: Zoë, move: combine green 6}
- {player: Ann, throw: 4 4}
- {player: Ann, throw: '6'}
- {player: Ann, throw: '4'}
- {player: Ann, throw: '5'}
- {player: Ann, throw: '2'}
- {player: Ann, move: pass}
- {player: Zoë, move: pass}
- {player: Ann, move: pass}
- {player: Zoë, throw: 3 5}
- {player: Zoë, throw: '3'}
- {player: Zoë, throw: '6'}
- {player: Zoë, throw: '6'}
- {player: Zoë, throw: '4'}
- {player: Ann, move: pass}
- {player: Zoë, move: cross red}
- {player: Zoë, move: combine yellow 9}
- {player: Ann, throw: 5 6}
- {player: Ann, throw: '4'}
- {player: Ann, throw: '2'}
- {player: Ann, throw: '3'}
- {player: Ann, throw: '4'}
- {player: Ann, move: cross yellow}
- {player: Zoë, move: pass}
- {player: Ann, move: pass}
- {player: Zoë, throw: 1 6}
- {player: Zoë, throw: '2'}
- {player: Zoë, throw: '1'}
- {player: Zoë, throw: '2'}
- {player: Zoë, throw: '5'}
- {player: Ann, move: pass}
- {player: Zoë, move: pass}
- {player: Zoë, move: combine green 3}
- {player: Ann, throw: 3 4}
- {player: Ann, throw: '6'}
- {player: Ann, throw: '5'}
- {player: Ann, throw: '5'}
- {player: Ann, throw: '5'}
- {player: Ann, move: pass}
- {player: Zoë, move: pass}
- {player: Ann, move: pass}
- {winners: [Zoë]}
