"""The share of two-player games that a bot wins, starting half of them."""

import random
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from dicelang.interpreter.analysis.statistics import Share
from support import opponents, rules_of

HEADING = "Game", "Bot", "Against", "Games", "Wins"
SIMPLE = {opponent.__name__.replace("_", " "): opponent for opponent in opponents.SIMPLE}
OTHERS = SIMPLE | {"remembers the cup": opponents.remembers}
MATCHES = [
    *((name, "casual", "random", 400) for name in ("yacht", "zilch")),
    *((name, "best", "casual", 400) for name in ("yacht", "zilch")),
    *(("six-six-six", "best", other, 400) for other in ("random", "casual", *OTHERS)),
]


def match(name, level, other, games):
    rules = rules_of(name)
    theirs = OTHERS.get(other) or opponents.level(other, rules)
    won = opponents.share_won(rules, opponents.level(level, rules), theirs, games, random.Random(1))
    low, high = Share(won, games).interval()
    return f"`{name}`", level, other, f"{games:,}", f"{won:.1%} ({low:.1%} to {high:.1%})"


def rows():
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        yield from pool.map(match, *zip(*MATCHES, strict=True))
