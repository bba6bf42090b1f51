dicelang_save: 1
game: Perudo
players: [Ann, Zoë]
bots: {}
first: []
seed: 5
manual_dice: false
practice: false
options: {}
rules:
- name: rulesets/perudo.dice
  text: |
    game "Perudo" based on liars-dice
    about "Liar's Dice with wild aces. A bid moves to aces at half the count, and back at double."

    drop wild

    option palifico = yes "a player's fall to one die brings a round with no wilds and one face"
    option last_die_changes = no "in palifico, a player with one die may change the face"
    option calza = no "you may call a bid exact, to win back a die or lose one"

    explain ""
    round has fixed = no, shown as "palifico"
    explain ""
    game has fallen = no, not shown

    define wild_face = 0 if fixed else 1

    define may_change = last_die_changes and score is 1

    define rises(number, face) = (fixed or face is not 1) if bidder is nobody else
      number > bid_count if face is bid_face else
      may_change and (number > bid_count or (number is bid_count and face > bid_face)) if fixed else
      2 * number >= bid_count if face is 1 else
      number > 2 * bid_count if bid_face is 1 else
      number > bid_count or (number is bid_count and face > bid_face)

    action bid number from 1 to in_play, face from 1 to faces "claim that there are this many"
      explain "The first bid of a round may not be on aces, the 1s, except in a palifico round."
      only if rises(number, face) or bidder is not nobody else "the first bid cannot be on aces"
      explain "In a palifico round, each later bid must keep the face and raise the number."
      only if rises(number, face) or face is bid_face or not fixed or
        may_change else "in palifico the face stays {bid_face}"
      explain "In other rounds, a change to aces needs at least half the last number, rounded up."
      only if rises(number, face) or face is bid_face or fixed or
        face is not 1 else "a bid moves to aces at half the count or more, rounded up"
      explain "A change from aces to any other face needs more than twice the last number."
      only if rises(number, face) or face is bid_face or fixed or
        bid_face is not 1 else "a bid leaves aces at more than double the count"
      explain "Any other bid must raise the number, or keep the number and raise the face."
      only if rises(number, face) else "that does not beat the bid of {bid_count} × {bid_face}"
      explain "That is now the bid."
      set bid_count to number
      explain ""
      set bid_face to face
      explain ""
      set bidder to me
      end turn

    # As in Liar's Dice. It is here for its sentences, since aces are counted too.
    action challenge "lift the cups"
      explain "There must be a bid to challenge."
      only if bidder is not nobody else "there is no bid to challenge"
      explain "Lift the cups, and show all the dice."
      show everyone's cup to everyone
      explain "Count those of the face that was bid, and the aces too unless the round is palifico."
      let found = total(who's matching for who in everyone)
      say "The bid was {bid_count} × {bid_face}, and the cups hold {found}."
      explain "If there are fewer than was bid, the bidder loses; if not, you do. The loser gives up a die and starts the next round; or, left with none, is out, and the next player starts."
      lose(me if found >= bid_count else bidder)

    action calza "claim that the bid is exactly right"
      only if calza else "this table plays without calza"
      explain "There must be a bid already."
      only if bidder is not nobody else "there is no bid yet"
      explain "Lift the cups, and show all the dice."
      show everyone's cup to everyone
      explain "Count those of the face that was bid, and the aces too unless the round is palifico."
      let found = total(who's matching for who in everyone)
      say "The bid was {bid_count} × {bid_face}, and the cups hold {found}."
      explain "If the bid is not exactly right, you lose, as after a challenge."
      if found is not bid_count: lose(me)
      explain "If it is, take back one die, unless you have all {dice}."
      set score to lowest(score + 1, dice)
      explain ""
      set cup to score * pip
      explain ""
      set fallen to no
      end round, me starts

    after lose: set fallen to palifico and who's score is 1 and size(everyone) > 2

    explain "The round is palifico if a player has just fallen to one die and three or more are still in."
    on round start
      set fixed to fallen
      if fixed: say "Palifico! Aces are not wild, and the face of the first bid stands."

    word dudo means challenge
    word ace, aces, paco, pacos means 1

    test "to aces at half the count, and back at more than double" with Ann, Bo
      play "1 2 3 4 5; 1 2 3 4 5"
      refuse "bid 2 1"
      play "bid 5 3"
      refuse "bid 2 1"
      play "bid 3 1"
      refuse "bid 6 6"
      play "bid 7 2"

    test "calza wins back a die, or costs one" with Ann, Bo
      option calza = yes
      option dice = 2
      play "2 3; 2 4; bid 1 2; calza"
      expect Bo's score is 1
      play "2 3; 5; bid 1 4; bid 1 5; calza"
      expect Bo's score is 2 and Ann's score is 2

    test "a player with one die may change the face" with Ann, Bo, Cy
      option dice = 2
      option last_die_changes = yes
      play "2 3; 2 3; 2 3; bid 6 6; challenge; 4; 1 1; 1 4; bid 1 4"
      refuse "bid 2 5"
      play "bid 2 4; bid 3 4; bid 3 5"

    test "in palifico the face stands and aces are plain" with Ann, Bo, Cy
      option dice = 2
      play "2 3; 2 3; 2 3; bid 6 6; challenge; 4; 1 1; 1 4; bid 2 4"
      refuse "bid 3 5"
      play "bid 3 4; challenge"
      expect Bo's score is 1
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
- {player: Zoë, move: bid 8 3}
- {player: Ann, move: bid 9 1}
- {player: Zoë, move: bid 10 1}
- {player: Ann, move: challenge}
- {player: Ann, throw: 1 1 3 4 4}
- {player: Zoë, throw: 2 3 5 6}
- {player: Zoë, move: bid 3 5}
- {player: Ann, move: bid 8 5}
- {player: Zoë, move: bid 9 1}
- {player: Ann, move: challenge}
- {player: Ann, throw: 2 3 5 5 6}
- {player: Zoë, throw: 1 2 6}
- {player: Zoë, move: bid 4 4}
- {player: Ann, move: bid 7 2}
- {player: Zoë, move: bid 7 4}
- {player: Ann, move: bid 4 1}
- {player: Zoë, move: bid 5 1}
- {player: Ann, move: challenge}
- {player: Ann, throw: 1 2 3 4 6}
- {player: Zoë, throw: 6 6}
- {player: Zoë, move: bid 1 3}
- {player: Ann, move: bid 6 1}
- {player: Zoë, move: challenge}
- {player: Ann, throw: 1 3 3 5}
- {player: Zoë, throw: 6 6}
- {player: Ann, move: bid 2 4}
- {player: Zoë, move: bid 6 3}
- {player: Ann, move: challenge}
- {player: Ann, throw: 1 2 3 5}
- {player: Zoë, throw: '5'}
- {player: Zoë, move: bid 3 5}
- {player: Ann, move: bid 3 6}
- {player: Zoë, move: challenge}
- {player: Ann, throw: 2 2 2}
- {player: Zoë, throw: '2'}
- {player: Ann, move: bid 4 3}
- {player: Zoë, move: challenge}
- {player: Ann, throw: 1 3}
- {player: Zoë, throw: '6'}
- {player: Ann, move: bid 1 6}
- {player: Zoë, move: challenge}
- {winners: [Ann]}
