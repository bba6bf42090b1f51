"""Find every position that can be reached, with the kernel.

The search is depth first. A position is known by a 64-bit fingerprint of what still matters in it,
and gets one node. Dice are thrown one at a time, so a throw is a few shared nodes, not an edge for
each way that it can fall. Invariant: a node that needs edges either has them or is on the stack.
"""

from typing import NamedTuple

import numpy as np

from dicelang.dsl.analysis.liveness import SIZE
from dicelang.interpreter.kernel import layout
from dicelang.interpreter.kernel.native import (
    ME,
    PC,
    SEATS,
    call,
    compiled,
    copy,
    due,
    fall,
    falls,
    inlined,
    mix,
    payoff,
    picked_up,
    play,
)
from dicelang.interpreter.kernel.store import Array
from dicelang.interpreter.solve.keys import CAN_GROW, LEVEL, SLOT, SPENT_BY

# The kinds of node. A position may lie BEYOND the cut-off, or be KNOWN from a table.
CHANCE, DECISION, LEAF, BEYOND, KNOWN = range(5)
# In place of a status: the graph has outgrown its arrays, or there is more to do.
FULL, PAUSED = 1 << 40, 1 << 41
# A search's counts: nodes, edges, kept states, states on the stack; and a slot that was cut off.
NODES, EDGES, KEPT, DEPTH, GROWN, COUNTS = range(6)
_STINT = 1_000_000  # edges, between returns to Python


class Graph(NamedTuple):
    """A node's edges are `first[node]` up to `last[node]`; at CHANCE they are equally likely.

    Node 0 is no position: it has an edge to each root, in order. `seat` is who decides, `reward` is
    an edge's change of score, and `states` holds the state of each node in `kept`.
    """

    kind: Array
    seat: Array
    key: Array
    first: Array
    last: Array
    target: Array
    reward: Array
    kept: Array
    states: Array

    def onward(self, node: int) -> Array:
        return self.target[self.first[node] : self.last[node]]


class Search(NamedTuple):
    """What to explore. Leaves are kept; with actions to `skip`, so is every decision."""

    stop: int  # a sum of `layout.STOPS`
    score: int = -1  # the slot whose changes are rewards, if any
    cut_off: int = 2**60  # how far a number may move from where it starts
    prune: bool = False  # a move that takes the whole win on the spot is the only one looked at
    skip: int = 0  # a bit for each action whose moves are left out
    keep_beyond: bool = False  # the states past the cut-off are kept as well


class Workspace(NamedTuple):
    """What a search keeps between its stints. The stack is `nodes`, with their `states`."""

    counts: Array
    table: Array  # for `find`
    nodes: Array
    states: Array


@inlined
def fingerprint(context: Array, dice: Array, starts: Array, rows: Array, state: Array) -> int:
    """`starts` and `rows` are from `key_rows`."""
    key = mix(context[layout.SALT], state[PC])
    for row in range(starts[state[PC]], starts[state[PC] + 1]):
        value = state[rows[row, SLOT]]
        if rows[row, LEVEL] == SIZE:
            value = picked_up(context, dice, value)
        key = mix(key, 0 if _is_spent(rows, row, state) else value)
    return key


@compiled
def key_of(context: Array, dice: Array, starts: Array, rows: Array, state: Array) -> int:
    return fingerprint(context, dice, starts, rows, state)


@inlined
def find(table: Array, keys: Array, key: int) -> int:
    """The place in an open table of node numbers that holds this key's, or is free (0) for it."""
    place = key & len(table) - 1
    while table[place] and keys[table[place]] != key:
        place = place + 1 & len(table) - 1
    return place


@inlined
def _is_spent(rows: Array, row: int, state: Array) -> bool:
    return bool(rows[row, SPENT_BY] and state[rows[row, SPENT_BY]])


@inlined
def _grown(starts: Array, rows: Array, state: Array, root: Array, most: int) -> int:
    """The slot of a number that has moved further than `most`, or 0."""
    for row in range(starts[state[PC]], starts[state[PC] + 1]):
        slot: int = rows[row, SLOT]
        far = abs(state[slot] - root[slot]) > most
        if far and rows[row, CAN_GROW] and not _is_spent(rows, row, state):
            return slot
    return 0


@inlined
def _wins_alone(context: Array, state: Array, winner: int) -> bool:
    for seat in range(state[SEATS]):  # noqa: SIM110 (numba has no generator expressions)
        if payoff(context, state, seat) != (seat == winner):
            return False
    return True


@compiled
def explore(
    context: Array,
    moves: Array,
    dice: Array,
    starts: Array,
    rows: Array,
    known: Array,
    roots: Array,
    search: Search,
    graph: Graph,
    work: Workspace,
) -> int:
    """Go on filling `graph`. Returns 0 once it is done, or else PAUSED, FULL or a fault."""
    kind, seat, key, first, last, target, reward, kept, states = graph
    counts, table = work.counts, work.table
    state, after, options = roots[0].copy(), roots[0].copy(), np.empty_like(moves)
    context[layout.STOP], pause = search.stop, counts[EDGES] + _STINT
    while counts[DEPTH]:
        if counts[EDGES] > pause:
            return PAUSED
        counts[DEPTH] -= 1
        node = work.nodes[counts[DEPTH]]
        if node:
            copy(state, work.states[counts[DEPTH]])
            call(layout.RUN, context, state)
        what, ways = due(context), len(roots)
        if kind[node] == DECISION:
            ways = context[layout.COUNT]
            for way in range(ways):
                copy(options[way], moves[way])
            for way in range(ways if search.prune else 0):
                copy(after, state)
                over = play(context, moves, after, options[way]) == layout.OVER
                if over and _wins_alone(context, after, state[ME]):
                    copy(options[0], options[way])
                    ways = 1
                    break
        elif node:
            ways = falls(context, dice, state, what)

        first[node] = counts[EDGES]
        for way in range(ways):
            if not node:
                copy(state, roots[way])
            copy(after, state)
            if kind[node] == CHANCE:
                if node:
                    fall(context, dice, after, what, way)
                status = call(layout.RUN, context, after)
            elif search.skip >> options[way, 0] & 1:
                continue
            else:
                status = play(context, moves, after, options[way])
            if status < 0:
                return status
            new, edge, depth, held = counts[NODES], counts[EDGES], counts[DEPTH], counts[KEPT]
            if min(len(kind) - new, len(target) - edge, len(kept) - held) <= 0:
                return FULL
            if depth >= len(work.nodes):
                return FULL

            mark = fingerprint(context, dice, starts, rows, after)
            place = find(table, key, mark)
            if not table[place]:
                table[place], key[new], seat[new] = new, mark, after[ME]
                first[new] = last[new] = 0
                counts[NODES] += 1
                spot = np.searchsorted(known, mark)
                # Decisions get more room, so that a player who has just crossed can still stop.
                most = search.cut_off * (1 if status == layout.THROW else 4)
                grown = _grown(starts, rows, after, roots[0], most)
                if status == layout.OVER or status == layout.MARK:
                    kind[new] = LEAF
                elif spot < len(known) and known[spot] == mark:
                    kind[new] = KNOWN
                elif grown:
                    kind[new], counts[GROWN] = BEYOND, grown
                else:
                    kind[new] = CHANCE if status == layout.THROW else DECISION
                    copy(work.states[depth], after)
                    work.nodes[depth] = new
                    counts[DEPTH] += 1
                is_beyond = search.keep_beyond and kind[new] == BEYOND
                if kind[new] == LEAF or is_beyond or (search.skip and kind[new] == DECISION):
                    copy(states[held], after)
                    kept[held] = new
                    counts[KEPT] += 1
            target[edge] = table[place]
            reward[edge] = after[search.score] - state[search.score] if search.score >= 0 else 0
            counts[EDGES] += 1
        last[node] = counts[EDGES]
    return 0
