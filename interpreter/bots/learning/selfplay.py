"""Games that networks play against themselves, and learn from by temporal differences, TD(λ).

A game leaves a trail of the positions at which searches stop, each for the seat that led to it. A
position's target is the first estimate that its seat made afterwards, plus a fading part of how
wrong the later estimates proved. That first estimate is of the best move, so a move that is made to
explore teaches nothing false. A network with a horizon makes it before the turn's first throw and
through the whole turn, so its targets hold no luck, and a few hundred games teach it enough.
"""

from typing import NamedTuple

import numpy as np

from dicelang.interpreter.bots.learning.network import Network, final_worth, worth
from dicelang.interpreter.bots.learning.search import (
    EDGES,
    EDGES_USED,
    FIGURE,
    HOPELESS_ENOUGH,
    Graph,
    best_edge,
    grown_decision,
    is_sealed,
    search,
)
from dicelang.interpreter.bots.routes import NEXT_TURN
from dicelang.interpreter.kernel import layout
from dicelang.interpreter.kernel.native import (
    ME,
    PC,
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
)
from dicelang.interpreter.kernel.store import Array

LONGEST = 3000  # moves and throws, after which a game is given up, and won by nobody
SEAT, ESTIMATE, TARGET = range(3)  # the columns of `Trail.notes`
GAME, ROOT, FIRST_ROW = range(3)  # the rows of a trail: the game itself, and room for a search


class Lesson(NamedTuple):
    seed: int
    work: int  # positions to look at; the game in which they run out is finished
    fading: float  # λ
    exploring: float  # the share of moves that are made at random
    against_random: bool = False  # the second network's seats play at random


class Trail(NamedTuple):
    states: Array
    notes: Array
    latest: Array  # each seat's last row in this game, or GAME


class Outcome(NamedTuple):
    games: int
    work: int
    rows: int  # of the trail
    ahead: float  # by how many wins the first network did better
    overrated: float  # by how much the seats' mean estimates passed their payoffs, all added up


def new_trail(fresh: Array, rows: int) -> Trail:
    rows += LONGEST * fresh[SEATS] + FIRST_ROW
    states = np.zeros((rows, len(fresh)), np.int64)
    return Trail(states, np.zeros((rows, 3)), np.zeros(fresh[SEATS], np.int64))


@inlined
def _follow_up(trail: Trail, seat: int, estimate: float) -> None:
    row = trail.latest[seat]
    if np.isnan(trail.notes[row, TARGET]) and estimate > HOPELESS_ENOUGH:
        trail.notes[row, TARGET] = estimate


@inlined
def _look_back(trail: Trail, first: int, end: int, seat: int, fading: float) -> None:
    """Add to each target what is left of the errors that came after it."""
    notes, error = trail.notes, 0.0
    for row in range(end - 1, first - 1, -1):
        if notes[row, SEAT] == seat:
            notes[row, TARGET] += fading * error
            error = notes[row, TARGET] - notes[row, ESTIMATE]


@inlined
def _mean_estimate(notes: Array, first: int, end: int, seat: int, otherwise: float) -> float:
    total, count = 0.0, 0
    for row in range(first, end):
        if notes[row, SEAT] == seat:
            total, count = total + notes[row, ESTIMATE], count + 1
    return total / count if count else otherwise


@compiled
def play_games(
    context: Array,
    moves: Array,
    dice: Array,
    networks: tuple[Network, Network],
    graph: Graph,
    trail: Trail,
    fresh: Array,
    lesson: Lesson,
) -> Outcome:
    """The two networks take alternate seats, and swap after each game."""
    state, seats, notes = trail.states[GAME], fresh[SEATS], trail.notes
    root = trail.states[ROOT : ROOT + 1]
    games, work, rows, ahead, overrated = 0, 0, FIRST_ROW, 0.0, 0.0
    while work < lesson.work and rows + LONGEST * seats <= len(notes):
        games, first_row = games + 1, rows
        copy(state, fresh)
        trail.latest[:] = GAME
        context[layout.RANDOM], context[layout.STOP] = mix(lesson.seed, games), NEXT_TURN
        status = call(layout.RUN, context, state)
        movers, just_moved = 0, False  # the seats whose searches would not have stopped yet
        searched = -1  # the seat for which the graph holds this turn
        for _ in range(LONGEST):
            if status < 0 or status == layout.OVER:
                break
            for seat in range(seats):
                network = networks[(seat + games) % 2]
                if status == layout.DECIDE:
                    stops = state[ME] != seat and not is_sealed(graph, state)
                else:
                    stops = status == layout.MARK or (just_moved and not network.horizon)
                if stops and movers >> seat & 1:
                    estimate = worth(context, dice, network, graph.pad, state, seat)
                    _follow_up(trail, seat, estimate)
                    copy(trail.states[rows], state)
                    notes[rows, SEAT], notes[rows, ESTIMATE] = seat, estimate
                    notes[rows, TARGET], trail.latest[seat] = np.nan, rows
                    rows, movers = rows + 1, movers ^ (status != layout.THROW) << seat
            seat, just_moved, work = state[ME], status == layout.DECIDE, work + 4
            network, node = networks[(seat + games) % 2], 0
            if status == layout.MARK:
                state[PC], searched = state[PC] + 1, -1
            elif status == layout.THROW:
                deal(context, dice, state, due(context))
            elif searched == seat:
                node = grown_decision(context, dice, graph, state)
            looks_ahead = status == layout.MARK and network.horizon > 0
            if looks_ahead or (status == layout.DECIDE and not node):
                copy(root[0], state)
                search(context, moves, dice, network, graph, root, seat, network.horizon, 0.0)
                node, searched, work = graph.edges[0], seat, work + graph.used[EDGES_USED]
            if node and graph.nodes[node, EDGES]:
                _follow_up(trail, seat, graph.values[node, FIGURE])
            decides = status == layout.DECIDE
            status = call(layout.RUN, context, state)  # at a decision, this lists the moves again
            if decides:
                way = best_edge(graph, node)
                is_random = lesson.against_random and (seat + games) % 2 == 1
                if below(context, 10_000) < 10_000 * lesson.exploring or is_random:
                    way = below(context, context[layout.COUNT])
                status, movers = play(context, moves, state, moves[way]), movers | 1 << seat
        work += 4
        for seat in range(seats):
            side = (seat + games) % 2
            unwon = status != layout.OVER and networks[side].for_win
            final = 0 if unwon else final_worth(context, networks[side], state, seat)
            _follow_up(trail, seat, final)
            _look_back(trail, first_row, rows, seat, lesson.fading)
            if status == layout.OVER:
                ahead += (1 - 2 * side) * payoff(context, state, seat)
                overrated += _mean_estimate(notes, first_row, rows, seat, final) - final
    return Outcome(games, work, rows, ahead, overrated)
