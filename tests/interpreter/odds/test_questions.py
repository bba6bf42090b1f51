"""Questions as people type them: what is thrown, what is refused, and how answers are labelled."""

import csv
from fractions import Fraction
from math import comb

import pytest

from dicelang.dsl import DicelangError, loads
from dicelang.interpreter.odds import budget, counting
from dicelang.interpreter.odds.chances import distribution
from dicelang.interpreter.odds.questions import ask, no_game
from support import dicelang, rules_of, write

TWO_POOLS = """game "Pools"
turn has ours = 6d6
turn has theirs = 6d6
on turn start
  throw ours
  throw theirs
game ends after 1 round
"""
ODD_PLACES = """game "Odd places"
die red: 1 1 6
turn has hand = 2d6
turn has kept = 1d6
turn has wild = 1d6
turn has bag = 3 * red
turn has drawn = 0d6
turn has pot = 0
define richer = total(hand) + pot
on turn start
  throw hand
  throw wild again on 6
  set kept to top(hand, 1)
  draw 1 from bag to drawn
  add 1 to pot
game ends after 1 round
"""


def yes(text, rules=None):
    found = ask(rules or no_game(["fudge: -1 0 1"]), text)
    assert found.method == "exact"
    return found.chances.get("yes", 0)


@pytest.mark.parametrize(
    "text, chance",
    [
        ("total(3d6) >= 10", "5/8"),
        ("total(6d6) > total(6d6)", "507985465/1088391168"),
        ("highest(3d20) > highest(2d20)", "112423/200000"),
        ("total(top(4d6, 3)) >= 15", "25/108"),
        ("total(12d10) >= 70", "364081619487/1000000000000"),
        ("total(d8 again on 8) >= 10", "7/64"),
        ("total(d8 again on 8) >= 9 and total(d6 again on 6) > 6", "1/48"),
        ("highest(3d6 again on 6) is 6", "91/216"),
        ("total(fudge again on (-1)) < -1", "2/27"),
        ("total(4 * fudge) is 4", "1/81"),
        ("total(2 * d6) is 7", "1/6"),
        ("total(d6) is total(d6)", "1/6"),
        ("total(total(d2) * d6) is 2", "7/72"),
        ("count(2d6 + d8, d8) is 1", "1"),
        ("count(f > highest(2d2) for f in 2d2) is 2", "1/64"),
        ("size(faces(3d6)) is 3", "5/9"),
        ("highest(-f for f in 2d6) is -6", "1/36"),
        ("total(top(20d10, 3)) is 3", f"1/{10**20}"),
        ("run(10d10) is 10", f"3628800/{10**10}"),
        ("total(100d6) is 599", f"100/{6**100}"),
    ],
)
def test_written_dice(text, chance):
    assert yes(text) == Fraction(chance)


def test_two_pools_of_a_game():
    expected = Fraction(507985465, 1088391168)
    assert yes("total(ours) > total(theirs)", loads(TWO_POOLS)) == expected
    assert yes("total(ours) > total(6d6)", loads(TWO_POOLS)) == expected
    assert yes("total(ours) > total(ours)", loads(TWO_POOLS)) == 0


def test_written_dice_beside_a_game_that_lacks_them():
    assert yes("worth(yacht) > total(d100)", rules_of("yacht")) == Fraction(49, 100 * 6**4)
    assert yes("5d6 has points", rules_of("zilch")) == 1 - Fraction(25, 324)
    assert list(ask(rules_of("poker-dice"), "highest(d12)").chances)[-2:] == ["11", "12"]
    assert list(ask(rules_of("poker-dice"), "highest(2 * poker)").chances)[-2:] == ["K", "A"]


def test_a_named_face_is_not_mixed_up_with_the_number_that_it_counts_as():
    with pytest.raises(DicelangError, match="would both count as"):
        ask(no_game(["coin: heads tails"]), "count(coin + d6, heads)")


def test_a_definition_looks_twice_at_one_throw():
    rules = loads(TWO_POOLS + "define gap(dice) = highest(dice) - lowest(dice)")
    assert yes("gap(2d6) is 0", rules) == Fraction(1, 6)


def test_the_size_of_the_table():
    found = ask(rules_of("perudo"), "total(count(who's cup, 4) for who in everyone)", seats=4)
    assert found.chances["7"] == Fraction(comb(20, 7) * 5**13, 6**20)


@pytest.mark.parametrize(
    "text, why",
    [
        ("total(kept)", "`kept` depends on play"),
        ("total(wild)", "thrown again"),
        ("count(bag, red)", "`bag` depends on play"),
        ("size(drawn)", "starts with no dice"),
        ("richer", "`pot` depends on play"),
        ("total(pot * d6)", "`pot` depends on play"),
        ("total(hand) + throws", "`throws` depends on play"),
        ("3 + 4", "no dice"),
        ("size(2 * top(4d6, 3) + [1])", "cannot add"),
        ("total(total(d6) for f in 2d6 again on 6)", "for each of these"),
        ("total(hand again on 6)", "only written dice"),
        ("total(d6 again on 7)", "no face `7`"),
        ("total(d1 again on 1)", "for ever"),
        ("total(101 * d6)", "more than fit"),
        ("6 / (total(d6) - 1)", "divides by zero"),
    ],
)
def test_refusals(text, why):
    with pytest.raises(DicelangError, match=why):
        ask(loads(ODD_PLACES), text)


def test_a_total_with_no_end_is_bounded_and_has_an_exact_mean():
    found = ask(no_game(), "total(2d6 again on 6) - 1")
    assert (found.method, found.mean) == ("bounded", Fraction(37, 5))
    assert 0 < 1 - sum(found.chances.values()) <= found.margin < 1e-14
    assert found.chances["1"] == Fraction(1, 36)


def test_too_much_to_count_is_estimated_and_says_so(monkeypatch):
    text = "total(top(6d6, 3)) + total(d4 again on 4) > 16"
    exact = yes(text)
    monkeypatch.setattr(budget, "WORK", 50)
    monkeypatch.setattr(counting, "WORK", 50)
    found = ask(no_game(), text)
    assert found.method == "estimate" and "estimate" in found.notes[-1]
    assert 0 < abs(found.chances["yes"] - exact) < found.margin < 0.011
    with pytest.raises(DicelangError, match="too much to count"):
        distribution(no_game(), text)


def test_json():
    answer = dicelang("odds", "total(top(4d6, 3))", "--json").json
    assert (answer["mean"], answer["exact"]) == ("15869/1296", True)
    assert answer["distribution"]["18"] == "7/432"
    both = dicelang("odds", "2d6", "total(d6) > 4", "--json").json["questions"]
    assert (both[0]["mean"], both[1]["distribution"]["yes"]) == ("7", "1/3")
    assert both[0]["deviation"] == pytest.approx((35 / 6) ** 0.5)


def test_csv():
    out = dicelang("odds", "--die", "fudge: -1 0 1", "total(fudge)", "--csv").out
    rows = list(csv.DictReader(out.splitlines()))
    assert [(row["value"], row["exactly"]) for row in rows] == [
        (v, "1/3") for v in ("-1", "0", "1")
    ]
    assert [float(row["at_least"]) for row in rows] == [1, 2 / 3, 1 / 3]
    assert "best,high_die,0.06172839506172839,5/81" in dicelang("odds", "poker-dice", "--csv").out


def test_a_number_is_shown_with_its_mean_and_running_chances():
    lines = [line.split() for line in dicelang("odds", "total(2d6)").out.splitlines()]
    assert ["4", "8.33%", "1/12", "91.67%", "16.67%"] in [line[:5] for line in lines]
    assert ["Mean", "7.00,", "deviation", "2.42."] in lines
    lines = [line.split() for line in dicelang("odds", "2d6", "d12").out.splitlines()]
    assert ["12", "2.78%", "2.78%", "8.33%", "8.33%"] in lines


def test_a_file_wins_over_a_question_and_a_slip_is_not_taken_for_one():
    assert "totals" in dicelang("odds", write("2d6", TWO_POOLS), "--json").json
    assert "Did you mean `yacht`?" in dicelang("odds", "yacth", "total(hand)").err
    assert dicelang("odds", "total(d6)", "--after", "turn").code == 2


def test_a_face_below_zero_can_be_thrown_again():
    """It takes two of them, and then a throw that is not a 1: 1/9 * 2/3."""
    asked = "odds", "--die", "fudge: -1 0 1", "total(fudge again on -1) < -1", "--json"
    assert dicelang(*asked).json["distribution"]["yes"] == "2/27"
