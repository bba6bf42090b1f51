dicelang_save: 1
game: Mexico
players: [Ann, Zoë]
bots: {}
first: []
seed: 5
manual_dice: false
practice: false
options: {}
rules:
- name: rulesets/mexico.dice
  text: |
    game "Mexico"
    about "The lowest two dice lose a life. 21 is best, then doubles; the leader limits the throws."
    players 2 or more

    option lives = 3 from 1 to 100 "what each player starts with"
    option doubling = yes "each 21 doubles the round's stake"

    player has score = lives, shown as "lives"
    player has hand = 2d6, reset each round
    round has limit = 3, shown as "throws allowed"
    round has leader = nobody
    round has stake = 1

    define mexico = hand is [2 1]
    define rank = 1000 if mexico else 100 * a if hand is [a a] else digits(hand)

    ranking losers: lowest rank

    on turn start: cast

    to cast
      throw hand
      if mexico
        say "Mexico!"
        if doubling: set stake to 2 * stake
        end turn
      if throws is limit: end turn

    action roll "throw both dice again": cast

    action stand "keep the dice as they are": end turn

    # A leader who throws 21 passes the lead on.
    on turn end
      if leader is nobody and not mexico
        set leader to me
        set limit to throws

    on round end
      explain "The lowest hands are beaten. 2 1 is best, then 6 6 down to 1 1, then 6 5 down to 3 1."
      let beaten = losers
      explain "If all tie, nobody is beaten, and the round is played again."
      if beaten is everyone
        say "All square: the round is played again."
        end round
      say "Lowest: {beaten}."
      explain "Each beaten player loses as many lives as the stake, and is out when none is left."
      for each who in beaten
        subtract lowest(stake, who's score) from who's score
        if who's score is 0: eliminate who
      explain "The beaten player in the earliest seat starts the next round; or, if out, the next player."
      end round, first(beaten) starts

    winner is the last player left

    test "the leader's throws limit everyone's" with Ann, Bo
      play "6 5; stand; 1 1"
      expect Ann's score is 2 and me is Ann

    test "21 passes the lead on, and doubles the stake" with Ann, Bo, Cy
      play "2 1; 3 1; roll; 6 6; stand; 4 1; roll; 6 5"
      expect Cy's score is 1
steps:
- {player: Ann, throw: '1'}
- {player: Zoë, throw: '5'}
- {player: Zoë, throw: 4 4}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 1 2}
- {player: Ann, throw: 1 4}
- {player: Ann, move: stand}
- {player: Ann, throw: 5 6}
- {player: Ann, move: stand}
- {player: Zoë, throw: 3 6}
- {player: Zoë, throw: 1 6}
- {player: Zoë, move: stand}
- {player: Ann, throw: 1 6}
- {player: Zoë, throw: 6 6}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 1 3}
- {player: Zoë, move: stand}
- {player: Ann, throw: 6 6}
- {player: Ann, move: stand}
- {player: Zoë, throw: 1 3}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 5 6}
- {player: Zoë, move: stand}
- {player: Ann, throw: 2 2}
- {player: Ann, move: roll}
- {player: Ann, throw: 1 2}
- {winners: [Ann]}
