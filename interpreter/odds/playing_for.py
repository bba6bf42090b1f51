"""The exact chance to score in a box when a turn is played for that box alone."""

from collections.abc import Sequence
from fractions import Fraction
from math import lcm

from dicelang.dsl.core.ruleset import Box, Ruleset
from dicelang.dsl.core.values import ME
from dicelang.interpreter.kernel.runner import packed
from dicelang.interpreter.solve.answer import Unsolved
from dicelang.interpreter.solve.exact.cycles import acyclic
from dicelang.interpreter.solve.exact.explorer import Explorer
from dicelang.interpreter.solve.exact.graph import CHANCE, Search


def played_for(rules: Ruleset, state: Sequence[int]) -> dict[Box, Fraction]:
    """For each open box, the best chance to write more than 0 in it this turn. Raises Unsolved."""
    seats, me = (len(state) - rules.shared_slots) // rules.player_slots, state[ME.index]
    boxes = [
        box for box in rules.boxes if not state[rules.slot(rules.filled, me)] >> box.number & 1
    ]
    watched = [box.written for box in boxes]
    explorer = Explorer(rules, seats, {"rest": watched, "over": watched}, reward=False)
    graph, cut = explorer.graph(packed(rules, state), Search(explorer.stop, cut_off=1000))
    if cut or len(graph.target) > 3e6 or not (folded := acyclic(graph)):
        raise Unsolved("a turn can go on too long to count exactly")
    graph, order = folded
    first, last, target = graph.first.tolist(), graph.last.tolist(), graph.target.tolist()
    onward = [target[start:end] for start, end in zip(first, last, strict=True)]
    if onward.count([]) > len(graph.kept):
        raise Unsolved("a turn can get stuck going round")
    depth = [0] * len(order)
    for node in order.tolist():
        deepest = max((depth[n] for n in onward[node]), default=0)
        depth[node] = deepest + int(graph.kind[node] == CHANCE)
    sides = lcm(*set((graph.last - graph.first)[graph.kind == CHANCE].tolist()))
    whole = sides ** depth[0]  # so that every mean is a whole number
    slots = [rules.slot(var, me) for var in watched]
    value = {
        int(node): [whole * bool(leaf[slot] > state[slot]) for slot in slots]
        for node, leaf in zip(graph.kept, graph.states, strict=True)
    }
    for node in order.tolist():
        if columns := [*zip(*(value[each] for each in onward[node]), strict=True)]:
            chance = graph.kind[node] == CHANCE
            best = max if graph.seat[node] == me else min
            value[node] = [sum(c) // len(c) if chance else best(c) for c in columns]
    return {box: Fraction(ways, whole) for box, ways in zip(boxes, value.get(0, ()), strict=True)}
