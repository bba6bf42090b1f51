dicelang_save: 1
game: Generala
players: [Ann, Zoë]
bots: {}
first: []
seed: 5
manual_dice: false
practice: false
options: {}
rules:
- name: rulesets/generala.dice
  text: |
    game "Generala"
    about "Fill ten boxes. A hand made in one throw earns more, and five alike in one throw wins."
    players 1 or more

    option generala_points = 50 "for five alike"
    option ace_high = no "3-4-5-6-1 is a straight too"

    turn has hand = 5d6

    define served = throws is 1
    define extra = 5 if served

    categories card for hand
      ones, twos, threes, fours, fives, sixes for face in 1 to 6: face * count(hand, face)
      straight: 20 + extra if run(hand) is 5 or (ace_high and hand is [3 4 5 6 1])
      full_house: 30 + extra if hand is [a a a b b]
      four_of_a_kind: 40 + extra if hand has [a a a a]
      generala: generala_points if hand is [a a a a a]

    on turn start
      throw hand
      if hand is [a a a a a]
        say "Generala in one throw!"
        end game, me wins

    action reroll pick from some of hand or keep the rest "throw these dice again"
      at most 2 per turn else "you have had your three throws: score a box"
      throw pick

    action score box from open(card) "write the dice in an unused box"
      fill box
      end turn

    game ends after size(card) rounds
    winner has highest score

    test "only a served hand earns the extra five" with Ann, Bo
      play "2 2 3 3 3; score full_house; 2 2 3 3 1; reroll 1; 3; score full_house"
      expect Ann's score is 35 and Bo's score is 30

    test "a served generala wins from behind" with Ann, Bo
      play "6 6 6 6 1; score four_of_a_kind; 2 2 2 2 2"
      expect winners is {Bo}
steps:
- {player: Ann, throw: '1'}
- {player: Zoë, throw: '5'}
- {player: Zoë, throw: 2 4 4 4 6}
- {player: Zoë, move: reroll 4 4}
- {player: Zoë, throw: 1 2}
- {player: Zoë, move: reroll 1 2 6}
- {player: Zoë, throw: 1 1 4}
- {player: Zoë, move: score full_house}
- {player: Ann, throw: 2 3 3 5 6}
- {player: Ann, move: score full_house}
- {player: Zoë, throw: 2 3 5 5 6}
- {player: Zoë, move: score fours}
- {player: Ann, throw: 1 1 2 4 6}
- {player: Ann, move: reroll 1 6}
- {player: Ann, throw: 1 6}
- {player: Ann, move: reroll 1 2 6}
- {player: Ann, throw: 4 6 6}
- {player: Ann, move: score ones}
- {player: Zoë, throw: 1 1 3 3 5}
- {player: Zoë, move: score sixes}
- {player: Ann, throw: 2 2 5 6 6}
- {player: Ann, move: reroll 2 2 5 6}
- {player: Ann, throw: 1 2 3 5}
- {player: Ann, move: score twos}
- {player: Zoë, throw: 1 2 5 5 6}
- {player: Zoë, move: reroll 1}
- {player: Zoë, throw: '2'}
- {player: Zoë, move: reroll 5}
- {player: Zoë, throw: '2'}
- {player: Zoë, move: score fives}
- {player: Ann, throw: 1 1 2 3 3}
- {player: Ann, move: reroll 3 3}
- {player: Ann, throw: 6 6}
- {player: Ann, move: reroll 2 6 6}
- {player: Ann, throw: 2 4 5}
- {player: Ann, move: score straight}
- {player: Zoë, throw: 1 2 4 5 6}
- {player: Zoë, move: reroll 1 4 5 6}
- {player: Zoë, throw: 3 5 5 6}
- {player: Zoë, move: reroll 5 6}
- {player: Zoë, throw: 1 4}
- {player: Zoë, move: score straight}
- {player: Ann, throw: 3 3 3 4 5}
- {player: Ann, move: score threes}
- {player: Zoë, throw: 1 4 4 5 6}
- {player: Zoë, move: score generala}
- {player: Ann, throw: 3 3 3 4 6}
- {player: Ann, move: reroll 3 3 3}
- {player: Ann, throw: 3 3 4}
- {player: Ann, move: score fours}
- {player: Zoë, throw: 2 3 4 5 6}
- {player: Zoë, move: score four_of_a_kind}
- {player: Ann, throw: 1 2 3 4 6}
- {player: Ann, move: reroll 1 3}
- {player: Ann, throw: 1 2}
- {player: Ann, move: score generala}
- {player: Zoë, throw: 2 2 3 6 6}
- {player: Zoë, move: score threes}
- {player: Ann, throw: 2 5 5 6 6}
- {player: Ann, move: reroll 6}
- {player: Ann, throw: '2'}
- {player: Ann, move: reroll 5}
- {player: Ann, throw: '2'}
- {player: Ann, move: score four_of_a_kind}
- {player: Zoë, throw: 1 3 5 5 6}
- {player: Zoë, move: reroll 1 6}
- {player: Zoë, throw: 2 2}
- {player: Zoë, move: score ones}
- {player: Ann, throw: 3 4 5 5 5}
- {player: Ann, move: score fives}
- {player: Zoë, throw: 2 4 4 5 5}
- {player: Zoë, move: reroll 5 5}
- {player: Zoë, throw: 1 2}
- {player: Zoë, move: score twos}
- {player: Ann, throw: 1 2 3 3 5}
- {player: Ann, move: score sixes}
- {winners: [Ann]}
