dicelang_save: 1
game: Yahtzee
players: [Ann, Zoë]
bots: {}
first: []
seed: 5
manual_dice: false
practice: false
options: {}
rules:
- name: rulesets/yahtzee.dice
  text: |
    game "Yahtzee"
    about "Fill one of thirteen boxes each turn, with bonuses for the upper half and extra Yahtzees."
    players 1 or more

    option joker = forced or free "where an extra Yahtzee may be written"

    turn has hand = 5d6

    define card = upper + lower
    define extra = hand is [a a a a a] and yahtzee not in open(card)
    define own_box = nth(upper, highest(hand))
    explain "they are a joker"
    define wild = extra and own_box not in open(card)
    define fallback = open(upper) if open(lower) is empty else open(lower)
    define joker_boxes = fallback if wild else {own_box}

    categories upper for hand
      aces, twos, threes, fours, fives, sixes for face in 1 to 6: face * count(hand, face)

    explain "A box whose condition is not met is worth 0. Five alike are a joker if your Yahtzee box and that face's upper box are both filled."
    categories lower for hand
      three_of_a_kind: total(hand) if hand has [a a a]
      four_of_a_kind: total(hand) if hand has [a a a a]
      full_house: 25 if hand is [a a a b b] or wild
      small_straight: 30 if run(hand) >= 4 or wild
      large_straight: 40 if run(hand) >= 5 or wild
      yahtzee: 50 if hand is [a a a a a]
      chance: total(hand)

    threshold upper_bonus: written(upper) >= 63 scores 35

    on turn start: throw hand

    action reroll pick from some of hand or keep the rest "throw these dice again"
      at most 2 per turn else "you have had your three throws: score a box"
      throw pick

    action score box from open(card) "write the dice in an unused box"
      explain "With five alike and the Yahtzee box filled, you must use that face's upper box; if it is filled, a lower box; and only if all those are filled, another upper box."
      only if joker is free or not extra or box in joker_boxes else "a joker goes in {joker_boxes}"
      explain "If you have five alike, and 50 in your Yahtzee box already, add 100 to your score."
      if extra and written(yahtzee) is 50
        say "Another Yahtzee: 100 more for {me}."
        add 100 to score
      fill box
      end turn

    game ends after size(card) rounds
    winner has highest score

    expect small_straight scores 30 with [1 2 3 3 4]
    expect full_house scores 0 with [5 5 5 5 5]

    test "a forced joker goes above first, then below at full value" with Ann
      play "4 4 4 4 4; score yahtzee; 4 4 4 4 4"
      refuse "score chance"
      play "score fours; 4 4 4 4 4"
      refuse "score aces"
      play "score large_straight"
      expect score is 50 + 120 + 140

    test "a zero in the Yahtzee box gives a joker but no bonus" with Ann
      play "1 2 3 4 6; score yahtzee; 2 2 1 3 4; score twos; 2 2 2 2 2; score full_house"
      expect score is 4 + 25

    test "a free joker goes anywhere, but is wild only once its own box is full" with Ann
      option joker = free
      play "4 4 4 4 4; score yahtzee; 4 4 4 4 4; score large_straight"
      expect score is 150

    test "63 above earns 35" with Ann
      play "6 6 6 6 1; score sixes; 5 5 5 5 1; score fives; 4 4 4 4 1; score fours"
      expect score is 60
      play "3 1 1 2 2; score threes"
      expect score is 98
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
- {player: Ann, move: score large_straight}
- {player: Zoë, throw: 1 1 3 3 5}
- {player: Zoë, move: reroll 3 3 5}
- {player: Zoë, throw: 2 6 6}
- {player: Zoë, move: score fives}
- {player: Ann, throw: 1 2 2 3 5}
- {player: Ann, move: reroll 1 3 5}
- {player: Ann, throw: 2 5 6}
- {player: Ann, move: reroll 2}
- {player: Ann, throw: '2'}
- {player: Ann, move: score chance}
- {player: Zoë, throw: 1 1 2 5 6}
- {player: Zoë, move: reroll 1 2 6}
- {player: Zoë, throw: 1 2 3}
- {player: Zoë, move: reroll 1 3}
- {player: Zoë, throw: 6 6}
- {player: Zoë, move: score yahtzee}
- {player: Ann, throw: 1 1 2 4 5}
- {player: Ann, move: reroll 1 4 5}
- {player: Ann, throw: 1 2 6}
- {player: Ann, move: score small_straight}
- {player: Zoë, throw: 3 4 5 5 6}
- {player: Zoë, move: reroll 3 6}
- {player: Zoë, throw: 1 4}
- {player: Zoë, move: reroll 1 5}
- {player: Zoë, throw: 3 5}
- {player: Zoë, move: score three_of_a_kind}
- {player: Ann, throw: 1 4 4 5 6}
- {player: Ann, move: reroll 4 4}
- {player: Ann, throw: 3 4}
- {player: Ann, move: reroll 1 3 4 6}
- {player: Ann, throw: 3 3 4 4}
- {player: Ann, move: score twos}
- {player: Zoë, throw: 2 3 4 5 6}
- {player: Zoë, move: score large_straight}
- {player: Ann, throw: 1 2 3 4 6}
- {player: Ann, move: reroll 1 3}
- {player: Ann, throw: 1 2}
- {player: Ann, move: score yahtzee}
- {player: Zoë, throw: 2 2 3 6 6}
- {player: Zoë, move: score full_house}
- {player: Ann, throw: 2 5 5 6 6}
- {player: Ann, move: reroll 6}
- {player: Ann, throw: '2'}
- {player: Ann, move: reroll 5}
- {player: Ann, throw: '2'}
- {player: Ann, move: score three_of_a_kind}
- {player: Zoë, throw: 1 3 5 5 6}
- {player: Zoë, move: reroll 1 6}
- {player: Zoë, throw: 2 2}
- {player: Zoë, move: score aces}
- {player: Ann, throw: 3 4 5 5 5}
- {player: Ann, move: score full_house}
- {player: Zoë, throw: 2 4 4 5 5}
- {player: Zoë, move: reroll 2 4 5}
- {player: Zoë, throw: 1 2 5}
- {player: Zoë, move: score sixes}
- {player: Ann, throw: 1 2 3 3 5}
- {player: Ann, move: score aces}
- {player: Zoë, throw: 2 3 4 5 6}
- {player: Zoë, move: score twos}
- {player: Ann, throw: 4 5 5 6 6}
- {player: Ann, move: score sixes}
- {player: Zoë, throw: 1 2 2 3 4}
- {player: Zoë, move: reroll 1 2 2 4}
- {player: Zoë, throw: 3 5 5 5}
- {player: Zoë, move: reroll 3}
- {player: Zoë, throw: '6'}
- {player: Zoë, move: score chance}
- {player: Ann, throw: 1 2 3 6 6}
- {player: Ann, move: reroll 2}
- {player: Ann, throw: '5'}
- {player: Ann, move: score fives}
- {player: Zoë, throw: 3 3 4 5 6}
- {player: Zoë, move: score small_straight}
- {player: Ann, throw: 3 4 5 5 6}
- {player: Ann, move: score threes}
- {player: Zoë, throw: 1 2 2 4 5}
- {player: Zoë, move: score threes}
- {player: Ann, throw: 2 2 2 3 6}
- {player: Ann, move: reroll 2 2 3}
- {player: Ann, throw: 1 4 5}
- {player: Ann, move: reroll 1 6}
- {player: Ann, throw: 2 5}
- {player: Ann, move: score fours}
- {winners: [Zoë]}
