dicelang_save: 1
game: Poker Dice
players: [Ann, Zoë]
bots: {}
first: []
seed: 5
manual_dice: false
practice: false
options: {}
rules:
- name: rulesets/poker-dice.dice
  text: |
    game "Poker Dice"
    about "Make the best poker hand in three throws. Each round won is a point."
    players 1 or more

    option hands = 3 from 1 to 100 "rounds in a game"
    option straight_beats_full_house = no "a straight is the rarer hand with dice"

    die poker: 9 10 J Q K A

    player has hand = 5 * poker, reset each round

    explain "Hands are ranked by these figures, which are not added to your score."
    combos rank for hand
      five_of_a_kind: [a a a a a] scores 9
      four_of_a_kind: [a a a a b] scores 8
      full_house: [a a a b b] scores 6
      straight: [9 10 J Q K] or [10 J Q K A] scores 7 if straight_beats_full_house else 5
      three_of_a_kind: [a a a b c] scores 4
      two_pairs: [a a b b c] scores 3
      pair: [a a b c d] scores 2
      high_die: [a b c d e] scores 1

    ranking best: highest rank(hand), then highest kickers(hand)

    on turn start: throw hand

    action reroll pick from some of hand or keep the rest "throw these dice again"
      throw pick
      if throws is 3: end turn

    action stand "keep the hand as it is": end turn

    on round end
      say "Best hand: {best}."
      explain "The best hand wins a point: the highest in the table below, then the higher faces as in poker, largest group first. Hands that still tie each win a point."
      add 1 to best's score

    game ends after hands rounds
    winner has highest score

    expect rank scores 5 with [9 10 J Q K]
    expect rank scores 1 with [9 10 J Q A]

    test "the higher pair wins, and then the kickers" with Ann, Bo
      play "10 10 A K Q; stand; J J 9 10 Q; stand"
      expect Bo's score is 1
      play "K K A 9 10; stand; K K Q J 10; stand"
      expect Ann's score is 1 and Bo's score is 1
steps:
- {player: Ann, throw: '1'}
- {player: Zoë, throw: '5'}
- {player: Zoë, throw: 10 Q Q Q A}
- {player: Zoë, move: reroll Q Q}
- {player: Zoë, throw: 9 10}
- {player: Zoë, move: reroll 9 10 A}
- {player: Zoë, throw: 9 9 Q}
- {player: Ann, throw: 10 J J K A}
- {player: Ann, move: reroll J J K A}
- {player: Ann, throw: 10 J K A}
- {player: Ann, move: stand}
- {player: Zoë, throw: 9 9 10 Q A}
- {player: Zoë, move: stand}
- {player: Ann, throw: 9 10 J Q A}
- {player: Ann, move: reroll 9 A}
- {player: Ann, throw: A A}
- {player: Ann, move: reroll J}
- {player: Ann, throw: '9'}
- {player: Zoë, throw: 10 10 K A A}
- {player: Zoë, move: stand}
- {player: Ann, throw: 9 10 10 J K}
- {player: Ann, move: stand}
- {winners: [Zoë]}
