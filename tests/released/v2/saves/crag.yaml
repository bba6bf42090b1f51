dicelang_save: 1
game: Crag
players: [Ann, Zoë]
bots: {}
first: []
seed: 5
manual_dice: false
practice: false
options: {}
rules:
- name: rulesets/crag.dice
  text: |
    game "Crag"
    about "Three dice, one reroll and thirteen boxes. Totals of 13 score best."
    players 1 or more

    option rerolls = 1 from 0 to 20 "throws after the first"

    turn has hand = 3d6

    categories card for hand
      ones, twos, threes, fours, fives, sixes for face in 1 to 6: face * count(hand, face)
      low_straight: 20 if hand is [1 2 3]
      high_straight: 20 if hand is [4 5 6]
      odd_straight: 20 if hand is [1 3 5]
      even_straight: 20 if hand is [2 4 6]
      three_of_a_kind: 25 if hand is [a a a]
      thirteen: 26 if total(hand) is 13
      crag: 50 if total(hand) is 13 and hand has [a a]

    on turn start: throw hand

    action reroll pick from some of hand or keep the rest "throw these dice again"
      at most rerolls per turn else "you have had your throws: score a box"
      throw pick

    action score box from open(card) "write the dice in an unused box"
      fill box
      end turn

    game ends after size(card) rounds
    winner has highest score

    expect crag scores 50 with [4 4 5]
    expect crag scores 0 with [3 4 6]
    expect thirteen scores 26 with [6 6 1]
    expect sixes scores 18 at best
steps:
- {player: Ann, throw: '1'}
- {player: Zoë, throw: '5'}
- {player: Zoë, throw: 4 4 4}
- {player: Zoë, move: reroll 4 4 4}
- {player: Zoë, throw: 1 2 2}
- {player: Zoë, move: score fives}
- {player: Ann, throw: 1 1 4}
- {player: Ann, move: reroll 1 4}
- {player: Ann, throw: 5 6}
- {player: Ann, move: score high_straight}
- {player: Zoë, throw: 2 3 6}
- {player: Zoë, move: score fours}
- {player: Ann, throw: 1 2 6}
- {player: Ann, move: reroll 1 6}
- {player: Ann, throw: 1 6}
- {player: Ann, move: score low_straight}
- {player: Zoë, throw: 4 6 6}
- {player: Zoë, move: score thirteen}
- {player: Ann, throw: 1 3 5}
- {player: Ann, move: reroll 3 5}
- {player: Ann, throw: 6 6}
- {player: Ann, move: score fives}
- {player: Zoë, throw: 1 3 5}
- {player: Zoë, move: reroll 3}
- {player: Zoë, throw: '5'}
- {player: Zoë, move: score high_straight}
- {player: Ann, throw: 2 2 2}
- {player: Ann, move: reroll 2}
- {player: Ann, throw: '2'}
- {player: Ann, move: score thirteen}
- {player: Zoë, throw: 1 2 3}
- {player: Zoë, move: reroll 1 3}
- {player: Zoë, throw: 6 6}
- {player: Zoë, move: score even_straight}
- {player: Ann, throw: 2 4 5}
- {player: Ann, move: reroll 4}
- {player: Ann, throw: '2'}
- {player: Ann, move: score three_of_a_kind}
- {player: Zoë, throw: 3 5 6}
- {player: Zoë, move: score sixes}
- {player: Ann, throw: 1 4 6}
- {player: Ann, move: score fours}
- {player: Zoë, throw: 3 4 5}
- {player: Zoë, move: reroll 5}
- {player: Zoë, throw: '4'}
- {player: Zoë, move: score threes}
- {player: Ann, throw: 3 3 4}
- {player: Ann, move: reroll 3 4}
- {player: Ann, throw: 3 4}
- {player: Ann, move: score twos}
- {player: Zoë, throw: 2 4 5}
- {player: Zoë, move: score ones}
- {player: Ann, throw: 1 2 4}
- {player: Ann, move: score crag}
- {player: Zoë, throw: 1 2 6}
- {player: Zoë, move: score crag}
- {player: Ann, throw: 2 3 6}
- {player: Ann, move: reroll 2 3 6}
- {player: Ann, throw: 5 6 6}
- {player: Ann, move: score even_straight}
- {player: Zoë, throw: 2 4 6}
- {player: Zoë, move: score three_of_a_kind}
- {player: Ann, throw: 2 5 6}
- {player: Ann, move: reroll 2 6}
- {player: Ann, throw: 1 5}
- {player: Ann, move: score odd_straight}
- {player: Zoë, throw: 2 2 6}
- {player: Zoë, move: score odd_straight}
- {player: Ann, throw: 3 5 5}
- {player: Ann, move: reroll 3 5 5}
- {player: Ann, throw: 2 4 5}
- {player: Ann, move: score ones}
- {player: Zoë, throw: 1 2 5}
- {player: Zoë, move: score twos}
- {player: Ann, throw: 2 3 5}
- {player: Ann, move: reroll 3}
- {player: Ann, throw: '3'}
- {player: Ann, move: score sixes}
- {player: Zoë, throw: 5 6 6}
- {player: Zoë, move: score low_straight}
- {player: Ann, throw: 1 2 4}
- {player: Ann, move: score threes}
- {winners: [Zoë]}
