"""A stranger's ruleset is refused clearly, within 2 GB, when it passes a limit."""

import resource
import subprocess
from pathlib import Path

import pytest

from support import COMMAND, dicelang, write

G = 'game "G"\nturn has hand = 2d6\n'
GO = G + "action go\n  "


def doubling(first, step, count=60):
    return "\n".join([first, *(step.format(n=n, m=n - 1) for n in range(1, count))]) + "\n"


HOSTILE = {
    "a large file": (G + "# padding\n" * 60_000, "too large"),
    "brackets": (GO + "add " + "-(" * 3000 + "1" + ")" * 3000 + " to score", "too deeply"),
    "blocks": (G + "action go\n" + "".join(" " * n + "if yes\n" for n in range(1, 200)), "deeply"),
    "a long sum": (GO + "add score" + " + score" * 20_000 + " to score", "too large"),
    "a long number": (GO + f"add {'9' * 5000} to score", "too large"),
    "dice": (G + "turn has more = 1000000d6", "too many dice"),
    "faces": (G + "die big: 1 to 999999999", "faces"),
    "players": (G + "players 500", "1 to 20 players"),
    "actions": (G + "".join(f"action a{n}: end turn\n" for n in range(99)), "too many actions"),
    "definitions": (G + doubling("define f0(x) = x", "define f{n}(x) = f{m}(x) + f{m}(x)"), "too"),
    "routines": (G + doubling("to r0: add 1 to score", "to r{n}\n  r{m}\n  r{m}", 40), "too large"),
    "loops in a value": (
        GO + "add " + "total(" * 9 + "1" + " for n in 0 to 62)" * 9 + " to score",
        "too large",
    ),
    "a range of moves": (G + "action go n from 1 to 999999999: end turn", "too many possible"),
    "picks of dice": (
        'game "G"\nturn has h = 100d20\non turn start: throw h\n'
        "action go p from some of h: end turn",
        "too many possible",
    ),
    "readings": (G + "action go n from digits of any 99d20: end turn", "a few fixed dice"),
    "a loop": (G + "on turn start\n  while yes: reset score", "go on and on"),
    "a loop of throws": (G + "on turn start\n  while yes: throw hand", "go on and on"),
    "turns with no decision": (G + "on turn start: throw hand", "go on and on"),
    "a power": (G + "on turn start: add power(9 + score, 999999999) to score", "grown past"),
    "splits": (
        'game "G"\nturn has h = 60d20\ncombos c\n  x: [a b d e] scores 1\n'
        "on turn start\n  throw h\n  add c(h) to score",
        "too many ways",
    ),
    "slow splits in a loop": (
        'game "G"\nturn has h = 9d9\ncombos c\n  x: [a b d] scores 1 + score\n'
        "on turn start\n  while yes\n    throw h\n    set score to lowest(c(h), 1)",
        "go on and on",
    ),
    "slow splits for each move": (
        'game "G"\nturn has h = 13d20\ncombos c\n  x: [a b d] scores 1 + score\n'
        "on turn start: throw h\naction go p from some of h\n  only if p makes c\n  end turn",
        "too many ways",
    ),
}


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))


@pytest.mark.thorough
@pytest.mark.parametrize("case", HOSTILE)
def test_past_a_limit(case):
    text, words = HOSTILE[case]
    command = [*COMMAND, "run", write("evil.dice", text), "--seed", "1"]
    done = subprocess.run(command, input="", capture_output=True, text=True, preexec_fn=capped)
    assert done.returncode == 1 and words in done.stderr and "Traceback" not in done.stderr


def test_based_on_refuses_cycles_depth_paths_and_other_files():
    write("a.dice", 'game "A" based on b')
    write("b.dice", 'game "B" based on a')
    for link in range(30):
        write(f"link{link}.dice", f'game "L" based on link{link + 1}')
    write("secret.txt", 'game "Secret"')
    Path("alias.dice").symlink_to("secret.txt")
    wanted = {
        "a": "based on each other",
        "link0": "too deep",
        '"../up"': "a name, not a path",
        '"secret.txt"': "not a bundled game or a .dice file",
        "alias": "not a ruleset",
        "mine": "based on itself",
    }
    for base, words in wanted.items():
        result = dicelang("check", write("mine.dice", f'game "M" based on {base}'))
        assert result.code == 1 and words in result.err
