"""The control-flow graph of the core program. Its nodes are the positions of instructions."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property

from dicelang.dsl.analysis.facts import fact
from dicelang.dsl.analysis.worklist import closure
from dicelang.dsl.core.instructions import (
    Decide,
    Draw,
    Instruction,
    Throw,
    is_mark,
    successors,
    written,
)
from dicelang.dsl.core.ruleset import Action, Ruleset
from dicelang.dsl.core.values import Expr, Var

EXIT = -1  # This imaginary node follows every node at which play stops.


class FlowGraph:
    """Where play can go if only `actions` are played, and if it goes no further than `stops`."""

    def __init__(
        self, code: Sequence[Instruction], actions: Iterable[Action], stops: Collection[int] = ()
    ) -> None:
        self.code, self.actions = code, tuple(actions)
        self.nodes = range(len(code))
        self._by_entry = {action.entry: action for action in self.actions}
        entries = list(self._by_entry)
        self.successors: list[Sequence[int]] = [
            () if at in stops else tuple(dict.fromkeys(successors(code, at, entries)))
            for at in self.nodes
        ]

    def cut_at(self, stops: Iterable[int]) -> "FlowGraph":
        """Return the same graph, in which play also goes no further than these nodes."""
        ends = {at for at in self.nodes if not self.successors[at]}
        return FlowGraph(self.code, self.actions, ends.union(stops))

    # ---- Nodes of a kind

    def marks(self, *kinds: str) -> list[int]:
        return [at for at in self.nodes if is_mark(self.code[at], *kinds)]

    @cached_property
    def decisions(self) -> list[int]:
        return [at for at in self.nodes if isinstance(self.code[at], Decide)]

    @cached_property
    def waits(self) -> list[int]:
        """The nodes at which play waits for a move or for chance."""
        return [at for at in self.nodes if isinstance(self.code[at], Decide | Throw | Draw)]

    def offered(self, at: int) -> list[Action]:
        """Return the actions that can start at a decision. Any other node has none."""
        step = self.code[at]
        entries = step.entries if isinstance(step, Decide) else ()
        return [self._by_entry[entry] for entry in entries if entry in self._by_entry]

    # ---- Reachability

    @cached_property
    def predecessors(self) -> list[list[int]]:
        sources: list[list[int]] = [[] for _ in self.nodes]
        for at in self.nodes:
            for target in self.successors[at]:
                sources[target].append(at)
        return sources

    def reachable(self, starts: Iterable[int], stops: Collection[int] = ()) -> set[int]:
        """Return the nodes that play can reach. A stop is included, but is never passed."""
        return closure(starts, lambda at: () if at in stops else self.successors[at])

    def leading_to(self, ends: Iterable[int], stops: Collection[int] = ()) -> set[int]:
        """Return the nodes from which play can reach an end, going back no further than a stop."""
        return closure(ends, lambda at: () if at in stops else self.predecessors[at])

    # ---- What is read and written

    def inputs(self, at: int) -> tuple[Expr, ...]:
        """Return what a node works out. For a decision, that is all that makes a move legal."""
        legality = (value for action in self.offered(at) for value in action.inputs)
        return (*self.code[at].inputs, *legality)

    def reads(self, nodes: Iterable[int]) -> set[Var]:
        return {var for at in nodes for value in self.inputs(at) for var in value.reads}

    def writes(self, nodes: Iterable[int]) -> set[Var]:
        """Return the variables that these nodes can change. A decision changes its picks."""
        changed: set[Var] = set()
        for at in nodes:
            changed.update(written(self.code[at]))
            changed.update(pick.var for action in self.offered(at) for pick in action.picks)
        return changed

    def writers(self, var: Var) -> Sequence[int]:
        """Return the nodes that can change a variable."""
        return self._writers.get(var, ())

    @cached_property
    def _writers(self) -> dict[Var, list[int]]:
        writers: dict[Var, list[int]] = {}
        for at in self.nodes:
            for var in self.writes([at]):
                writers.setdefault(var, []).append(at)
        return writers

    # ---- Control dependence

    @cached_property
    def controllers(self) -> list[list[tuple[int, int]]]:
        """For each node, the edges (fork, target) on which it is directly control dependent.

        Taking such an edge makes sure that the node is reached, whereas another edge from the same
        fork may avoid it. A fork is a branch or a decision. The method is that of Ferrante,
        Ottenstein and Warren. In a loop that play can never leave, one node counts as a fork too.
        """
        edges: list[list[tuple[int, int]]] = [[] for _ in self.nodes]
        for fork in self.nodes:
            for target in self.successors[fork]:
                at = target
                while at not in (self.post_dominator[fork], EXIT):
                    edges[at].append((fork, target))
                    at = self.post_dominator[at]
        return edges

    @cached_property
    def governed(self) -> list[list[int]]:
        """For each fork, the nodes that are directly control dependent on it."""
        nodes: list[list[int]] = [[] for _ in self.nodes]
        for at, edges in enumerate(self.controllers):
            for fork, _ in edges:
                nodes[fork].append(at)
        return nodes

    def deciders(self, nodes: Iterable[int]) -> set[int]:
        """Return every fork that has a say, however indirectly, in whether these nodes run."""

        def forks(at: int) -> list[int]:
            return [fork for fork, _ in self.controllers[at]]

        return closure((fork for at in nodes for fork in forks(at)), forks)

    @cached_property
    def post_dominator(self) -> dict[int, int]:
        """For each node, the first other node that every path from it must pass, or else EXIT.

        The method is that of Cooper, Harvey and Kennedy.
        """
        exits = self._exits()
        order = self._backward_postorder(exits)
        rank = {at: place for place, at in enumerate(order)}
        nearest = {EXIT: EXIT}

        def meet(one: int, other: int) -> int:
            while one != other:
                if rank[one] < rank[other]:
                    one = nearest[one]
                else:
                    other = nearest[other]
            return one

        settled = False
        while not settled:
            settled = True
            for at in reversed(order[:-1]):
                onward = [EXIT] if at in exits else self.successors[at]
                common, *others = (target for target in onward if target in nearest)
                for target in others:
                    common = meet(common, target)
                if nearest.get(at) != common:
                    nearest[at], settled = common, False
        return nearest

    def _exits(self) -> set[int]:
        """Return the nodes where play stops, and a node of each loop that play can never leave."""
        exits = {at for at in self.nodes if not self.successors[at]}
        can_stop = self.leading_to(exits)
        for at in reversed(self.nodes):
            if at not in can_stop:
                exits.add(at)
                can_stop |= self.leading_to([at], can_stop)
        return exits

    def _backward_postorder(self, exits: Collection[int]) -> list[int]:
        """Return the nodes in the postorder of a depth-first search back from EXIT."""
        order, visited = [], set[int]()
        stack: list[tuple[int, Iterator[int]]] = [(EXIT, iter(sorted(exits)))]
        while stack:
            at, sources = stack[-1]
            source = next((node for node in sources if node not in visited), None)
            if source is None:
                order.append(at)
                stack.pop()
            else:
                visited.add(source)
                stack.append((source, iter(self.predecessors[source])))
        return order


@fact
def flow_graph(rules: Ruleset, actions: frozenset[Action] | None = None) -> FlowGraph:
    """Return the graph of the whole game, or of the game in which only these actions are played."""
    played = [action for action in rules.actions if actions is None or action in actions]
    return FlowGraph(rules.code, played)
