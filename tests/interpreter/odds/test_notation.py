"""Dice notation in questions, held to icepool. Each `read_as` must give the same answer."""

from fractions import Fraction

import icepool
import pytest
from icepool import d

from support import dicelang, write

FUDGE = icepool.Die([-1, 0, 1])
SAME = {
    "1d6*10": d(6) * 10,
    "total(1d6*10)": d(6) * 10,
    "d6*10 + d6": d(6) * 10 + d(6),
    "3 * d6": 3 @ d(6),
    "2*3d6": 2 * (3 @ d(6)),
    "2 * d6 * 10": (2 @ d(6)) * 10,
    "(1d6+2)*3": (d(6) + 2) * 3,
    "1d20+5": d(20) + 5,
    "1d20-1d4": d(20) - d(4),
    "-1d4": -d(4),
    "2d6/2": (2 @ d(6)) // 2,
    "highest(1d20, 1d20)": d(20).highest(2),
    "4d6kh3": d(6).highest(4, 3),
    "4D6DL1": d(6).highest(4, 3),
    "3d8dh1": d(8).lowest(3, 2),
    "2d20kl1+1": d(20).lowest(2) + 1,
    "2d6ro<3": 2 @ d(6).reroll([1, 2], depth=1),
    "1d6r1": d(6).reroll([1], depth="inf"),
    "2d6r3": 2 @ d(6).reroll([3], depth="inf"),
    "2d6r>4": 2 @ d(4),
    "4d6r1kh3": d(6).reroll([1], depth="inf").highest(4, 3),
    "10d10cs>=7": 10 @ (d(10) >= 7),
    "3d6ro1cs6": 3 @ (d(6).reroll([1], depth=1) == 6),
    "4dF": 4 @ FUDGE,
    "d%": d(100),
    "total(f if f > 2 else total(d6) for f in 2d6)": 2 @ d(6).reroll([1, 2], depth=1),
    "total(total(d4) for n in 1 to 3)": 3 @ d(4),
    "x - lowest(x) where x = 4d6": d(6).highest(4, 3),
}


@pytest.mark.parametrize("question", SAME)
def test_notation_agrees_with_icepool_and_with_its_own_reading(question):
    answer = dicelang("odds", "--json", "--", question).json
    die = SAME[question]
    right = {str(int(value)): str(die.probability(value)) for value in die.outcomes()}
    assert answer["distribution"] == right and answer["exact"]
    assert dicelang("odds", "--json", "--", answer["read_as"]).json["distribution"] == right


@pytest.mark.parametrize(
    ("question", "chance"),
    [
        ("3d6 >= 10", "5/8"),
        ("2d6 is 7", "1/6"),
        ("2d6 in {7, 11}", "2/9"),
        ("2d6 is [6 6]", "1/36"),
        ("highest(x) >= 4 and count(x, 6) is 0 where x = 4d6", "34/81"),
    ],
)
def test_a_yes_or_no(question, chance):
    assert dicelang("odds", question, "--json").json["distribution"]["yes"] == chance


def test_exploding_dice():
    assert Fraction(dicelang("odds", "3d6!", "--json").json["mean"]) == Fraction(63, 5)


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("1d6*10", "Read as total(1d6)*10."),
        ("10d10>=7", "`10d10cs>=7`"),
        ("highest(4d6) >= 4 and count(4d6, 6) is 0", "two throws"),
        ("output [highest 3 of 4d6]", "Write `top(4d6, 3)`"),
        ("3d6x2", "notation that is not read"),
        ("1d6r<7", "for ever"),
    ],
)
def test_what_may_surprise_is_said(question, said):
    result = dicelang("odds", question)
    assert said in " ".join((result.out + result.err).split())


def test_a_sweep_gives_a_name_each_value():
    answers = dicelang("odds", "--sweep", "n=1,2,3", "total(n * d6)", "--json").json["questions"]
    assert [answer["mean"] for answer in answers] == ["7/2", "7", "21/2"]


def test_every_group_of_combos_has_its_chances():
    name = write(
        "two.dice",
        'game "Two"\nturn has hand = 3d6\ncombos pairs for hand\n  pair: [a a] scores 10\n'
        "combos sixes for hand\n  six: [6] scores 5\n",
    )
    groups = dicelang("odds", name, "--json").json["groups"]
    assert groups["pairs"]["combos"] == {"pair": str(1 - Fraction(6 * 5 * 4, 6**3))}
    assert groups["sixes"]["combos"] == {"six": str(1 - Fraction(5, 6) ** 3)}
    assert (
        "91/216" in dicelang("odds", name).out and "91/216" in dicelang("odds", name, "--csv").out
    )
