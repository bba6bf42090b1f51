"""Finding saved games, and the quick ways to keep score with real dice."""

import os

import pytest

from dicelang.interpreter.saves import savefile
from support import dicelang, write


def keep(name, game, typed, age):
    path = savefile.folder() / name
    flags = "--players", "Ann,no", "--first", "Ann", "--manual-dice", "--save", path
    dicelang("run", *game.split(), *flags, typed=typed)
    os.utime(path, (10**9 - age,) * 2)
    return str(path)


def test_saves_are_listed_and_found_by_their_game():
    files = [
        keep("a.yaml", "pig --set target=5", "6; hold", 1),
        keep("b.yaml", "liars-dice", "", 2),
        keep("c.yaml", "pig", "4; hold", 3),
        keep("d.yaml", "pig", "3; hold", 4),
    ]
    write(savefile.folder() / "other.yaml", "[no save")
    listed = dicelang("saves", "--json").json["saves"]
    assert [each["file"] for each in listed] == files
    assert [each["over"] for each in listed] == [True, False, False, False]
    assert (listed[1]["game"], listed[1]["players"]) == ("Liar's Dice", ["Ann", "no"])
    assert dicelang("replay", "pig", "--json").json["winners"] == ["Ann"]
    assert dicelang("resume", "pig", "--json").json["scores"]["Ann"] == 4
    assert dicelang("resume", "d.yaml", "--json").json["scores"]["Ann"] == 3
    assert dicelang("resume", "liars-dice", "--json").json["dice"] == 5
    missing = dicelang("resume", "yacht")
    assert missing.code == 1 and "no unfinished game" in missing.err


@pytest.mark.parametrize(
    ("game", "typed", "news"),
    [
        ("yacht", "33355 full\n", "scores 25 in full house"),
        ("zilch", "111234k\n155 k\nb\n", "has 1200"),
        ("pig", "6\n5\nh\n", "has 11"),
    ],
)
def test_real_dice_take_few_keys(game, typed, news):
    assert news in dicelang("run", game, "--manual-dice", typed=typed).out
