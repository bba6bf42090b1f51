dicelang_save: 1
game: Zilch
players: [Ann, Zoë]
bots: {}
first: []
seed: 5
manual_dice: false
practice: false
options: {}
rules:
- name: rulesets/zilch.dice
  text: |
    game "Zilch"
    about "Keep scoring dice and roll on, or bank. A throw that scores nothing loses the turn."
    players 1 or more, anticlockwise, first by highest 1d6

    option target = 10000 "the score that starts the last round"
    option opening = 750 "the least that you may bank the first time"
    option forced_roll = single_throw or always or never "when using all six dice forces a roll"

    explain "You have all six dice in hand."
    turn has hand = 6d6
    explain "The pot is empty."
    turn has pot = 0

    combos points for hand
      one: [1] scores 100
      five: [5] scores 50
      alike: [a a a ...] scores (1000 if a is 1 else 100 * a) + 100 * (size - 3)
      straight: [1 2 3 4 5 6] scores 1000

    define clean_sweep = forced_roll is not never and size(hand) is 6 and hand makes points

    explain "Your first bank of the game must be at least {opening}."
    threshold on_board: pot >= opening unlocks bank
    explain "When someone reaches {target}, everyone else has one last turn."
    threshold finish: score >= target starts the last round

    on turn start: cast

    to cast
      explain "Throw the dice."
      throw hand
      explain "If none of them scores, you lose the pot and your turn ends."
      if hand has no points: zilch
      then keep

    to zilch
      if pot > 0: say "Zilch! {me} loses {pot}."
      else: say "Zilch!"
      end turn

    action keep pick from some of hand "set scoring dice aside"
      explain "Every die that you keep must score."
      only if pick makes points else "every die that you keep must score"
      explain "If all six score in one throw, you must keep them all and roll on."
      only if pick is hand or not clean_sweep else "all six score, so you must keep them all"
      explain ""
      if clean_sweep or (forced_roll is always and pick is hand): then roll
      explain ""
      else: then roll or bank
      explain "Add their points to the pot."
      add points(pick) to pot
      explain "Set them aside."
      remove pick from hand
      explain "If no die is left, take up all six again."
      if hand is empty: reset hand

    action roll "throw the dice that are left": cast

    action bank "add the pot to your score"
      add pot to score
      end turn

    winner has highest score

    strategy cautious "banks as soon as the pot is 300"
      bank if pot >= 300
      keep for highest points(pick)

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
- {player: Ann, throw: '1'}
- {player: Zoë, throw: '5'}
- {player: Zoë, throw: 2 4 4 4 6 6}
- {player: Zoë, move: keep 4 4 4}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 1 2 2}
- {player: Zoë, move: keep 1}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 1 4}
- {player: Zoë, move: keep 1}
- {player: Zoë, move: roll}
- {player: Zoë, throw: '5'}
- {player: Zoë, move: keep 5}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 1 2 3 5 5 6}
- {player: Zoë, move: keep 1 5}
- {player: Zoë, move: bank}
- {player: Ann, throw: 1 1 2 4 4 6}
- {player: Ann, move: keep 1}
- {player: Ann, move: roll}
- {player: Ann, throw: 1 2 3 4 6}
- {player: Ann, move: keep 1}
- {player: Ann, move: roll}
- {player: Ann, throw: 1 4 6 6}
- {player: Ann, move: keep 1}
- {player: Ann, move: roll}
- {player: Ann, throw: 1 3 5}
- {player: Ann, move: keep 1}
- {player: Ann, move: roll}
- {player: Ann, throw: 6 6}
- {player: Zoë, throw: 1 2 2 3 3 5}
- {player: Zoë, move: keep 1}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 1 2 5 5 6}
- {player: Zoë, move: keep 1 5 5}
- {player: Zoë, move: bank}
- {player: Ann, throw: 2 2 2 3 3 6}
- {player: Ann, move: keep 2 2 2}
- {player: Ann, move: roll}
- {player: Ann, throw: 1 2 5}
- {player: Ann, move: keep 5}
- {player: Ann, move: roll}
- {player: Ann, throw: 1 3}
- {player: Ann, move: keep 1}
- {player: Ann, move: roll}
- {player: Ann, throw: '6'}
- {player: Zoë, throw: 1 1 2 3 4 5}
- {player: Zoë, move: keep 1 1 5}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 1 2 6}
- {player: Zoë, move: keep 1}
- {player: Zoë, move: bank}
- {player: Ann, throw: 2 3 4 5 5 6}
- {player: Ann, move: keep 5 5}
- {player: Ann, move: roll}
- {player: Ann, throw: 1 4 6 6}
- {player: Ann, move: keep 1}
- {player: Ann, move: roll}
- {player: Ann, throw: 3 4 5}
- {player: Ann, move: keep 5}
- {player: Ann, move: roll}
- {player: Ann, throw: 4 4}
- {player: Zoë, throw: 3 3 3 4 4 6}
- {player: Zoë, move: keep 3 3 3}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 3 3 4}
- {player: Ann, throw: 2 3 4 5 5 6}
- {player: Ann, move: keep 5 5}
- {player: Ann, move: roll}
- {player: Ann, throw: 1 2 4 6}
- {player: Ann, move: keep 1}
- {player: Ann, move: roll}
- {player: Ann, throw: 1 2 6}
- {player: Ann, move: keep 1}
- {player: Ann, move: roll}
- {player: Ann, throw: 2 6}
- {player: Zoë, throw: 2 3 5 5 6 6}
- {player: Zoë, move: keep 5 5}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 2 2 4 6}
- {player: Ann, throw: 1 2 5 5 5 6}
- {player: Ann, move: keep 5}
- {player: Ann, move: roll}
- {player: Ann, throw: 1 3 5 5 6}
- {player: Ann, move: keep 1 5}
- {player: Ann, move: roll}
- {player: Ann, throw: 2 2 6}
- {player: Zoë, throw: 3 3 4 5 5 5}
- {player: Zoë, move: keep 5 5 5}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 2 4 5}
- {player: Zoë, move: keep 5}
- {player: Zoë, move: bank}
- {player: Ann, throw: 1 1 1 2 2 5}
- {player: Ann, move: keep 5}
- {player: Ann, move: roll}
- {player: Ann, throw: 1 2 3 3 5}
- {player: Ann, move: keep 1}
- {player: Ann, move: roll}
- {player: Ann, throw: 2 3 4 5}
- {player: Ann, move: keep 5}
- {player: Ann, move: roll}
- {player: Ann, throw: 5 6 6}
- {player: Ann, move: keep 5}
- {player: Ann, move: roll}
- {player: Ann, throw: 1 4}
- {player: Ann, move: keep 1}
- {player: Ann, move: roll}
- {player: Ann, throw: '5'}
- {player: Ann, move: keep 5}
- {player: Ann, move: roll}
- {player: Ann, throw: 1 2 2 3 5 6}
- {player: Ann, move: keep 1 5}
- {player: Ann, move: roll}
- {player: Ann, throw: 1 2 3 6}
- {player: Ann, move: keep 1}
- {player: Ann, move: roll}
- {player: Ann, throw: 2 3 5}
- {player: Ann, move: keep 5}
- {player: Ann, move: roll}
- {player: Ann, throw: 3 4}
- {player: Zoë, throw: 3 3 4 5 5 6}
- {player: Zoë, move: keep 5}
- {player: Zoë, move: bank}
- {player: Ann, throw: 1 2 2 3 4 5}
- {player: Ann, move: keep 5}
- {player: Ann, move: roll}
- {player: Ann, throw: 2 2 2 3 6}
- {player: Ann, move: keep 2 2 2}
- {player: Ann, move: roll}
- {player: Ann, throw: 4 5}
- {player: Ann, move: keep 5}
- {player: Ann, move: roll}
- {player: Ann, throw: '5'}
- {player: Ann, move: keep 5}
- {player: Ann, move: roll}
- {player: Ann, throw: 2 4 4 4 6 6}
- {player: Ann, move: keep 4 4 4}
- {player: Ann, move: roll}
- {player: Ann, throw: 2 5 5}
- {player: Ann, move: keep 5 5}
- {player: Ann, move: bank}
- {player: Zoë, throw: 1 1 2 3 4 5}
- {player: Zoë, move: keep 5}
- {player: Zoë, move: bank}
- {player: Ann, throw: 1 1 2 2 5 5}
- {player: Ann, move: keep 1}
- {player: Ann, move: roll}
- {player: Ann, throw: 1 1 3 5 5}
- {player: Ann, move: keep 1 1}
- {player: Ann, move: bank}
- {player: Zoë, throw: 1 3 4 4 5 6}
- {player: Zoë, move: keep 1 5}
- {player: Zoë, move: bank}
- {player: Ann, throw: 3 3 5 5 5 6}
- {player: Ann, move: keep 5 5 5}
- {player: Ann, move: roll}
- {player: Ann, throw: 1 4 4}
- {player: Ann, move: keep 1}
- {player: Ann, move: roll}
- {player: Ann, throw: 5 6}
- {player: Ann, move: keep 5}
- {player: Ann, move: roll}
- {player: Ann, throw: '2'}
- {player: Zoë, throw: 2 3 3 4 5 6}
- {player: Zoë, move: keep 5}
- {player: Zoë, move: bank}
- {player: Ann, throw: 2 2 3 3 4 4}
- {player: Zoë, throw: 1 2 5 5 6 6}
- {player: Zoë, move: keep 5}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 3 5 5 6 6}
- {player: Zoë, move: keep 5}
- {player: Zoë, move: bank}
- {player: Ann, throw: 1 3 4 5 5 6}
- {player: Ann, move: keep 1 5}
- {player: Ann, move: bank}
- {player: Zoë, throw: 2 2 3 4 5 6}
- {player: Zoë, move: keep 5}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 1 4 4 5 6}
- {player: Zoë, move: keep 1 5}
- {player: Zoë, move: bank}
- {player: Ann, throw: 1 2 2 2 3 4}
- {player: Ann, move: keep 2 2 2}
- {player: Ann, move: roll}
- {player: Ann, throw: 2 3 4}
- {player: Zoë, throw: 1 1 2 4 4 5}
- {player: Zoë, move: keep 1 1 5}
- {player: Zoë, move: bank}
- {player: Ann, throw: 1 2 2 3 3 6}
- {player: Ann, move: keep 1}
- {player: Ann, move: bank}
- {player: Zoë, throw: 2 2 2 2 3 6}
