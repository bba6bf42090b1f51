"""Scorecard games for two: play for the win against play for the best mean score.

The edge is small beside the luck of the dice. So games come in pairs, with the same dice and the
seats swapped. And from each result is taken the luck of every throw: the worth of the position
after it, less that of the mean throw. Luck is 0 on average, so this adds no bias.
"""

import random
from statistics import fmean, stdev

from dicelang.dsl.core.values import ME, ROUND, THROWS
from dicelang.interpreter.bots.scorecard import ScorecardBot
from dicelang.interpreter.bots.solved import SolvedBot
from dicelang.interpreter.engine.machine import machine_for
from dicelang.interpreter.engine.view import mover_view
from dicelang.interpreter.progress import silent
from support import rules_of

HEADING = "Game", "Games", "`best` wins against the best mean"
GAMES = {"yacht": 150}


def result(rules, bots, hero, judge, seed):
    """The hero's share of the win, and their luck."""
    machine, luck = machine_for(rules), 0.0
    state = machine.fresh(2)
    while (choices := machine.run(state)) or machine.due(state):
        seat = state[ME.index]
        if choices:
            view = mover_view(rules, ("Ann", "Bo"), state, ())
            machine.choose(state, bots[seat].choose(view, 0))
        else:
            before = judge.value(state)
            rng = random.Random(f"{seed} {seat} {state[ROUND.index]} {state[THROWS.index]}")
            machine.land(state, machine.outcome(state, rng))
            luck += (judge.value(state) - before) * (1 if seat == hero else -1)
    return float(machine.payoffs(state)[hero]), luck


def match(name, games):
    """The mean share of the win, and its 95% margin. Each bot starts half of the games."""
    rules, shares = rules_of(name), []
    rival, steady = (
        ScorecardBot(rules, 2, silent),
        SolvedBot(rules, 2, silent, "score", solitaire=True),
    )
    for seed in range(games // 2):
        pair = [result(rules, [rival, steady][::way], way < 0, rival, seed) for way in (1, -1)]
        shares.append(fmean(won - luck for won, luck in pair))
    return fmean(shares), 2 * stdev(shares) / len(shares) ** 0.5


def rows():
    for name, games in GAMES.items():
        share, margin = match(name, games)
        yield f"`{name}`", str(games), f"{100 * share:.1f}% ± {100 * margin:.1f}"
