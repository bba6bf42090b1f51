dicelang_save: 1
game: Maxi Yatzy
players: [Ann, Zoë]
bots: {}
first: []
seed: 5
manual_dice: false
practice: false
options: {}
rules:
- name: rulesets/maxi-yatzy.dice
  text: |
    game "Maxi Yatzy"
    about "Yatzy with six dice and twenty boxes. Throws that you do not use are saved for later turns."
    players 1 or more

    option bonus = 100 "for a good upper half"
    option bonus_at = 84 "the upper half that earns the bonus"

    turn has hand = 6d6
    player has rerolls = 0, shown as "throws in hand"

    define card = upper + lower

    categories upper for hand
      ones, twos, threes, fours, fives, sixes for face in 1 to 6: face * count(hand, face)

    categories lower for hand
      pair: 2 * a if hand has [a a]
      two_pairs: 2 * a + 2 * b if hand has [a a b b]
      three_pairs: total(hand) if hand is [a a b b c c]
      three_of_a_kind: 3 * a if hand has [a a a]
      four_of_a_kind: 4 * a if hand has [a a a a]
      five_of_a_kind: 5 * a if hand has [a a a a a]
      small_straight: 15 if hand has [1 2 3 4 5]
      large_straight: 20 if hand has [2 3 4 5 6]
      full_straight: 21 if hand is [1 2 3 4 5 6]
      full_house: 3 * a + 2 * b if hand has [a a a b b]
      castle, also villa: total(hand) if hand is [a a a b b b]
      tower: total(hand) if hand is [a a a a b b]
      chance: total(hand)
      maxi_yatzy: 100 if hand is [a a a a a a]

    threshold upper_bonus: written(upper) >= bonus_at scores bonus

    on turn start
      add 2 to rerolls
      throw hand

    action reroll pick from some of hand or keep the rest "throw these dice again"
      only if rerolls > 0 else "you have no throws left: score a box"
      subtract 1 from rerolls
      throw pick

    action score box from open(card) "write the dice in an unused box"
      fill box
      end turn

    game ends after size(card) rounds
    winner has highest score

    expect two_pairs scores 22 with [2 2 5 5 6 6]
    expect full_house scores 28 with [5 5 5 6 6 6]
    expect three_pairs scores 0 with [3 3 3 3 5 5]
    expect tower scores 34 at best

    test "unused throws are saved" with Ann
      play "1 2 3 4 5 6; score full_straight; 1 1 2 2 3 3"
      play "reroll 3; 4; reroll 4; 5; reroll 5; 6; reroll 6; 3"
      refuse "reroll 3"
      play "score three_pairs; 1 1 1 2 3 4"
      expect rerolls is 2 and score is 33
steps:
- {player: Ann, throw: '1'}
- {player: Zoë, throw: '5'}
- {player: Zoë, throw: 2 4 4 4 6 6}
- {player: Zoë, move: reroll 4 4 6 6}
- {player: Zoë, throw: 1 2 2 5}
- {player: Zoë, move: reroll 1 2 2 4 5}
- {player: Zoë, throw: 1 1 3 4 4}
- {player: Zoë, move: score full_house}
- {player: Ann, throw: 1 2 3 3 5 6}
- {player: Ann, move: score full_house}
- {player: Zoë, throw: 1 2 3 5 5 6}
- {player: Zoë, move: score pair}
- {player: Ann, throw: 1 1 2 4 4 6}
- {player: Ann, move: reroll 4 4}
- {player: Ann, throw: 1 6}
- {player: Ann, move: reroll 1 1 6 6}
- {player: Ann, throw: 1 4 6 6}
- {player: Ann, move: score ones}
- {player: Zoë, throw: 1 1 3 3 3 5}
- {player: Zoë, move: score three_of_a_kind}
- {player: Ann, throw: 2 2 5 6 6 6}
- {player: Ann, move: reroll 5 6 6}
- {player: Ann, throw: 1 3 5}
- {player: Ann, move: reroll 1 3 6}
- {player: Ann, throw: 2 5 6}
- {player: Ann, move: reroll 2}
- {player: Ann, throw: '2'}
- {player: Ann, move: reroll 5 5 6}
- {player: Ann, throw: 1 2 5}
- {player: Ann, move: score large_straight}
- {player: Zoë, throw: 1 1 2 3 3 6}
- {player: Zoë, move: reroll 2 3 3 6}
- {player: Zoë, throw: 2 5 6 6}
- {player: Zoë, move: reroll 6}
- {player: Zoë, throw: '5'}
- {player: Zoë, move: reroll 2 5 6}
- {player: Zoë, throw: 1 2 6}
- {player: Zoë, move: score three_pairs}
- {player: Ann, throw: 2 3 4 5 5 6}
- {player: Ann, move: score three_pairs}
- {player: Zoë, throw: 1 1 2 4 6 6}
- {player: Zoë, move: reroll 2 6 6}
- {player: Zoë, throw: 3 4 5}
- {player: Zoë, move: score ones}
- {player: Ann, throw: 1 4 4 5 5 6}
- {player: Ann, move: score fives}
- {player: Zoë, throw: 3 3 3 4 4 6}
- {player: Zoë, move: reroll 4 4 6}
- {player: Zoë, throw: 3 3 4}
- {player: Zoë, move: score threes}
- {player: Ann, throw: 2 3 4 5 5 6}
- {player: Ann, move: score maxi_yatzy}
- {player: Zoë, throw: 1 1 2 3 4 6}
- {player: Zoë, move: score large_straight}
- {player: Ann, throw: 1 2 2 3 3 6}
- {player: Ann, move: reroll 2 2}
- {player: Ann, throw: 2 6}
- {player: Ann, move: score small_straight}
- {player: Zoë, throw: 2 3 5 5 6 6}
- {player: Zoë, move: score full_straight}
- {player: Ann, throw: 2 2 2 4 4 6}
- {player: Ann, move: score full_straight}
- {player: Zoë, throw: 1 2 5 5 5 6}
- {player: Zoë, move: reroll 1 6}
- {player: Zoë, throw: 1 5}
- {player: Zoë, move: reroll 2 5 5}
- {player: Zoë, throw: 2 2 6}
- {player: Zoë, move: score chance}
- {player: Ann, throw: 3 3 4 5 5 5}
- {player: Ann, move: reroll 3 4 5 5}
- {player: Ann, throw: 2 4 4 5}
- {player: Ann, move: score threes}
- {player: Zoë, throw: 1 1 1 2 2 5}
- {player: Zoë, move: score maxi_yatzy}
- {player: Ann, throw: 1 1 2 3 3 5}
- {player: Ann, move: reroll 1 1 3 3 5}
- {player: Ann, throw: 2 3 4 5 6}
- {player: Ann, move: score three_of_a_kind}
- {player: Zoë, throw: 2 4 5 5 6 6}
- {player: Zoë, move: score twos}
- {player: Ann, throw: 1 2 2 3 4 6}
- {player: Ann, move: score twos}
- {player: Zoë, throw: 3 3 3 5 5 5}
- {player: Zoë, move: score small_straight}
- {player: Ann, throw: 1 2 2 3 5 6}
- {player: Ann, move: reroll 1 2 3}
- {player: Ann, throw: 2 3 6}
- {player: Ann, move: reroll 2}
- {player: Ann, throw: '5'}
- {player: Ann, move: reroll 6 6}
- {player: Ann, throw: 3 4}
- {player: Ann, move: reroll 3 4}
- {player: Ann, throw: 4 5}
- {player: Ann, move: score five_of_a_kind}
- {player: Zoë, throw: 1 2 2 3 4 5}
- {player: Zoë, move: score four_of_a_kind}
- {player: Ann, throw: 2 2 2 3 6 6}
- {player: Ann, move: reroll 2 2 6 6}
- {player: Ann, throw: 1 4 4 5}
- {player: Ann, move: reroll 2 4 4 5}
- {player: Ann, throw: 1 2 5 6}
- {player: Ann, move: reroll 1 3 5 6}
- {player: Ann, throw: 2 4 6 6}
- {player: Ann, move: reroll 4}
- {player: Ann, throw: '5'}
- {player: Ann, move: score two_pairs}
- {player: Zoë, throw: 1 1 2 3 4 5}
- {player: Zoë, move: score two_pairs}
- {player: Ann, throw: 1 1 2 2 5 5}
- {player: Ann, move: score four_of_a_kind}
- {player: Zoë, throw: 1 1 3 4 5 5}
- {player: Zoë, move: score fours}
- {player: Ann, throw: 1 3 4 4 5 6}
- {player: Ann, move: score castle}
- {player: Zoë, throw: 3 3 5 5 5 6}
- {player: Zoë, move: reroll 3 3 5 6}
- {player: Zoë, throw: 1 4 4 4}
- {player: Zoë, move: reroll 4 4 5}
- {player: Zoë, throw: 4 5 6}
- {player: Zoë, move: reroll 1 4 4 5 5 6}
- {player: Zoë, throw: 2 4 4 4 6 6}
- {player: Zoë, move: score fives}
- {player: Ann, throw: 2 3 3 4 5 6}
- {player: Ann, move: reroll 2 3 3 4 5 6}
- {player: Ann, throw: 2 2 3 3 4 4}
- {player: Ann, move: reroll 2 3 4}
- {player: Ann, throw: 1 6 6}
- {player: Ann, move: reroll 1 3 6}
- {player: Ann, throw: 3 5 6}
- {player: Ann, move: reroll 2 4 6}
- {player: Ann, throw: 3 4 5}
- {player: Ann, move: reroll 3 3 5 6}
- {player: Ann, throw: 2 2 5 6}
- {player: Ann, move: score pair}
- {player: Zoë, throw: 1 1 4 4 5 6}
- {player: Zoë, move: reroll 1 1 5}
- {player: Zoë, throw: 1 2 3}
- {player: Zoë, move: reroll 1 3 4 4 6}
- {player: Zoë, throw: 1 1 2 3 4}
- {player: Zoë, move: reroll 1 2 2 4}
- {player: Zoë, throw: 1 2 4 4}
- {player: Zoë, move: score tower}
- {player: Ann, throw: 1 2 2 3 3 6}
- {player: Ann, move: score chance}
- {player: Zoë, throw: 2 2 2 2 3 6}
- {player: Zoë, move: score sixes}
- {player: Ann, throw: 1 3 4 4 4 6}
- {player: Ann, move: reroll 1 4}
- {player: Ann, throw: 1 2}
- {player: Ann, move: score sixes}
- {player: Zoë, throw: 1 1 2 4 5 5}
- {player: Zoë, move: score five_of_a_kind}
- {player: Ann, throw: 2 3 4 4 4 5}
- {player: Ann, move: score fours}
- {player: Zoë, throw: 1 1 2 2 3 6}
- {player: Zoë, move: score castle}
- {player: Ann, throw: 1 1 2 2 3 5}
- {player: Ann, move: score tower}
- {winners: [Ann]}
