dicelang_save: 1
game: Farkle
players: [Ann, Zoë]
bots: {}
first: []
seed: 5
manual_dice: false
practice: false
options: {}
rules:
- name: rulesets/farkle.dice
  text: |
    game "Farkle"
    about "Keep scoring dice and roll on, or bank. A throw that scores nothing loses the turn."
    players 1 or more

    option target = 10000 "the score that starts the last round"
    option opening = 500 "the least that you may bank the first time"
    option three_pairs = 1500 "points for three pairs, or four alike with a pair; 0 for none"
    option two_triples = 2500 "points for two triples; 0 to score each by itself"
    option doubling = no "each die past three alike doubles the set, instead of 1000, 2000, 3000"
    option penalty = 0 "points lost for three farkles in a row"
    option piggybacking = no "you may take over the pot and dice that the last player banked"
    option wild_ones = no "a 1 may stand for any face in a straight"
    option no_score = 0 "points for six dice that score nothing else, usually 500; 0 for none"

    turn has hand = 6d6
    turn has pot = 0
    player has farkles = 0, not shown
    game has offer = 0, not shown
    game has spare_dice = 0, not shown

    define triple(face) = 1000 if face is 1 else 100 * face

    combos points for hand
      one: [1] scores 100
      five: [5] scores 50
      three_alike: [a a a] scores triple(a)
      more_alike: [a a a a ...] scores triple(a) * power(2, size - 3) if doubling else 1000 * (size - 3)
      straight: [1 2 3 4 5 6] with (1 if wild_ones else -1) wild scores 1500
      pairs: [a a b b c c] or [a a a a b b] scores three_pairs
      triples: [a a a b b b] scores two_triples
      no_score: nothing else scores no_score if size is 6

    explain "Your first bank of the game must be at least {opening}."
    threshold on_board: pot >= opening unlocks bank
    threshold finish: score >= target starts the last round

    on turn start
      if piggybacking and offer > 0 and on_board
        say "{me} may take over {offer} with {spare_dice} dice, or roll afresh."
        then piggyback or roll
      else: cast

    to cast
      reset offer
      throw hand
      if hand has no points: farkle
      then keep

    to farkle
      say "Farkle!"
      if penalty > 0: add 1 to farkles
      if farkles is 3
        say "That is three in a row."
        subtract penalty from score
        reset farkles
      end turn

    action keep pick from some of hand "set scoring dice aside"
      explain "Every die that you keep must score."
      only if pick makes points else "every die that you keep must score"
      explain "Add their points to the pot."
      add points(pick) to pot
      explain "Set them aside."
      remove pick from hand
      explain "If no die is left, take up all six again."
      if hand is empty: reset hand
      then roll or bank

    action roll "throw the dice that are left": cast

    action piggyback "go on from the last player's pot and dice"
      set pot to offer
      set hand to spare_dice * d6
      cast

    action bank "add the pot to your score"
      add pot to score
      reset farkles
      if piggybacking
        set offer to pot
        set spare_dice to size(hand)
      end turn

    winner has highest score

    expect points scores 1500 with [2 2 3 3 4 4]
    expect points scores 1500 with [3 3 3 3 6 6]
    expect points scores 1100 with [1 1 1 1]
    expect points scores 3000 with [2 2 2 2 2 2]

    test "doubling sets" with Ann
      option doubling = yes
      expect points scores 1600 with [4 4 4 4 4]

    test "ones are wild in a straight" with Ann
      option wild_ones = yes
      expect points scores 1500 with [1 1 3 4 5 6]
      expect points scores 0 with [1 2 2]

    test "six dice that score nothing" with Ann
      option no_score = 500
      play "2 2 3 3 4 6"
      refuse "keep 2 2 3"
      play "keep 2 2 3 3 4 6; roll; 1 2 2 3 4 6; keep 1"
      expect pot is 600
      play "roll; 2 2 3 4 6"
      expect score is 0 and pot is 0

    test "the third farkle in a row costs the penalty" with Ann
      option penalty = 1000
      play "2 2 3 3 4 6; 2 2 3 3 4 6"
      expect score is 0
      play "2 2 3 3 4 6"
      expect score is -1000

    test "piggybacking is for players on the board" with Ann, Bo
      option piggybacking = yes
      play "5 5 5 2 3 4; keep 5 5 5; bank; 6 6 6 1 2 3; keep 6 6 6 1; bank"
      play "piggyback; 1 3; keep 1; bank"
      expect Ann's score is 500 + 800
steps:
- {player: Ann, throw: '1'}
- {player: Zoë, throw: '5'}
- {player: Zoë, throw: 2 4 4 4 6 6}
- {player: Zoë, move: keep 4 4 4}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 1 2 2}
- {player: Zoë, move: keep 1}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 1 4}
- {player: Zoë, move: keep 1}
- {player: Zoë, move: roll}
- {player: Zoë, throw: '5'}
- {player: Zoë, move: keep 5}
- {player: Zoë, move: bank}
- {player: Ann, throw: 1 2 3 5 5 6}
- {player: Ann, move: keep 1 5}
- {player: Ann, move: roll}
- {player: Ann, throw: 1 2 4 6}
- {player: Ann, move: keep 1}
- {player: Ann, move: roll}
- {player: Ann, throw: 1 2 6}
- {player: Ann, move: keep 1}
- {player: Ann, move: roll}
- {player: Ann, throw: 6 6}
- {player: Zoë, throw: 1 1 3 3 3 5}
- {player: Zoë, move: keep 1 5}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 2 5 6 6}
- {player: Zoë, move: keep 5}
- {player: Zoë, move: bank}
- {player: Ann, throw: 1 2 2 3 3 5}
- {player: Ann, move: keep 1}
- {player: Ann, move: roll}
- {player: Ann, throw: 1 2 5 5 6}
- {player: Ann, move: keep 1 5 5}
- {player: Ann, move: roll}
- {player: Ann, throw: 2 2}
- {player: Zoë, throw: 1 1 2 4 5 6}
- {player: Zoë, move: keep 5}
- {player: Zoë, move: bank}
- {player: Ann, throw: 1 1 2 3 3 6}
- {player: Ann, move: keep 1 1}
- {player: Ann, move: roll}
- {player: Ann, throw: 2 5 6 6}
- {player: Ann, move: keep 5}
- {player: Ann, move: roll}
- {player: Ann, throw: 2 4 5}
- {player: Ann, move: keep 5}
- {player: Ann, move: roll}
- {player: Ann, throw: 1 2}
- {player: Ann, move: keep 1}
- {player: Ann, move: roll}
- {player: Ann, throw: '5'}
- {player: Ann, move: keep 5}
- {player: Ann, move: roll}
- {player: Ann, throw: 1 1 2 4 6 6}
- {player: Ann, move: keep 1 1}
- {player: Ann, move: roll}
- {player: Ann, throw: 3 3 4 5}
- {player: Ann, move: keep 5}
- {player: Ann, move: bank}
- {player: Zoë, throw: 1 4 4 5 5 6}
- {player: Zoë, move: keep 5}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 3 3 3 4 6}
- {player: Zoë, move: keep 3 3 3}
- {player: Zoë, move: bank}
- {player: Ann, throw: 1 3 3 3 4 4}
- {player: Ann, move: keep 3 3 3}
- {player: Ann, move: bank}
- {player: Zoë, throw: 2 3 4 5 5 6}
- {player: Zoë, move: keep 5 5}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 1 2 4 6}
- {player: Zoë, move: keep 1}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 1 2 6}
- {player: Zoë, move: keep 1}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 2 6}
- {player: Ann, throw: 2 3 5 5 6 6}
- {player: Ann, move: keep 5}
- {player: Ann, move: bank}
- {player: Zoë, throw: 2 2 2 4 4 6}
- {player: Zoë, move: keep 2 2 2}
- {player: Zoë, move: bank}
- {player: Ann, throw: 1 2 5 5 5 6}
- {player: Ann, move: keep 5 5 5}
- {player: Ann, move: bank}
- {player: Zoë, throw: 1 3 5 5 5 6}
- {player: Zoë, move: keep 5 5 5}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 2 2 6}
- {player: Ann, throw: 3 3 4 5 5 5}
- {player: Ann, move: keep 5}
- {player: Ann, move: bank}
- {player: Zoë, throw: 2 4 4 4 5 5}
- {player: Zoë, move: keep 4 4 4}
- {player: Zoë, move: bank}
- {player: Ann, throw: 1 1 1 2 2 5}
- {player: Ann, move: keep 1 1 5}
- {player: Ann, move: bank}
- {player: Zoë, throw: 1 1 2 3 3 5}
- {player: Zoë, move: keep 1 5}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 2 3 4 5}
- {player: Zoë, move: keep 5}
- {player: Zoë, move: bank}
- {player: Ann, throw: 2 4 5 5 6 6}
- {player: Ann, move: keep 5 5}
- {player: Ann, move: roll}
- {player: Ann, throw: 1 2 3 4}
- {player: Ann, move: keep 1}
- {player: Ann, move: roll}
- {player: Ann, throw: 5 5 5}
- {player: Ann, move: keep 5}
- {player: Ann, move: bank}
- {player: Zoë, throw: 1 2 2 3 5 6}
- {player: Zoë, move: keep 1}
- {player: Zoë, move: bank}
- {player: Ann, throw: 1 1 2 3 6 6}
- {player: Ann, move: keep 1 1}
- {player: Ann, move: bank}
- {player: Zoë, throw: 2 2 3 5 5 6}
- {player: Zoë, move: keep 5}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 3 3 4 5 6}
- {player: Zoë, move: keep 5}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 4 5 5 6}
- {player: Zoë, move: keep 5}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 1 2 5}
- {player: Zoë, move: keep 1 5}
- {player: Zoë, move: roll}
- {player: Zoë, throw: '3'}
- {player: Ann, throw: 1 3 4 4 5 5}
- {player: Ann, move: keep 5 5}
- {player: Ann, move: roll}
- {player: Ann, throw: 1 2 5 6}
- {player: Ann, move: keep 5}
- {player: Ann, move: bank}
- {player: Zoë, throw: 2 4 4 4 6 6}
- {player: Zoë, move: keep 4 4 4}
- {player: Zoë, move: bank}
- {player: Ann, throw: 2 2 2 3 5 5}
- {player: Ann, move: keep 2 2 2 5 5}
- {player: Ann, move: bank}
- {player: Zoë, throw: 1 1 2 3 4 5}
- {player: Zoë, move: keep 5}
- {player: Zoë, move: bank}
- {player: Ann, throw: 1 1 2 2 5 5}
- {player: Ann, move: keep 1 5 5}
- {player: Ann, move: roll}
- {player: Ann, throw: 1 1 5}
- {player: Ann, move: keep 1 1 5}
- {player: Ann, move: roll}
- {player: Ann, throw: 1 3 4 4 5 6}
- {player: Ann, move: keep 1}
- {player: Ann, move: bank}
- {player: Zoë, throw: 3 3 5 5 5 6}
- {player: Zoë, move: keep 5 5}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 1 4 4 4}
- {player: Zoë, move: keep 4 4 4}
- {player: Zoë, move: bank}
- {player: Ann, throw: 4 4 5 5 5 6}
- {player: Ann, move: keep 5 5 5}
- {player: Ann, move: roll}
- {player: Ann, throw: 2 4 6}
- {player: Zoë, throw: 2 3 3 4 5 6}
- {player: Zoë, move: keep 5}
- {player: Zoë, move: bank}
- {player: Ann, throw: 2 2 3 3 4 4}
- {player: Ann, move: keep 2 2 3 3 4 4}
- {player: Ann, move: bank}
- {player: Zoë, throw: 1 2 5 5 6 6}
- {player: Zoë, move: keep 5 5}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 3 5 5 6}
- {player: Zoë, move: keep 5 5}
- {player: Zoë, move: bank}
- {player: Ann, throw: 1 3 4 5 5 6}
- {player: Ann, move: keep 5 5}
- {player: Ann, move: roll}
- {player: Ann, throw: 2 2 5 6}
- {player: Ann, move: keep 5}
- {player: Ann, move: bank}
- {player: Zoë, throw: 1 1 4 4 5 6}
