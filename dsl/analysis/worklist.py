"""The two ways in which an analysis walks a graph. Nodes may be anything that can be hashed."""

from collections import deque
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)
Knowledge = TypeVar("Knowledge")


def closure(starts: Iterable[Node], neighbours: Callable[[Node], Iterable[Node]]) -> set[Node]:
    """Return the starts, and every node that can be reached from them."""
    reached = set(starts)
    pending = list(reached)
    while pending:
        for node in neighbours(pending.pop()):
            if node not in reached:
                reached.add(node)
                pending.append(node)
    return reached


def fixed_point(
    initial: Mapping[Node, Knowledge],
    transfer: Callable[[Node, Knowledge], Iterable[tuple[Node, Knowledge]]],
    join: Callable[[Knowledge, Knowledge], Knowledge],
) -> dict[Node, Knowledge]:
    """Run a data-flow analysis, forwards or backwards, and return what is known at each node.

    `transfer` is given what is known at a node, and yields what follows for other nodes.
    `join(old, new)` merges that with what was known there already, and must widen if knowledge
    could otherwise grow for ever. Neither may change its arguments. A node that is never reached
    is left out of the answer.
    """
    known = dict(initial)
    pending, queued = deque(known), set(known)
    while pending:
        node = pending.popleft()
        queued.remove(node)
        for target, arriving in transfer(node, known[node]):
            if target in known:
                arriving = join(known[target], arriving)
                if arriving == known[target]:
                    continue
            known[target] = arriving
            if target not in queued:
                queued.add(target)
                pending.append(target)
    return known
