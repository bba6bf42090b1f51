"""The operations that the language's signs and statements are lowered to.

Each is a constant here, and code that treats one specially compares `Op.operation` with that
constant. The operations that authors call by name are in `functions.py`.
"""

from functools import partial

from dicelang.dsl import limits
from dicelang.dsl.core import faults
from dicelang.dsl.core.dice import Packing
from dicelang.dsl.core.faults import Fault, checked, require
from dicelang.dsl.core.values import NOBODY, UNKNOWN, Const, Expr, Op, Operation, Type, members
from dicelang.dsl.core.wilds import turnings
from dicelang.dsl.source import Span


def apply(
    pack: Packing, operation: Operation, gives: Type, args: tuple[Expr, ...], span: Span | None
) -> Expr:
    """Return the operation on `args`, worked out now if they are constants and it has an answer."""
    if any(arg.type is Type.UNKNOWN for arg in args):
        return UNKNOWN
    run = partial(operation.run, pack)
    values = [arg.value for arg in args if isinstance(arg, Const)]
    if len(values) == len(args):
        try:
            return Const(gives, run(*values))
        except Fault:
            pass  # It may stand under a condition that never holds, so the fault waits for play.
    return Op(gives, operation, args, run, span)


# ---- Numbers and truths


def _divide(_: Packing, a: int, b: int) -> int:
    require(b, faults.BY_ZERO)
    return a // b


ADD = Operation("add", lambda _, a, b: checked(a + b), monotone=(1, 1), can_fault=True)
SUBTRACT = Operation("subtract", lambda _, a, b: checked(a - b), monotone=(1, -1), can_fault=True)
MULTIPLY = Operation("multiply", lambda _, a, b: checked(a * b), can_fault=True)
DIVIDE = Operation("divide", _divide, can_fault=True)
REMAINDER = Operation("remainder", lambda pack, a, b: a - b * _divide(pack, a, b), can_fault=True)
HIGHER = Operation("higher", lambda _, a, b: max(a, b), monotone=(1, 1))
LOWER = Operation("lower", lambda _, a, b: min(a, b), monotone=(1, 1))
EQUAL = Operation("is", lambda _, a, b: int(a == b))
LESS = Operation("<", lambda _, a, b: int(a < b), monotone=(-1, 1))
AT_MOST = Operation("<=", lambda _, a, b: int(a <= b), monotone=(-1, 1))
NOT = Operation("not", lambda _, a: int(not a))


def _has_room(_: Packing, bottom: int) -> int:
    require(not bottom, "this stack is full")
    return 0


# It is a fault unless the last place of a stack is empty.
HAS_ROOM = Operation("has room", _has_room, can_fault=True)


def _fits(pack: Packing, size: int) -> int:
    require(size <= pack.capacity, faults.TOO_MANY)
    return size


# It is a fault if one place cannot hold so many dice.
FITS = Operation("fits", _fits, can_fault=True)


# ---- Sets


def _bit(_: Packing, member: int) -> int:
    require(0 <= member <= limits.MEMBER, faults.NO_MEMBER)
    return 1 << member


def _range(pack: Packing, low: int, high: int) -> int:
    return 2 * _bit(pack, high) - _bit(pack, low) if low <= high else 0


def _fill(_: Packing, filled: int, box: int) -> int:
    require(not filled & box, faults.FILLED)
    return filled | box


def _place(_: Packing, bits: int, member: int) -> int:
    require(member >= 0 and bits >> member & 1, faults.NO_ENTRY)
    return (bits % (1 << member)).bit_count()


def _every(_: Packing, seat: int, step: int) -> int:
    return sum(1 << other for other in range(seat % step, limits.PLAYERS, step))


def _seat_after(_: Packing, seat: int, among: int) -> int:
    require(seat >= 0, faults.NO_PLAYER)
    later = among >> (seat + 1) << (seat + 1)
    return next(members(later or among), NOBODY)


def _seat_before(_: Packing, seat: int, among: int) -> int:
    require(seat >= 0, faults.NO_PLAYER)
    earlier = among % (1 << seat)
    return (earlier or among).bit_length() - 1


# The set of one member. ONLY is for a box or a choice, which is always in range.
BIT = Operation("bit", _bit, can_fault=True)
ONLY = Operation("only", lambda _, member: 1 << member)
RANGE = Operation("range", _range, monotone=(-1, 1), can_fault=True)
UNION = Operation("union", lambda _, a, b: a | b, monotone=(1, 1))
COMMON = Operation("common", lambda _, a, b: a & b, monotone=(1, 1))
WITHOUT = Operation("without", lambda _, a, b: a & ~b, monotone=(1, -1))
# A union that is a fault where the two sets have a member in common.
FILL = Operation("fill", _fill, monotone=(1, 1), can_fault=True)
IN = Operation("in", lambda _, one, bits: int(one >= 0 and bits >> one & 1), monotone=(0, 1))
MEMBERS = Operation("members", lambda _, bits: bits.bit_count(), monotone=(1,))
# The lowest member, or -1 (which is `nobody`) if there is none.
FIRST = Operation("first", lambda _, bits: (bits & -bits).bit_length() - 1)
# The place of a member among the members, counted from 0.
PLACE = Operation("place", _place, can_fault=True)
# The seats that lie a whole number of steps from the given one.
EVERY = Operation("every", _every)
SEAT_AFTER = Operation("seat after", _seat_after, can_fault=True)
SEAT_BEFORE = Operation("seat before", _seat_before, can_fault=True)


# ---- Dice


def _join(pack: Packing, a: int, b: int) -> int:
    require(len(pack.each(a)) + len(pack.each(b)) <= pack.capacity, faults.TOO_MANY)
    return a + b


def _repeat(pack: Packing, dice: int, times: int) -> int:
    require(times >= 0 and len(pack.each(dice)) * times <= pack.capacity, faults.TOO_MANY)
    return dice * times


def _take(pack: Packing, dice: int, part: int) -> int:
    require(pack.holds(dice, part), faults.NOT_THERE)
    return dice - part


def _like(pack: Packing, dice: int, sample: int) -> int:
    part = pack.find(dice, pack.faces(sample))
    require(part is not None, faults.NOT_THERE)
    return part or 0


def _die_showing(pack: Packing, face: int) -> int:
    unit = next((side.unit for side in pack.sides if side.face == face), 0)
    require(unit, "no die in this game shows that face")
    return unit


def _showing(pack: Packing, dice: int, face: int) -> int:
    return sum(side.unit for side in pack.each(dice) if side.face == face)


JOIN = Operation("join", _join, sized_by=(0, 1), adds_dice=True, can_fault=True)
# A join of dice that have just been taken from the same place, and so are sure to fit.
PUT_BACK = Operation("put back", lambda _, a, b: a + b, sized_by=(0, 1))
REPEAT = Operation("repeat", _repeat, sized_by=(0, 1), adds_dice=True, can_fault=True)
TAKE = Operation("take", _take, sized_by=(0, 1), selects=True, can_fault=True)
# Some of the dice, of whatever kinds, that show the same faces as a sample.
LIKE = Operation("like", _like, sized_by=(1,), selects=True, can_fault=True)
DIE_SHOWING = Operation("die showing", _die_showing, sized_by=(), can_fault=True)
SHOWING = Operation("showing()", _showing, selects=True, by_the_die=True)
HOLDS = Operation("holds", lambda pack, dice, part: int(pack.holds(dice, part)))
UNTHROWN = Operation(
    "unthrown",
    lambda pack, dice: pack.unthrown(dice),
    sized_by=(0,),
    ignores_faces=True,
    by_the_die=True,
)
SIZE = Operation(
    "size",
    lambda pack, dice: len(pack.each(dice)),
    ignores_faces=True,
    ignores_kinds=True,
    by_the_die=True,
)
COUNT = Operation(
    "count", lambda pack, dice, face: pack.faces(dice).count(face), faces_only=True, by_the_die=True
)
# The number of ways to turn the dice that show a wild face, and the dice after one of those ways.
TURNINGS = Operation("turnings", lambda pack, dice, wild: len(turnings(pack, dice, wild)))
TURNED = Operation(
    "turned", lambda pack, dice, wild, way: turnings(pack, dice, wild)[way], sized_by=(0,)
)
