dicelang_save: 1
game: Liar's Dice
players: [Ann, Zoë]
bots: {}
first: []
seed: 5
manual_dice: false
practice: false
options: {}
rules:
- name: rulesets/liars-dice.dice
  text: |
    game "Liar's Dice"
    about "Bid on how many of a face lie under all the cups. Whoever is wrong drops a die."
    players 2 or more

    option dice = 5 from 1 to 20 "dice for each player"
    option faces = 6 from 2 to 20 "faces on a die"
    option wild = none or top "whether the highest face counts as any face"

    die pip: 1 to faces

    explain ""
    player has score = dice, shown as "dice"
    player has cup = dice * pip, seen by owner
    explain "There is no bid yet."
    round has bid_count = 0
    explain ""
    round has bid_face = 0
    explain ""
    round has bidder = nobody

    explain "the number of dice left in the game"
    define in_play = total(who's score for who in everyone)
    define wild_face = faces if wild is top else 0
    define matching = count(cup, bid_face) + (count(cup, wild_face) if bid_face is not wild_face)
    define rises(number, face) = number > bid_count or (number is bid_count and face > bid_face)

    round goes on until ended

    explain "Everyone throws their dice under their own cup."
    on round start: throw everyone's cup

    action bid number from 1 to in_play, face from 1 to faces "claim that there are this many"
      explain "Your bid must be of a greater number than the last, or the same number of a higher face."
      only if rises(number, face) else "that does not beat the bid of {bid_count} × {bid_face}"
      explain "That is now the bid."
      set bid_count to number
      explain ""
      set bid_face to face
      explain ""
      set bidder to me
      end turn

    action challenge "lift the cups"
      explain "There must be a bid to challenge."
      only if bidder is not nobody else "there is no bid to challenge"
      explain "Lift the cups, and show all the dice."
      show everyone's cup to everyone
      explain "Count those of the face that was bid."
      let found = total(who's matching for who in everyone)
      say "The bid was {bid_count} × {bid_face}, and the cups hold {found}."
      explain "If there are fewer than was bid, the bidder loses; if not, you do. The loser gives up a die and starts the next round; or, left with none, is out, and the next player starts."
      lose(me if found >= bid_count else bidder)

    to lose(who)
      subtract 1 from who's score
      set who's cup to who's score * pip
      if who's score is 0: eliminate who
      end round, who starts

    winner is the last player left

    test "bids rise by count, then by face" with Ann, Bo
      option dice = 2
      play "2 3; 3 6; bid 1 4"
      refuse "bid 1 3"
      play "bid 1 5; bid 2 3; challenge"
      expect Bo's score is 1 and size(Bo's cup) is 1

    test "the top face is wild, and counts once when it is bid" with Ann, Bo
      option dice = 1
      option wild = top
      play "2; 6; bid 2 2; bid 2 6; challenge"
      expect winners is {Ann}
steps:
- {player: Ann, throw: '1'}
- {player: Zoë, throw: '5'}
- {player: Ann, throw: 2 4 4 4 6}
- {player: Zoë, throw: 1 2 2 3 5}
- {player: Zoë, move: bid 7 1}
- {player: Ann, move: bid 8 4}
- {player: Zoë, move: bid 9 6}
- {player: Ann, move: challenge}
- {player: Ann, throw: 1 1 3 4 4}
- {player: Zoë, throw: 2 3 5 6}
- {player: Zoë, move: bid 9 3}
- {player: Ann, move: bid 9 4}
- {player: Zoë, move: challenge}
- {player: Ann, throw: 2 3 5 6}
- {player: Zoë, throw: 1 2 4 6}
- {player: Ann, move: bid 5 4}
- {player: Zoë, move: bid 8 1}
- {player: Ann, move: challenge}
- {player: Ann, throw: 1 2 4 6}
- {player: Zoë, throw: 4 6 6}
- {player: Zoë, move: bid 4 3}
- {player: Ann, move: bid 4 4}
- {player: Zoë, move: bid 7 4}
- {player: Ann, move: bid 7 6}
- {player: Zoë, move: challenge}
- {player: Ann, throw: 1 3 5}
- {player: Zoë, throw: 2 6 6}
- {player: Ann, move: bid 6 4}
- {player: Zoë, move: bid 6 6}
- {player: Ann, move: challenge}
- {player: Ann, throw: 1 3 5}
- {player: Zoë, throw: 5 6}
- {player: Zoë, move: bid 2 2}
- {player: Ann, move: bid 4 5}
- {player: Zoë, move: challenge}
- {player: Ann, throw: 2 2}
- {player: Zoë, throw: 1 2}
- {player: Ann, move: bid 3 6}
- {player: Zoë, move: bid 4 2}
- {player: Ann, move: challenge}
- {player: Ann, throw: 1 3}
- {player: Zoë, throw: '6'}
- {player: Zoë, move: bid 3 5}
- {player: Ann, move: challenge}
- {winners: [Ann]}
