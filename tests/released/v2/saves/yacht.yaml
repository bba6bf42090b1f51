dicelang_save: 1
game: Yacht
players: [Ann, Zoë]
bots: {}
first: []
seed: 5
manual_dice: false
practice: false
options: {}
rules:
- name: rulesets/yacht.dice
  text: |
    game "Yacht"
    about "Fill one box each turn. The highest total wins."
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

    explain "Throw any of the dice again."
    action reroll pick from some of hand or keep the rest "cast these dice again"
      explain "The most rerolls in one turn is {rerolls}."
      at most rerolls per turn else "you have had your casts: score a box"
      throw pick

    explain "Write what the dice score in one of your empty boxes, even if that is 0. Your turn ends."
    action score box from open(card) "write the dice in an unused box"
      fill box
      end turn

    game ends after size(card) rounds
    winner has highest score

    word ones means aces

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
- {player: Ann, throw: '1'}
- {player: Zoë, throw: '5'}
- {player: Zoë, throw: 2 4 4 4 6}
- {player: Zoë, move: reroll 4 4}
- {player: Zoë, throw: 1 2}
- {player: Zoë, move: reroll 1 2 6}
- {player: Zoë, throw: 1 1 4}
- {player: Zoë, move: score four_of_a_kind}
- {player: Ann, throw: 2 3 3 5 6}
- {player: Ann, move: score four_of_a_kind}
- {player: Zoë, throw: 2 3 5 5 6}
- {player: Zoë, move: score fours}
- {player: Ann, throw: 1 1 2 4 6}
- {player: Ann, move: reroll 1 6}
- {player: Ann, throw: 1 6}
- {player: Ann, move: reroll 1 2 6}
- {player: Ann, throw: 4 6 6}
- {player: Ann, move: score big_straight}
- {player: Zoë, throw: 1 1 3 3 5}
- {player: Zoë, move: reroll 3 3 5}
- {player: Zoë, throw: 2 6 6}
- {player: Zoë, move: score fives}
- {player: Ann, throw: 1 2 2 3 5}
- {player: Ann, move: reroll 1 3 5}
- {player: Ann, throw: 2 5 6}
- {player: Ann, move: reroll 2}
- {player: Ann, throw: '2'}
- {player: Ann, move: score little_straight}
- {player: Zoë, throw: 1 1 2 5 6}
- {player: Zoë, move: reroll 1 2 6}
- {player: Zoë, throw: 1 2 3}
- {player: Zoë, move: reroll 1 3}
- {player: Zoë, throw: 6 6}
- {player: Zoë, move: score yacht}
- {player: Ann, throw: 1 1 2 4 5}
- {player: Ann, move: reroll 1 4 5}
- {player: Ann, throw: 1 2 6}
- {player: Ann, move: score yacht}
- {player: Zoë, throw: 3 4 5 5 6}
- {player: Zoë, move: reroll 3 6}
- {player: Zoë, throw: 1 4}
- {player: Zoë, move: reroll 1 5}
- {player: Zoë, throw: 3 5}
- {player: Zoë, move: score chance}
- {player: Ann, throw: 1 4 4 5 6}
- {player: Ann, move: reroll 4 4}
- {player: Ann, throw: 3 4}
- {player: Ann, move: reroll 1 3 4 6}
- {player: Ann, throw: 3 3 4 4}
- {player: Ann, move: score twos}
- {player: Zoë, throw: 2 3 4 5 6}
- {player: Zoë, move: score little_straight}
- {player: Ann, throw: 1 2 3 4 6}
- {player: Ann, move: score sixes}
- {player: Zoë, throw: 1 2 2 3 6}
- {player: Zoë, move: reroll 1 3}
- {player: Zoë, throw: 2 6}
- {player: Zoë, move: score full_house}
- {player: Ann, throw: 2 5 5 6 6}
- {player: Ann, move: score chance}
- {player: Zoë, throw: 2 2 2 4 6}
- {player: Zoë, move: score big_straight}
- {player: Ann, throw: 1 2 5 5 6}
- {player: Ann, move: reroll 2 5 5 6}
- {player: Ann, throw: 1 3 5 5}
- {player: Ann, move: reroll 3}
- {player: Ann, throw: '2'}
- {player: Ann, move: score threes}
- {player: Zoë, throw: 3 4 5 5 5}
- {player: Zoë, move: score threes}
- {player: Ann, throw: 2 4 4 5 5}
- {player: Ann, move: reroll 4 5 5}
- {player: Ann, throw: 1 2 5}
- {player: Ann, move: reroll 1 2 2 5}
- {player: Ann, throw: 2 3 3 5}
- {player: Ann, move: score fives}
- {player: Zoë, throw: 2 3 4 5 6}
- {player: Zoë, move: score sixes}
- {player: Ann, throw: 4 5 5 6 6}
- {player: Ann, move: reroll 6}
- {player: Ann, throw: '4'}
- {player: Ann, move: reroll 4 5 5 6}
- {player: Ann, throw: 3 5 5 5}
- {player: Ann, move: score full_house}
- {player: Zoë, throw: 1 2 2 3 6}
- {player: Zoë, move: reroll 1 2 2 6}
- {player: Zoë, throw: 1 2 3 6}
- {player: Zoë, move: reroll 1}
- {player: Zoë, throw: '5'}
- {player: Zoë, move: score aces}
- {player: Ann, throw: 3 3 4 5 6}
- {player: Ann, move: score fours}
- {player: Zoë, throw: 3 4 5 5 6}
- {player: Zoë, move: score twos}
- {player: Ann, throw: 1 2 2 4 5}
- {player: Ann, move: score aces}
- {winners: [Zoë]}
