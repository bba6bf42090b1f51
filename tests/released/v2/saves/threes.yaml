dicelang_save: 1
game: Threes
players: [Ann, Zoë]
bots: {}
first: []
seed: 5
manual_dice: false
practice: false
options: {}
rules:
- name: rulesets/threes.dice
  text: |
    game "Threes"
    about "Keep at least one die from each throw. A 3 counts nothing, and the lowest total wins."
    players 1 or more

    option shoot_the_moon = no "five sixes in one throw win at once"
    option play_off = no "those who tie for the lowest total play again"

    turn has hand = 5d6
    turn has kept = 0d6

    on turn start: throw hand

    after throw
      if shoot_the_moon and hand is [6 6 6 6 6]: end game, me wins

    action keep pick from some of hand "set these dice aside and throw the others"
      add total(pick) - 3 * count(pick, 3) to score
      move pick from hand to kept
      if hand is empty: end turn
      throw hand

    ranking lowest_totals: lowest score

    on round end
      if play_off and size(lowest_totals) is 1: end game
      else if play_off: eliminate everyone - lowest_totals

    game ends after (1000 if play_off else 1) rounds
    winner has lowest score

    test "threes are free, and the lowest total wins" with Ann, Bo
      play "3 3 1 5 6; keep 3 3 1; 2 6; keep 2; 4; keep 4"
      expect Ann's score is 7
      play "1 1 2 2 2; keep 1 1 2 2 2"
      expect winners is {Ann}

    test "a tie is played off" with Ann, Bo, Cy
      option play_off = yes
      play "3 3 3 3 1; keep 3 3 3 3 1; 6 6 6 6 1; keep 6 6 6 6 1; 3 3 3 3 1; keep 3 3 3 3 1"
      expect everyone is {Ann, Cy}
      play "3 3 3 3 2; keep 3 3 3 3 2; 3 3 3 3 1; keep 3 3 3 3 1"
      expect winners is {Cy}

    test "shooting the moon" with Ann, Bo
      option shoot_the_moon = yes
      play "6 6 6 6 6"
      expect winners is {Ann}
steps:
- {player: Ann, throw: '1'}
- {player: Zoë, throw: '5'}
- {player: Zoë, throw: 2 4 4 4 6}
- {player: Zoë, move: keep 4 4}
- {player: Zoë, throw: 1 2 2}
- {player: Zoë, move: keep 1 2 2}
- {player: Ann, throw: 1 1 3 4 4}
- {player: Ann, move: keep 4}
- {player: Ann, throw: 2 3 5 6}
- {player: Ann, move: keep 2 6}
- {player: Ann, throw: 3 6}
- {player: Ann, move: keep 3}
- {player: Ann, throw: '1'}
- {player: Ann, move: keep 1}
- {winners: [Ann, Zoë]}
