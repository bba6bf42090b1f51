dicelang_save: 1
game: Balut
players: [Ann, Zoë]
bots: {}
first: []
seed: 5
manual_dice: false
practice: false
options: {}
rules:
- name: rulesets/balut.dice
  text: |
    game "Balut"
    about "Fill each of seven boxes four times. Good rows and a good total earn the points that win."
    players 1 or more

    turn has hand = 5d6
    player has score = 0, shown as "total"
    player has points = 0
    explain ""
    player has hits = 0 for each row in {straight, full_house, balut}, not shown

    categories card for hand, each box 4 times
      fours, fives, sixes for face in 4 to 6: face * count(hand, face)
      straight: total(hand) if run(hand) is 5
      full_house: total(hand) if hand is [a a a b b]
      choice: total(hand)
      balut: 20 + total(hand) if hand is [a a a a a]

    explain ""
    table needed for {fours, fives, sixes, choice}: 52, 65, 78, 100

    define for_sums = 2 * count(written(row) >= needed(row) for row in {fours, fives, sixes, choice})
    define for_hands = (4 if hits(straight) is 4) + (3 if hits(full_house) is 4) + 2 * hits(balut)
    define for_total = highest(-2, lowest(6, (score - 350) / 50))

    on turn start: throw hand

    action reroll pick from some of hand or keep the rest "throw these dice again"
      at most 2 per turn else "you have had your three throws: score a box"
      throw pick

    action score box from open(card) "write the dice in a box that has room"
      explain ""
      if box in {straight, full_house, balut} and worth(box) > 0: add 1 to hits(box)
      fill box
      explain "Your points are 2 each for reaching 52 in fours, 65 in fives, 78 in sixes and 100 in choice; 4 for four straights; 3 for four full houses; and 2 for each balut. Once the card is full, a total under 300 adds -2, from 300 it adds -1, from 350 nothing, and each further 50 adds 1, up to 6."
      set points to for_sums + for_hands + (for_total if open(card) is empty)
      end turn

    game ends after 4 * size(card) rounds
    winner has highest points, then highest score

    expect straight scores 15 with [1 2 3 4 5]
    expect straight scores 20 with [2 3 4 5 6]
    expect full_house scores 0 with [6 6 6 6 6]
    expect balut scores 50 at best

    test "a box takes four entries, and 52 in fours earn two points" with Ann
      play "4 4 4 1 2; score fours; 4 4 4 1 2; score fours; 4 4 4 1 2; score fours"
      expect points is 0
      play "4 4 4 4 2; score fours; 4 4 4 4 4"
      expect written(fours) is 52 and points is 2
      refuse "score fours"
      play "score balut"
      expect points is 4 and score is 92
steps:
- {player: Ann, throw: '1'}
- {player: Zoë, throw: '5'}
- {player: Zoë, throw: 2 4 4 4 6}
- {player: Zoë, move: reroll 4 4}
- {player: Zoë, throw: 1 2}
- {player: Zoë, move: reroll 1 2 6}
- {player: Zoë, throw: 1 1 4}
- {player: Zoë, move: score straight}
- {player: Ann, throw: 2 3 3 5 6}
- {player: Ann, move: score straight}
- {player: Zoë, throw: 2 3 5 5 6}
- {player: Zoë, move: score balut}
- {player: Ann, throw: 1 1 2 4 6}
- {player: Ann, move: reroll 1 1 2 4}
- {player: Ann, throw: 1 2 4 6}
- {player: Ann, move: score fours}
- {player: Zoë, throw: 1 4 6 6 6}
- {player: Zoë, move: score straight}
- {player: Ann, throw: 1 1 3 3 5}
- {player: Ann, move: reroll 3 3 5}
- {player: Ann, throw: 2 6 6}
- {player: Ann, move: score choice}
- {player: Zoë, throw: 1 2 2 3 5}
- {player: Zoë, move: reroll 2 3 5}
- {player: Zoë, throw: 2 5 6}
- {player: Zoë, move: reroll 1 5 6}
- {player: Zoë, throw: 2 2 2}
- {player: Zoë, move: score fours}
- {player: Ann, throw: 1 1 2 5 6}
- {player: Ann, move: reroll 5}
- {player: Ann, throw: '3'}
- {player: Ann, move: reroll 1 2 6}
- {player: Ann, throw: 5 6 6}
- {player: Ann, move: score straight}
- {player: Zoë, throw: 1 1 2 4 5}
- {player: Zoë, move: reroll 2}
- {player: Zoë, throw: '2'}
- {player: Zoë, move: reroll 1 4 5}
- {player: Zoë, throw: 3 5 6}
- {player: Zoë, move: score full_house}
- {player: Ann, throw: 1 1 4 6 6}
- {player: Ann, move: reroll 1 6 6}
- {player: Ann, throw: 3 4 5}
- {player: Ann, move: reroll 4 5}
- {player: Ann, throw: 4 4}
- {player: Ann, move: score balut}
- {player: Zoë, throw: 3 3 3 4 6}
- {player: Zoë, move: score sixes}
- {player: Ann, throw: 1 3 3 4 4}
- {player: Ann, move: reroll 3 4}
- {player: Ann, throw: 2 5}
- {player: Ann, move: reroll 1 2 3 5}
- {player: Ann, throw: 1 2 4 6}
- {player: Ann, move: score fours}
- {player: Zoë, throw: 1 2 2 3 6}
- {player: Zoë, move: score choice}
- {player: Ann, throw: 2 2 3 6 6}
- {player: Ann, move: score full_house}
- {player: Zoë, throw: 2 5 5 6 6}
- {player: Zoë, move: reroll 5}
- {player: Zoë, throw: '2'}
- {player: Zoë, move: score full_house}
- {player: Ann, throw: 1 2 5 5 6}
- {player: Ann, move: score balut}
- {player: Zoë, throw: 1 3 5 5 6}
- {player: Zoë, move: score full_house}
- {player: Ann, throw: 2 2 2 4 6}
- {player: Ann, move: reroll 2 2 4 6}
- {player: Ann, throw: 3 5 5 5}
- {player: Ann, move: reroll 3 5 5 5}
- {player: Ann, throw: 2 4 4 5}
- {player: Ann, move: score straight}
- {player: Zoë, throw: 1 1 2 2 5}
- {player: Zoë, move: reroll 1 5}
- {player: Zoë, throw: 2 5}
- {player: Zoë, move: score fours}
- {player: Ann, throw: 2 3 4 5 6}
- {player: Ann, move: score choice}
- {player: Zoë, throw: 4 5 5 6 6}
- {player: Zoë, move: reroll 4 5 6}
- {player: Zoë, throw: 1 2 4}
- {player: Zoë, move: score sixes}
- {player: Ann, throw: 3 3 5 5 5}
- {player: Ann, move: score choice}
- {player: Zoë, throw: 1 2 2 3 6}
- {player: Zoë, move: reroll 2 2 3 6}
- {player: Zoë, throw: 1 2 3 6}
- {player: Zoë, move: reroll 1 2}
- {player: Zoë, throw: 3 5}
- {player: Zoë, move: score choice}
- {player: Ann, throw: 3 3 4 5 6}
- {player: Ann, move: reroll 3 3 4 6}
- {player: Ann, throw: 4 5 5 6}
- {player: Ann, move: reroll 4}
- {player: Ann, throw: '2'}
- {player: Ann, move: score full_house}
- {player: Zoë, throw: 2 2 2 3 6}
- {player: Zoë, move: reroll 2 2 3}
- {player: Zoë, throw: 1 4 5}
- {player: Zoë, move: score balut}
- {player: Ann, throw: 1 1 2 5 6}
- {player: Ann, move: score straight}
- {player: Zoë, throw: 2 4 4 6 6}
- {player: Zoë, move: score choice}
- {player: Ann, throw: 2 2 3 5 5}
- {player: Ann, move: reroll 3}
- {player: Ann, throw: '1'}
- {player: Ann, move: reroll 5 5}
- {player: Ann, throw: 1 2}
- {player: Ann, move: score full_house}
- {player: Zoë, throw: 1 1 3 5 5}
- {player: Zoë, move: reroll 5}
- {player: Zoë, throw: '4'}
- {player: Zoë, move: score full_house}
- {player: Ann, throw: 3 5 5 5 6}
- {player: Ann, move: reroll 5}
- {player: Ann, throw: '4'}
- {player: Ann, move: score full_house}
- {player: Zoë, throw: 4 4 5 5 6}
- {player: Zoë, move: score straight}
- {player: Ann, throw: 2 4 4 6 6}
- {player: Ann, move: score fours}
- {player: Zoë, throw: 2 3 3 4 5}
- {player: Zoë, move: score straight}
- {player: Ann, throw: 2 3 3 4 4}
- {player: Ann, move: reroll 2 4}
- {player: Ann, throw: 1 6}
- {player: Ann, move: reroll 3 4}
- {player: Ann, throw: 5 6}
- {player: Ann, move: score fours}
- {player: Zoë, throw: 1 3 4 5 5}
- {player: Zoë, move: score fours}
- {player: Ann, throw: 2 2 4 5 6}
- {player: Ann, move: reroll 2 2 4}
- {player: Ann, throw: 4 5 6}
- {player: Ann, move: reroll 5 6 6}
- {player: Ann, throw: 1 2 3}
- {player: Ann, move: score choice}
- {player: Zoë, throw: 1 1 2 3 4}
- {player: Zoë, move: reroll 1 1 4}
- {player: Zoë, throw: 2 4 4}
- {player: Zoë, move: reroll 2 2 4}
- {player: Zoë, throw: 1 2 6}
- {player: Zoë, move: score sixes}
- {player: Ann, throw: 2 2 2 3 6}
- {player: Ann, move: reroll 2 2 2}
- {player: Ann, throw: 1 4 6}
- {player: Ann, move: reroll 1 4 6}
- {player: Ann, throw: 1 2 5}
- {player: Ann, move: score balut}
- {player: Zoë, throw: 1 2 4 5 5}
- {player: Zoë, move: score sixes}
- {player: Ann, throw: 3 4 4 4 5}
- {player: Ann, move: score balut}
- {player: Zoë, throw: 1 2 2 3 6}
- {player: Zoë, move: score balut}
- {player: Ann, throw: 1 2 2 3 5}
- {player: Ann, move: score fives}
- {player: Zoë, throw: 3 4 5 5 6}
- {player: Zoë, move: reroll 3 5 5 6}
- {player: Zoë, throw: 1 3 5 6}
- {player: Zoë, move: score choice}
- {player: Ann, throw: 2 3 4 4 5}
- {player: Ann, move: score fives}
- {player: Zoë, throw: 1 1 2 4 6}
- {player: Zoë, move: score fours}
- {player: Ann, throw: 1 1 2 4 5}
- {player: Ann, move: score fives}
- {player: Zoë, throw: 2 3 3 6 6}
- {player: Zoë, move: score fives}
- {player: Ann, throw: 1 2 3 3 6}
- {player: Ann, move: reroll 1}
- {player: Ann, throw: '4'}
- {player: Ann, move: score fives}
- {player: Zoë, throw: 2 2 4 4 6}
- {player: Zoë, move: reroll 2 2 4 6}
- {player: Zoë, throw: 2 4 5 6}
- {player: Zoë, move: score balut}
- {player: Ann, throw: 1 1 3 3 4}
- {player: Ann, move: reroll 4}
- {player: Ann, throw: '5'}
- {player: Ann, move: score sixes}
- {player: Zoë, throw: 1 1 1 2 2}
- {player: Zoë, move: reroll 1 1 2 2}
- {player: Zoë, throw: 2 3 6 6}
- {player: Zoë, move: score fives}
- {player: Ann, throw: 1 1 4 4 6}
- {player: Ann, move: reroll 1 4 4 6}
- {player: Ann, throw: 4 4 5 6}
- {player: Ann, move: reroll 1 4 5}
- {player: Ann, throw: 2 4 5}
- {player: Ann, move: score sixes}
- {player: Zoë, throw: 2 3 4 4 4}
- {player: Zoë, move: reroll 4 4}
- {player: Zoë, throw: 4 6}
- {player: Zoë, move: reroll 2 4 4 6}
- {player: Zoë, throw: 2 4 5 6}
- {player: Zoë, move: score fives}
- {player: Ann, throw: 1 3 4 5 5}
- {player: Ann, move: score sixes}
- {player: Zoë, throw: 1 1 3 5 5}
- {player: Zoë, move: reroll 1}
- {player: Zoë, throw: '3'}
- {player: Zoë, move: reroll 1 3 5 5}
- {player: Zoë, throw: 1 2 3 4}
- {player: Zoë, move: score fives}
- {player: Ann, throw: 2 3 5 6 6}
- {player: Ann, move: reroll 3}
- {player: Ann, throw: '3'}
- {player: Ann, move: reroll 2 6 6}
- {player: Ann, throw: 2 5 6}
- {player: Ann, move: score sixes}
- {winners: [Ann]}
