"""Exact odds, against counting every ordered throw."""

from collections import Counter
from fractions import Fraction
from itertools import product
from math import comb

import pytest

from dicelang.dsl import DicelangError, loads
from dicelang.interpreter.analysis import distribution, odds
from dicelang.interpreter.odds import position
from dicelang.interpreter.progress import silent
from support import NAMES, dicelang, rules_of, typed_game


def chance(dice, holds):
    return Fraction(sum(map(holds, product(range(1, 7), repeat=dice))), 6**dice)


def zilch(throw):
    return not {1, 5} & set(throw) and max(Counter(throw).values()) < 3


def reading(throw):
    return int("".join(map(str, sorted(throw, reverse=True))))


def here(*game):
    game = typed_game(*game)
    return [each.rows for each in position.chances(game.view(game.player), silent)]


def test_busts():
    assert odds(rules_of("zilch"))["bust"] == {str(n): chance(n, zilch) for n in range(1, 7)}


def test_boxes():
    boxes = odds(rules_of("yacht-classic"))["categories"]
    assert [box["max"] for box in boxes.values()] == [5, 10, 15, 20, 25, 30, 30, 29, 28, 30, 30, 50]
    assert boxes["full_house"]["one_throw"] == Fraction(300, 7776)
    assert boxes["aces"]["best_play"] == 1 - Fraction(5, 6) ** 15
    assert boxes["yacht"]["best_play"] == Fraction(347897, 7558272)  # as icepool has it


@pytest.mark.parametrize("rerolls", [0, 1, 3])
def test_playing_for_a_box_follows_the_options(rerolls):
    aces = odds(rules_of("yacht", rerolls=rerolls))["categories"]["aces"]
    assert aces["best_play"] == 1 - Fraction(5, 6) ** (5 + 5 * rerolls)


def test_a_box_that_a_threshold_reads_is_played_for_like_any_other():
    rules = loads(
        'game "Sixes"\nturn has hand = 2d6\ncategories card for hand\n'
        "  sixes: 6 * count(hand, 6)\n  rest: 1\n"
        "threshold bonus: written(sixes) >= 6 scores 5\non turn start: throw hand\n"
        "action score box from open(card)\n  fill box\n  end turn\ngame ends after 2 rounds"
    )
    assert odds(rules)["categories"]["sixes"]["best_play"] == Fraction(11, 36)


def test_calls():
    calls = odds(rules_of("six-six-six"))["calls"]
    assert len(calls) == 56
    assert calls == {call: chance(3, lambda t, c=int(call): reading(t) >= c) for call in calls}


def test_expressions():
    spread = Counter(max(t) - min(t) for t in product(range(1, 7), repeat=5))
    found = distribution(rules_of("yacht"), "highest(hand) - lowest(hand)")
    assert found == {str(gap): Fraction(ways, 6**5) for gap, ways in spread.items()}
    assert distribution(rules_of("yacht"), "Full house")["25"] == Fraction(300, 7776)
    answer = dicelang("odds", "yacht", "run(hand) >= 4", "--json").json
    assert answer["distribution"] == {"yes": str(Fraction(1200, 7776)), "no": "137/162"}


def test_in_a_game_of_zilch():
    (busts,) = here("zilch", "1 5 2 3 3 6")
    assert busts["keep 1; roll"] == chance(5, zilch)
    assert busts["keep 1 5; roll"] == chance(4, zilch)


def test_in_a_game_of_yacht():
    boxes, *_ = here("yacht", "6 6 6 6 1; reroll 1; 2")
    assert (boxes["yacht"], boxes["sixes"], boxes["aces"]) == (
        Fraction(1, 6),
        1,
        1 - Fraction(5, 6) ** 5,
    )


@pytest.mark.parametrize("cup", ["1 1 1", "6 6 6"])
def test_a_challenge_is_weighed_without_looking(cup):
    showdown, *_ = here("six-six-six", f"{cup}; call 554")
    assert showdown == {"challenge": chance(3, lambda throw: reading(throw) >= 554)}


def test_a_challenge_counts_the_dice_that_are_seen():
    showdown, *_ = here(rules_of("liars-dice", dice=2), "1 1; 4 2; bid 2 4")
    assert showdown == {"challenge": chance(2, lambda throw: 4 in throw)}


def test_the_best_combo_of_a_ranked_hand():
    found = odds(rules_of("poker-dice"))
    assert (found["best"]["high_die"], found["combos"]["high_die"]) == (
        Fraction(5, 81),
        Fraction(5, 54),
    )
    assert sum(found["best"].values()) == 1
    shown = dicelang("odds", "poker-dice").out
    assert "6.17%" in shown and "9.26%" not in shown
    assert "best" not in odds(rules_of("zilch"))


def at_least(count, dice, each):
    return sum(comb(dice, n) * each**n * (1 - each) ** (dice - n) for n in range(count, dice + 1))


@pytest.mark.parametrize("others", ["1 1 1 1 1", "2 2 3 5 6"])
def test_four_at_perudo(others):
    game = typed_game("perudo", f"{others}; 3 3 4 4 6; {others}; {others}; bid 7 4", NAMES)
    view, third = game.view("Bo"), Fraction(1, 3)
    challenge, raises = position.chances(view)
    assert challenge.rows == {"challenge": at_least(5, 15, third)}
    assert raises.rows["bid 8 4"] == 1 - at_least(6, 15, third)
    assert raises.rows["bid 4 1"] == 1 - at_least(4, 15, third / 2)
    asked = position.asked(view, "total(who's matching for who in everyone) >= 7")
    assert asked.chances["yes"] == at_least(5, 15, third)


def test_a_question_in_a_game_throws_only_what_can_be_thrown():
    view = typed_game("ship-captain-crew", "6 5 1 1 2").view("Ann")
    assert position.asked(view, "hand + aboard has [6 5 4]").chances["yes"] == Fraction(91, 216)
    assert position.asked(view, "total(hand) > total(d6)").chances["yes"] == Fraction(1, 2)
    with pytest.raises(DicelangError, match="no throw can change this"):
        position.asked(view, "aboard is [6 5 4]")


def test_a_secret_number_is_not_taken_for_its_blank():
    rules = loads(
        'game "Bets"\nplayers 2\nplayer has bet = 0, seen by owner\n'
        "action wager amount from 1 to 5 in secret\n  set bet to amount\n  end turn\n"
        "game ends after 1 round"
    )
    game = typed_game(rules, "wager 4")
    assert position.asked(game.view("Ann"), "bet > total(d6)").chances["yes"] == Fraction(1, 2)
    with pytest.raises(DicelangError, match="secret"):
        position.asked(game.view("Bo"), "Ann's bet > total(d6)")


def test_a_bust_follows_the_draw_and_every_kind_of_die():
    rules = loads(
        'game "Bag"\ndie safe: 1 2\ndie risky: 0 0 0 1\nturn has bag = 2 * safe + risky\n'
        "turn has hand = 0 * safe\nturn has extra = 1d6\n"
        "action roll\n  draw 2 from bag to hand\n  throw hand\n  throw extra\n"
        "  if hand has [0] or extra is [1]: end turn\ngame ends after 1 round"
    )
    assert here(rules) == [{"roll": 1 - (1 - Fraction(2, 3) * Fraction(3, 4)) * Fraction(5, 6)}]
