"""Invented rulesets: the kernel, `solve`, `odds` and `hint` against the machine and brute force."""

from fractions import Fraction

from hypothesis import event, given, note

from dicelang.interpreter import loads
from dicelang.interpreter.kernel import runner
from support import more
from support.brute_force import BruteForce
from support.cross_check import cross_check
from support.invent import rulesets


@more(8)
@given(rulesets())
def test_every_road_gives_the_same_figure(monkeypatch, invented):
    monkeypatch.setattr(runner, "OPTIMISATION", 0)
    text, rules = invented
    note(text)
    for check in cross_check(text, rules):
        event(check)


def test_the_brute_force_solves_a_game_with_circles():
    """The first to throw a 6 wins, so p = 1/6 + 5/6 (1 - p). A taunt changes nothing."""
    rules = loads(
        'game "Six"\nturn has hand = 1d6\naction taunt: say "Ha!"\naction roll\n  throw hand\n'
        "  if hand is [6]: end game, me wins\n  end turn"
    )
    truth = BruteForce(rules, 2, "win")
    assert truth.values[truth.start] == (Fraction(6, 11), Fraction(5, 11))
