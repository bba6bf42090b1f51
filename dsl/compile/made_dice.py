"""Dice made from values, and the faces that no real die has but that they may need."""

from dicelang.dsl import limits
from dicelang.dsl.analysis.ranges import range_of
from dicelang.dsl.compile.scope import Scope
from dicelang.dsl.compile.variants import MergedDeclarations
from dicelang.dsl.core import operations as ops
from dicelang.dsl.core.ruleset import Ruleset
from dicelang.dsl.core.values import Const, Expr, Match, Op, Type, choose, walk
from dicelang.dsl.source import Span
from dicelang.dsl.syntax import tree

ANY_FACE = tuple(range(1, limits.MEMBER + 1))


def are_used(lines: MergedDeclarations) -> bool:
    faces = (face for n in lines.walk() if isinstance(n, tree.Pattern) for face in n.faces)
    return lines.has(tree.Gathered) or any(isinstance(face, tree.Call) for face in faces)


def die_for(scope: Scope, value: Expr, span: Span) -> Expr:
    """Return one die that shows the value, or none for 0, which is what an empty entry holds."""
    die = scope.op(ops.DIE_SHOWING, Type.DICE, value, at=span)
    return choose(Type.DICE, scope.op(ops.NOT, Type.TRUTH, value), (die, Const(Type.DICE, 0)))


def faces_needed(rules: Ruleset) -> tuple[int, ...]:
    """Return the faces that these rules, lowered with ANY_FACE, can make or look for."""
    needed: set[int] = set()
    for value in walk(*rules.inputs, *(box.worth for box in rules.boxes)):
        match value:
            case Op(operation=ops.DIE_SHOWING, args=(face,)):
                low, high = range_of(rules, face)
                needed.update(each for each in ANY_FACE if low <= each <= high)
            case Const(type=Type.DICE):
                needed.update(rules.packing.faces(value.value))
            case Match():
                needed.update(value.pattern.faces)
    combos = (combo for group in rules.combos for combo in group.combos)
    return tuple(sorted(needed.union(*(combo.pattern.faces for combo in combos))))
