"""Best play on a graph of positions, in exact fractions, and where that play ends.

Groups of positions that lead round to each other are taken from the ends back. In each, policy
iteration starts from play that is sure to leave the group and changes a move only for a strictly
better one, so play never goes round for ever. A policy is valued by eliminating its nodes in turn.
"""

from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction

from dicelang.interpreter.solve.answer import Unsolved
from dicelang.interpreter.solve.exact.cycles import components
from dicelang.interpreter.solve.exact.graph import CHANCE, Graph

Row = dict[int, Fraction]  # the chance of going on to each node
_BUDGET = 5_000_000  # products of two fractions, in going round


class BestPlay:
    """Every decision is made for the highest mean `worth` of the node where play ends."""

    def __init__(self, graph: Graph, worth: Mapping[int, Fraction]) -> None:
        first, last, target = graph.first.tolist(), graph.last.tolist(), graph.target.tolist()
        self._onward: list[list[int]] = [target[a:b] for a, b in zip(first, last, strict=True)]
        self._is_chance: list[bool] = (graph.kind == CHANCE).tolist()
        self._budget = _BUDGET
        self._value = dict(worth)
        self._exits: dict[int, Row] = {}  # where a node that may go round leaves its group
        order, ends = components(graph.first, graph.last, graph.target)
        self._order: list[int] = order.tolist()
        for start, end in zip([0, *ends.tolist()], ends.tolist(), strict=False):
            node = self._order[start]
            if end - start > 1 or node in self._onward[node]:
                self._go_round(self._order[start:end])
            elif node not in worth:
                self._value[node] = self._straight_on(node)

    @property
    def value(self) -> Fraction:
        return self._value[0]

    def endings(self) -> Row:
        """The chance of each node at which play ends."""
        reached: Row = defaultdict(Fraction, {0: Fraction(1)})
        for node in reversed(self._order):
            if node in reached and self._onward[node]:
                chance = reached.pop(node)
                for target, share in (self._exits.get(node) or self._row(node)).items():
                    reached[target] += chance * share
        return reached

    def _straight_on(self, node: int) -> Fraction:
        values = [self._value[target] for target in self._onward[node]]
        if not self._is_chance[node]:
            return max(values)
        if values.count(values[0]) == len(values):
            return values[0]
        return sum(values[1:], values[0]) / len(values)

    def _best(self, node: int) -> int:
        return max(self._onward[node], key=self._value.__getitem__)

    def _row(self, node: int, move: int | None = None) -> Row:
        onward = self._onward[node]
        if not self._is_chance[node]:
            return {self._best(node) if move is None else move: Fraction(1)}
        return {target: Fraction(onward.count(target), len(onward)) for target in set(onward)}

    def _go_round(self, group: list[int]) -> None:
        moves, value = self._ways_out(group), self._value
        while True:
            exits = self._eliminated({node: self._row(node, moves[node]) for node in group})
            for node, row in exits.items():
                value[node] = sum((share * value[to] for to, share in row.items()), Fraction())
            best = {node: self._best(node) for node in group if not self._is_chance[node]}
            better = {node: to for node, to in best.items() if value[to] > value[moves[node]]}
            if not better:
                self._exits |= exits
                return
            moves |= better

    def _ways_out(self, group: list[int]) -> dict[int, int]:
        """For each node, one after it that is nearer to leaving the group."""
        inside, before = set(group), defaultdict(list)
        for node in group:
            for target in self._onward[node]:
                before[target].append(node)
        moves: dict[int, int] = {}
        pending = sorted(before.keys() - inside, key=self._value.__getitem__, reverse=True)
        for target in pending:
            for node in before[target]:
                if node not in moves:
                    moves[node] = target
                    pending.append(node)
        if not moves:
            raise Unsolved("a turn can get stuck going round")
        return moves

    def _eliminated(self, rows: dict[int, Row]) -> dict[int, Row]:
        """Gauss-Jordan elimination: the rows, with no node of their own left in them."""
        users = defaultdict(set)
        for node, row in rows.items():
            for target in row:
                users[target].add(node)
        for node, row in rows.items():
            if again := row.pop(node, None):
                row.update({target: share / (1 - again) for target, share in row.items()})
            for user in users.pop(node, set()) - {node}:
                self._budget -= len(row)
                if self._budget < 0:
                    raise Unsolved("a turn can go round in too many ways")
                own, through = rows[user], rows[user].pop(node)
                for target, share in row.items():
                    own[target] = own.get(target, 0) + through * share
                    users[target].add(user)
        return rows
