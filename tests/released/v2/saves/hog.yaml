dicelang_save: 1
game: Hog
players: [Ann, Zoë]
bots: {}
first: []
seed: 5
manual_dice: false
practice: false
options: {}
rules:
- name: rulesets/hog.dice
  text: |
    game "Hog"
    about "Choose how many dice to throw, once a turn. They all score, unless any shows a 1."
    players 1 or more

    option target = 100 "the score that wins"
    option most = 10 from 1 to 100 "the most dice in one throw"

    turn has hand = 0d6

    threshold finish: score >= target ends the game

    action roll number from 1 to most "throw this many dice"
      set hand to number * d6
      throw hand
      if hand has [1]: say "A 1: {me} scores nothing."
      else: add total(hand) to score
      end turn

    winner has highest score

    test "any 1 spoils the throw" with Ann, Bo
      refuse "roll 11"
      play "roll 3; 6 6 1; roll 4; 2 3 4 5"
      expect Ann's score is 0 and Bo's score is 14
steps:
- {player: Ann, throw: '1'}
- {player: Zoë, throw: '5'}
- {player: Zoë, move: roll 10}
- {player: Zoë, throw: 1 1 2 2 4 4 4 4 6 6}
- {player: Ann, move: roll 5}
- {player: Ann, throw: 1 2 2 3 5}
- {player: Zoë, move: roll 8}
- {player: Zoë, throw: 1 1 3 3 4 4 4 4}
- {player: Ann, move: roll 8}
- {player: Ann, throw: 1 2 3 3 4 5 6 6}
- {player: Zoë, move: roll 4}
- {player: Zoë, throw: 2 3 5 6}
- {player: Ann, move: roll 8}
- {player: Ann, throw: 1 1 2 2 3 4 4 6}
- {player: Zoë, move: roll 7}
- {player: Zoë, throw: 1 2 3 3 4 4 6}
- {player: Ann, move: roll 10}
- {player: Ann, throw: 1 1 2 2 3 4 6 6 6 6}
- {player: Zoë, move: roll 8}
- {player: Zoë, throw: 1 1 2 3 3 3 5 5}
- {player: Ann, move: roll 4}
- {player: Ann, throw: 2 5 6 6}
- {player: Zoë, move: roll 6}
- {player: Zoë, throw: 1 2 2 3 3 5}
- {player: Ann, move: roll 1}
- {player: Ann, throw: '5'}
- {player: Zoë, move: roll 9}
- {player: Zoë, throw: 2 2 2 3 3 3 4 5 6}
- {player: Ann, move: roll 7}
- {player: Ann, throw: 1 1 1 2 4 5 6}
- {player: Zoë, move: roll 7}
- {player: Zoë, throw: 1 1 2 3 3 4 6}
- {player: Ann, move: roll 9}
- {player: Ann, throw: 1 1 1 2 2 5 6 6 6}
- {player: Zoë, move: roll 8}
- {player: Zoë, throw: 1 1 2 3 3 3 4 5}
- {player: Ann, move: roll 9}
- {player: Ann, throw: 1 2 2 4 5 5 6 6 6}
- {player: Zoë, move: roll 6}
- {player: Zoë, throw: 2 3 4 5 5 6}
- {player: Ann, move: roll 4}
- {player: Ann, throw: 1 4 6 6}
- {player: Zoë, move: roll 5}
- {player: Zoë, throw: 3 3 3 4 5}
- {player: Ann, move: roll 7}
- {player: Ann, throw: 1 4 4 5 5 6 6}
- {player: Zoë, move: roll 3}
- {player: Zoë, throw: 3 3 4}
- {player: Ann, move: roll 2}
- {player: Ann, throw: 3 4}
- {player: Zoë, move: roll 9}
- {player: Zoë, throw: 1 2 2 3 4 5 5 5 6}
- {player: Ann, move: roll 9}
- {player: Ann, throw: 1 1 2 2 3 3 4 4 6}
- {player: Zoë, move: roll 5}
- {player: Zoë, throw: 1 2 2 3 6}
- {player: Ann, move: roll 10}
- {player: Ann, throw: 1 2 2 2 2 3 4 4 6 6}
- {player: Zoë, move: roll 9}
- {player: Zoë, throw: 1 2 3 3 4 5 5 6 6}
- {player: Ann, move: roll 10}
- {player: Ann, throw: 1 1 2 2 2 4 4 5 5 6}
- {player: Zoë, move: roll 8}
- {player: Zoë, throw: 1 1 2 4 5 5 5 6}
- {player: Ann, move: roll 7}
- {player: Ann, throw: 1 1 3 5 5 5 6}
- {player: Zoë, move: roll 3}
- {player: Zoë, throw: 2 2 6}
- {winners: [Zoë]}
