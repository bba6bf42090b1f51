"""Throws and draws as LLVM instructions.

`playout` settles them by itself. `run` stops for them, and its caller settles them one die at a
time through the small functions at the end of this file, which `native.py` wraps.
"""

from dicelang.dsl.core.instructions import Draw
from dicelang.dsl.core.values import PC, Read
from dicelang.interpreter.kernel import layout
from dicelang.interpreter.kernel.assembly import Function, Value
from dicelang.interpreter.kernel.expressions import Expressions
from dicelang.interpreter.kernel.hands import Encoding


def below(out: Function, generator: str, bound: Value) -> Value:
    """A random number, from a multiplying generator with 64 bits of state at that address."""

    def product(a: Value, b: Value) -> tuple[Value, Value]:
        wide = [out.let(f"zext i64 {each} to i128") for each in (a, b)]
        whole = out.let(f"mul i128 {wide[0]}, {wide[1]}")
        high = out.let(f"lshr i128 {whole}, 64")
        return out.let(f"trunc i128 {high} to i64"), out.let(f"trunc i128 {whole} to i64")

    state = out.add_to(generator, 0x2D358DCCAA6C78A5)
    noise = out.op("xor", *product(state, out.op("xor", state, 0x8BB84B93962EACC9 - 2**64)))
    return product(noise, bound)[0]


def throw(out: Function, hands: Encoding, generator: str, hand: Value) -> Value:
    """The open hand, with a random face on each die that has none."""
    thrown = out.cell(hand, hands.row_type)
    for kind in hands.thrown:
        blank, sides = hands.blanks[kind], hands.landings(kind)
        with out.counting(0, hands.count(out, hand, blank)):
            way = below(out, generator, len(sides))
            if sides == list(range(sides[0], sides[-1] + 1)):
                side = out.op("add", way, sides[0])
            else:
                side = out.load(out.address(out.constants(sides), way))
            after = hands.turned(out, out.load(thrown, hands.row_type), blank, side)
            out.store(thrown, after, hands.row_type)
    return out.load(thrown, hands.row_type)


def draw_one(value: Expressions, step: Draw, way: Value) -> Value:
    """Take the die at that place in the bag, counted kind by kind. Gives how many are left to."""
    out, hands = value.out, value.hands
    bag, passed = value.hand(step.bag), way
    side: Value = 0
    for blank in hands.blanks:
        side = out.select(out.test("sge", passed), blank, side)
        passed = out.op("sub", passed, hands.count(out, bag, blank))

    def change(place: Read, how: str) -> None:
        after = hands.op(out, how, value.hand(place), hands.one(out, side))
        out.store(value.place(place), hands.close(out, after))

    change(step.bag, "sub")
    change(step.place, "add")
    return out.add_to(value.place(step.left), -1)


def write_draw(value: Expressions) -> None:
    """The body of `draw`: `draw_one` for the instruction that the state waits at."""
    out = value.out
    way = out.load(out.address("%context", layout.WAY))
    for at, step in enumerate(value.rules.code):
        if isinstance(step, Draw):
            with out.unless(out.test("ne", out.load(out.address("%shared", PC.index)), at)):
                out.line(f"ret i64 {draw_one(value, step, way)}")
                out.place(out.label())
    out.line("ret i64 0")


def hand_functions(hands: Encoding) -> list[str]:
    """`lift`, `count` and `turn`: each takes a hand and two sides, and ignores what it can."""
    lift, count, turn = (
        Function(name, {}, "(i64 %hand, i64 %side, i64 %new)") for name in ("lift", "count", "turn")
    )
    lifted = hands.unthrown(lift, hands.open(lift, "%hand"))
    lift.line(f"ret i64 {hands.close(lift, lifted)}")
    count.line(f"ret i64 {hands.count(count, hands.open(count, '%hand'), '%side')}")
    turned = hands.turned(turn, hands.open(turn, "%hand"), "%side", "%new")
    turn.line(f"ret i64 {hands.close(turn, turned)}")
    return [lift.text(), count.text(), turn.text()]
