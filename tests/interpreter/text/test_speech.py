"""Moves as people say them, and what a refusal offers in their place."""

import pytest

from dicelang.interpreter import IllegalMove, MoveError, loads
from dicelang.interpreter.text.moves import guess_move
from support import typed_game

BIDS, CUP = ("liars-dice", "11111; 22222"), ("six-six-six", "1 2 3")
ZILCH, YACHT = ("zilch", "1 5 5 3 4 4"), ("yacht", "3 3 6 1 1")
MARKET = loads("""
game "Market"
players 2 or more
player has score = 0
word grab means take
word a_dozen means 12
action offer amount from 1 to 300
  only if amount > 20 else "offer more than 20"
  only if amount < 250 else "that is too much"
  ask others to take or leave
  ask others to take
  end turn
action take: add 1 to score
action leave: add 0 to score
game ends after 2 rounds
winner has highest score
""")


@pytest.mark.parametrize(
    ("start", "typed", "meant"),
    [
        *((BIDS, f"bid {said}", "bid 3 4") for said in ("3 4s", "three fours", "three 4's")),
        (BIDS, "bid a six", "bid 1 6"),
        (BIDS, "bid two sixes", "bid 2 6"),
        (CUP, "call six five four", "call 654"),
        (CUP, "call six hundred and fifty-four", "call 654"),
        (("mia", "1 2"), "call sixty five", "call 65"),
        (ZILCH, "keep two fives and a one", "keep 1 5 5"),
        (ZILCH, "keep the fives", "keep 5 5"),
        (ZILCH, "keep 2 5s", "keep 5 5"),
        (("zilch", "5 5 2 3 4 4"), "keep one five", "keep 5"),
        (("zilch", "1 1 1 5 5 5"), "keep them all", "keep 1 1 1 5 5 5"),
        (("zilch", "1 1 1 5 5 5"), "keep all of them", "keep 1 1 1 5 5 5"),
        (("zilch", "1 5 5 3 4 4; keep 1"), "roll again", "roll"),
        ((CUP[0], "1 2 3; call 654"), "liar", "challenge"),
        (YACHT, "score small straight", "score little_straight"),
        (YACHT, "score house", "score full_house"),
        (YACHT, "keep the threes", "reroll 1 1 6"),
        (YACHT, "score 6s", "score sixes"),
        (YACHT, "score 4 of a kind", "score four_of_a_kind"),
        (("shut-the-box", "3 4"), "shut six and one", "shut 1 6"),
        *(
            (("zombies", "g g g"), typed, "green:brain green:brain green:runner")
            for typed in ("b b r", "bbr", "br ru brain")
        ),
        ((MARKET, "offer 21"), "grab", "take"),
        ((MARKET, "offer 21; leave"), "take", "take"),
    ],
)
def test_what_is_said_is_played(start, typed, meant):
    game = typed_game(*start)
    game.play(typed)
    assert game.steps[-1].text == meant


@pytest.mark.parametrize(
    ("start", "typed", "advice"),
    [
        ((BIDS[0], f"{BIDS[1]}; bid 3 4"), "bid 3 2", "is `bid 4 2`, or else `bid 3 5`$"),
        ((BIDS[0], f"{BIDS[1]}; bid 3 4"), "bid 2 5", "lowest that would do is `bid 3 5`$"),
        (("mia", "1 2; call 54"), "pass 43", "lowest that would do is `pass 61`$"),
        ((MARKET,), "offer a dozen", "more than 20; the lowest that would do is `offer 21`$"),
        ((MARKET,), "offer 260", "highest that would do is `offer 249`$"),
    ],
)
def test_a_refusal_names_the_nearest_move_that_would_do(start, typed, advice):
    with pytest.raises(IllegalMove, match=advice):
        typed_game(*start).play(typed)


@pytest.mark.parametrize("typed", ["keep three fives", "keep sixes", "keep the", "keep 999 5s"])
def test_dice_that_are_not_there_are_refused(typed):
    with pytest.raises(MoveError):
        typed_game(*ZILCH).play(typed)


@pytest.mark.parametrize(
    ("start", "typed", "why"),
    [
        ((BIDS[0], f"{BIDS[1]}; bid 4 6"), "four fives", "lowest that would do is `bid 5 5`"),
        (YACHT, "straight", "could be `little_straight` or `big_straight`"),
        (YACHT, "nonsense", "is not a move"),
    ],
)
def test_with_no_verb_a_refusal_is_about_what_was_meant(start, typed, why):
    game = typed_game(*start)
    with pytest.raises(MoveError, match=why):
        guess_move(game.view(game.player), typed)


def test_with_no_verb_a_name_is_a_box_and_a_number_is_not():
    view = typed_game(*YACHT).view("Ann")
    assert view.speller.move(guess_move(view, "sixes")) == "score sixes"
    with pytest.raises(MoveError):
        guess_move(view, "5")
