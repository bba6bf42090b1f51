"""Comparisons and their `and`, `or` and `not`, each in one normal form.

However a condition is spelt, what follows the compiler meets the same expression:

- An order is `a <= b`, or `a < b` where neither side is a constant. So `x > 62` is `63 <= x`.
- `not` is never applied to an order or to another `not` of a condition.
- A constant stands on the right of `is`.
- Two tests of one value that come to a single test, such as `x > 5 or x is 5`, are that test.
"""

from math import inf
from typing import NamedTuple

from dicelang.dsl.compile.program import Program
from dicelang.dsl.core import operations as ops
from dicelang.dsl.core import values
from dicelang.dsl.core.values import Const, Expr, Op, Type, alike, number

_NUMERIC = (Type.NUMBER, Type.FACE)


def at_most(program: Program, a: Expr, b: Expr) -> Expr:
    """Return `a <= b`."""
    if base := _shifted(a, 1):
        return less(program, base, b)
    if base := _shifted(b, -1):
        return less(program, a, base)
    return program.op(ops.AT_MOST, Type.TRUTH, a, b)


def less(program: Program, a: Expr, b: Expr) -> Expr:
    """Return `a < b`."""
    if base := _shifted(a, -1):
        return at_most(program, base, b)
    if base := _shifted(b, 1):
        return at_most(program, a, base)
    if isinstance(a, Const) and a.type in _NUMERIC:
        return at_most(program, number(a.value + 1), b)
    if isinstance(b, Const) and b.type in _NUMERIC:
        return at_most(program, a, number(b.value - 1))
    return program.op(ops.LESS, Type.TRUTH, a, b)


def equal(program: Program, a: Expr, b: Expr) -> Expr:
    """Return `a is b`."""
    if isinstance(a, Const) and not isinstance(b, Const):
        a, b = b, a
    if a.type is Type.TRUTH and isinstance(b, Const) and b.type is Type.TRUTH:
        return a if b.value else negation(program, a)
    if a.type is Type.DICE and isinstance(b, Const) and not b.value:
        # Whether there are any dice is public even where their faces are not.
        a = program.op(ops.SIZE, Type.NUMBER, a)
    return program.op(ops.EQUAL, Type.TRUTH, a, b)


def negation(program: Program, condition: Expr) -> Expr:
    """Return `not condition`."""
    match condition:
        case Op(operation=ops.AT_MOST, args=(a, b)):
            return less(program, b, a)
        case Op(operation=ops.LESS, args=(a, b)):
            return at_most(program, b, a)
        case Op(operation=ops.NOT, args=(inner,)) if inner.type is Type.TRUTH:
            return inner
    return program.op(ops.NOT, Type.TRUTH, condition)


def either(program: Program, a: Expr, b: Expr) -> Expr:
    """Return `a or b`."""
    if alike(a, b):
        return a
    if order := _less_or_equal(program, a, b) or _less_or_equal(program, b, a):
        return order
    first, second = _interval(a), _interval(b)
    if first and second and alike(first.subject, second.subject):
        low, high = min(first.low, second.low), max(first.high, second.high)
        has_gap = max(first.low, second.low) > min(first.high, second.high) + 1
        if not has_gap and (test := _test(program, _Interval(first.subject, low, high))):
            return test
    return values.either(a, b)


def both(program: Program, a: Expr, b: Expr) -> Expr:
    """Return `a and b`."""
    if alike(a, b):
        return a
    first, second = _interval(a), _interval(b)
    if first and second and alike(first.subject, second.subject):
        low, high = max(first.low, second.low), min(first.high, second.high)
        if test := _test(program, _Interval(first.subject, low, high)):
            return test
    return values.both(a, b)


def progress(program: Program, condition: Expr) -> tuple[Expr, Expr] | None:
    """Return (so far, needed) if the condition is that something which changes reaches a mark."""
    match condition:
        case Op(operation=ops.AT_MOST, args=(needed, so_far)) if not isinstance(so_far, Const):
            return so_far, needed
        case Op(operation=ops.LESS, args=(mark, so_far), span=span):
            return so_far, program.op(ops.ADD, Type.NUMBER, mark, number(1), at=span)
    return None


class _Interval(NamedTuple):
    """The condition that `subject` is from `low` to `high`, either of which may be infinite."""

    subject: Expr
    low: float
    high: float


def _interval(condition: Expr) -> _Interval | None:
    match condition:
        case Op(operation=ops.AT_MOST, args=(Const(value=low), subject)):
            return _Interval(subject, low, inf)
        case Op(operation=ops.AT_MOST, args=(subject, Const(value=high))):
            return _Interval(subject, -inf, high)
        case Op(operation=ops.EQUAL, args=(subject, Const(value=only, type=kind))):
            return _Interval(subject, only, only) if kind in _NUMERIC else None
    return None


def _test(program: Program, interval: _Interval) -> Expr | None:
    """Return the interval as one comparison, if it is one."""
    subject, low, high = interval
    if low == high:
        return equal(program, subject, number(int(low)))
    if low > -inf and high == inf:
        return at_most(program, number(int(low)), subject)
    if low == -inf and high < inf:
        return at_most(program, subject, number(int(high)))
    return None


def _less_or_equal(program: Program, order: Expr, sameness: Expr) -> Expr | None:
    """Return `a <= b` if the two conditions are `a < b` (or `a <= b`) and `a is b`."""
    match order, sameness:
        case Op(operation=ops.LESS | ops.AT_MOST, args=(a, b)), Op(operation=ops.EQUAL, args=pair):
            if any(alike(a, c) and alike(b, d) for c, d in (pair, pair[::-1])):
                return at_most(program, a, b)
    return None


def _shifted(value: Expr, step: int) -> Expr | None:
    """Return `x` if the value is `x` plus the step."""
    match value:
        case Op(operation=ops.ADD, args=(base, Const(value=added)) | (Const(value=added), base)):
            return base if added == step else None
        case Op(operation=ops.SUBTRACT, args=(base, Const(value=taken))):
            return base if taken == -step else None
    return None
