dicelang_save: 1
game: Zombies
players: [Ann, Zoë]
bots: {}
first: []
seed: 5
manual_dice: false
practice: false
options: {}
rules:
- name: rulesets/zombies.dice
  text: |
    game "Zombies"
    about "Draw dice from the cup and throw for brains. Stop in time: three shots lose the turn."
    players 1 or more

    option target = 13 "the brains that end the game with that round"

    die green: brain brain brain runner runner shot
    die yellow: brain brain runner runner shot shot
    die red: brain runner runner shot shot shot

    player has score = 0, shown as "brains"
    turn has cup = 6 * green + 4 * yellow + 3 * red
    turn has hand = 0 * green
    explain ""
    turn has eaten = 0 * green
    explain ""
    turn has shots = 0 * green
    turn has pot = 0, shown as "brains this turn"

    ranking leaders: highest score

    on turn start: hunt

    to hunt
      explain "If cup and hand hold fewer than three dice, return the brain dice to the cup."
      if size(cup) + size(hand) < 3: move eaten from eaten to cup
      explain "Draw dice at random from the cup until you have three in hand."
      draw 3 - size(hand) from cup to hand
      throw hand
      add count(hand, brain) to pot
      explain "Set aside the dice that show a brain or a shot. Runners stay in hand."
      move showing(hand, brain) from hand to eaten
      explain ""
      move showing(hand, shot) from hand to shots
      explain "If three or more shots are set aside, your turn ends."
      if size(shots) >= 3
        say "Three shots: {me} scores nothing."
        end turn

    action roll "throw your runners again, with new dice to make three": hunt

    action stop "add this turn's brains to your score"
      add pot to score
      end turn

    explain "If anyone has {target} brains or more, a lone leader wins. If leaders tie, all the others are out, and the leaders play another round."
    on round end
      if first(leaders)'s score >= target
        if size(leaders) is 1: end game
        say "A tie: {leaders} play on."
        eliminate everyone - leaders

    winner has highest score

    strategy careful "stops at two shots"
      stop if size(shots) >= 2 and pot > 0
      roll

    test "runners stay in the hand, and three shots lose the brains" with Ann, Bo
      play "green green red; green:brain green:runner red:shot"
      expect pot is 1 and hand is [green:runner] and count(cup, green) is 4
      play "roll; yellow yellow; green:brain yellow:shot yellow:shot"
      expect Ann's score is 0 and me is Bo

    test "the round is finished, and a tie is played off" with Ann, Bo, Cy
      option target = 3
      play "3 green; brain brain brain; stop; 3 red; shot shot shot; 3 red; brain brain brain; stop"
      expect everyone is {Ann, Cy}
      play "3 green; brain shot shot; stop; 3 red; shot shot shot"
      expect winners is {Ann}
steps:
- {player: Ann, throw: '1'}
- {player: Zoë, throw: '5'}
- {player: Zoë, throw: green green red}
- {player: Zoë, throw: 'green:brain green:brain red:runner'}
- {player: Zoë, move: roll}
- {player: Zoë, throw: green green}
- {player: Zoë, throw: 'green:runner green:shot red:runner'}
- {player: Zoë, move: stop}
- {player: Ann, throw: green green yellow}
- {player: Ann, throw: 'green:brain green:shot yellow:brain'}
- {player: Ann, move: stop}
- {player: Zoë, throw: green green green}
- {player: Zoë, throw: 'green:runner green:shot green:shot'}
- {player: Zoë, move: stop}
- {player: Ann, throw: green yellow yellow}
- {player: Ann, throw: 'green:shot yellow:brain yellow:shot'}
- {player: Ann, move: roll}
- {player: Ann, throw: green yellow yellow}
- {player: Ann, throw: 'green:runner yellow:brain yellow:shot'}
- {player: Zoë, throw: green green yellow}
- {player: Zoë, throw: 'green:brain green:brain yellow:shot'}
- {player: Zoë, move: stop}
- {player: Ann, throw: green green red}
- {player: Ann, throw: 'green:shot green:shot red:shot'}
- {player: Zoë, throw: green green red}
- {player: Zoë, throw: 'green:brain green:brain red:shot'}
- {player: Zoë, move: stop}
- {player: Ann, throw: green yellow yellow}
- {player: Ann, throw: 'green:brain yellow:runner yellow:shot'}
- {player: Ann, move: roll}
- {player: Ann, throw: green red}
- {player: Ann, throw: 'green:runner yellow:runner red:brain'}
- {player: Ann, move: stop}
- {player: Zoë, throw: green green green}
- {player: Zoë, throw: 'green:brain green:brain green:runner'}
- {player: Zoë, move: roll}
- {player: Zoë, throw: green red}
- {player: Zoë, throw: 'green:brain green:runner red:runner'}
- {player: Zoë, move: roll}
- {player: Zoë, throw: red}
- {player: Zoë, throw: 'green:shot red:runner red:runner'}
- {player: Zoë, move: roll}
- {player: Zoë, throw: green}
- {player: Zoë, throw: 'green:brain red:shot red:shot'}
- {player: Ann, throw: green yellow red}
- {player: Ann, throw: 'green:runner yellow:brain red:shot'}
- {player: Ann, move: stop}
- {player: Zoë, throw: green yellow red}
- {player: Zoë, throw: 'green:runner yellow:runner red:shot'}
- {player: Zoë, move: stop}
- {player: Ann, throw: yellow red red}
- {player: Ann, throw: 'yellow:brain red:runner red:shot'}
- {player: Ann, move: roll}
- {player: Ann, throw: yellow yellow}
- {player: Ann, throw: 'yellow:runner yellow:runner red:runner'}
- {player: Ann, move: stop}
- {player: Zoë, throw: green yellow red}
- {player: Zoë, throw: 'green:runner yellow:brain red:runner'}
- {player: Zoë, move: stop}
- {player: Ann, throw: green yellow red}
- {player: Ann, throw: 'green:shot yellow:brain red:brain'}
- {player: Ann, move: roll}
- {player: Ann, throw: green green yellow}
- {player: Ann, throw: 'green:brain green:runner yellow:brain'}
- {player: Ann, move: stop}
- {player: Zoë, throw: green yellow red}
- {player: Zoë, throw: 'green:runner yellow:shot red:shot'}
- {player: Zoë, move: stop}
- {player: Ann, throw: yellow red red}
- {player: Ann, throw: 'yellow:runner red:runner red:runner'}
- {player: Ann, move: roll}
- {player: Ann, throw: 'yellow:shot red:brain red:shot'}
- {player: Ann, move: roll}
- {player: Ann, throw: green yellow red}
- {player: Ann, throw: 'green:runner yellow:brain red:shot'}
- {player: Zoë, throw: green green yellow}
- {player: Zoë, throw: 'green:brain green:brain yellow:brain'}
- {player: Zoë, move: stop}
- {player: Ann, throw: green yellow yellow}
- {player: Ann, throw: 'green:runner yellow:brain yellow:brain'}
- {player: Ann, move: stop}
- {player: Zoë, throw: green green green}
- {player: Zoë, throw: 'green:runner green:runner green:shot'}
- {player: Zoë, move: stop}
- {player: Ann, throw: green green red}
- {player: Ann, throw: 'green:runner green:shot red:shot'}
- {player: Ann, move: roll}
- {player: Ann, throw: yellow red}
- {player: Ann, throw: 'green:brain yellow:shot red:shot'}
- {player: Zoë, throw: green green yellow}
- {player: Zoë, throw: 'green:brain green:shot yellow:shot'}
- {player: Zoë, move: roll}
- {player: Zoë, throw: green yellow red}
- {player: Zoë, throw: 'green:runner yellow:shot red:runner'}
- {player: Ann, throw: yellow yellow red}
- {player: Ann, throw: 'yellow:runner yellow:shot red:shot'}
- {player: Ann, move: stop}
- {player: Zoë, throw: green green green}
- {player: Zoë, throw: 'green:brain green:brain green:runner'}
- {player: Zoë, move: stop}
- {player: Ann, throw: green yellow red}
- {player: Ann, throw: 'green:shot yellow:brain red:runner'}
- {player: Ann, move: roll}
- {player: Ann, throw: green red}
- {player: Ann, throw: 'green:brain red:shot red:shot'}
- {player: Zoë, throw: green green yellow}
- {player: Zoë, throw: 'green:brain green:runner yellow:shot'}
- {player: Zoë, move: roll}
- {player: Zoë, throw: green red}
- {player: Zoë, throw: 'green:brain green:shot red:brain'}
- {player: Zoë, move: stop}
- {player: Ann, throw: green green yellow}
- {player: Ann, throw: 'green:brain green:runner yellow:shot'}
- {player: Ann, move: stop}
- {winners: [Zoë]}
