dicelang_save: 1
game: Drop Dead
players: [Ann, Zoë]
bots: {}
first: []
seed: 5
manual_dice: false
practice: false
options: {}
rules:
- name: rulesets/drop-dead.dice
  text: |
    game "Drop Dead"
    about "Throw until no dice are left. Any 2 or 5 dies, and spoils its throw."
    players 1 or more

    option turns = 1 from 1 to 100 "turns for each player"

    turn has hand = 5d6

    define dead = showing(hand, 2) + showing(hand, 5)

    on turn start
      while hand is not empty
        throw hand
        if dead is empty: add total(hand) to score
        else: remove dead from hand
      say "{me} drops dead."

    game ends after turns rounds
    winner has highest score

    test "only a throw with no 2 or 5 scores" with Ann
      play "1 3 4 6 6; 2 5 6 6 6; 4 4 3; 5 5 1; 6; 2"
      expect score is 20 + 11 + 6 and winners is {Ann}
steps:
- {player: Ann, throw: '1'}
- {player: Zoë, throw: '5'}
- {player: Zoë, throw: 2 4 4 4 6}
- {player: Zoë, throw: 1 2 2 5}
- {player: Zoë, throw: '1'}
- {player: Zoë, throw: '5'}
- {player: Ann, throw: 2 3 5 5 6}
- {player: Ann, throw: 1 6}
- {player: Ann, throw: 1 6}
- {player: Ann, throw: 6 6}
- {player: Ann, throw: 1 3}
- {player: Ann, throw: 6 6}
- {player: Ann, throw: 1 3}
- {player: Ann, throw: 5 6}
- {player: Ann, throw: '2'}
- {winners: [Ann]}
