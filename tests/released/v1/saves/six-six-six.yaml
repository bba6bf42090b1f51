dicelang_save: 1
game: Six-Six-Six
players: [Ann, Zoë]
bots: {}
first: []
seed: 5
manual_dice: false
practice: false
options: {}
rules:
- name: rulesets/six-six-six.dice
  text: |
    game "Six-Six-Six"
    about "Call the three dice under the cup, truly or not. Each call must beat the last."
    players 2 or more, first by highest 3d6

    option chips = 3 from 1 to 100 "rounds that each player can lose"

    player has score = chips, shown as "chips"
    round has cup = 3d6, hidden
    round has claim = 0
    round has caller = nobody

    round goes on until ended

    on round start
      throw cup
      show cup to me
      then call

    action call bid from digits of any 3d6 "say what the dice read, highest first"
      only if bid > claim else "call higher than {claim}"
      set claim to bid
      set caller to me
      end turn, then accept or challenge

    action accept "take the cup and look; you must then call higher"
      only if claim < 666 else "666 must be challenged"
      show cup to me
      then reroll or call

    action reroll pick from some of cup "throw some of the dice again, once"
      throw pick
      show cup to me
      then call

    action challenge "lift the cup"
      show cup to everyone
      lose(me if digits(cup) >= claim else caller)

    to lose(who)
      say "The call was {claim} and the dice read {digits(cup)}: {who} loses a chip."
      subtract 1 from who's score
      if who's score is 0: eliminate who
      end round, who starts

    winner is the last player left

    test "dice that equal the call beat the challenger, who starts again" with Ann, Bo
      play "3 5 4; call 543; challenge"
      expect Bo's score is 2 and me is Bo

    test "calls descend in their digits, and rise" with Ann, Bo
      play "1 2 3"
      refuse "call 456"
      play "call 421; accept"
      refuse "call 421"
steps:
- {player: Ann, throw: 1 2 3}
- {player: Zoë, throw: 1 1 5}
- {player: Zoë, throw: 4 4 4}
- {player: Zoë, move: call 621}
- {player: Ann, move: accept}
- {player: Ann, move: call 663}
- {player: Zoë, move: challenge}
- {player: Ann, throw: 1 2 2}
- {player: Ann, move: call 661}
- {player: Zoë, move: accept}
- {player: Zoë, move: reroll 1}
- {player: Zoë, throw: '1'}
- {player: Zoë, move: call 665}
- {player: Ann, move: accept}
- {player: Ann, move: reroll 1 2}
- {player: Ann, throw: 5 6}
- {player: Ann, move: call 666}
- {player: Zoë, move: challenge}
- {player: Ann, throw: 2 3 6}
- {player: Ann, move: call 641}
- {player: Zoë, move: accept}
- {player: Zoë, move: call 654}
- {player: Ann, move: accept}
- {player: Ann, move: reroll 2 6}
- {player: Ann, throw: 1 6}
- {player: Ann, move: call 662}
- {player: Zoë, move: accept}
- {player: Zoë, move: reroll 1 3 6}
- {player: Zoë, throw: 1 2 6}
- {player: Zoë, move: call 666}
- {player: Ann, move: challenge}
- {player: Zoë, throw: 4 6 6}
- {player: Zoë, move: call 331}
- {player: Ann, move: challenge}
- {winners: [Zoë]}
