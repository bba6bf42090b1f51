dicelang_save: 1
game: Craps
players: [Ann, Zoë]
bots: {}
first: []
seed: 5
manual_dice: false
practice: false
options: {}
rules:
- name: rulesets/craps.dice
  text: |
    game "Craps"
    about "Bet one unit with the dice or against them, and throw until the bet is settled."
    players 1 or more

    option bets = 10 from 1 to 1000 "the bets that each player makes"

    player has score = 0, shown as "units"
    turn has hand = 2d6
    turn has point = 0
    turn has stake = 0, not shown

    on turn start: then pass or dont_pass

    action pass "bet that the dice will win": come_out(1)

    action dont_pass "bet that the dice will lose; a first 12 is a stand-off": come_out(-1)

    to come_out(side)
      set stake to side
      throw hand
      if total(hand) is 12 and side < 0
        say "A stand-off."
        end turn
      if total(hand) in {7, 11}: settle(stake)
      if total(hand) in {2, 3, 12}: settle(-stake)
      set point to total(hand)
      say "The point is {point}."
      then roll

    action roll "throw for the point, which must come before a 7"
      throw hand
      if total(hand) is point: settle(stake)
      if total(hand) is 7: settle(-stake)

    to settle(gain)
      add gain to score
      end turn

    game ends after bets rounds
    winner has highest score

    word "don't pass", dont means dont_pass

    test "a first 7 wins for pass, and a first 12 only costs pass" with Ann
      play "pass; 3 4; dont_pass; 6 6"
      expect score is 1
      play "pass; 6 6; dont_pass; 1 1"
      expect score is 1

    test "the point must come before a 7" with Ann
      play "pass; 2 2; roll; 5 6; roll; 1 3; dont_pass; 4 5; roll; 1 6"
      expect score is 2
steps:
- {player: Ann, throw: '1'}
- {player: Zoë, throw: '5'}
- {player: Zoë, move: dont_pass}
- {player: Zoë, throw: 4 4}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 1 2}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 1 4}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 5 6}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 3 6}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 1 6}
- {player: Ann, move: pass}
- {player: Ann, throw: 1 6}
- {player: Zoë, move: dont_pass}
- {player: Zoë, throw: 6 6}
- {player: Ann, move: pass}
- {player: Ann, throw: 1 3}
- {player: Ann, move: roll}
- {player: Ann, throw: 6 6}
- {player: Ann, move: roll}
- {player: Ann, throw: 1 3}
- {player: Zoë, move: dont_pass}
- {player: Zoë, throw: 5 6}
- {player: Ann, move: pass}
- {player: Ann, throw: 2 2}
- {player: Ann, move: roll}
- {player: Ann, throw: 1 2}
- {player: Ann, move: roll}
- {player: Ann, throw: 1 3}
- {player: Zoë, move: pass}
- {player: Zoë, throw: 6 6}
- {player: Ann, move: pass}
- {player: Ann, throw: 4 5}
- {player: Ann, move: roll}
- {player: Ann, throw: 1 2}
- {player: Ann, move: roll}
- {player: Ann, throw: 3 5}
- {player: Ann, move: roll}
- {player: Ann, throw: 1 4}
- {player: Ann, move: roll}
- {player: Ann, throw: 3 5}
- {player: Ann, move: roll}
- {player: Ann, throw: 4 4}
- {player: Ann, move: roll}
- {player: Ann, throw: 3 4}
- {player: Zoë, move: pass}
- {player: Zoë, throw: 3 4}
- {player: Ann, move: pass}
- {player: Ann, throw: 2 5}
- {player: Zoë, move: dont_pass}
- {player: Zoë, throw: 1 4}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 1 2}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 2 6}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 6 6}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 2 6}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 2 6}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 1 5}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 2 2}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 3 5}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 2 4}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 1 2}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 2 5}
- {player: Ann, move: dont_pass}
- {player: Ann, throw: 3 4}
- {player: Zoë, move: pass}
- {player: Zoë, throw: 6 6}
- {player: Ann, move: pass}
- {player: Ann, throw: 1 4}
- {player: Ann, move: roll}
- {player: Ann, throw: 5 5}
- {player: Ann, move: roll}
- {player: Ann, throw: 2 6}
- {player: Ann, move: roll}
- {player: Ann, throw: 2 3}
- {player: Zoë, move: dont_pass}
- {player: Zoë, throw: 3 5}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 3 4}
- {player: Ann, move: pass}
- {player: Ann, throw: 4 5}
- {player: Ann, move: roll}
- {player: Ann, throw: 2 5}
- {player: Zoë, move: pass}
- {player: Zoë, throw: 2 3}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 4 5}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 2 5}
- {player: Ann, move: dont_pass}
- {player: Ann, throw: 2 4}
- {player: Ann, move: roll}
- {player: Ann, throw: 2 5}
- {player: Zoë, move: dont_pass}
- {player: Zoë, throw: 1 2}
- {player: Ann, move: dont_pass}
- {player: Ann, throw: 1 2}
- {winners: [Ann]}
