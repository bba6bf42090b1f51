dicelang_save: 1
game: Pig
players: [Ann, Zoë]
bots: {}
first: []
seed: 5
manual_dice: false
practice: false
options: {}
rules:
- name: rulesets/pig.dice
  text: |
    game "Pig"
    about "Roll one die as often as you dare. A 1 loses the turn's points."
    players 1 or more

    option target = 100 "the score that wins"

    turn has hand = 1d6
    turn has pot = 0

    threshold finish: score >= target ends the game

    action roll "throw the die"
      throw hand
      if hand is [1]
        say "A 1: {me} scores nothing."
        end turn
      add total(hand) to pot

    action hold "add the pot to your score"
      only if pot > 0 else "there is nothing to hold yet"
      add pot to score
      end turn

    winner has highest score

    test "a 1 loses the pot but not the score" with Ann, Bo
      refuse "hold"
      play "roll; 6; hold; roll; 1; roll; 5; roll; 1"
      expect Ann's score is 6 and me is Bo

    test "the first to the target wins at once" with Ann, Bo
      option target = 10
      play "roll; 6; roll; 4; hold"
      expect winners is {Ann}
steps:
- {player: Ann, throw: '1'}
- {player: Zoë, throw: '5'}
- {player: Zoë, move: roll}
- {player: Zoë, throw: '4'}
- {player: Zoë, move: roll}
- {player: Zoë, throw: '2'}
- {player: Zoë, move: roll}
- {player: Zoë, throw: '1'}
- {player: Ann, move: roll}
- {player: Ann, throw: '5'}
- {player: Ann, move: hold}
- {player: Zoë, move: roll}
- {player: Zoë, throw: '3'}
- {player: Zoë, move: roll}
- {player: Zoë, throw: '1'}
- {player: Ann, move: roll}
- {player: Ann, throw: '6'}
- {player: Ann, move: roll}
- {player: Ann, throw: '6'}
- {player: Ann, move: hold}
- {player: Zoë, move: roll}
- {player: Zoë, throw: '1'}
- {player: Ann, move: roll}
- {player: Ann, throw: '6'}
- {player: Ann, move: roll}
- {player: Ann, throw: '3'}
- {player: Ann, move: roll}
- {player: Ann, throw: '5'}
- {player: Ann, move: hold}
- {player: Zoë, move: roll}
- {player: Zoë, throw: '2'}
- {player: Zoë, move: roll}
- {player: Zoë, throw: '2'}
- {player: Zoë, move: hold}
- {player: Ann, move: roll}
- {player: Ann, throw: '3'}
- {player: Ann, move: roll}
- {player: Ann, throw: '6'}
- {player: Ann, move: hold}
- {player: Zoë, move: roll}
- {player: Zoë, throw: '5'}
- {player: Zoë, move: roll}
- {player: Zoë, throw: '2'}
- {player: Zoë, move: roll}
- {player: Zoë, throw: '5'}
- {player: Zoë, move: roll}
- {player: Zoë, throw: '1'}
- {player: Ann, move: roll}
- {player: Ann, throw: '5'}
- {player: Ann, move: hold}
- {player: Zoë, move: roll}
- {player: Zoë, throw: '4'}
- {player: Zoë, move: roll}
- {player: Zoë, throw: '3'}
- {player: Zoë, move: hold}
- {player: Ann, move: roll}
- {player: Ann, throw: '3'}
- {player: Ann, move: roll}
- {player: Ann, throw: '2'}
- {player: Ann, move: roll}
- {player: Ann, throw: '1'}
- {player: Zoë, move: roll}
- {player: Zoë, throw: '2'}
- {player: Zoë, move: roll}
- {player: Zoë, throw: '6'}
- {player: Zoë, move: hold}
- {player: Ann, move: roll}
- {player: Ann, throw: '6'}
- {player: Ann, move: hold}
- {player: Zoë, move: roll}
- {player: Zoë, throw: '2'}
- {player: Zoë, move: roll}
- {player: Zoë, throw: '2'}
- {player: Zoë, move: roll}
- {player: Zoë, throw: '5'}
- {player: Zoë, move: roll}
- {player: Zoë, throw: '2'}
- {player: Zoë, move: hold}
- {player: Ann, move: roll}
- {player: Ann, throw: '5'}
- {player: Ann, move: roll}
- {player: Ann, throw: '2'}
- {player: Ann, move: roll}
- {player: Ann, throw: '1'}
- {player: Zoë, move: roll}
- {player: Zoë, throw: '5'}
- {player: Zoë, move: roll}
- {player: Zoë, throw: '3'}
- {player: Zoë, move: roll}
- {player: Zoë, throw: '6'}
- {player: Zoë, move: hold}
- {player: Ann, move: roll}
- {player: Ann, throw: '4'}
- {player: Ann, move: hold}
- {player: Zoë, move: roll}
- {player: Zoë, throw: '5'}
- {player: Zoë, move: hold}
- {player: Ann, move: roll}
- {player: Ann, throw: '6'}
- {player: Ann, move: roll}
- {player: Ann, throw: '3'}
- {player: Ann, move: roll}
- {player: Ann, throw: '5'}
- {player: Ann, move: hold}
- {player: Zoë, move: roll}
- {player: Zoë, throw: '3'}
- {player: Zoë, move: hold}
- {player: Ann, move: roll}
- {player: Ann, throw: '4'}
- {player: Ann, move: roll}
- {player: Ann, throw: '2'}
- {player: Ann, move: roll}
- {player: Ann, throw: '3'}
- {player: Ann, move: roll}
- {player: Ann, throw: '5'}
- {player: Ann, move: hold}
- {player: Zoë, move: roll}
- {player: Zoë, throw: '5'}
- {player: Zoë, move: roll}
- {player: Zoë, throw: '4'}
- {player: Zoë, move: hold}
- {player: Ann, move: roll}
- {player: Ann, throw: '5'}
- {player: Ann, move: hold}
- {player: Zoë, move: roll}
- {player: Zoë, throw: '1'}
- {player: Ann, move: roll}
- {player: Ann, throw: '2'}
- {player: Ann, move: hold}
- {player: Zoë, move: roll}
- {player: Zoë, throw: '5'}
- {player: Zoë, move: roll}
- {player: Zoë, throw: '4'}
- {player: Zoë, move: roll}
- {player: Zoë, throw: '6'}
- {player: Zoë, move: hold}
- {player: Ann, move: roll}
- {player: Ann, throw: '4'}
- {player: Ann, move: hold}
- {player: Zoë, move: roll}
- {player: Zoë, throw: '5'}
- {player: Zoë, move: hold}
- {player: Ann, move: roll}
- {player: Ann, throw: '2'}
- {player: Ann, move: roll}
- {player: Ann, throw: '3'}
- {player: Ann, move: hold}
- {player: Zoë, move: roll}
- {player: Zoë, throw: '3'}
- {player: Zoë, move: hold}
- {player: Ann, move: roll}
- {player: Ann, throw: '6'}
- {player: Ann, move: hold}
- {winners: [Ann]}
