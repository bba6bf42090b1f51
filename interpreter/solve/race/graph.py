"""Find every moment of a turn's body with the kernel.

A node is known by a 64-bit fingerprint of what the body has written and still matters, and of what
each player has gained. A pot may have no limit, so nodes where a number has moved further than the
cut-off are set aside; the search can be taken up again from them.
"""

from typing import NamedTuple

import numpy as np

from dicelang.dsl.analysis.liveness import SIZE
from dicelang.interpreter.kernel import layout
from dicelang.interpreter.kernel.native import (
    ME,
    PC,
    call,
    compiled,
    copy,
    due,
    fall,
    falls,
    inlined,
    mix,
    picked_up,
    play,
)
from dicelang.interpreter.kernel.runner import Runner
from dicelang.interpreter.kernel.store import Array
from dicelang.interpreter.solve.answer import Unsolved
from dicelang.interpreter.solve.exact.graph import find
from dicelang.interpreter.solve.race.structure import Structure

CHANCE, CHOICE, EXIT, BEYOND = range(4)
NODES, EDGES, DEPTH, ASIDE = range(4)  # the places of `Graph.used`
_MOST_NODES = 2**22
_MOST_STATES = 2**23  # words, for those that are waiting and for those set aside
_AT_A_TIME = 50_000  # nodes
_FULL = 1 << 40  # in place of a status
_REST = layout.STOPS["rest"]


class Graph(NamedTuple):
    """Node 0 is the root. A node's edges are `first[node]` up to `last[node]`.

    Nodes that have yet to be followed are `waiting`; exits and nodes beyond the cut-off are
    `aside`. Each list has the states to go with it. The arrays take memory only as they fill.
    """

    used: Array
    table: Array
    kind: Array
    key: Array
    first: Array
    last: Array
    target: Array
    waiting: Array
    waiting_states: Array
    aside: Array
    aside_states: Array
    growth: Array  # of each node set aside
    recent: Array  # fingerprints of dice that have just fallen, each with the node that follows


@inlined
def fingerprint(context: Array, dice: Array, mask: Array, state: Array) -> int:
    key = mix(context[layout.SALT], state[PC])
    for slot in range(len(state)):
        level = mask[state[PC], slot]
        if level:
            key = mix(key, picked_up(context, dice, state[slot]) if level == SIZE else state[slot])
    return key


@compiled
def node_key(context: Array, dice: Array, mask: Array, state: Array, mine: int, theirs: int) -> int:
    """The fingerprint of a state, with two numbers of points."""
    return mix(mix(fingerprint(context, dice, mask, state), mine), theirs)


class Search:
    """The body from `root`, which is at the start of a turn or at a throw within one."""

    def __init__(self, structure: Structure, runner: Runner, root: Array, key: int) -> None:
        self.structure, self.runner, self.root = structure, runner, root
        room = _MOST_STATES // len(root)
        self.graph = graph = Graph(
            used=np.array([1, 0, 1, 0]),
            table=np.zeros(2 * _MOST_NODES, np.int32),
            kind=np.empty(_MOST_NODES, np.int8),
            key=np.empty(_MOST_NODES, np.int64),
            first=np.empty(_MOST_NODES, np.int32),
            last=np.empty(_MOST_NODES, np.int32),
            target=np.empty(8 * _MOST_NODES, np.int32),
            waiting=np.empty(room, np.int32),
            waiting_states=np.empty((room, len(root)), np.int64),
            aside=np.empty(room, np.int32),
            aside_states=np.empty((room, len(root)), np.int64),
            growth=np.empty(room, np.int64),
            recent=np.zeros((2**16, 2), np.int64),
        )
        graph.kind[0], graph.key[0], graph.waiting[0] = CHOICE, key, 0
        graph.waiting_states[0] = root

    def aside(self, kind: int) -> Array:
        """The places in that list of the nodes of one kind."""
        graph = self.graph
        return np.flatnonzero(graph.kind[graph.aside[: graph.used[ASIDE]]] == kind)

    def widen(self, cut_off: int) -> None:
        """Let the nodes within a higher cut-off wait their turn."""
        graph, places = self.graph, self.aside(BEYOND)
        places = places[graph.growth[places] <= cut_off]
        graph.used[DEPTH] = len(places)
        graph.waiting[: len(places)] = graph.aside[places]
        graph.waiting_states[: len(places)] = graph.aside_states[places]

    def advance(self, cut_off: int) -> bool:
        """Work for a moment. False once no node is waiting. Raises Unsolved."""
        structure, runner = self.structure, self.runner
        seat = self.root[ME]
        scores = structure.scores[[seat, 1 - seat]]
        given = structure.own[seat], scores, structure.growing, self.root, cut_off, self.graph
        if runner.check(_explore(runner.context, runner.moves, runner.kernel.dice, *given)):
            raise Unsolved("one turn can go in too many ways")
        return bool(self.graph.used[DEPTH])


@compiled
def _explore(
    context: Array,
    moves: Array,
    dice: Array,
    mask: Array,
    scores: Array,
    growing: Array,
    root: Array,
    cut_off: int,
    graph: Graph,
) -> int:
    """Follow some waiting nodes. Returns 0, _FULL or a fault.

    Only throws are cut off, so that a large pot can still be banked; a number that grows with no
    throw is stopped further out.
    """
    used, kind, key = graph.used, graph.kind, graph.key
    state, after, options = root.copy(), root.copy(), np.empty_like(moves)
    context[layout.STOP], fallen, recent = _REST, 0, graph.recent[0]
    for _ in range(_AT_A_TIME):
        if not used[DEPTH]:
            break
        used[DEPTH] -= 1
        node, ways = graph.waiting[used[DEPTH]], 1
        copy(state, graph.waiting_states[used[DEPTH]])
        throws = node > 0 and call(layout.RUN, context, state) == layout.THROW
        what = due(context)
        if throws:
            ways = falls(context, dice, state, what)
        elif node:
            ways = context[layout.COUNT]
            for way in range(ways):
                copy(options[way], moves[way])
        crowded = max(used[DEPTH], used[ASIDE]) + ways > len(graph.aside)
        if crowded or used[NODES] + ways > len(kind) or used[EDGES] + ways > len(graph.target):
            return _FULL
        kind[node], graph.first[node] = CHANCE if throws else CHOICE, used[EDGES]
        key_of_gains = mix(mix(context[layout.SALT], state[scores[0]]), state[scores[1]])
        for way in range(ways):
            copy(after, state)
            if throws:
                fall(context, dice, after, what, way)
                fallen = mix(fingerprint(context, dice, mask, after), key_of_gains)
                recent = graph.recent[fallen & len(graph.recent) - 1]
                if recent[0] == fallen:
                    graph.target[used[EDGES]] = recent[1]
                    used[EDGES] += 1
                    continue
            if throws or not node:
                status = call(layout.RUN, context, after)
            else:
                status = play(context, moves, after, options[way])
            if status < 0:
                return status
            mine, theirs = after[scores[0]] - root[scores[0]], after[scores[1]] - root[scores[1]]
            new = mix(mix(fingerprint(context, dice, mask, after), mine), theirs)
            place = find(graph.table, key, new)
            if not graph.table[place]:
                child = graph.table[place] = used[NODES]
                used[NODES] += 1
                key[child], graph.first[child], graph.last[child] = new, 0, 0
                growth = 0
                for slot in growing:
                    if mask[after[PC], slot] or slot == scores[0] or slot == scores[1]:
                        growth = max(growth, abs(after[slot] - root[slot]))
                growth = growth if status == layout.THROW else growth // 2**10
                ends = status == layout.OVER or status == layout.MARK
                if ends or growth > cut_off:
                    kind[child] = EXIT if ends else BEYOND
                    graph.aside[used[ASIDE]], graph.growth[used[ASIDE]] = child, growth
                    copy(graph.aside_states[used[ASIDE]], after)
                    used[ASIDE] += 1
                else:
                    graph.waiting[used[DEPTH]] = child
                    copy(graph.waiting_states[used[DEPTH]], after)
                    used[DEPTH] += 1
            if throws:
                recent[0], recent[1] = fallen, graph.table[place]
            graph.target[used[EDGES]] = graph.table[place]
            used[EDGES] += 1
        graph.last[node] = used[EDGES]
    return 0
