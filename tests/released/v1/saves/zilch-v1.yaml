dicelang_save: 1
game: Zilch
players: [Zoë, 'no', 李雷]
bots: {}
first: []
seed: 1
manual_dice: true
practice: false
options: {target: '5000'}
rules:
- name: rulesets/zilch.dice
  text: |
    game "Zilch"
    about "Keep scoring dice and roll on, or bank. A throw that scores nothing loses the turn."
    players 1 or more, anticlockwise, first by highest 1d6

    option target = 10000 "the score that starts the last round"
    option opening = 750 "the least that you may bank the first time"
    option forced_roll = single_throw or always or never "when using all six dice forces a roll"

    turn has hand = 6d6
    turn has pot = 0

    combos points for hand
      one: [1] scores 100
      five: [5] scores 50
      alike: [a a a ...] scores (1000 if a is 1 else 100 * a) + 100 * (size - 3)
      straight: [1 2 3 4 5 6] scores 1000

    define clean_sweep = forced_roll is not never and size(hand) is 6 and hand makes points

    threshold on_board: pot >= opening unlocks bank
    threshold finish: score >= target starts the last round

    on turn start: cast

    to cast
      throw hand
      if hand has no points: zilch
      then keep

    to zilch
      if pot > 0: say "Zilch! {me} loses {pot}."
      else: say "Zilch!"
      end turn

    action keep pick from some of hand "set scoring dice aside"
      only if pick makes points else "every die that you keep must score"
      only if pick is hand or not clean_sweep else "all six score, so you must keep them all"
      if clean_sweep or (forced_roll is always and pick is hand): then roll
      else: then roll or bank
      add points(pick) to pot
      remove pick from hand
      if hand is empty: reset hand

    action roll "throw the dice that are left": cast

    action bank "add the pot to your score"
      add pot to score
      end turn

    winner has highest score

    expect points scores 300 with [2 2 2 2]
    expect points scores 1300 with [1 1 1 1 1 1]
    expect points scores 500 with [2 2 2 3 3 3]
    expect points scores 0 with [2 2 3 3 4 4]

    test "the first bank needs the opening, and later ones do not" with Ann
      play "6 6 6 1 2 3; keep 6 6 6 1"
      refuse "bank"
      play "roll; 5 2; keep 5; bank; 5 2 3 4 6 6; keep 5; bank"
      expect score is 800

    test "six dice used over two throws may be banked, unless the roll is always forced" with Ann
      option forced_roll = always
      play "6 6 6 2 3 4; keep 6 6 6; roll; 2 2 2; keep 2 2 2"
      refuse "bank"

    test "with no forced roll, a straight may be banked" with Ann
      option forced_roll = never
      play "1 2 3 4 5 6; keep 1 2 3 4 5 6; bank"
      expect score is 1000
steps:
- {player: Zoë, throw: '6'}
- {player: 'no', throw: '2'}
- {player: 李雷, throw: '3'}
- {player: Zoë, throw: 1 1 1 5 5 5}
- {player: Zoë, move: keep 1 1 1 5 5 5}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 2 2 3 3 4 5}
- {player: Zoë, move: keep 5}
- {player: Zoë, move: bank}
- {player: 李雷, throw: 1 2 3 6 6 6}
- {player: 李雷, move: keep 1 6 6 6}
- {player: 李雷, move: roll}
- {player: 李雷, throw: 1 4}
- {player: 李雷, move: keep 1}
- {player: 李雷, move: bank}
- {player: 'no', throw: 2 2 3 3 4 6}
- {player: Zoë, throw: 1 2 3 3 5 6}
