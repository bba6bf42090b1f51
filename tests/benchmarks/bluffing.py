"""One `best` at a table of simple opponents, in games of claims. Each seat starts in turn."""

import random
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from dicelang.interpreter.analysis.statistics import Share
from support import opponents, rules_of

HEADING = "Game", "Players", "Against", "Games", "Wins", "A fair share", "Slowest move"
MATCHES = [
    *(("six-six-six", seats, other, 60) for seats in (3, 6) for other in opponents.SIMPLE),
    *(("mia", 6, other, 240) for other in opponents.SIMPLE),
    *((name, 3, other, 90) for name in ("liars-dice", "perudo") for other in opponents.BIDDERS),
]


def match(name, seats, other, games):
    rules, times = rules_of(name), []
    best = opponents.level("best", rules, seats)

    def timed(view, rng):
        start = time.process_time()
        move = best(view, rng)
        times.append(time.process_time() - start)
        return move

    opponents.share_won(rules, best, other, 1, random.Random(0), seats)  # compiles
    won = opponents.share_won(rules, timed, other, games, random.Random(1), seats)
    low, high = Share(won, games).interval()
    wins = f"{won:.0%} ({low:.0%} to {high:.0%})"
    against = other.__name__.replace("_", " ")
    return (
        f"`{name}`",
        str(seats),
        against,
        str(games),
        wins,
        f"{1 / seats:.0%}",
        f"{max(times):.2f} s",
    )


def rows():
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        yield from pool.map(match, *zip(*MATCHES, strict=True))
