"""A batch of games on the kernel.

One compiled loop plays game after game. It makes the moves of `random` and of strategies itself,
and returns to Python only for a decision that needs thought; all that it needs to go on from there
is in a `Place`. A table of `random` alone is left to the kernel's own `playout`, which is faster.
"""

from typing import NamedTuple

import numpy as np

from dicelang.dsl.core.ruleset import Ruleset
from dicelang.dsl.core.values import WHOLE_WIN
from dicelang.interpreter.analysis.batch import HALF_TIMES, Batch, BotPool, changes_of_lead, side_of
from dicelang.interpreter.analysis.measures import measured
from dicelang.interpreter.analysis.tally import (
    CHANGES,
    DECISIONS,
    FINISHED,
    LEADER,
    SCORES,
    STEPS,
    TURNS,
    Tally,
)
from dicelang.interpreter.engine.machine import machine_for
from dicelang.interpreter.kernel import layout, program
from dicelang.interpreter.kernel.native import (
    ME,
    PC,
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
)
from dicelang.interpreter.kernel.runner import kernel_for, packed, unpacked
from dicelang.interpreter.kernel.store import Array
from dicelang.interpreter.play.levels import strategy_named
from dicelang.interpreter.play.table import derived

_TURN = layout.STOPS["turn"]
_RANDOM, _STRATEGY, _THOUGHT = range(3)  # how a seat chooses
HOW, FIRST_LINE, END_LINE, SCORE_SLOT, SIDE = range(5)  # the columns of `Table.seats`
ACTION, HAS_MERIT = range(2)  # of `Table.lines`
GAME, BEGUN, TURNS_SEEN, TURNS_BEFORE, DECISIONS_BEFORE = range(5)  # the words of `Place.counts`
_UNDECIDED = 2**40  # in place of a move's number


class Table(NamedTuple):
    seats: Array
    lines: Array  # of all the strategies, numbered as the kernel numbers them
    fresh: Array
    seed: int
    first: int  # the number of the batch's first game
    all_random: bool
    actions: int


class Place(NamedTuple):
    """How far the batch has got."""

    state: Array
    counts: Array
    leaders: Array  # before each turn of this game
    ends: Array  # the last state of each game, if there is room for any


def play_on_kernel(rules: Ruleset, batch: Batch) -> Tally:
    """Raises NoKernel."""
    runner, thinkers = kernel_for(rules).runner("simulation"), BotPool(rules, batch)
    table, context = _table(rules, batch), runner.context
    ends = np.zeros((batch.count * bool(batch.measures), len(table.fresh)), np.int64)
    place = Place(table.fresh.copy(), np.zeros(5, np.int64), np.zeros(2**14, np.int64), ends)
    results = np.zeros((SCORES + 3 * len(batch.bots), batch.count), np.int64)
    runner.tally[:], context[layout.LIMIT], context[layout.BY_ACTION] = 0, batch.step_limit, 0
    given = context, runner.moves, runner.kernel.dice, runner.tally, table, place, results
    while runner.check(_play_on(*given)) == layout.DECIDE:
        game, step = batch.first + int(place.counts[GAME]), int(context[layout.STEPS])
        choice = thinkers.choose(unpacked(rules, place.state), runner.choices(), game, step)
        runner.choose(place.state, choice)
    used = dict(zip(program.tallies(rules), runner.tally.tolist(), strict=True))
    states = (
        unpacked(rules, end) if results[FINISHED, at] else None for at, end in enumerate(ends)
    )
    return Tally.of(batch, results, used, measured(rules, len(batch.bots), batch.measures, states))


def _table(rules: Ruleset, batch: Batch) -> Table:
    lines, seats = program.strategy_lines(rules), []
    # `best` reasons from the moves that went before, so then every one must pass through Python.
    overheard = bool(rules.hidden) and "best" in batch.bots
    for seat, level in enumerate(batch.bots):
        strategy, first, end = strategy_named(rules, level), 0, 0
        if strategy and strategy.lines:
            first = lines.index(strategy.lines[0])
            end = first + len(strategy.lines)
        how = _STRATEGY if strategy else _RANDOM if level == "random" else _THOUGHT
        own = rules.slot(rules.score, seat), side_of(rules, len(batch.bots), seat)
        seats.append((_THOUGHT if overheard else how, first, end, *own))
    return Table(
        np.array(seats, np.int64),
        np.array([(line.action, bool(line.merit)) for line in lines], np.int64).reshape(-1, 2),
        packed(rules, machine_for(rules).fresh(len(seats))),
        derived("study", batch.seed),
        batch.first,
        set(batch.bots) == {"random"},
        len(rules.actions),
    )


@inlined
def _sole_leader(context: Array, table: Table, state: Array) -> int:
    """The side that is alone in front, plus one; or 0."""
    best, leader = -(2**62), 0
    for seat in range(state[SEATS]):
        place = standing(context, state, seat)
        if state[PLAYING] >> seat & 1 and place >= best:
            side = table.seats[seat, SIDE] + 1
            best, leader = place, 0 if place == best and leader != side else side
    return leader


@inlined
def _decisions(tally: Array, table: Table) -> int:
    total = 0
    for action in range(table.actions):
        total += tally[1 + action]
    return total


_changes_of_lead = inlined(changes_of_lead)


@inlined
def _by_strategy(context: Array, moves: Array, table: Table, state: Array) -> int:
    """The number of the move that `bots/strategist.py` describes; _UNDECIDED if it is left to
    `casual`; or a fault."""
    ways, mentioned = context[layout.COUNT], 0
    for line in range(table.seats[state[ME], FIRST_LINE], table.seats[state[ME], END_LINE]):
        mentioned |= 1 << table.lines[line, ACTION]
        chosen, equals, most = 0, 0, 0
        for way in range(ways):
            if moves[way, ACTION] != table.lines[line, ACTION]:
                continue
            context[layout.LINE], context[layout.WAY] = line, way
            holds = call(layout.STRATEGY, context, state)
            if holds < 0:
                return holds
            if holds and (not equals or context[layout.MERIT] > most):
                chosen, equals, most = way, 1, context[layout.MERIT]
            elif holds and context[layout.MERIT] == most:
                equals += 1
                chosen = chosen if below(context, equals) else way
        if equals:
            return chosen if equals == 1 or table.lines[line, HAS_MERIT] else _UNDECIDED
    chosen, left = 0, 0
    for way in range(ways):
        if not mentioned >> moves[way, ACTION] & 1:
            chosen, left = way, left + 1
    return chosen if left == 1 or ways == 1 else _UNDECIDED


@inlined
def _step_by_step(context: Array, moves: Array, dice: Array, table: Table, state: Array) -> int:
    """As the kernel's `playout`, but it also stops at a decision that needs thought."""
    status = call(layout.RUN, context, state)
    while status == layout.THROW or status == layout.DECIDE:
        if context[layout.STEPS] >= context[layout.LIMIT]:
            return layout.CUT_OFF
        context[layout.STEPS] += 1
        if status == layout.THROW:
            deal(context, dice, state, due(context))
            status = call(layout.RUN, context, state)
            continue
        how, way = table.seats[state[ME], HOW], _UNDECIDED
        if how == _RANDOM:
            way = below(context, context[layout.COUNT])
        elif how == _STRATEGY:
            way = _by_strategy(context, moves, table, state)
        if way < 0 or way == _UNDECIDED:
            return way if way < 0 else layout.DECIDE
        status = play(context, moves, state, moves[way])
    return status


@compiled
def _play_on(
    context: Array,
    moves: Array,
    dice: Array,
    tally: Array,
    table: Table,
    place: Place,
    results: Array,
) -> int:
    """Gives DECIDE, with the move still to be chosen; OVER, once `results` are full; or a fault."""
    state, counts, leaders, seats = place.state, place.counts, place.leaders, len(table.seats)
    while counts[GAME] < results.shape[1]:
        game = counts[GAME]
        if not counts[BEGUN]:
            copy(state, table.fresh)
            context[layout.RANDOM], context[layout.STEPS] = mix(table.seed, table.first + game), 0
            context[layout.STOP] = _TURN if table.first + game < HALF_TIMES and seats > 1 else 0
            counts[BEGUN], counts[TURNS_SEEN], counts[TURNS_BEFORE] = 1, 0, tally[0]
            counts[DECISIONS_BEFORE] = _decisions(tally, table)
        if table.all_random:
            status = call(layout.PLAYOUT, context, state)
        else:
            status = _step_by_step(context, moves, dice, table, state)
        if status < 0 or status == layout.DECIDE:
            return status
        turns = counts[TURNS_SEEN]
        if status == layout.MARK:
            leaders[min(turns, len(leaders) - 1)] = _sole_leader(context, table, state)
            counts[TURNS_SEEN], state[PC] = turns + 1, state[PC] + 1
            continue
        results[FINISHED, game], results[STEPS, game] = status == layout.OVER, context[layout.STEPS]
        results[TURNS, game] = tally[0] - counts[TURNS_BEFORE]
        results[DECISIONS, game] = _decisions(tally, table) - counts[DECISIONS_BEFORE]
        results[CHANGES, game] = -1
        if 0 < turns < len(leaders):
            results[LEADER, game] = leaders[turns // 2 // seats * seats]
            leaders[turns] = _sole_leader(context, table, state)
            results[CHANGES, game] = _changes_of_lead(leaders, turns, seats)
        if len(place.ends):
            copy(place.ends[game], state)
        for seat in range(seats):
            results[SCORES + seat, game] = state[table.seats[seat, SCORE_SLOT]]
            results[SCORES + seats + seat, game] = round(payoff(context, state, seat) * WHOLE_WIN)
            results[SCORES + 2 * seats + seat, game] = standing(context, state, seat)
        counts[GAME], counts[BEGUN] = game + 1, 0
    return layout.OVER
