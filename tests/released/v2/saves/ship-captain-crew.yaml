dicelang_save: 1
game: Ship, Captain and Crew
players: [Ann, Zoë]
bots: {}
first: []
seed: 5
manual_dice: false
practice: false
options: {}
rules:
- name: rulesets/ship-captain-crew.dice
  text: |
    game "Ship, Captain and Crew"
    about "In three throws find a 6, then a 5, then a 4. The other two dice are your cargo."
    players 1 or more

    turn has hand = 5d6
    explain ""
    turn has aboard = 0d6

    ranking leaders: highest score

    on turn start: cast

    to cast
      throw hand
      explain "If no die is aboard and you have thrown a 6, put one 6 aboard: the ship."
      if aboard is empty and hand has [6]: move [6] from hand to aboard
      explain "If only the ship is aboard and you have thrown a 5, put one 5 aboard: the captain."
      if aboard is [6] and hand has [5]: move [5] from hand to aboard
      explain "If only those two are aboard and you have thrown a 4, put one 4 aboard: the crew."
      if aboard is [6 5] and hand has [4]: move [4] from hand to aboard
      if throws is 3: end turn

    action roll "throw all the loose dice again": cast

    action stay "score the cargo"
      explain "Allowed only with the ship, the captain and the crew aboard."
      only if aboard is [6 5 4] else "you have no cargo without a ship, a captain and a crew"
      end turn

    on turn end
      explain "If the ship, the captain and the crew are aboard, score the total of the other two dice."
      if aboard is [6 5 4]: add total(hand) to score
      else: say "No cargo for {me}."

    on round end
      if size(leaders) is 1: end game
      say "A tie: {leaders} play again."
      eliminate everyone - leaders
      reset everyone's score

    winner has highest score

    test "a captain cannot board before the ship" with Ann
      play "5 4 3 2 1"
      expect aboard is empty
      play "roll; 6 5 3 3 1; roll; 4 6 2"
      expect score is 8

    test "those who tie play again" with Ann, Bo, Cy
      play "6 5 4 3 3; stay; 6 5 4 1 1; stay; 6 5 4 2 4; stay"
      play "6 5 4 1 2; stay; 6 5 4 2 2; stay"
      expect winners is {Cy}
steps:
- {player: Ann, throw: '1'}
- {player: Zoë, throw: '5'}
- {player: Zoë, throw: 2 4 4 4 6}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 1 2 2 5}
- {player: Zoë, move: roll}
- {player: Zoë, throw: 1 1 4}
- {player: Ann, throw: 2 3 3 5 6}
- {player: Ann, move: roll}
- {player: Ann, throw: 2 3 6}
- {player: Ann, move: roll}
- {player: Ann, throw: 1 2 6}
- {winners: [Zoë]}
