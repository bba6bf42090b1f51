"""Races, solved for the win. The plain loop for Zilch takes a minute or two, and is run once."""

import sys

from clock import DICELANG, medians, megabytes, process

from support import TESTS

HEADING = "Task", "dicelang", "A plain scalar loop", "Its time ÷ ours"
PLAIN = sys.executable, TESTS / "support" / "plain_zilch.py"


def solving(name, *more):
    return DICELANG, "solve", name, "--goal", "win", *more


def rows():
    process(*PLAIN, 100)()  # compiles it
    (ours,) = medians(process(*solving("zilch", "--fresh")), times=3)
    plain, memory = process(*PLAIN, 10_000)(), megabytes(*solving("zilch", "--fresh"))
    yield "Solve `zilch`", f"{ours:.1f} s, {memory:.0f} MB", f"{plain:.0f} s", f"{plain / ours:.0f}"
    for task, command, times in (
        ("Open its stored table", solving("zilch"), 3),
        ("Solve `farkle`", solving("farkle", "--fresh"), 1),
        ("Solve `pig`", solving("pig", "--fresh"), 3),
    ):
        yield task, f"{medians(process(*command), times=times)[0]:.1f} s", "", ""
