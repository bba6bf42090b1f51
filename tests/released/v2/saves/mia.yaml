dicelang_save: 1
game: Mia
players: [Ann, Zoë]
bots: {}
first: []
seed: 5
manual_dice: false
practice: false
options: {}
rules:
- name: rulesets/mia.dice
  text: |
    game "Mia"
    about "Call two hidden dice, truly or not. 21 is best, then doubles, then 65 down to 31."
    players 2 or more

    option lives = 3 from 1 to 100 "what each player starts with"

    player has score = lives, shown as "lives"
    round has cup = 2d6, hidden
    explain "There is no call yet."
    round has claim = 0
    explain ""
    round has caller = nobody

    define rank(reading) = 1000 if reading is 21 else
      100 + reading if remainder(reading, 11) is 0 and reading > 0 else reading

    round goes on until ended

    on round start: shake

    to shake
      throw cup
      show cup to me
      then call

    to announce(bid)
      explain ""
      set claim to bid
      explain ""
      set caller to me
      if bid is 21: end turn, then challenge or yield
      end turn, then challenge or roll or pass

    action call bid from digits of any 2d6 "say what the dice read"
      explain "It must beat the last call: 21 is best, then 66 down to 11 in doubles, then 65 down to 31."
      only if rank(bid) > rank(claim) else "your call must beat {claim}"
      announce(bid)

    action roll "believe the call and throw again; you must then beat it": shake

    action pass bid from digits of any 2d6 "pass the cup on unseen, with a higher call"
      explain "It must beat the last call: 21 is best, then 66 down to 11 in doubles, then 65 down to 31."
      only if rank(bid) > rank(claim) else "your call must beat {claim}"
      announce(bid)

    action challenge "lift the cup; a call of 21 costs the loser two lives"
      show cup to everyone
      say "The call was {claim} and the dice read {digits(cup)}."
      explain "If the dice read as the call or better, you lose a life; if not, the caller does. A call of 21 costs two. The loser starts the next round; or, left with none, is out, and the next player starts."
      lose(me if rank(digits(cup)) >= rank(claim) else caller, 2 if claim is 21 else 1)

    action yield "give up one life to a 21 without looking": lose(me, 1)

    to lose(who, cost)
      subtract lowest(cost, who's score) from who's score
      if who's score is 0: eliminate who
      end round, who starts

    winner is the last player left

    word mia means 21

    test "doubles beat 65, and 21 beats doubles" with Ann, Bo
      play "3 1; call 11; roll; 4 1"
      refuse "call 65"
      play "call 21; challenge"
      expect Bo's score is 1

    test "who passes the cup on unseen answers for it" with Ann, Bo
      play "5 4; call 54; pass 61; challenge"
      expect Bo's score is 2
steps:
- {player: Ann, throw: '1'}
- {player: Zoë, throw: '5'}
- {player: Zoë, throw: 4 4}
- {player: Zoë, move: call 64}
- {player: Ann, move: challenge}
- {player: Ann, throw: 1 2}
- {player: Ann, move: call 61}
- {player: Zoë, move: pass 63}
- {player: Ann, move: roll}
- {player: Ann, throw: 1 4}
- {player: Ann, move: call 21}
- {player: Zoë, move: yield}
- {player: Zoë, throw: 5 6}
- {player: Zoë, move: call 54}
- {player: Ann, move: roll}
- {player: Ann, throw: 3 6}
- {player: Ann, move: call 44}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 1 6}
- {player: Zoë, move: call 55}
- {player: Ann, move: challenge}
- {player: Zoë, throw: 1 6}
- {player: Zoë, move: call 66}
- {player: Ann, move: roll}
- {player: Ann, throw: 6 6}
- {player: Ann, move: call 21}
- {player: Zoë, move: yield}
- {winners: [Ann]}
