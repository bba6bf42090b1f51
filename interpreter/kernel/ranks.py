"""A hand as its rank among all hands, smaller ones first, for dice with too many sides to count.

This is the combinatorial number system, which wastes no bit. If `held` dice lie on the sides up to
and including `side`, that side adds comb(held + side, side + 1) to the rank. Going down from the
last side, the largest such term that fits gives `held` back. So opening or closing a hand is a loop
over the sides; an open hand is a vector of bytes.
"""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, pairwise
from math import comb

from dicelang.dsl.core.dice import Packing
from dicelang.interpreter.kernel.assembly import Function, NoKernel, Value
from dicelang.interpreter.kernel.hands import Encoding

_SIDES = 256  # a side's number must fit in a byte


class Ranks(Encoding):
    count_mask = -1

    def __init__(self, pack: Packing) -> None:
        super().__init__(pack)
        sides = len(pack.sides)
        if sides > _SIDES:
            raise NoKernel(f"its kinds of dice and their faces come to more than {_SIDES}")
        self.capacity = max(n for n in range(pack.capacity + 1) if comb(n + sides, n) <= 2**63)
        self._terms = [
            [comb(held + side, side + 1) for held in range(self.capacity + 1)]
            for side in range(sides)
        ]
        self._lanes = max(16, 1 << (sides - 1).bit_length())
        self.row_type, self.row_bits = self._vector("i8"), 8 * self._lanes
        self.support = self._loops()
        self._closed: dict[tuple[Function, Value], Value] = {}  # what need not be opened again

    def word_of(self, counts: Sequence[int]) -> int:
        return sum(terms[held] for terms, held in zip(self._terms, accumulate(counts), strict=True))

    def counts_of(self, word: int) -> list[int]:
        held = []
        for terms in reversed(self._terms):
            held.append(bisect_right(terms, word) - 1)
            word -= terms[held[-1]]
        return [more - fewer for fewer, more in pairwise([0, *reversed(held)])]

    def open(self, out: Function, word: Value) -> Value:
        if isinstance(word, int):
            return self.constant(self.counts_of(word))
        return self._closed.get((out, word)) or out.let(f"call {self.row_type} @open(i64 {word})")

    def close(self, out: Function, hand: Value) -> Value:
        word = out.let(f"call i64 @close({self.row_type} {hand})")
        self._closed[out, word] = hand
        return word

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

    def _spread(self, out: Function, number: Value) -> str:
        row, byte = self.row_type, out.let(f"trunc i64 {number} to i8")
        first = out.let(f"insertelement {row} poison, i8 {byte}, i64 0")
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

    def _loops(self) -> str:
        """`counts_of` and `word_of`. They are marked as pure, so LLVM drops repeated calls."""
        sides, row, pure = len(self._terms), self.row_type, "noinline willreturn memory(none)"
        table, width = [term for terms in self._terms for term in terms], self.capacity + 1

        def term(out: Function, terms: str, side: Value, held: Value) -> str:
            return out.load(out.address(terms, out.op("add", out.op("mul", side, width), held)))

        def count_at(out: Function, counts: str, side: Value) -> str:
            return out.let(f"getelementptr i8, ptr {counts}, i64 {side}")

        opening = out = Function("open", {}, f"(i64 %word) {pure}", f"internal {row}")
        terms, counts = out.constants(table), out.cell("zeroinitializer", row)
        rest, held = out.cell("%word"), out.cell(self.capacity)
        with out.counting(0, sides) as step:
            side, before = out.op("sub", sides - 1, step), out.load(held)
            with out.loop() as fits:
                found = term(out, terms, side, out.load(held))
                out.leave_if(out.test("sle", found, out.load(rest)), fits)
                out.add_to(held, -1)
            out.store(rest, out.op("sub", out.load(rest), found))
            with out.unless(out.test("eq", step)):  # the side above has the difference
                own = out.let(f"trunc i64 {out.op('sub', before, out.load(held))} to i8")
                out.store(count_at(out, counts, out.op("add", side, 1)), own, "i8")
        out.store(counts, out.let(f"trunc i64 {out.load(held)} to i8"), "i8")
        out.line(f"ret {row} {out.load(counts, row)}")

        closing = out = Function("close", {}, f"({row} %hand) {pure}", "internal i64")
        counts, rank, held = out.cell("%hand", row), out.cell(), out.cell()
        with out.counting(0, sides) as side:
            count = out.let(f"zext i8 {out.load(count_at(out, counts, side), 'i8')} to i64")
            out.add_to(rank, term(out, terms, side, out.add_to(held, count)))
        out.line(f"ret i64 {out.load(rank)}")
        return f"{opening.text()}\n{closing.text()}"
