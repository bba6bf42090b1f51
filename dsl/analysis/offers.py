"""Which actions `then` and `ask` can ever put on offer."""

from collections.abc import Iterator
from operator import or_

from dicelang.dsl.analysis.facts import fact
from dicelang.dsl.analysis.graph import flow_graph
from dicelang.dsl.analysis.worklist import fixed_point
from dicelang.dsl.core.instructions import Decide, Set, successors
from dicelang.dsl.core.ruleset import Action, Ruleset
from dicelang.dsl.core.values import OFFERED, Const

_ANY = -1


@fact
def playable(rules: Ruleset) -> frozenset[Action]:
    """Return the actions that may be played. Any other is proved never to be."""
    played: set[Action] = set()

    def onward(at: int, offered: int) -> Iterator[tuple[int, int]]:
        step, actions = rules.code[at], []
        if isinstance(step, Set) and step.var is OFFERED:
            offered = step.value.value if isinstance(step.value, Const) else _ANY
        elif isinstance(step, Decide):
            on_offer = (each for bit, each in enumerate(rules.actions) if offered >> bit & 1)
            actions = [a for a in on_offer if a.entry in step.entries and not a.barred_by]
            played.update(actions)
        for target in successors(rules.code, at, [action.entry for action in actions]):
            yield target, offered

    fixed_point({0: _ANY}, onward, or_)
    return frozenset(played)


@fact
def in_play(rules: Ruleset) -> set[int]:
    """Return the instructions that may be carried out."""
    return flow_graph(rules, playable(rules)).reachable([0])
