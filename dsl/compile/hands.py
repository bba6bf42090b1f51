"""Hands in order of rank. The first line that fits says which hand it is, and what that pays."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from dicelang.dsl import limits
from dicelang.dsl.compile import patterns
from dicelang.dsl.compile.scope import Scope
from dicelang.dsl.core import operations as ops
from dicelang.dsl.core.values import Const, Expr, Type, number
from dicelang.dsl.diagnostics import mistake
from dicelang.dsl.syntax import tree

NONE = "nothing"  # the hand of dice that fit no line
Part = Literal["hand", "pay", "rank"]


def asked_of(scope: Scope, node: tree.Value, part: Part) -> Expr | None:
    """Return that part of a hand, if the value names some hands: `shape`, `who's shape`, or for
    any other dice `shape(dice)`."""
    use = node.what if isinstance(node, tree.Owned) else node
    name = use.name if isinstance(use, tree.Call) else use
    if not isinstance(name, tree.Name) or name.key in scope.locals:
        return None
    if not isinstance(line := scope.names.meanings.get(name.key), tree.Hands):
        return None
    scope.names.use(name)
    if isinstance(node, tree.Owned):
        scope = scope.of(scope.value(node.owner, Type.PLAYER))
    given = use.arguments if isinstance(use, tree.Call) else ()
    if len(given) == 1:
        dice = {line.dice.key: scope.value(given[0], Type.DICE)}
        return _written_out(scope.only(dice), line, name, part)
    if given or not _has_own_dice(scope, line):
        raise mistake(use.span, f"`{name.text}` takes some dice", f"Write `{name.text}(hand)`.")
    return scope.once((line, part), lambda: _written_out(scope.only(), line, name, part))


def _has_own_dice(scope: Scope, line: tree.Hands) -> bool:
    """A name after `for` that is declared nowhere stands for whichever dice are asked about."""
    return line.dice.key in scope.names.meanings


def as_number(scope: Scope, node: tree.Value) -> Expr:
    """Where a hand is compared or ranked by, it stands for its rank."""
    return asked_of(scope, node, "rank") or scope.value(node, Type.NUMBER)


def shown(scope: Scope, line: tree.Hands) -> tuple[str, Expr, Expr]:
    """Return what screens need: the name, the dice and the hand. Every part is checked."""
    if not _has_own_dice(scope, line):
        scope = scope.only({line.dice.key: Const(Type.DICE, 0)})
    hand, *_ = (_written_out(scope, line, line.name, part) for part in ("hand", "pay", "rank"))
    return line.name.text, scope.value(line.dice, Type.DICE), hand


def condition_of(line: tree.Hands, node: tree.Value) -> tree.Value:
    """Return a line's condition, in which a bare pattern asks whether the dice have it."""
    match node:
        case tree.Pattern():
            return tree.Comparison(node.span, line.dice, "has", node)
        case tree.Name(key="anything"):
            return tree.Truth(node.span, True)
        case tree.Both() | tree.Either():
            return replace(node, conditions=tuple(condition_of(line, c) for c in node.conditions))
    return node


def _written_out(scope: Scope, line: tree.Hands, use: tree.Node, part: Part) -> Expr:
    value: Expr = _word(scope, NONE) if part == "hand" else number(0)
    with scope.report.inside(line, use):
        for place, row in enumerate(reversed(line.best_first), 1):
            conditions = patterns.conjuncts(condition_of(line, row.condition))
            value = patterns.when(scope, conditions, _part(line, row, place, part), value)
    return scope.sized(value, use)


def _word(scope: Scope, text: str) -> Const:
    known = [word.casefold() for word in scope.program.words]
    return Const(Type.WORD, known.index(text.casefold()) if text.casefold() in known else 0)


def _part(line: tree.Hands, row: tree.Hand, place: int, part: Part) -> Callable[[Scope], Expr]:
    def value(scope: Scope) -> Expr:
        if part == "hand":
            return _word(scope, row.name.text)
        if part == "pay":
            return scope.value(row.pay, Type.NUMBER) if row.pay else number(0)
        # Each hand has a stretch of numbers. A tie-break too large for it overflows, and so faults.
        stretches = number(2 * len(line.body) + 2)
        tie = scope.value(row.tie_break, Type.NUMBER) if row.tie_break else number(0)
        for how in (ops.MULTIPLY, ops.DIVIDE):
            tie = scope.op(how, Type.NUMBER, tie, stretches, at=row.span)
        start = place * (2 * (limits.NUMBER // stretches.value) + 1)
        return scope.op(ops.ADD, Type.NUMBER, number(start), tie, at=row.span)

    return value
