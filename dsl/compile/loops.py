"""Values that go through a set or through dice: `total(... for ...)` and the like, and filters."""

from collections.abc import Callable
from typing import Literal

from dicelang.dsl.compile.calls import THROUGH, built_in, rank
from dicelang.dsl.compile.operators import summed
from dicelang.dsl.compile.scope import Scope
from dicelang.dsl.compile.types import SETS
from dicelang.dsl.core import operations as ops
from dicelang.dsl.core.values import (
    MEMBER,
    Const,
    Expr,
    Fold,
    Local,
    Type,
    both,
    choose,
    number,
    retype,
)
from dicelang.dsl.diagnostics import listed, mistake
from dicelang.dsl.syntax import tree

_EXTREMES = ("highest", "lowest")


def _faces(scope: Scope) -> list[Const]:
    faces = {face for die in scope.program.packing.kinds for face in die.sides}
    return [Const(Type.FACE, face) for face in sorted(faces)]


def _most(scope: Scope, among: Expr) -> int:
    return among.value.bit_count() if isinstance(among, Const) else scope.program.most(among.type)


def _ask(scope: Scope, function: str, node: tree.Value, *args: Expr) -> Expr:
    """A built-in function, even if the author has one of that name."""
    call = tree.Call(node.span, tree.Name(node.span, function), (node,) * len(args))
    return built_in(scope, call, list(args))


def those(scope: Scope, node: tree.Filter) -> Expr:
    among = scope.value(node.among, *SETS, Type.DICE)

    def holds(member: Expr) -> Expr:
        return scope.bind({node.member.key: member}).value(node.condition, Type.TRUTH)

    none = Const(among.type, 0)
    if among.type is Type.DICE:
        kept = []
        for face in _faces(scope):
            dice = _ask(scope, "showing", node.among, scope.thrown(among, node.among), face)
            there = scope.op(
                ops.LESS, Type.TRUTH, number(0), scope.op(ops.COUNT, Type.NUMBER, among, face)
            )
            kept.append(choose(Type.DICE, both(there, holds(face)), (none, dice)))
        return summed(scope.program, kept, ops.PUT_BACK)
    member, most = Local(MEMBER.get(among.type, Type.UNKNOWN)), _most(scope, among)
    condition = holds(member)
    some = Fold(Type.TRUTH, "highest", member, among, condition, most)
    return choose(among.type, some, (none, Fold(among.type, "top", member, among, condition, most)))


def first_by(scope: Scope, line: tree.ForEach, among: Expr) -> Expr:
    """Those of the members that come first in the loop's order."""
    for key in line.order or ():
        member = Local(MEMBER.get(among.type, Type.UNKNOWN))
        value = rank(scope.bind({line.member.key: member}), key)
        among = scope.sized(Fold(among.type, "top", member, among, value, _most(scope, among)), key)
    return among


def _how(node: tree.Over) -> str:
    if node.name.key not in THROUGH:
        hint = f"It works in {listed((f'`{each}`' for each in THROUGH), 'and')}."
        message = f"`{node.name.text}` cannot go through a set with `for`"
        raise mistake(node.name.span, message, hint)
    return node.name.key


def body_of(scope: Scope, node: tree.Over, member: Expr) -> Expr:
    """Return the value before `for`, for one member."""
    kind = Type.TRUTH if _how(node) in ("count", "any", "all") else Type.NUMBER
    return scope.bind({node.member.key: member}).value(node.body, kind)


def gathered(scope: Scope, node: tree.Over, bodies: list[Expr]) -> Expr:
    """Return the value of a loop that has been written out, from that of each pass."""
    how = _how(node)
    step = {"highest": ops.HIGHER, "lowest": ops.LOWER}.get(how, ops.ADD)
    value = summed(scope.program, [retype(body, Type.NUMBER) for body in bodies], step)
    if how in ("any", "all"):
        return scope.op(ops.AT_MOST, Type.TRUTH, number(1 if how == "any" else len(bodies)), value)
    return value


def over(scope: Scope, node: tree.Over) -> Expr:
    """`total(body for member in among)` and the like, through a set or through dice."""
    how = _how(node)
    among = scope.value(node.among, *SETS, Type.DICE)
    only = None
    if isinstance(node.among, tree.Filter) and among.type is Type.DICE and how not in _EXTREMES:
        among, only = scope.value(node.among.among), node.among.condition  # far less code
    kind = Type.TRUTH if how in ("count", "any", "all") else Type.NUMBER

    def body(member: Expr) -> Expr:
        inner = scope.bind({node.member.key: member})
        value = body_of(scope, node, member)
        value = scope.op(ops.NOT, Type.TRUTH, value) if how == "all" else value  # none fails
        return (
            choose(kind, inner.value(only, Type.TRUTH), (Const(kind, 0), value)) if only else value
        )

    if among.type is Type.DICE and how not in _EXTREMES:
        found = _through_dice(scope, scope.thrown(among, node.among), body, node)
        found = scope.op(ops.LESS, Type.TRUTH, number(0), found) if how in ("any", "all") else found
    else:
        if among.type is Type.DICE:
            among = _ask(scope, "faces", node.among, scope.thrown(among, node.among))
        fold: Literal["total", "highest", "lowest"]
        fold = "total" if how in ("total", "count") else "lowest" if how == "lowest" else "highest"
        local = Local(MEMBER.get(among.type, Type.UNKNOWN))
        most = _most(scope, among)
        gives = Type.NUMBER if how == "count" else kind
        found = Fold(gives, fold, local, among, body(local), most, node.span)
    return scope.op(ops.NOT, Type.TRUTH, found) if how == "all" else found


def _through_dice(scope: Scope, dice: Expr, body: Callable[[Expr], Expr], node: tree.Over) -> Expr:
    """The body added up over the dice: for each face, its value times how many show that face."""
    terms = []
    for face in _faces(scope):
        value = retype(body(face), Type.NUMBER)
        count = scope.op(ops.COUNT, Type.NUMBER, dice, face)
        term = scope.op(ops.MULTIPLY, Type.NUMBER, count, value, at=node.span)
        if not isinstance(value, Const):  # it may have no answer for a face that is not there
            terms.append(
                choose(Type.NUMBER, scope.op(ops.NOT, Type.TRUTH, count), (term, number(0)))
            )
        elif value.value:
            terms.append(count if value.value == 1 else term)
    return summed(scope.program, terms)
