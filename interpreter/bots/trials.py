"""The casual bot's trial plays, as a compiled loop.

Each plan (a row of moves) is tried many times, with the unseen dice thrown afresh. Trial n meets
the same luck whatever the plan, so that plans are told apart with few trials. After the plan, play
goes on in one of two ways: at random as far as a mark, or, where a turn scores by itself, through
the next throw to the best finish that needs no further luck.
"""

from typing import NamedTuple

import numpy as np

from dicelang.dsl.core import values
from dicelang.interpreter.bots.python_rollouts import WIN
from dicelang.interpreter.kernel import layout
from dicelang.interpreter.kernel.native import (
    ME,
    PLAYING,
    SEATS,
    below,
    call,
    compiled,
    copy,
    deal,
    due,
    inlined,
    mix,
    payoff,
    play,
    standing,
    throw,
)
from dicelang.interpreter.kernel.store import Array

GAIN, RESULT = range(2)  # the columns of what `try_plans` finds
ACTION = 0  # a move's first word; -1 in the rows that pad a short plan
AT_RANDOM = -1  # in place of `finishers`
_LAST_ROUND = values.LAST_ROUND.index
_MOST_SECONDS = 20  # second moves that are looked at for a finish


class Trial(NamedTuple):
    """How each trial goes."""

    stop: int  # the marks at which it ends
    steps: int  # after which it is given up
    finishers: int  # a bit for each action that need not lead to a throw; or AT_RANDOM
    sign: int  # with which the standing counts; 0 if only the result does
    seed: int


@inlined
def _lead(context: Array, state: Array, seat: int, sign: int) -> float:
    """Over the mean of the other players. Being out counts as a point."""
    lead = 0.0
    for each in range(state[SEATS]):
        place = sign * standing(context, state, each) + (state[PLAYING] >> each & 1)
        lead += place if each == seat else -place / (state[SEATS] - 1)
    return lead


@inlined
def result(context: Array, state: Array, status: int, seat: int) -> float:
    """1 for a game won outright, -1 for one lost, and otherwise 0. Merely to finish alone is 0."""
    if status != layout.OVER:
        return 0.0
    share = payoff(context, state, seat)
    return -1.0 if share == 0 else 1.0 if share == 1 and state[SEATS] > 1 else 0.0


@inlined
def _ended(status: int) -> bool:
    return status == layout.OVER or status == layout.MARK


@inlined
def _finish(
    context: Array, moves: Array, state: Array, trial: Trial, states: Array, lists: Array
) -> int:
    """Make the mover's best one or two moves that end the turn with no throw, or failing that the
    move that gains most at once. Gives the new status. `states` and `lists` are room to work in."""
    once, twice, chosen, firsts, seconds = states[0], states[1], states[2], lists[0], lists[1]
    seat, ways = state[ME], context[layout.COUNT]
    for way in range(ways):
        copy(firsts[way], moves[way])
    best, status, most_promise, onward = -np.inf, 0, -np.inf, 0
    for way in range(ways):
        if best > -np.inf and not trial.finishers >> firsts[way, ACTION] & 1:
            continue
        copy(once, state)
        step = play(context, moves, once, firsts[way])
        if step >= 0 and not _ended(step):
            promise = _lead(context, once, seat, trial.sign) + below(context, 1000) / 1e4
            if promise > most_promise:
                most_promise, onward = promise, way
        again = step == layout.DECIDE and once[ME] == seat
        more = min(_MOST_SECONDS, context[layout.COUNT]) if again else 0
        for second in range(more):
            copy(seconds[second], moves[second])
        for second in range(-1, more):  # -1 is the first move by itself
            if second >= 0 and not trial.finishers >> seconds[second, ACTION] & 1:
                continue
            copy(twice, once)
            end = step if second < 0 else play(context, moves, twice, seconds[second])
            if _ended(end):
                won = result(context, twice, end, seat)
                merit = _lead(context, twice, seat, trial.sign) + WIN * won
                if merit > best and not (won < 0 and state[_LAST_ROUND]):
                    best, status = merit, end
                    copy(chosen, twice)
    if best == -np.inf:
        return play(context, moves, state, firsts[onward])
    copy(state, chosen)
    return status


@compiled
def try_plans(
    context: Array,
    moves: Array,
    dice: Array,
    hidden: Array,
    worlds: Array,
    plans: Array,
    trials: int,
    trial: Trial,
) -> Array:
    """For each plan, the mean GAIN in the mover's lead and their mean RESULT.

    The trials take turns among `worlds`: states that fit the mover's view, except that they may
    hold dice in the `hidden` slots that are yet to be thrown.
    """
    found, seat, state = np.zeros((len(plans), 2)), worlds[0, ME], worlds[0].copy()
    states = np.empty((3, len(state)), np.int64)
    lists = np.empty((2, len(moves), layout.MOVE), np.int64)
    context[layout.STOP], context[layout.LIMIT] = trial.stop, trial.steps
    context[layout.BY_ACTION] = 1
    for plan in range(len(plans)):
        for number in range(trials):
            copy(state, worlds[number % len(worlds)])
            context[layout.RANDOM], context[layout.STEPS] = mix(trial.seed, number), 0
            for slot in hidden:
                throw(context, dice, state, slot)
            status, before = layout.DECIDE, _lead(context, state, seat, trial.sign)
            for at in range(plans.shape[1]):
                if plans[plan, at, ACTION] >= 0 and status == layout.DECIDE:
                    status = play(context, moves, state, plans[plan, at])
            certain = not len(hidden) and len(worlds) == 1 and _ended(status)
            for _ in range(trial.steps):
                if status != layout.THROW and status != layout.DECIDE:
                    break
                if trial.finishers == AT_RANDOM:
                    status = call(layout.PLAYOUT, context, state)
                elif status == layout.THROW:
                    deal(context, dice, state, due(context))
                    status = call(layout.RUN, context, state)
                else:
                    status = _finish(context, moves, state, trial, states, lists)
            gain = _lead(context, state, seat, trial.sign) - before
            won = result(context, state, status, seat)
            if won < 0 and worlds[0, _LAST_ROUND]:
                gain = -1.0 if certain else 0.0  # points are no use now, and giving up is worst
            if certain:
                found[plan, GAIN], found[plan, RESULT] = gain * trials, won * trials
                break
            found[plan, GAIN] += gain
            found[plan, RESULT] += won
        found[plan, GAIN] /= trials
        found[plan, RESULT] /= trials
    return found
