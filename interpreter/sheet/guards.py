"""When a move is allowed: its `only if` and `at most` lines in words."""

from dicelang.dsl.syntax import tree
from dicelang.interpreter.sheet.clauses import Words
from dicelang.interpreter.sheet.english import Precedence, sentence, times
from dicelang.interpreter.sheet.nodes import NOWHERE

_RULE_WORDS = {"must", "needs", "cannot"}  # a reason with one of these reads as a rule


def told(words: Words, guard: tree.OnlyIf | tree.AtMost, is_explained: bool = False) -> str:
    """In a move that its author has explained, a reason that reads as a rule is enough."""
    if (own := words.live.sentence(guard)) is not None:
        return sentence(own)
    rule = _rule(words, guard)
    if not guard.reason:
        return rule
    pieces = [p if isinstance(p, str) else _blank(words, p) for p in guard.reason.pieces]
    reason = sentence("".join(pieces))
    if _RULE_WORDS & set(reason.split()) and "…" not in reason:
        return reason if is_explained else f"{reason} {rule}"
    if is_explained and isinstance(guard, tree.AtMost):
        return rule
    failing = "if not" if isinstance(guard, tree.OnlyIf) else "after that"
    return f"{rule.removesuffix('.')}; {failing}, “{reason}”"


def _blank(words: Words, value: tree.Value) -> str:
    """In a reason, a figure or a variable is named, and anything longer is left blank."""
    return words.noun(value) if isinstance(value, tree.Number | tree.Name) else "…"


def _rule(words: Words, guard: tree.OnlyIf | tree.AtMost) -> str:
    if isinstance(guard, tree.OnlyIf):
        return _requirement(words, guard.condition)
    if isinstance(guard.times, tree.Number):
        return f"You may do this at most {times(guard.times.value)} in a {guard.period}."
    most = words.phrase(guard.times)
    return f"In one {guard.period}, the most times that you may do this is {most}."


def _requirement(words: Words, condition: tree.Value) -> str:
    """`a or not b` is what is needed when b holds."""
    parts = condition.conditions if isinstance(condition, tree.Either) else ()
    when = tuple(part.value for part in parts if isinstance(part, tree.Not))
    needed = tuple(part for part in parts if not isinstance(part, tree.Not))
    if not (when and needed):
        return f"Allowed only if {words.clause(condition)}."
    case = words.tight(tree.Both(NOWHERE, when) if when[1:] else when[0], True, Precedence.COMMAS)
    need = words.tight(
        tree.Either(NOWHERE, needed) if needed[1:] else needed[0], True, Precedence.COMMAS
    )
    return f"When {case}, this is allowed only if {need}."
