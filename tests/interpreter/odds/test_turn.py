"""Questions that depend on play."""

from fractions import Fraction
from functools import cache

import pytest

from dicelang.dsl import DicelangError, loads
from dicelang.interpreter.odds.turn import after
from support import dicelang, rules_of

FIDGET = """game "Fidget"
turn has hand = 1d6
turn has lit = no
on turn start: throw hand
action fidget: set lit to not lit
action again
  only if lit
  throw hand
  if hand is [1]: end turn
action stop: end turn
game ends after 1 round
"""


@pytest.mark.parametrize(
    "game, text, moment, chance",
    [
        ("ship-captain-crew", "aboard is [6 5 4]", "turn", "42314697971/78364164096"),
        ("ship-captain-crew", "aboard is [6 5 4]", "throw", "1230/7776"),
        ("craps", "stake is 1 and score is 1", "turn", "244/495"),
        ("zombies", "size(shots) >= 3", "throw", "94/3861"),
        ("yacht", "hand is [a a a a a]", "turn", "347897/7558272"),
    ],
)
def test_known_figures(game, text, moment, chance):
    answer = dicelang("odds", game, text, "--after", moment, "--json").json
    assert (Fraction(answer["distribution"]["yes"]), answer["exact"]) == (Fraction(chance), True)


def test_a_number_still_counts_once_its_threshold_is_reached():
    """A 1 is thrown again, so it stays only one time in nine."""
    rules = loads(
        'game "Hits"\nturn has hand = 1d3\nplayer has hits = 0\n'
        "threshold bonus: hits >= 1 scores 5\non turn start: throw hand\n"
        "action again\n  at most 1 per turn\n  throw hand\n"
        "action stay\n  add total(hand) to hits\n  end turn"
    )
    assert after(rules, "hits").mean == Fraction(1 * 1 + 2 * 4 + 3 * 4, 9)


def test_a_number_that_would_overflow_far_out_still_gets_a_bounded_answer():
    rules = loads(
        'game "Squares"\nturn has hand = 1d4\n'
        "action roll\n  throw hand\n  if hand is [1]: end turn\n"
        "action hold\n  add throws * throws to score\n  end turn"
    )
    found = after(rules, "score")
    best = max(Fraction(3, 4) ** throws * throws**2 for throws in range(50))
    assert (found.method, found.mean) == ("bounded", best)


def test_a_pot_that_can_grow_without_end():
    @cache
    def reaches(pot):
        return 1 if pot >= 20 else sum(Fraction(reaches(pot + face), 6) for face in range(2, 7))

    @cache
    def gains(pot):
        return pot if pot >= 20 else sum(Fraction(gains(pot + face), 6) for face in range(2, 7))

    found = after(rules_of("pig"), "score >= 20")
    assert (found.chances["yes"], found.method) == (reaches(0), "exact")
    found = after(rules_of("pig"), "score")
    assert (found.mean, found.method) == (gains(0), "bounded")


def test_moves_and_throws_that_go_round():
    assert after(loads(FIDGET), "hand is [6]").chances["yes"] == Fraction(1, 6) + Fraction(5, 12)


def test_written_dice_are_thrown_after_the_turn():
    beaten = after(rules_of("ship-captain-crew"), "size(aboard) is 3 and total(d20) > 10")
    assert beaten.chances["yes"] == Fraction(42314697971, 2 * 78364164096)


def test_play_may_not_look_at_secrets():
    rules = rules_of("liars-dice", dice=1, faces=2)
    assert after(rules, "count(Bo's cup, 2) is 1").chances["yes"] == Fraction(1, 2)
    with pytest.raises(DicelangError, match="secrets"):
        after(rules, "count(Bo's cup, bid_face) is 1")
