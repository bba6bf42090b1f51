dicelang_save: 1
game: Shut the Box
players: [Ann, Zoë]
bots: {}
first: []
seed: 5
manual_dice: false
practice: false
options: {}
rules:
- name: rulesets/shut-the-box.dice
  text: |
    game "Shut the Box"
    about "Shut tiles that add up to each throw. The tiles left open count against you."
    players 1 or more

    option top_tile = 9 from 1 to 12 "the highest tile"

    turn has hand = 2d6
    turn has tiles = 1 to top_tile

    on turn start: throw hand

    action shut pick from some of tiles "shut tiles that add up to the dice"
      only if total(pick) is total(hand) else "the tiles must add up to {total(hand)}"
      remove pick from tiles
      if tiles is empty
        say "{me} has shut the box!"
        end turn
      throw hand

    on no legal move
      say "No tiles add up to {total(hand)}."
      add total(tiles) to score
      end turn

    game ends after 1 round
    winner has lowest score

    test "the open tiles are the score" with Ann, Bo
      play "1 2"
      refuse "shut 4"
      play "shut 1 2; 1 1"
      expect Ann's score is 42 and me is Bo
steps:
- {player: Ann, throw: '1'}
- {player: Zoë, throw: '5'}
- {player: Zoë, throw: 4 4}
- {player: Zoë, move: shut 3 5}
- {player: Zoë, throw: 1 2}
- {player: Zoë, move: shut 1 2}
- {player: Zoë, throw: 1 4}
- {player: Ann, throw: 5 6}
- {player: Ann, move: shut 3 8}
- {player: Ann, throw: 3 6}
- {player: Ann, move: shut 9}
- {player: Ann, throw: 1 6}
- {player: Ann, move: shut 1 6}
- {player: Ann, throw: 1 6}
- {player: Ann, move: shut 7}
- {player: Ann, throw: 6 6}
- {winners: [Ann]}
