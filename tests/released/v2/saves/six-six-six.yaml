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
    players 2 or more, first by highest 3d6, read as digits if reading_starts

    option chips = 3 from 1 to 100 "rounds that each player can lose"
    option endless = no "play with no chips, and count lost rounds until the table stops"
    option change_seats = 0 from 0 to 100 "rounds after which all throw for new seats; 0 for never"
    option reading_starts = no "the highest reading starts, instead of the highest total"

    player has score = 0 if endless else chips, shown as "chips" if not endless
    player has rounds_lost = 0, shown as "rounds lost" if endless
    player has seat_throw = 0, not shown
    explain "The three dice lie under a cup, and there is no call yet."
    round has cup = 3d6, hidden
    explain ""
    round has claim = 0
    explain ""
    round has caller = nobody

    round goes on until ended

    explain "Whoever starts shakes the cup, looks in secret, and must call."
    on round start
      throw cup
      show cup to me
      then call

    explain "Name any three dice, true or not, read from high to low: 2 5 3 is 532. The next player must accept or challenge."
    action call bid from digits of any 3d6 "say what the dice read, highest first"
      explain "Each call must be a higher number than the last."
      only if bid > claim else "call higher than {claim}"
      set claim to bid
      set caller to me
      end turn, then accept or challenge

    explain "Take the cup and look in secret. You must then reroll or call."
    action accept "take the cup and look; you must then call higher"
      explain "A call of 666 must be challenged."
      only if claim < 666 else "666 must be challenged"
      show cup to me
      then reroll or call

    explain "Throw one or more of the dice again, once, and look in secret. You must then call."
    action reroll pick from some of cup "throw some of the dice again, once"
      throw pick
      show cup to me
      then call

    action challenge "lift the cup"
      explain "Lift the cup. If the dice read at least the call, you lose; if not, the caller loses."
      show cup to everyone
      explain "The loser pays a chip and starts the next round; or, left with none, is out, and the next player starts."
      lose(me if digits(cup) >= claim else caller)

    to lose(who)
      if endless
        say "The call was {claim} and the dice read {digits(cup)}: {who} loses the round."
        add 1 to who's rounds_lost
      else: say "The call was {claim} and the dice read {digits(cup)}: {who} loses a chip."
      subtract 1 from who's score
      if who's score is 0 and not endless: eliminate who
      end round, who starts

    on round end
      if change_seats > 0 and remainder(round, change_seats) is 0 and size(everyone) > 2
        say "Time to change seats: everyone throws for their place."
        for each who in everyone
          throw cup
          show cup to everyone
          set who's seat_throw to total(cup)
        change seats by highest seat_throw

    winner is the last player left

    test "dice that equal the call beat the challenger, who starts again" with Ann, Bo
      play "3 5 4; call 543; challenge"
      expect Bo's score is 2 and me is Bo

    test "new seats, the highest throw first; the loser still starts" with Ann, Bo, Cy
      option change_seats = 1
      play "3 5 4; call 543; challenge; 6 6 6; 1 1 1; 3 3 3"
      expect me is Bo and next(Bo) is Ann and next(Ann) is Cy

    test "with no ending, lost rounds are only counted" with Ann, Bo
      option endless = yes
      option chips = 1
      play "3 5 4; call 543; challenge; 1 1 1; call 666; challenge"
      expect Bo's rounds_lost is 2 and size(everyone) is 2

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
