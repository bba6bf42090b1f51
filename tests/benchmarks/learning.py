"""`best` in the games that are too large to solve, against the strategies in tests/strategies/.

Each starts half of the games. Getting ready includes the solvers' refusals, and in the first row
compiling. As a script, it takes a game's name and a number of games.
"""

import sys
import time
from pathlib import Path

from dicelang.interpreter import Game, load
from dicelang.interpreter.analysis import simulate
from dicelang.interpreter.analysis.statistics import Share
from dicelang.interpreter.bots import make_bot

HEADING = "Game", "Ready in", "Slowest move", "Games", "`best` wins", "Mean scores", "Plays for"
STRATEGIES = Path(__file__).resolve().parents[1] / "strategies"
GAMES = {
    "four-rows": 100,
    "summit": 50,
    "zombies": 150,
    "craps": 3000,
    "balut": 60,
    "maxi-yatzy": 30,
}


def slowest_move(bot, rules):
    game, times = Game(rules, ["Ann", "Bo"], seed=1), []
    while not game.over:
        view, start = game.view(game.player), time.perf_counter()
        move = bot.move(view)
        times.append(time.perf_counter() - start)
        game.play(move)
    return max(times)


def match(name, games):
    rules, start = load(STRATEGIES / f"by-hand-{name}.dice"), time.perf_counter()
    bot = make_bot("best", rules, 2)
    times = f"{time.perf_counter() - start:.0f} s", f"{slowest_move(bot, rules):.2f} s"
    first = simulate(rules, games // 2, ["best", "by_hand"], seed=1)["seats"]
    second = simulate(rules, games // 2, ["by_hand", "best"], seed=2)["seats"]
    ours, theirs = (first[0], second[1]), (first[1], second[0])
    share = Share(sum(seat["wins"] for seat in ours) / games, games)
    wins = "{:.1%} ({:.1%} to {:.1%})".format(share.value, *share.interval())
    means = " to ".join(f"{sum(s['mean'] for s in side) / 2:.1f}" for side in (ours, theirs))
    return f"`{name}`", *times, f"{games:,}", wins, means, bot.aim.partition("plays for ")[2]


def rows():
    for name, games in GAMES.items():
        yield match(name, games)


if __name__ == "__main__":
    print(*match(sys.argv[1], int(sys.argv[2])), sep=" | ")
