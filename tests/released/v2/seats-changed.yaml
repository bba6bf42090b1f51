dicelang_save: 2
game: Pig at a changing table
players: [Ann, Bo, Cy, Di]
bots: {Bo: timid, Cy: casual}
first: [Ann]
seed: 4
manual_dice: false
practice: false
options: {}
joins: {Di: 1}
leaves: {Cy: 2}
notes:
- 'Round 1: A bot (timid) now plays for Bo.'
- 'Round 1: Di joins the game.'
- 'Round 1: Cy leaves. A bot plays what is left of this round for them.'
rules:
- name: mine.dice
  text: |
    game "Pig at a changing table" based on pig

    strategy timid "holds at ten"
      hold if pot >= 10
      roll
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
- {player: Ann, move: roll}
- {player: Ann, throw: '5'}
- {player: Ann, move: hold}
- {player: Bo, move: roll}
- {player: Bo, throw: '2'}
- {player: Bo, move: roll}
- {player: Bo, throw: '4'}
- {player: Bo, move: roll}
- {player: Bo, throw: '1'}
- {player: Cy, move: roll}
- {player: Cy, throw: '6'}
- {player: Cy, move: hold}
- {player: Di, move: roll}
- {player: Di, throw: '5'}
- {player: Di, move: hold}
- {player: Ann, move: roll}
- {player: Ann, throw: '2'}
- {player: Ann, move: hold}
- {player: Bo, move: roll}
- {player: Bo, throw: '2'}
- {player: Bo, move: roll}
- {player: Bo, throw: '5'}
- {player: Bo, move: roll}
- {player: Bo, throw: '5'}
- {player: Bo, move: hold}
