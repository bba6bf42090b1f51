dicelang_save: 1
game: Summit
players: [Ann, Zoë]
bots: {}
first: []
seed: 5
manual_dice: false
practice: false
options: {}
rules:
- name: rulesets/summit.dice
  text: |
    game "Summit"
    about "Pair four dice into two sums, and climb those columns. Stop in time, or lose the climb."
    players 1 or more

    option summits = 3 from 1 to 11 "the columns that win"

    explain "Columns 2 to 7 have 3, 5, 7, 9, 11 and 13 steps; 8 to 12 have 11, 9, 7, 5 and 3."
    table length for 2 to 12: 3, 5, 7, 9, 11, 13, 11, 9, 7, 5, 3

    player has score = 0, shown as "summits"
    explain "Each player's height is 0 in every column."
    player has height = 0 for each column in 2 to 12
    explain "No marker is on any column."
    turn has marker = 0 for each column in 2 to 12
    turn has hand = 4d6
    game has closed = {}

    define markers_used = count(marker(column) > 0 for column in 2 to 12)
    define thrown(column) = (hand has [a b] and a + b is column) or (hand has [a a] and 2 * a is column)
    define free(column) = column not in closed and marker(column) < length(column) and
      (marker(column) > 0 or markers_used < 3)

    threshold finish: score >= summits ends the game

    on turn start: cast

    to cast
      throw hand
      then climb

    explain "Your turn ends, and what the markers have climbed is lost."
    on no legal move
      say "No column can be climbed: {me} falls back."
      end turn

    action climb column from 2 to 12 "climb this sum, and that of the other two dice if you can"
      explain "Two of the four dice must add up to its number."
      only if thrown(column) else "no two of the dice add up to {column}"
      explain "It must not be closed, nor have a marker at its top. At most three columns may have markers."
      only if free(column) else "column {column} is finished, or you have no marker for it"
      explain "Move its marker up one step. A new marker goes one step above your height there."
      step(column)
      explain "If the other two dice add up to a column that you could now climb, you must climb it too."
      if free(total(hand) - column): step(total(hand) - column)
      then roll or stop

    to step(column)
      set marker(column) to highest(marker(column), height(column)) + 1
      say "Column {column}: step {marker(column)} of {length(column)}."

    action roll "throw again": cast

    action stop "keep what you have climbed"
      explain "Raise your heights to the markers. Each one at the top wins a summit and closes its column."
      for each column in 2 to 12
        if marker(column) is length(column)
          add column to closed
          add 1 to score
          set everyone's height(column) to 0
        set height(column) to highest(marker(column), height(column))
      end turn

    winner has highest score

    test "there are three markers, and a throw that moves none loses the climb" with Ann, Bo
      play "1 2 3 4; climb 3; roll; 4 4 5 5; climb 8"
      expect marker(3) is 1 and marker(7) is 1 and marker(8) is 1 and marker(10) is 0
      play "roll; 6 6 6 6"
      expect me is Bo and Ann's height(3) is 0

    test "a column that is won is closed to all" with Ann, Bo
      play "1 1 1 1; climb 2; stop; 1 1 1 1; climb 2; roll; 1 1 6 6; climb 2; stop; 1 1 3 4"
      expect Bo's score is 1 and Bo's height(12) is 1 and Ann's height(2) is 0
      refuse "climb 2"
steps:
- {player: Ann, throw: '1'}
- {player: Zoë, throw: '5'}
- {player: Zoë, throw: 4 4 4 6}
- {player: Zoë, move: climb 8}
- {player: Zoë, move: stop}
- {player: Ann, throw: 1 2 2 5}
- {player: Ann, move: climb 7}
- {player: Ann, move: stop}
- {player: Zoë, throw: 1 1 4 4}
- {player: Zoë, move: climb 2}
- {player: Zoë, move: stop}
- {player: Ann, throw: 2 3 5 6}
- {player: Ann, move: climb 9}
- {player: Ann, move: roll}
- {player: Ann, throw: 2 3 5 6}
- {player: Ann, move: climb 7}
- {player: Ann, move: roll}
- {player: Ann, throw: 1 2 4 6}
- {player: Ann, move: climb 3}
- {player: Ann, move: roll}
- {player: Ann, throw: 1 2 4 6}
- {player: Ann, move: climb 3}
- {player: Ann, move: stop}
- {player: Zoë, throw: 1 4 6 6}
- {player: Zoë, move: climb 12}
- {player: Zoë, move: stop}
- {player: Ann, throw: 1 3 3 5}
- {player: Ann, move: climb 4}
- {player: Ann, move: roll}
- {player: Ann, throw: 2 5 6 6}
- {player: Ann, move: climb 7}
- {player: Ann, move: stop}
- {player: Zoë, throw: 1 2 3 5}
- {player: Zoë, move: climb 8}
- {player: Zoë, move: stop}
- {player: Ann, throw: 1 2 5 6}
- {player: Ann, move: climb 11}
- {player: Ann, move: stop}
- {player: Zoë, throw: 2 2 2 3}
- {player: Zoë, move: climb 5}
- {player: Zoë, move: stop}
- {player: Ann, throw: 1 1 2 5}
- {player: Ann, move: climb 7}
- {player: Ann, move: roll}
- {player: Ann, throw: 1 2 3 3}
- {player: Ann, move: climb 4}
- {player: Ann, move: stop}
- {player: Zoë, throw: 2 5 6 6}
- {player: Zoë, move: climb 12}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 1 2 4 5}
- {player: Zoë, move: climb 6}
- {player: Zoë, move: stop}
- {player: Ann, throw: 1 2 5 6}
- {player: Ann, move: climb 3}
- {player: Ann, move: stop}
- {player: Zoë, throw: 3 5 5 6}
- {player: Zoë, move: climb 9}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 1 4 6 6}
- {player: Zoë, move: climb 7}
- {player: Zoë, move: stop}
- {player: Ann, throw: 3 3 4 5}
- {player: Ann, move: climb 9}
- {player: Ann, move: stop}
- {player: Zoë, throw: 1 4 4 5}
- {player: Zoë, move: climb 6}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 3 3 4 6}
- {player: Zoë, move: climb 10}
- {player: Zoë, move: stop}
- {player: Ann, throw: 3 3 4 4}
- {player: Ann, move: climb 7}
- {player: Ann, move: stop}
- {player: Zoë, throw: 2 3 4 5}
- {player: Zoë, move: climb 5}
- {player: Zoë, move: stop}
- {player: Ann, throw: 1 2 4 6}
- {player: Ann, move: climb 6}
- {player: Ann, move: roll}
- {player: Ann, throw: 1 2 3 6}
- {player: Ann, move: climb 9}
- {player: Ann, move: stop}
- {player: Zoë, throw: 2 2 3 6}
- {player: Zoë, move: climb 4}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 5 5 6 6}
- {player: Zoë, move: climb 11}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 2 2 4 6}
- {player: Zoë, move: climb 4}
- {player: Zoë, move: stop}
- {player: Ann, throw: 1 2 5 6}
- {player: Ann, move: climb 7}
- {player: Ann, move: roll}
- {player: Ann, throw: 1 3 5 5}
- {player: Ann, move: climb 8}
- {player: Ann, move: stop}
- {player: Zoë, throw: 2 2 4 6}
- {player: Zoë, move: climb 10}
- {player: Zoë, move: stop}
- {player: Ann, throw: 3 5 5 5}
- {player: Ann, move: climb 10}
- {player: Ann, move: stop}
- {player: Zoë, throw: 2 4 4 5}
- {player: Zoë, move: climb 7}
- {player: Zoë, move: stop}
- {player: Ann, throw: 1 1 2 5}
- {player: Ann, move: climb 7}
- {player: Ann, move: roll}
- {player: Ann, throw: 2 3 3 5}
- {player: Ann, move: climb 6}
- {player: Ann, move: roll}
- {player: Ann, throw: 2 3 4 5}
- {player: Ann, move: climb 6}
- {player: Ann, move: roll}
- {player: Ann, throw: 5 5 6 6}
- {player: Zoë, throw: 1 2 3 4}
- {player: Zoë, move: climb 5}
- {player: Zoë, move: stop}
- {player: Ann, throw: 3 5 5 5}
- {player: Ann, move: climb 10}
- {player: Ann, move: stop}
- {player: Zoë, throw: 1 2 2 6}
- {player: Zoë, move: climb 8}
- {player: Zoë, move: stop}
- {player: Ann, throw: 1 2 3 6}
- {player: Ann, move: climb 4}
- {player: Ann, move: stop}
- {player: Zoë, throw: 2 3 5 6}
- {player: Zoë, move: climb 8}
- {player: Zoë, move: stop}
- {player: Ann, throw: 3 3 4 6}
- {player: Ann, move: climb 9}
- {player: Ann, move: roll}
- {player: Ann, throw: 4 5 5 6}
- {player: Ann, move: climb 11}
- {player: Ann, move: roll}
- {player: Ann, throw: 1 2 4 5}
- {player: Ann, move: climb 7}
- {player: Ann, move: stop}
- {player: Zoë, throw: 2 2 3 6}
- {player: Zoë, move: climb 4}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 1 4 4 5}
- {player: Zoë, move: climb 9}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 1 2 5 6}
- {player: Ann, throw: 2 4 6 6}
- {player: Ann, move: climb 12}
- {player: Ann, move: roll}
- {player: Ann, throw: 2 3 5 5}
- {player: Ann, move: climb 8}
- {player: Ann, move: roll}
- {player: Ann, throw: 1 1 2 4}
- {player: Ann, move: climb 6}
- {player: Ann, move: roll}
- {player: Ann, throw: 1 1 2 5}
- {player: Ann, move: climb 6}
- {player: Ann, move: stop}
- {player: Zoë, throw: 1 1 5 5}
- {player: Zoë, move: climb 10}
- {player: Zoë, move: stop}
- {player: Ann, throw: 4 4 5 6}
- {player: Ann, move: climb 8}
- {player: Ann, move: roll}
- {player: Ann, throw: 5 5 5 6}
- {player: Ann, move: climb 10}
- {player: Ann, move: roll}
- {player: Ann, throw: 1 4 4 4}
- {player: Ann, move: climb 8}
- {player: Ann, move: stop}
- {player: Zoë, throw: 4 4 5 6}
- {player: Zoë, move: climb 9}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 2 4 4 6}
- {player: Zoë, move: climb 8}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 2 3 4 5}
- {player: Zoë, move: climb 8}
- {player: Zoë, move: stop}
- {player: Ann, throw: 3 3 4 4}
- {player: Ann, move: climb 6}
- {player: Ann, move: roll}
- {player: Ann, throw: 1 5 6 6}
