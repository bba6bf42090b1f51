dicelang_save: 1
game: Yacht
players: [Ann]
bots: {}
first: []
seed: 1
manual_dice: true
practice: false
options: {}
rules:
- name: rulesets/yacht.dice
  text: |
    game "Yacht"
    about "Fill one of twelve boxes each turn. The highest total wins."
    players 1 or more

    option rerolls = 2 from 0 to 20 "casts after the first"
    option five_counts_as_four = no "five alike may be scored as four of a kind"

    turn has hand = 5d6

    define four_alike = hand is [a a a a b] or (five_counts_as_four and hand is [a a a a a])

    categories card for hand
      aces, twos, threes, fours, fives, sixes for face in 1 to 6: face * count(hand, face)
      chance, also choice: total(hand)
      four_of_a_kind: total(hand) if four_alike
      full_house: 25 if hand is [a a a b b]
      little_straight: 30 if run(hand) >= 4
      big_straight: 40 if run(hand) >= 5
      yacht: 50 if hand is [a a a a a]

    on turn start: throw hand

    action reroll pick from some of hand or keep the rest "cast these dice again"
      at most rerolls per turn else "you have had your casts: score a box"
      throw pick

    action score box from open(card) "write the dice in an unused box"
      fill box
      end turn

    game ends after size(card) rounds
    winner has highest score

    expect little_straight scores 30 with [2 2 3 4 5]
    expect little_straight scores 0 with [1 2 3 5 6]
    expect full_house scores 0 with [4 4 4 4 4]
    expect four_of_a_kind scores 0 with [6 6 6 6 6]
    expect four_of_a_kind scores 29 at best

    test "three casts, and a held die may be cast again" with Ann, Bo
      play "6 6 1 2 3; reroll 1 2 3; 2 3 4; reroll 6 6; 5 6"
      refuse "reroll 2"
      play "score big_straight"
      expect Ann's score is 40
steps:
- {player: Ann, throw: 1 1 1 1 1}
- {player: Ann, move: score aces}
- {player: Ann, throw: 2 2 2 2 2}
- {player: Ann, move: score twos}
- {player: Ann, throw: 3 3 3 3 3}
- {player: Ann, move: score threes}
- {player: Ann, throw: 4 4 4 4 4}
- {player: Ann, move: score fours}
- {player: Ann, throw: 5 5 5 5 5}
- {player: Ann, move: score fives}
- {player: Ann, throw: 1 2 6 6 6}
- {player: Ann, move: reroll 1 2}
- {player: Ann, throw: 6 6}
- {player: Ann, move: score sixes}
- {player: Ann, throw: 6 6 6 6 6}
- {player: Ann, move: score chance}
- {player: Ann, throw: 5 6 6 6 6}
- {player: Ann, move: score four_of_a_kind}
- {player: Ann, throw: 2 2 3 3 3}
- {player: Ann, move: score full_house}
- {player: Ann, throw: 1 2 3 4 4}
- {player: Ann, move: score little_straight}
- {player: Ann, throw: 2 3 4 5 6}
- {player: Ann, move: score big_straight}
- {player: Ann, throw: 1 1 1 1 1}
- {player: Ann, move: score yacht}
- {winners: [Ann]}
