"""The operations on values. A new built-in function is a row of FUNCTIONS and nothing more.

The kernel has machine code for the commonest, and asks these for the rest (and remembers).
A fault's message holds no value, since a value could tell of hidden dice.
"""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from dicelang.dsl import limits
from dicelang.dsl.core.dice import Packing
from dicelang.dsl.core.values import NOBODY, Const, Expr, Op, Type, members
from dicelang.dsl.core.wilds import turnings
from dicelang.dsl.source import Span

TOO_LARGE = f"this number has grown past {limits.NUMBER:,}"
BY_ZERO = "this divides by zero"
NO_PLAYER = "this is about a player, but it is `nobody` just now"
NO_MEMBER = f"a set holds numbers from 0 to {limits.MEMBER}, or players; this is neither"
FILLED = "this box has been filled already"
NOT_THERE = "the dice to be taken are not all there"
TOO_MANY = "this makes fewer than no dice, or more than fit in one place"
NO_ENTRY = "the table has no entry for this"


class Fault(Exception):
    """An operation has no answer. The innermost rule that has a place gives it its `span`."""

    def __init__(self, message: str, span: Span | None = None) -> None:
        super().__init__(message)
        self.span = span

    def at(self, span: Span | None) -> "Fault":
        self.span = self.span or span
        return self


def _need(holds: object, message: str) -> None:
    if not holds:
        raise Fault(message)


def checked(number: int) -> int:
    if abs(number) > limits.NUMBER:
        raise Fault(TOO_LARGE)
    return number


def _divide(_: Packing, a: int, b: int) -> int:
    _need(b, BY_ZERO)
    return a // b


def _power(_: Packing, base: int, times: int) -> int:
    _need(times >= 0, "a power cannot be below zero")
    _need(times < 64 or abs(base) < 2, TOO_LARGE)
    return checked(int(base**times))


def _bit(_: Packing, member: int) -> int:
    _need(0 <= member <= limits.MEMBER, NO_MEMBER)
    return 1 << member


def _range(pack: Packing, low: int, high: int) -> int:
    return 2 * _bit(pack, high) - _bit(pack, low) if low <= high else 0


def _fill(_: Packing, filled: int, box: int) -> int:
    _need(not filled & box, FILLED)
    return filled | box


def _join(pack: Packing, a: int, b: int) -> int:
    _need(len(pack.each(a)) + len(pack.each(b)) <= pack.capacity, TOO_MANY)
    return a + b


def _repeat(pack: Packing, dice: int, times: int) -> int:
    _need(times >= 0 and len(pack.each(dice)) * times <= pack.capacity, TOO_MANY)
    return dice * times


def _take(pack: Packing, dice: int, part: int) -> int:
    _need(pack.holds(dice, part), NOT_THERE)
    return dice - part


def _like(pack: Packing, dice: int, sample: int) -> int:
    found = pack.find(dice, pack.faces(sample))
    _need(found is not None, NOT_THERE)
    return found or 0


def _die_showing(pack: Packing, face: int) -> int:
    unit = next((side.unit for side in pack.sides if side.face == face), 0)
    _need(unit, "no die in this game shows that face")
    return unit


def _run(pack: Packing, dice: int) -> int:
    faces = pack.faces(dice)
    bits, length = sum(1 << face - faces[0] for face in set(faces)), 0
    while bits:
        bits, length = bits & bits >> 1, length + 1
    return length


def _faces(pack: Packing, dice: int) -> int:
    faces = set(pack.faces(dice))
    _need(min(faces, default=0) >= 0, NO_MEMBER)
    return sum(1 << face for face in faces)


def _ends(pack: Packing, dice: int, count: int, highest: bool) -> int:
    thrown = [side for side in pack.each(dice) if side.face is not None]
    thrown.sort(key=lambda side: side.face or 0, reverse=highest)
    return sum(side.unit for side in thrown[: max(0, count)])


def _of_kind(pack: Packing, dice: int, sample: int) -> int:
    """Those of the dice that are like one in the sample: in kind, and in face if it has one."""
    likes = pack.each(sample)
    kinds = {side.die.name for side in likes if side.face is None}
    return sum(side.unit for side in pack.each(dice) if side in likes or side.die.name in kinds)


def _turned(pack: Packing, dice: int, wild: int, way: int) -> int:
    return turnings(pack, dice, wild)[way]


def _place(_: Packing, bits: int, member: int) -> int:
    _need(member >= 0 and bits >> member & 1, NO_ENTRY)
    return (bits % (1 << member)).bit_count()


def _digits(pack: Packing, dice: int) -> int:
    _need(min(pack.faces(dice), default=0) >= 0, "a face below zero is no digit")
    return checked(int("".join(map(str, reversed(pack.faces(dice)))) or 0))


def _kickers(pack: Packing, dice: int) -> int:
    counts = Counter(pack.faces(dice))
    order = sorted({face for die in pack.kinds for face in die.sides})
    number = 0
    for face in sorted(counts.elements(), key=lambda face: (counts[face], face), reverse=True):
        number = number * max(10, len(order) + 1) + order.index(face) + 1
    return checked(number)


def _nth(_: Packing, bits: int, place: int) -> int:
    _need(1 <= place <= bits.bit_count(), "the set has no member at that place")
    return list(members(bits))[place - 1]


def _seat_after(_: Packing, seat: int, among: int) -> int:
    _need(seat >= 0, NO_PLAYER)
    return next(members(among >> seat + 1 << seat + 1 or among), NOBODY)


def _seat_before(_: Packing, seat: int, among: int) -> int:
    _need(seat >= 0, NO_PLAYER)
    return (among % (1 << seat) or among).bit_length() - 1


# Each takes the ruleset's packing, then its arguments.
OPERATIONS: dict[str, Callable[..., int]] = {
    "add": lambda _, a, b: checked(a + b),
    "subtract": lambda _, a, b: checked(a - b),
    "multiply": lambda _, a, b: checked(a * b),
    "divide": _divide,
    "remainder": lambda pack, a, b: a - b * _divide(pack, a, b),
    "power": _power,
    "higher": lambda _, a, b: max(a, b),
    "lower": lambda _, a, b: min(a, b),
    "is": lambda _, a, b: int(a == b),
    "<": lambda _, a, b: int(a < b),
    "<=": lambda _, a, b: int(a <= b),
    "not": lambda _, a: int(not a),
    # sets
    "bit": _bit,
    "only": lambda _, member: 1 << member,  # of a box or a choice, which is always in range
    "range": _range,
    "union": lambda _, a, b: a | b,
    "fill": _fill,
    "common": lambda _, a, b: a & b,
    "place": _place,  # of a member among the members, from 0
    "every": lambda _, seat, step: sum(1 << at for at in range(seat % step, limits.PLAYERS, step)),
    "without": lambda _, a, b: a & ~b,
    "in": lambda _, member, bits: int(member >= 0 and bits >> member & 1),
    "members": lambda _, bits: bits.bit_count(),
    "sum": lambda _, bits: sum(members(bits)),
    "first": lambda _, bits: (bits & -bits).bit_length() - 1,
    "least": lambda _, bits: next(members(bits), 0),
    "greatest": lambda _, bits: max(bits.bit_length() - 1, 0),
    "nth": _nth,
    "seat after": _seat_after,
    "seat before": _seat_before,
    # dice
    "join": _join,
    "put back": lambda _, a, b: a + b,  # dice that have just been taken from the same place
    "repeat": _repeat,
    "take": _take,
    "like": _like,
    "die showing": _die_showing,
    "holds": lambda pack, dice, part: int(pack.holds(dice, part)),
    "unthrown": lambda pack, dice: pack.unthrown(dice),
    "size": lambda pack, dice: len(pack.each(dice)),
    "total": lambda pack, dice: sum(pack.faces(dice)),
    "count": lambda pack, dice, face: pack.faces(dice).count(face),
    "of kind": _of_kind,
    "count of kind": lambda pack, dice, sample: len(pack.each(_of_kind(pack, dice, sample))),
    "top": lambda pack, dice, count: _ends(pack, dice, count, highest=True),
    "bottom": lambda pack, dice, count: _ends(pack, dice, count, highest=False),
    "turnings": lambda pack, dice, wild: len(turnings(pack, dice, wild)),
    "turned": _turned,  # one of those
}


class Function(NamedTuple):
    """One form of a function that authors can call; `run` may name one of OPERATIONS."""

    name: str
    takes: tuple[Type, ...]
    gives: Type
    run: str | Callable[..., int]
    meaning: str


_N, _F, _D = Type.NUMBER, Type.FACE, Type.DICE
_SETS = (Type.NUMBERS, Type.PLAYERS, Type.WORDS, Type.BOXES)
FUNCTIONS = (
    Function("total", (_D,), _N, "total", "the faces added up"),
    Function("total", (Type.NUMBERS,), _N, "sum", "the members added up"),
    Function("size", (_D,), _N, "size", "how many dice there are"),
    *(Function("size", (whole,), _N, "members", "how many members it has") for whole in _SETS),
    Function("count", (_D, _F), _N, "count", "how many of the dice show the face"),
    Function("count", (_D, _D), _N, "count of kind", "how many of the dice are of that kind"),
    Function("top", (_D, _N), _D, "top", "that many of the dice, the highest"),
    Function("bottom", (_D, _N), _D, "bottom", "that many of the dice, the lowest"),
    Function("highest", (_D,), _F, lambda p, d: max(p.faces(d), default=0), "the highest face"),
    Function("highest", (Type.NUMBERS,), _N, "greatest", "the highest member"),
    Function("highest", (_N, _N), _N, "higher", "the higher of the two"),
    Function("lowest", (_D,), _F, lambda p, d: min(p.faces(d), default=0), "the lowest face"),
    Function("lowest", (Type.NUMBERS,), _N, "least", "the lowest member"),
    Function("lowest", (_N, _N), _N, "lower", "the lower of the two"),
    Function("run", (_D,), _N, _run, "the length of the longest row of faces, such as 3-4-5"),
    Function("digits", (_D,), _N, _digits, "the faces read as one number, highest first"),
    Function("kickers", (_D,), _N, _kickers, "a number that ranks hands of one shape, as in poker"),
    Function("faces", (_D,), Type.FACES, _faces, "the different faces showing"),
    Function(
        "showing",
        (_D, _F),
        _D,
        lambda p, d, face: sum(side.unit for side in p.each(d) if side.face == face),
        "those of the dice that show the face",
    ),
    Function("showing", (_D, _D), _D, "of kind", "those of the dice that are of that kind"),
    *(Function("common", (s, s), s, "common", "the members of both sets") for s in _SETS),
    Function("remainder", (_N, _N), _N, "remainder", "what is left after dividing"),
    Function("power", (_N, _N), _N, "power", "the first multiplied by itself so many times"),
    Function("nth", (Type.NUMBERS, _N), _N, "nth", "the member at that place, counted from 1"),
    Function("nth", (Type.BOXES, _N), Type.BOX, "nth", "the box at that place, counted from 1"),
)


def apply(
    pack: Packing, how: str | Function, gives: Type, args: tuple[Expr, ...], span: Span | None
) -> Expr:
    """An operation on `args`, worked out now if they are known and it has an answer."""
    way = how if isinstance(how, str) else how.run
    name = way if isinstance(way, str) else f"{getattr(how, 'name', '')}()"
    run = partial(OPERATIONS[way] if isinstance(way, str) else way, pack)
    if any(arg.type is Type.UNKNOWN for arg in args):
        return Const(Type.UNKNOWN, 0)
    values = [arg.value for arg in args if isinstance(arg, Const)]
    if len(values) == len(args):
        try:
            return Const(gives, run(*values))
        except Fault:
            pass  # it may stand under a condition that never holds
    return Op(gives, name, args, run, span)
