"""Rewrite a ruleset so that it says the same in other words."""

from dicelang.dsl.source import Source
from dicelang.dsl.syntax import tree
from dicelang.dsl.syntax.parser import parse

SUFFIX = "q9"  # of a renamed variable
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_SHIFTED = {">=": "> ({}) - 1", ">": ">= ({}) + 1", "<=": "< ({}) + 1", "<": "<= ({}) - 1"}


def _nodes(text, *kinds):
    lines = [line for line in parse(Source("rules", text)) if not isinstance(line, tree.Test)]
    return [node for line in lines for node in line.walk() if isinstance(node, kinds)]


def _replaced(text, changes):
    """Of changes that overlap, the innermost is made."""
    end = len(text) + 1
    for node, new in sorted(changes, key=lambda change: -change[0].span.start):
        if node.span.end <= end:
            text, end = text[: node.span.start] + new + text[node.span.end :], node.span.start
    return text


def _comparison(node, rng):
    left, right, sign = f"({node.left.wording})", f"({node.right.wording})", node.relation
    return rng.choice(
        [
            f"{right} {_MIRRORED[sign]} {left}",
            f"{left} {_SHIFTED[sign].format(right)}",
            f"(not ({left} {_OPPOSITE[sign]} {right}))",
            f"({left} {sign} {right} or {right} {_MIRRORED[sign]} {left})",
        ]
    )


def comparisons(text, rng):
    orders = [node for node in _nodes(text, tree.Comparison) if node.relation in _MIRRORED]
    return _replaced(text, [(node, _comparison(node, rng)) for node in orders])


def definitions(text, _):
    """Each threshold's condition becomes a `define`, and each number in it a variable."""
    numbers = {line.name.key for line in _nodes(text, tree.Option) if line.bounds or line.about}
    numbers &= {n.name.key for n in _nodes(text, tree.Option) if type(n.settings[0]) is tree.Number}
    changes, more = [], ""
    for at, line in enumerate(_nodes(text, tree.Threshold)):
        condition = line.condition.wording
        for node in line.condition.walk():
            if isinstance(node, tree.Number) or getattr(node, "key", None) in numbers:
                more += f"game has mark{at} = {node.wording}, not shown\n"
                condition = condition.replace(node.wording, f"mark{at}")
                break
        more += f"define crossed{at} = {condition}\n"
        changes.append((line.condition, f"crossed{at}"))
    return f"{_replaced(text, changes)}\n{more}"


def names(text, _):
    """Variables gain a suffix, and picks get names that say nothing."""
    verbs = {line.name.key for line in _nodes(text, tree.Action, tree.Routine)}
    calls = {node.name for node in _nodes(text, tree.Call, tree.Over)}
    plain = {line.name.key for line in _nodes(text, tree.Variable) if not line.indexes}
    renamed = plain - verbs - {"score"}
    changes = {n: n.text + SUFFIX for n in _nodes(text, tree.Name) if n.key in renamed}
    for action in _nodes(text, tree.Action):
        hooks = [h for h in _nodes(text, tree.Before, tree.After) if h.name.key == action.name.key]
        hooks += [h for h in _nodes(text, tree.Habit) if h.action.key == action.name.key]
        picks = {pick.name.key: f"picked{at}" for at, pick in enumerate(action.picks)}
        used = (n for line in (action, *hooks) for n in line.walk() if isinstance(n, tree.Name))
        changes |= {n: picks[n.key] for n in used if n.key in picks and n is not action.name}
    return _replaced(text, [(node, new) for node, new in changes.items() if node not in calls])


def respelt(text, rng):
    for change in (definitions, comparisons, names):
        text = change(text, rng)
    return text
