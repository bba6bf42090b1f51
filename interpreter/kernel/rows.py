"""An open hand as a vector of bytes, for the encodings whose words cannot be worked on directly."""

from collections.abc import Sequence

from dicelang.dsl.core.dice import Packing
from dicelang.interpreter.kernel.assembly import Function, NoKernel, Value
from dicelang.interpreter.kernel.hands import Encoding

_SIDES = 256  # a side's number must fit in a byte


class Rows(Encoding):
    count_mask = -1

    def __init__(self, pack: Packing) -> None:
        super().__init__(pack)
        sides = len(pack.sides)
        if sides > _SIDES:
            raise NoKernel(f"its kinds of dice and their faces come to more than {_SIDES}")
        self._lanes = max(16, 1 << (sides - 1).bit_length())
        self.row_type, self.row_bits = self._vector("i8"), 8 * self._lanes
        self._closed: dict[tuple[Function, Value], Value] = {}  # what need not be opened again

    def open(self, out: Function, word: Value) -> Value:
        if isinstance(word, int):
            return self.constant(self.counts_of(word))
        return self._closed.get((out, word)) or out.let(f"call {self.row_type} @open(i64 {word})")

    def close(self, out: Function, hand: Value) -> Value:
        word = out.let(f"call i64 @close({self.row_type} {hand})")
        self._closed[out, word] = hand
        return word

    def showing(self, out: Function, hand: Value, face: Value) -> Value:
        if isinstance(face, int):
            return super().showing(out, hand, face)
        row, faces = self._vector("i16"), [-(2**15) if f is None else f for f in self.faces]
        bounded = out.select(out.test("ult", out.op("add", face, 2**14), 2**15), face, 2**14)
        each = self._spread(out, bounded, "i16")
        tests = out.let(f"icmp eq {row} {each}, {self._listing('i16', faces)}")
        mask = out.let(f"sext {self._vector('i1')} {tests} to {self.row_type}")
        return self.op(out, "and", hand, mask)

    def constant(self, counts: Sequence[int]) -> Value:
        return self._listing("i8", counts)

    def one(self, out: Function, side: Value) -> Value:
        return self.op(out, "sub", "zeroinitializer", self._lanes_that(out, "eq", side))

    def times(self, out: Function, hand: Value, number: Value) -> Value:
        return self.op(out, "mul", hand, self._spread(out, number))

    def count(self, out: Function, hand: Value, side: Value) -> Value:
        count = out.let(f"extractelement {self.row_type} {hand}, i64 {side}")
        return out.let(f"zext i8 {count} to i64")

    def size(self, out: Function, hand: Value) -> Value:
        return out.let(f"zext i8 {self._sum(out, 'i8', hand)} to i64")

    def weighted(self, out: Function, hand: Value, weights: Sequence[int]) -> Value:
        wide = out.let(f"zext {self.row_type} {hand} to {self._vector('i64')}")
        terms = out.let(f"mul {self._vector('i64')} {wide}, {self._listing('i64', weights)}")
        return self._sum(out, "i64", terms)

    def lacks(self, out: Function, hand: Value, part: Value) -> str:
        return out.let(f"icmp ne i{self._lanes} {self._fewer(out, hand, part)}, 0")

    def next_part(self, out: Function, whole: Value, part: Value) -> Value:
        bits, room = f"i{self._lanes}", self._fewer(out, part, whole)
        low = out.let(f"call {bits} @llvm.cttz.{bits}({bits} {room}, i1 0)")
        side = out.let(f"zext i8 {out.let(f'trunc {bits} {low} to i8')} to i64")
        kept = self.op(out, "and", part, self._lanes_that(out, "uge", side))
        return self.op(out, "add", kept, self.one(out, side))

    def _vector(self, lane: str) -> str:
        return f"<{self._lanes} x {lane}>"

    def _listing(self, lane: str, values: Sequence[int]) -> str:
        padded = [*values, *[0] * (self._lanes - len(values))]
        return "<" + ", ".join(f"{lane} {value}" for value in padded) + ">"

    def _spread(self, out: Function, number: Value, lane: str = "i8") -> str:
        row, short = self._vector(lane), out.let(f"trunc i64 {number} to {lane}")
        first = out.let(f"insertelement {row} poison, {lane} {short}, i64 0")
        zeros = f"{self._vector('i32')} zeroinitializer"
        return out.let(f"shufflevector {row} {first}, {row} poison, {zeros}")

    def _lanes_that(self, out: Function, how: str, side: Value) -> str:
        """All ones in the lanes whose number compares so with `side`, and 0 in the others."""
        numbers = self.constant(range(self._lanes))
        tests = self.op(out, f"icmp {how}", numbers, self._spread(out, side))
        return out.let(f"sext {self._vector('i1')} {tests} to {self.row_type}")

    def _fewer(self, out: Function, a: Value, b: Value) -> str:
        """A bit for each side on which `a` has fewer dice than `b`."""
        tests = self.op(out, "icmp ult", a, b)
        return out.let(f"bitcast {self._vector('i1')} {tests} to i{self._lanes}")

    def _sum(self, out: Function, lane: str, row: Value) -> str:
        name = f"@llvm.vector.reduce.add.v{self._lanes}{lane}"
        return out.let(f"call {lane} {name}({self._vector(lane)} {row})")
