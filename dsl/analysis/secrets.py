"""What the rules do with their secrets."""

from dicelang.dsl.analysis.facts import fact
from dicelang.dsl.analysis.graph import flow_graph
from dicelang.dsl.core.functions import REVEAL
from dicelang.dsl.core.ruleset import Ruleset
from dicelang.dsl.core.values import Op, walk
from dicelang.dsl.source import Span


@fact
def partly_told_at(rules: Ruleset) -> Span | None:
    """Return a rule that tells something about a secret without showing it, if there is one."""
    if rules.leaks:
        return rules.leaks[0].span
    graph = flow_graph(rules)
    values = walk(*(value for at in graph.nodes for value in graph.inputs(at)))
    return next((v.span for v in values if isinstance(v, Op) and v.operation is REVEAL), None)
