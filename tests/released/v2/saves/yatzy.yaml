dicelang_save: 1
game: Yatzy
players: [Ann, Zoë]
bots: {}
first: []
seed: 5
manual_dice: false
practice: false
options: {}
rules:
- name: rulesets/yatzy.dice
  text: |
    game "Yatzy"
    about "The Scandinavian card: fifteen boxes, where sets score only their matching dice."
    players 1 or more

    option bonus = 50 "for 63 or more in the upper half"

    turn has hand = 5d6

    define card = upper + lower

    categories upper for hand
      ones, twos, threes, fours, fives, sixes for face in 1 to 6: face * count(hand, face)

    categories lower for hand
      pair: 2 * a if hand has [a a]
      two_pairs: 2 * a + 2 * b if hand has [a a b b]
      three_of_a_kind: 3 * a if hand has [a a a]
      four_of_a_kind: 4 * a if hand has [a a a a]
      small_straight: 15 if hand is [1 2 3 4 5]
      large_straight: 20 if hand is [2 3 4 5 6]
      full_house: total(hand) if hand is [a a a b b]
      chance: total(hand)
      yatzy: 50 if hand is [a a a a a]

    threshold upper_bonus: written(upper) >= 63 scores bonus

    on turn start: throw hand

    action reroll pick from some of hand or keep the rest "throw these dice again"
      at most 2 per turn else "you have had your three throws: score a box"
      throw pick

    action score box from open(card) "write the dice in an unused box"
      fill box
      end turn

    game ends after size(card) rounds
    winner has highest score

    expect pair scores 10 with [3 3 3 5 5]
    expect two_pairs scores 16 with [3 3 3 5 5]
    expect two_pairs scores 0 with [3 3 3 3 5]
    expect full_house scores 0 with [4 4 4 4 4]
    expect two_pairs scores 22 at best
steps:
- {player: Ann, throw: '1'}
- {player: Zoë, throw: '5'}
- {player: Zoë, throw: 2 4 4 4 6}
- {player: Zoë, move: reroll 4 4}
- {player: Zoë, throw: 1 2}
- {player: Zoë, move: reroll 1 2 6}
- {player: Zoë, throw: 1 1 4}
- {player: Zoë, move: score two_pairs}
- {player: Ann, throw: 2 3 3 5 6}
- {player: Ann, move: score two_pairs}
- {player: Zoë, throw: 2 3 5 5 6}
- {player: Zoë, move: score chance}
- {player: Ann, throw: 1 1 2 4 6}
- {player: Ann, move: reroll 1 1 2 4}
- {player: Ann, throw: 1 2 4 6}
- {player: Ann, move: score ones}
- {player: Zoë, throw: 1 4 6 6 6}
- {player: Zoë, move: score pair}
- {player: Ann, throw: 1 1 3 3 5}
- {player: Ann, move: reroll 3 3 5}
- {player: Ann, throw: 2 6 6}
- {player: Ann, move: score chance}
- {player: Zoë, throw: 1 2 2 3 5}
- {player: Zoë, move: reroll 2 3 5}
- {player: Zoë, throw: 2 5 6}
- {player: Zoë, move: reroll 1 5 6}
- {player: Zoë, throw: 2 2 2}
- {player: Zoë, move: score ones}
- {player: Ann, throw: 1 1 2 5 6}
- {player: Ann, move: reroll 5}
- {player: Ann, throw: '3'}
- {player: Ann, move: reroll 1 2 6}
- {player: Ann, throw: 5 6 6}
- {player: Ann, move: score three_of_a_kind}
- {player: Zoë, throw: 1 1 2 4 5}
- {player: Zoë, move: reroll 2}
- {player: Zoë, throw: '2'}
- {player: Zoë, move: reroll 1 4 5}
- {player: Zoë, throw: 3 5 6}
- {player: Zoë, move: score large_straight}
- {player: Ann, throw: 1 1 4 6 6}
- {player: Ann, move: reroll 1 6 6}
- {player: Ann, throw: 3 4 5}
- {player: Ann, move: reroll 4 5}
- {player: Ann, throw: 4 4}
- {player: Ann, move: score small_straight}
- {player: Zoë, throw: 3 3 3 4 6}
- {player: Zoë, move: score twos}
- {player: Ann, throw: 1 3 3 4 4}
- {player: Ann, move: score full_house}
- {player: Zoë, throw: 2 3 4 5 6}
- {player: Zoë, move: reroll 2 3 4 6}
- {player: Zoë, throw: 1 2 4 6}
- {player: Zoë, move: score fours}
- {player: Ann, throw: 1 2 2 3 6}
- {player: Ann, move: score yatzy}
- {player: Zoë, throw: 2 2 3 6 6}
- {player: Zoë, move: score three_of_a_kind}
- {player: Ann, throw: 2 5 5 6 6}
- {player: Ann, move: score sixes}
- {player: Zoë, throw: 2 2 2 4 6}
- {player: Zoë, move: score yatzy}
- {player: Ann, throw: 1 2 5 5 6}
- {player: Ann, move: score pair}
- {player: Zoë, throw: 1 3 5 5 6}
- {player: Zoë, move: reroll 3 5 5 6}
- {player: Zoë, throw: 2 2 4 6}
- {player: Zoë, move: reroll 2}
- {player: Zoë, throw: '5'}
- {player: Zoë, move: score full_house}
- {player: Ann, throw: 2 4 4 5 5}
- {player: Ann, move: reroll 4 4 5}
- {player: Ann, throw: 1 2 5}
- {player: Ann, move: score twos}
- {player: Zoë, throw: 1 2 3 3 5}
- {player: Zoë, move: score small_straight}
- {player: Ann, throw: 2 3 4 5 6}
- {player: Ann, move: reroll 4}
- {player: Ann, throw: '6'}
- {player: Ann, move: reroll 3 6}
- {player: Ann, throw: 1 4}
- {player: Ann, move: score fives}
- {player: Zoë, throw: 3 3 5 5 5}
- {player: Zoë, move: score threes}
- {player: Ann, throw: 1 2 2 3 6}
- {player: Ann, move: score threes}
- {player: Zoë, throw: 1 2 3 6 6}
- {player: Zoë, move: score four_of_a_kind}
- {player: Ann, throw: 2 2 3 5 6}
- {player: Ann, move: score large_straight}
- {player: Zoë, throw: 3 3 4 5 6}
- {player: Zoë, move: reroll 3 3 4 6}
- {player: Zoë, throw: 4 5 5 6}
- {player: Zoë, move: reroll 4}
- {player: Zoë, throw: '2'}
- {player: Zoë, move: score fives}
- {player: Ann, throw: 2 2 2 3 6}
- {player: Ann, move: score four_of_a_kind}
- {player: Zoë, throw: 1 4 4 5 5}
- {player: Zoë, move: score sixes}
- {player: Ann, throw: 1 1 2 5 6}
- {player: Ann, move: score fours}
- {winners: [Zoë]}
