"""Questions about dice as whole processes, beside icepool. The two must give the same figure."""

import json
import subprocess
import sys
from fractions import Fraction

from clock import DICELANG, medians, process

HEADING = "Question", "Ours", "icepool", "Ours ÷ icepool"
SMALL = {
    "total(3d6) >= 10": "3 @ d6 >= 10",
    "total(6d6) > total(6d6)": "6 @ d6 > 6 @ d6",
    "highest(3d20) > highest(2d20)": "d20.highest(3) > d20.highest(2)",
    "total(top(4d6, 3))": "d6.highest(4, 3)",
    "total(12d10) >= 70": "12 @ d10 >= 70",
    "total(d8 again on 8) >= 10": "d8.explode() >= 10",
    "total(100d6)": "100 @ d6",
    "total(top(20d10, 3))": "d10.highest(20, 3)",
    "run(10d10)": "d10.pool(10).largest_straight()",
}
LARGE = {
    "total(100d20)": "100 @ d20",
    "total(top(40d20, 10))": "d20.highest(40, 10)",
    "run(30d20)": "d20.pool(30).largest_straight()",
}


def commands(question, theirs):
    script = f"from icepool import d6, d8, d10, d20; print(({theirs}).mean())"
    return (DICELANG, "odds", question, "--json"), (sys.executable, "-c", script)


def check(ours, theirs):
    answer = json.loads(subprocess.check_output(ours))
    mean = Fraction(answer.get("mean") or answer["distribution"]["yes"])
    assert answer["exact"] and mean == Fraction(subprocess.check_output(theirs, text=True))


def row(label, ours, theirs):
    return label, f"{ours:.2f} s", f"{theirs:.2f} s", f"{ours / theirs:.1f}"


def rows():
    times = []
    for question, theirs in (SMALL | LARGE).items():
        pair = commands(question, theirs)
        check(*pair)
        times.append(medians(*(process(*command) for command in pair), times=3))
        yield row(f"`{question}`", *times[-1])
    yield row(f"The first {len(SMALL)}", *map(sum, zip(*times[: len(SMALL)], strict=True)))
    yield row(f"All {len(times)}", *map(sum, zip(*times, strict=True)))
