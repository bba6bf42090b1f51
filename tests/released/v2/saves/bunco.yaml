dicelang_save: 1
game: Bunco
players: [Ann, Zoë, Cy, Di]
bots: {}
first: []
seed: 5
manual_dice: false
practice: false
options: {}
rules:
- name: rulesets/bunco.dice
  text: |
    game "Bunco"
    about "Partners throw for the round's number. The first team to 21 takes the round."
    players 4
    teams of 2, sitting opposite

    option goal = 21 from 1 to 1000 "the points that take a round"

    team has score = 0, shown as "rounds won"
    team has points = 0, reset each round
    explain ""
    team has all_points = 0, not shown
    turn has hand = 3d6

    define hits = 21 if count(hand, round) is 3 else 5 if hand is [a a a] else count(hand, round)

    round goes on until ended

    on round start: say "Throw for {round}s."

    action roll "throw the dice, and go on until you miss"
      throw hand
      explain "Three of the round's number score 21, and any other three alike 5; otherwise each die of that number scores 1. If the throw scores nothing, your turn ends."
      if hits is 0: end turn
      if hits is 21: say "Bunco!"
      explain "Add what it scores to your team's points."
      add hits to points
      explain "Add the same to your team's grand total."
      add hits to all_points
      if points >= goal
        say "{team} take the round."
        add 1 to score
        end round

    game ends after 6 rounds
    explain "The team with the most rounds wins; then the higher grand total; a full tie is shared."
    winner has highest score, then highest all_points

    test "partners share their points, and a miss passes the dice" with Ann, Bo, Cy, Di
      play "roll; 1 1 4; roll; 3 3 3; roll; 2 3 4"
      expect Ann's points is 7 and Cy's points is 7 and Bo's points is 0 and me is Bo

    test "three of the round's number take the round at once" with Ann, Bo, Cy, Di
      play "roll; 1 1 1"
      expect Cy's score is 1 and round is 2 and Ann's points is 0
      play "roll; 1 1 1"
      expect Di's points is 5
steps:
- {player: Ann, throw: '1'}
- {player: Zoë, throw: '5'}
- {player: Cy, throw: '4'}
- {player: Di, throw: '2'}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 1 1 4}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 2 5 6}
- {player: Cy, move: roll}
- {player: Cy, throw: 2 3 6}
- {player: Di, move: roll}
- {player: Di, throw: 1 2 6}
- {player: Di, move: roll}
- {player: Di, throw: 1 2 6}
- {player: Di, move: roll}
- {player: Di, throw: 4 6 6}
- {player: Ann, move: roll}
- {player: Ann, throw: 1 3 5}
- {player: Ann, move: roll}
- {player: Ann, throw: 2 6 6}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 1 3 5}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 2 5 6}
- {player: Cy, move: roll}
- {player: Cy, throw: 2 2 2}
- {player: Cy, move: roll}
- {player: Cy, throw: 1 2 5}
- {player: Cy, move: roll}
- {player: Cy, throw: 1 2 3}
- {player: Cy, move: roll}
- {player: Cy, throw: 5 6 6}
- {player: Di, move: roll}
- {player: Di, throw: 2 4 5}
- {player: Ann, move: roll}
- {player: Ann, throw: 1 2 6}
- {player: Ann, move: roll}
- {player: Ann, throw: 3 5 6}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 1 4 6}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 3 4 5}
- {player: Cy, move: roll}
- {player: Cy, throw: 1 4 4}
- {player: Cy, move: roll}
- {player: Cy, throw: 3 3 4}
- {player: Di, move: roll}
- {player: Di, throw: 3 3 4}
- {player: Ann, move: roll}
- {player: Ann, throw: 2 4 5}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 1 2 4}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 1 2 6}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 2 3 6}
- {player: Cy, move: roll}
- {player: Cy, throw: 5 6 6}
- {player: Di, move: roll}
- {player: Di, throw: 2 4 6}
- {player: Ann, move: roll}
- {player: Ann, throw: 2 5 6}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 1 5 5}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 2 2 6}
- {player: Cy, move: roll}
- {player: Cy, throw: 3 5 5}
- {player: Di, move: roll}
- {player: Di, throw: 2 4 5}
- {player: Ann, move: roll}
- {player: Ann, throw: 1 2 5}
- {player: Ann, move: roll}
- {player: Ann, throw: 2 3 5}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 2 3 4}
- {player: Cy, move: roll}
- {player: Cy, throw: 5 6 6}
- {player: Di, move: roll}
- {player: Di, throw: 1 2 4}
- {player: Di, move: roll}
- {player: Di, throw: 5 5 5}
- {player: Di, move: roll}
- {player: Di, throw: 1 2 6}
- {player: Di, move: roll}
- {player: Di, throw: 2 3 6}
- {player: Ann, move: roll}
- {player: Ann, throw: 2 3 5}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 3 3 4}
- {player: Cy, move: roll}
- {player: Cy, throw: 4 5 6}
- {player: Di, move: roll}
- {player: Di, throw: 1 2 5}
- {player: Di, move: roll}
- {player: Di, throw: 2 2 3}
- {player: Ann, move: roll}
- {player: Ann, throw: 1 4 5}
- {player: Ann, move: roll}
- {player: Ann, throw: 2 5 6}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 2 4 6}
- {player: Cy, move: roll}
- {player: Cy, throw: 2 5 5}
- {player: Di, move: roll}
- {player: Di, throw: 1 1 2}
- {player: Di, move: roll}
- {player: Di, throw: 1 2 5}
- {player: Di, move: roll}
- {player: Di, throw: 1 1 5}
- {player: Ann, move: roll}
- {player: Ann, throw: 4 4 5}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 5 5 6}
- {player: Cy, move: roll}
- {player: Cy, throw: 1 4 4}
- {player: Di, move: roll}
- {player: Di, throw: 4 5 6}
- {player: Ann, move: roll}
- {player: Ann, throw: 2 4 6}
- {player: Ann, move: roll}
- {player: Ann, throw: 3 4 5}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 3 3 4}
- {player: Cy, move: roll}
- {player: Cy, throw: 1 6 6}
- {player: Di, move: roll}
- {player: Di, throw: 3 5 6}
- {player: Ann, move: roll}
- {player: Ann, throw: 3 4 5}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 2 5 6}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 4 5 6}
- {player: Cy, move: roll}
- {player: Cy, throw: 1 2 3}
- {player: Cy, move: roll}
- {player: Cy, throw: 2 3 4}
- {player: Cy, move: roll}
- {player: Cy, throw: 2 4 4}
- {player: Cy, move: roll}
- {player: Cy, throw: 1 2 6}
- {player: Cy, move: roll}
- {player: Cy, throw: 2 2 2}
- {player: Di, move: roll}
- {player: Di, throw: 1 4 6}
- {player: Ann, move: roll}
- {player: Ann, throw: 1 2 5}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 1 5 5}
- {player: Cy, move: roll}
- {player: Cy, throw: 3 4 5}
- {player: Cy, move: roll}
- {player: Cy, throw: 1 3 6}
- {player: Cy, move: roll}
- {player: Cy, throw: 1 2 5}
- {player: Di, move: roll}
- {player: Di, throw: 3 5 6}
- {player: Di, move: roll}
- {player: Di, throw: 1 3 5}
- {player: Di, move: roll}
- {player: Di, throw: 2 3 4}
- {player: Di, move: roll}
- {player: Di, throw: 1 4 6}
- {player: Ann, move: roll}
- {player: Ann, throw: 1 2 4}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 2 6 6}
- {player: Cy, move: roll}
- {player: Cy, throw: 2 3 3}
- {player: Cy, move: roll}
- {player: Cy, throw: 3 4 4}
- {player: Cy, move: roll}
- {player: Cy, throw: 2 4 6}
- {player: Di, move: roll}
- {player: Di, throw: 2 4 6}
- {player: Ann, move: roll}
- {player: Ann, throw: 1 3 4}
- {player: Ann, move: roll}
- {player: Ann, throw: 5 5 6}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 1 2 2}
- {player: Cy, move: roll}
- {player: Cy, throw: 2 6 6}
- {player: Di, move: roll}
- {player: Di, throw: 4 4 6}
- {player: Ann, move: roll}
- {player: Ann, throw: 4 5 6}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 2 4 5}
- {player: Cy, move: roll}
- {player: Cy, throw: 2 4 4}
- {player: Di, move: roll}
- {player: Di, throw: 4 5 6}
- {player: Ann, move: roll}
- {player: Ann, throw: 4 5 6}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 3 5 5}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 1 1 5}
- {player: Cy, move: roll}
- {player: Cy, throw: 3 3 6}
- {player: Cy, move: roll}
- {player: Cy, throw: 1 2 3}
- {player: Cy, move: roll}
- {player: Cy, throw: 3 5 6}
- {player: Cy, move: roll}
- {player: Cy, throw: 1 3 3}
- {player: Cy, move: roll}
- {player: Cy, throw: 2 5 6}
- {player: Di, move: roll}
- {player: Di, throw: 1 1 6}
- {player: Ann, move: roll}
- {player: Ann, throw: 1 2 3}
- {player: Ann, move: roll}
- {player: Ann, throw: 1 4 6}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 1 4 6}
- {player: Cy, move: roll}
- {player: Cy, throw: 1 5 6}
- {player: Di, move: roll}
- {player: Di, throw: 1 2 4}
- {player: Ann, move: roll}
- {player: Ann, throw: 2 3 5}
- {player: Ann, move: roll}
- {player: Ann, throw: 3 3 5}
- {player: Ann, move: roll}
- {player: Ann, throw: 1 2 2}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 1 4 6}
- {player: Cy, move: roll}
- {player: Cy, throw: 3 3 4}
- {player: Cy, move: roll}
- {player: Cy, throw: 6 6 6}
- {player: Di, move: roll}
- {player: Di, throw: 3 4 5}
- {player: Di, move: roll}
- {player: Di, throw: 1 2 5}
- {player: Ann, move: roll}
- {player: Ann, throw: 3 5 6}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 2 2 3}
- {player: Cy, move: roll}
- {player: Cy, throw: 1 6 6}
