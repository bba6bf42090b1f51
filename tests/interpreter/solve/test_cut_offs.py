"""A bound holds whatever lies past a cut-off, and no two positions are taken for one."""

from functools import cache

import pytest

from dicelang.interpreter import DicelangError, RulesError, loads
from dicelang.interpreter.analysis import solve
from dicelang.interpreter.odds.turn import after

PIG = """game "Pig with a twist"
players 1
game has mark = 100
turn has hand = 1d6
turn has pot = 0
on game start: add 50 to mark
action roll
  throw hand
  if hand is [1]{unless}: end turn
  add total(hand) to pot
action hold
  only if pot > 0
  add {paid} to score
  end turn
game ends after 1 rounds
"""


def best_mean(paid, is_safe):
    """Return the best mean, by a plain recursion in which nobody rolls on at 1,500."""

    @cache
    def value(pot):
        if pot >= 1500:
            return paid(pot)
        onward = sum(value(pot + face) for face in range(1 if is_safe(pot) else 2, 7))
        return max(paid(pot), onward / 6)

    return [value(pot) for pot in reversed(range(1500))][-1]


TWISTS = {
    "a jackpot": ("pot + (100000 if pot >= 150)", "", lambda p: p + 100000 * (p >= 150), None),
    "a jackpot at a variable": (
        "pot + (100000 if pot >= mark)",
        "",
        lambda p: p + 100000 * (p >= 150),
        None,
    ),
    "a jackpot with no comparison": (
        "pot + 1000000 * lowest(pot / 200, 1)",
        "",
        lambda p: p + 1000000 * (p >= 200),
        None,
    ),
    "a square": ("pot * pot", "", lambda p: p * p, None),
    "a safe spell": (
        "pot",
        " and (pot < 40 or pot > 900)",
        lambda p: p,
        lambda p: 40 <= p <= 900,
    ),
}


@pytest.mark.parametrize("twist", TWISTS)
def test_what_lies_past_the_first_cut_off_is_counted(twist):
    paid, unless, pay, is_safe = TWISTS[twist]
    rules = loads(PIG.format(paid=paid, unless=unless))
    right = best_mean(pay, is_safe or (lambda _: False))
    for goal in ("score", "turn"):
        answer = solve(rules, goal)
        assert answer.value == pytest.approx(right, abs=answer.bound + 1e-7) and answer.bound < 1e-4
    assert float(after(rules, "score").mean) == pytest.approx(right, abs=2e-6)


def test_a_pot_that_is_never_at_risk_is_refused_at_its_line():
    rules = loads(PIG.format(paid="pot", unless=" and pot < 10"))
    with pytest.raises(DicelangError, match=r"`pot` can grow without end, by the rule at .*:10"):
        solve(rules, "score")


@pytest.mark.parametrize("ask", [lambda r: solve(r, "score"), lambda r: after(r, "score")])
def test_a_fault_is_reported_as_that_fault(ask):
    with pytest.raises(RulesError, match="divides by zero"):
        ask(loads(PIG.format(paid="pot + 0 / (pot - 30)", unless="")))


def test_a_fault_is_found_although_nothing_reads_its_result():
    text = (
        'game "Idle"\nplayers 1\ngame has sum = 0\nturn has hand = 1d6\n'
        "action go\n  let idle = 1 / (sum - 11)\n  throw hand\n  add total(hand) to sum\n"
        "  end turn\ngame ends after 3 rounds"
    )
    with pytest.raises(RulesError, match="divides by zero"):
        solve(loads(text), "score")


def test_two_sets_that_cancel_in_a_plain_hash_are_told_apart():
    members = "1 4 6 7 10 11 13 19 22 23 24 25 26 32 36 37 39 40 43 44 47 50 51 53 54 55 56 57 58"
    members = f"{members} 59 60 62".split()
    text = (
        'game "Collision"\nplayers 1\ngame has aa = {}\ngame has bb = {}\nturn has hand = 1d2\n'
        "on turn start\n  throw hand\n  if hand is [2]\n    set aa to {0}\n"
        f"    set bb to {{{', '.join(members)}}}\n"
        "action stop\n  add size(aa) + size(bb) to score\n  end turn\ngame ends after 1 rounds"
    )
    assert solve(loads(text), "score").value == (1 + len(members)) / 2
