"""Build graphs of positions within a budget, and refuse at once what is clearly too large."""

from collections.abc import Collection, Mapping
from copy import copy as shallow_copy
from math import prod

import numpy as np

from dicelang.dsl.analysis import liveness
from dicelang.dsl.core.ruleset import Ruleset
from dicelang.dsl.core.values import FLOW, SEATS, Var
from dicelang.dsl.diagnostics import listed
from dicelang.interpreter.kernel import layout
from dicelang.interpreter.kernel.native import PC, call, compiled, copy
from dicelang.interpreter.kernel.runner import Runner, kernel_for
from dicelang.interpreter.kernel.store import Array
from dicelang.interpreter.progress import Progress, silent
from dicelang.interpreter.solve.answer import Unsolved
from dicelang.interpreter.solve.exact.graph import (
    CHANCE,
    COUNTS,
    DEPTH,
    EDGES,
    FULL,
    GROWN,
    KEPT,
    NODES,
    PAUSED,
    Graph,
    Search,
    Workspace,
    explore,
    fingerprint,
    key_of,
)
from dicelang.interpreter.solve.keys import SLOT, SPENT_BY, key_rows

SMALL, MEDIUM, LARGE = 2**15, 2**19, 2**23  # nodes; a search that outgrows one tries the next
_EDGES_EACH = 6
_STACK = 30_000_000  # words
_SAMPLE = 40_000
_NOTHING = np.zeros(0, np.int64)


class Explorer:
    """Play from any position up to the `sinks`: the kinds of mark to stop at, each with the
    variables that matter there. With `reward`, each change of score matters too."""

    def __init__(
        self,
        rules: Ruleset,
        seats: int,
        sinks: Mapping[str, Collection[Var]],
        reward: bool,
        most: int = LARGE,
    ) -> None:
        self.rules, self.seats, self.kernel = rules, seats, kernel_for(rules)
        self.live = liveness.liveness(rules, sinks, reward)
        watched = {var for own in sinks.values() for var in own}
        self.starts, self.rows = key_rows(rules, self.live, seats, watched)
        self.stop = sum(layout.STOPS.get(kind, 0) for kind in sinks)
        self._most, self._room = most, SMALL

    @property
    def runner(self) -> Runner:
        return self.kernel.runner()

    def key(self, state: Array) -> int:
        return key_of(self.runner.context, self.kernel.dice, self.starts, self.rows, state)

    def forgetting(self, var: Var) -> "Explorer":
        """Return an explorer for which positions that differ only in this variable are one."""
        other = shallow_copy(self)
        other.rows, other._most, other._room = self.rows.copy(), MEDIUM, SMALL
        other.rows[np.isin(self.rows[:, SLOT], self._slots(var)), SPENT_BY] = SEATS.index
        return other

    def graph(
        self, roots: Array, search: Search, known: Array = _NOTHING, progress: Progress = silent
    ) -> tuple[Graph, Var | None]:
        """From one state or several, and not beyond the sorted keys that are `known`. With the
        variable that was cut off, if any. Raises Unsolved."""
        runner, room, roots = self.runner, self._room, np.atleast_2d(roots)
        arrays = runner.context, runner.moves, self.kernel.dice, self.starts, self.rows
        while True:
            graph, work = _allocate(room, roots.shape[1])
            status = PAUSED
            while status == PAUSED:
                progress("Finding every position", None)
                status = runner.check(explore(*arrays, known, roots, search, graph, work))
            nodes, edges, kept = work.counts[[NODES, EDGES, KEPT]].tolist()
            if status != FULL:
                break
            if room >= self._most:
                raise self._too_large(roots[0], f"more than {float(f'{nodes:.1g}'):,.0f}")
            room = MEDIUM if room < MEDIUM else LARGE
            if room == LARGE or search.prune:
                self._estimate(roots[0])
        self._room = SMALL if nodes < SMALL // 2 else MEDIUM
        sizes = (nodes,) * 5 + (edges,) * 2 + (kept,) * 2
        grown = work.counts[GROWN]
        cut = next((var for var in self.rules.variables[1:] if grown in self._slots(var)), None)
        return Graph(*(array[:size] for array, size in zip(graph, sizes, strict=True))), cut

    def _slots(self, var: Var) -> list[int]:
        return self.rules.slots(var, self.seats)

    def _sample(self, root: Array) -> tuple[float, dict[Var, int]]:
        """From random play: the share of positions met only once, and how many values each
        variable that matters was seen to take."""
        runner, states = self.runner, np.empty((_SAMPLE, len(root)), np.int64)
        keys = np.empty(_SAMPLE, np.int64)
        runner.context[layout.STOP] = self.stop
        _wander(runner.context, self.kernel.dice, self.starts, self.rows, root, states, keys)
        seen = np.unique(keys, return_counts=True)[1]
        met = [self.live[at] for at in np.unique(states[:, PC])]
        values = {
            var: prod(len(np.unique(states[:, slot])) for slot in self._slots(var))
            for var in self.rules.variables
            if var not in FLOW and any(live.get(var) == liveness.WHOLE for live in met)
        }
        return float((seen == 1).sum()) / _SAMPLE, values

    def _estimate(self, root: Array) -> None:
        """Raises Unsolved if positions hardly repeat and their parts could combine in far too
        many ways. Anything less clear is settled by trying."""
        fresh, values = self._sample(root)
        if fresh > 0.5 and prod(values.values()) > 5 * LARGE:
            raise self._too_large(root, f"up to about 10^{len(str(prod(values.values()))) - 1}")

    def _too_large(self, root: Array, count: str) -> Unsolved:
        values = self._sample(root)[1]
        worst = sorted((var for var in values if values[var] > 2), key=lambda var: -values[var])[:3]
        causes = [f"`{var.name}` ({values[var]:,} or more values)" for var in worst]
        why = f", mostly because of {listed(causes, 'and')}" if causes else ""
        return Unsolved(f"it is too large, with {count} positions{why}")


def _allocate(room: int, width: int) -> tuple[Graph, Workspace]:
    """Room for so many nodes, with node 0 on the stack."""
    stack = min(room, _STACK // width)
    graph = Graph(
        kind=np.empty(room, np.int8),
        seat=np.empty(room, np.int8),
        key=np.empty(room, np.int64),
        first=np.empty(room, np.int32),
        last=np.empty(room, np.int32),
        target=np.empty(_EDGES_EACH * room, np.int32),
        reward=np.empty(_EDGES_EACH * room, np.int32),
        kept=np.empty(stack // 4, np.int32),
        states=np.empty((stack // 4, width), np.int64),
    )
    work = Workspace(
        counts=np.zeros(COUNTS, np.int64),
        table=np.zeros(2 * room, np.int32),
        nodes=np.zeros(stack, np.int32),
        states=np.empty((stack, width), np.int64),
    )
    graph.kind[0], graph.seat[0], graph.key[0] = CHANCE, 0, 0
    work.counts[[NODES, DEPTH]] = 1
    return graph, work


@compiled
def _wander(
    context: Array, dice: Array, starts: Array, rows: Array, root: Array, states: Array, keys: Array
) -> None:
    """Fill `states` and `keys` with every third position of random play from the root."""
    state, limit = root.copy(), context[layout.LIMIT]
    context[layout.RANDOM] = context[layout.STEPS] = context[layout.BY_ACTION] = 0
    for at in range(len(keys)):
        context[layout.LIMIT] = context[layout.STEPS] + 3
        status = call(layout.PLAYOUT, context, state)
        copy(states[at], state)
        keys[at] = fingerprint(context, dice, starts, rows, state)
        if status != layout.CUT_OFF:
            copy(state, root)
    context[layout.LIMIT] = limit
