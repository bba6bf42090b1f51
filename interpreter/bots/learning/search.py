"""Expectimax through one seat's turn, with the network's estimate wherever the search stops.

Positions become the nodes of a graph, those with the same future only once. Dice fall one at a
time, so that throws share their nodes. The graph grows a whole throw deeper with each pass, and a
pass that outruns the budget is taken back: all moves are always judged to the same depth.

Values are swept up from the leaves until none changes. They start low, and each move costs a hair,
so that going round in a circle is never as good as getting on.
"""

from typing import NamedTuple

import numpy as np

from dicelang.dsl.analysis import frame
from dicelang.dsl.analysis.liveness import SIZE, live_to_the_end
from dicelang.dsl.core.ruleset import Ruleset
from dicelang.dsl.core.values import THROWS
from dicelang.interpreter.bots.learning.network import Network, Pad, final_worth, new_pad, worth
from dicelang.interpreter.bots.routes import NEXT_TURN
from dicelang.interpreter.bots.trials import result
from dicelang.interpreter.kernel import layout
from dicelang.interpreter.kernel.native import (
    ME,
    OFFERED,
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

# Kinds of node. ROOTS is node 0, with an edge to each position that was asked about. SEALED is
# another player's sealed move, for which any one will do. NEXT_THROW is a leaf until the next pass.
LEAF, ROOTS, CHOICE, SEALED, CHANCE, NEXT_THROW = range(6)
KIND, STATE, FIRST_EDGE, EDGES = range(4)  # the columns of `Graph.nodes`
MERIT, FIGURE = range(2)  # of `Graph.values`: what is played for, and that without the stake
KEY, SEARCH, NODE = range(3)  # of `Graph.places`, whose rows count only in the search that set them
SLOT, BY_SIZE, FACTOR = range(3)  # of `Graph.keys`
SEARCHES, NODES_USED, STATES_USED, EDGES_USED = range(4)  # the words of `Graph.used`
HOPELESS = -1e30  # the value of a fault, or of a position with no way out
HOPELESS_ENOUGH = -1e12  # a value below this has some chance of that in it
_HAIR = 1e-7
_MOST_MEMBERS = 70  # features that one set can give
_MOST_EDGES = 200_000
_MOST_WORDS = 30_000_000  # in the states of all the nodes


class Graph(NamedTuple):
    """One thread's room to search in. A node's edges are in the order of the kernel's moves."""

    budget: int  # of edges
    sealed: int  # a bit for each action that is made in secret
    key_starts: Array  # `keys[key_starts[at]:key_starts[at + 1]]` tell positions there apart
    keys: Array
    used: Array
    nodes: Array
    values: Array
    edges: Array
    places: Array
    states: Array  # of the nodes that can grow; row 0 is for the one being made
    options: Array  # the moves of the node that is growing
    pad: Pad


def new_graph(runner: Runner, seats: int) -> Graph:
    rules = runner.rules
    width = rules.shared_slots + seats * rules.player_slots
    budget = min(_MOST_EDGES, _MOST_WORDS // width)
    room = budget + len(runner.moves) + 1100  # a node that has begun to grow is finished
    return Graph(
        budget,
        sum(action.sealed << number for number, action in enumerate(rules.actions)),
        *_keys(rules, seats),
        used=np.zeros(4, np.int64),
        nodes=np.empty((room, 4), np.int64),
        values=np.empty((room, 2)),
        edges=np.empty(room, np.int32),
        places=np.zeros((1 << (room * 3 // 2).bit_length(), 3), np.int64),
        states=np.empty((room, width), np.int64),
        options=np.empty_like(runner.moves),
        pad=new_pad(width * (_MOST_MEMBERS + len(rules.packing.sides))),
    )


def is_complete(graph: Graph) -> bool:
    """Whether the latest search followed every line to the end of the turn."""
    nodes = graph.nodes[: graph.used[NODES_USED]]
    return not np.any((nodes[:, KIND] != LEAF) & (nodes[:, EDGES] == 0))


def _keys(rules: Ruleset, seats: int) -> tuple[Array, Array]:
    """The count of throws is among them, so that no throw leads back to an earlier node."""
    starts, keys = [0], []
    for stop, live in zip(frame.stops(rules), live_to_the_end(rules), strict=True):
        if stop:
            for var in rules.variables:
                if var in live or var.index == ME and not var.per_player or var is THROWS:
                    keys += [(slot, live.get(var) == SIZE) for slot in rules.slots(var, seats)]
        starts.append(len(keys))
    factors = np.random.RandomState(1).randint(2**62, size=len(keys), dtype=np.int64) * 2 + 1
    return np.array(starts, np.int64), np.column_stack([np.array(keys, np.int64), factors])


@inlined
def is_sealed(graph: Graph, state: Array) -> bool:
    """At a decision."""
    sealed: bool = state[OFFERED] & ~graph.sealed == 0
    return sealed


@inlined
def _place(context: Array, dice: Array, graph: Graph, state: Array, status: int) -> int:
    """The position's row in `places`, with NODE at -1 if it is new. Positions are known by a hash
    of 64 bits: two may be taken for one, but far too seldom to matter to a bot."""
    key, places = mix(state[PC], status), graph.places
    for row in range(graph.key_starts[state[PC]], graph.key_starts[state[PC] + 1]):
        value = state[graph.keys[row, SLOT]]
        if graph.keys[row, BY_SIZE]:
            value = picked_up(context, dice, value)
        key += (value ^ value >> 32) * graph.keys[row, FACTOR]
    place = mix(key, 0) & len(places) - 1
    while places[place, SEARCH] == graph.used[SEARCHES]:
        if places[place, KEY] == key:
            return place
        place = place + 1 & len(places) - 1
    places[place, KEY], places[place, SEARCH], places[place, NODE] = key, graph.used[SEARCHES], -1
    return place


@inlined
def grown_decision(context: Array, dice: Array, graph: Graph, state: Array) -> int:
    """The node of this decision, if the latest search went through its moves; or else 0."""
    node: int = graph.places[_place(context, dice, graph, state, layout.DECIDE), NODE]
    return node if 0 < node < graph.used[NODES_USED] and graph.nodes[node, EDGES] else 0


@inlined
def _node(
    context: Array,
    dice: Array,
    network: Network,
    graph: Graph,
    seat: int,
    stake: float,
    status: int,
    by_chance: bool,
) -> int:
    """The node for the position in `graph.states[0]`, which has just stopped with `status`."""
    state, used = graph.states[0], graph.used
    place = _place(context, dice, graph, state, status)
    if graph.places[place, NODE] >= 0:
        known: int = graph.places[place, NODE]
        return known
    kind, figure, bonus = LEAF, HOPELESS, 0.0
    if status == layout.OVER:
        figure = final_worth(context, network, state, seat)
        bonus = stake * result(context, state, status, seat)
    elif status == layout.DECIDE and state[ME] == seat:
        kind = CHOICE
    elif status == layout.DECIDE and is_sealed(graph, state):
        kind = SEALED
    elif status == layout.THROW and by_chance:
        kind = CHANCE
    elif status >= 0:
        kind = NEXT_THROW if status == layout.THROW else LEAF
        if kind == LEAF or not network.horizon:
            figure = worth(context, dice, network, graph.pad, state, seat)
    node: int = used[NODES_USED]
    used[NODES_USED] += 1
    graph.places[place, NODE] = node
    graph.nodes[node, KIND], graph.nodes[node, EDGES] = kind, 0
    graph.values[node, MERIT], graph.values[node, FIGURE] = figure + bonus, figure
    if kind != LEAF:
        graph.nodes[node, STATE] = used[STATES_USED]
        copy(graph.states[used[STATES_USED]], state)
        used[STATES_USED] += 1
    return node


@inlined
def _sweep(graph: Graph, hair: float, backwards: bool) -> bool:
    """Gives whether any value changed."""
    nodes, values, size, changed = graph.nodes, graph.values, graph.used[NODES_USED], False
    for step in range(1, size):
        node = size - step if backwards else step
        first, edges = nodes[node, FIRST_EDGE], nodes[node, EDGES]
        if not edges:
            continue
        merit, figure = 0.0, 0.0
        if nodes[node, KIND] == CHOICE:
            best = graph.edges[first + best_edge(graph, node)]
            merit, figure = max(HOPELESS, values[best, MERIT] - hair), values[best, FIGURE]
        else:
            for edge in range(first, first + edges):
                merit += values[graph.edges[edge], MERIT]
                figure += values[graph.edges[edge], FIGURE]
            merit, figure = merit / edges, figure / edges
        changed |= merit != values[node, MERIT]
        values[node, MERIT], values[node, FIGURE] = merit, figure
    return changed


@inlined
def best_edge(graph: Graph, node: int) -> int:
    first, best, most = graph.nodes[node, FIRST_EDGE], 0, -np.inf
    for edge in range(graph.nodes[node, EDGES]):
        merit = graph.values[graph.edges[first + edge], MERIT]
        if merit > most:
            best, most = edge, merit
    return best


@compiled
def search(
    context: Array,
    moves: Array,
    dice: Array,
    network: Network,
    graph: Graph,
    roots: Array,
    seat: int,
    throws: int,
    stake: float,
) -> None:
    """Value each of `roots` (no more than the budget), looking at most so many `throws` ahead.

    Root n's node is then `graph.edges[n]`. Winning the game adds `stake` to a position's merit,
    and losing it takes that away.
    """
    nodes, used, state = graph.nodes, graph.used, graph.states[0]
    context[layout.STOP] = NEXT_TURN
    used[SEARCHES] += 1
    used[NODES_USED], used[STATES_USED], used[EDGES_USED] = 1, 1, 0
    nodes[0, KIND], nodes[0, EDGES] = ROOTS, 0
    start, boundary = 0, 0  # the nodes that the last pass made; its throws are opened in this one
    for _ in range(throws + 1):
        node = start
        while node < used[NODES_USED] and used[EDGES_USED] <= graph.budget:
            kind, parent = nodes[node, KIND], node
            node += 1
            if kind == LEAF or nodes[parent, EDGES] or (kind == NEXT_THROW and parent >= boundary):
                continue
            by_chance = kind in (CHANCE, NEXT_THROW)
            before, edges, what = state, len(roots), due(context)
            if kind != ROOTS:
                before = graph.states[nodes[parent, STATE]]
                call(layout.RUN, context, before)  # to list its moves, or to learn what is due
                what = due(context)
                edges = falls(context, dice, before, what) if by_chance else context[layout.COUNT]
                edges = 1 if kind == SEALED else edges
            for edge in range(edges if kind in (CHOICE, SEALED) else 0):
                copy(graph.options[edge], moves[edge])
            first = used[EDGES_USED]
            nodes[parent, FIRST_EDGE], nodes[parent, EDGES] = first, edges
            used[EDGES_USED] += edges
            for edge in range(edges):
                copy(state, roots[edge] if kind == ROOTS else before)
                if by_chance:
                    fall(context, dice, state, what, edge)
                if kind in (CHOICE, SEALED):
                    status = play(context, moves, state, graph.options[edge])
                else:
                    status = call(layout.RUN, context, state)
                child = _node(context, dice, network, graph, seat, stake, status, by_chance)
                graph.edges[first + edge] = child
        if node < used[NODES_USED] and boundary:  # out of budget: take this pass back
            used[NODES_USED] = boundary
            for node in range(start, boundary):
                if nodes[node, KIND] == NEXT_THROW:
                    nodes[node, EDGES] = 0
            break
        start, boundary = boundary, used[NODES_USED]
    for sweep in range(200):
        if not _sweep(graph, _HAIR * network.scale, sweep % 2 == 0):
            break
