"""A hand as a count for each side, side by side in one word.

This is the plain machine's own form, with narrower counts if need be. A word is open as it stands,
and most operations are one or two instructions. A whole hand must fit in any one count.
"""

from collections.abc import Sequence

from dicelang.dsl.core.dice import Packing
from dicelang.interpreter.kernel.assembly import Function, Value
from dicelang.interpreter.kernel.hands import Encoding


class Counts(Encoding):
    row_type, row_bits = "i64", 64

    def __init__(self, pack: Packing) -> None:
        super().__init__(pack)
        self.bits = min(pack.bits, 63 // max(1, len(pack.sides)))
        self.count_mask = 2**self.bits - 1
        self.capacity = min(pack.capacity, self.count_mask)
        self._ones = self.word_of([1] * len(pack.sides))

    def word_of(self, counts: Sequence[int]) -> int:
        return sum(count << self.bits * side for side, count in enumerate(counts))

    def counts_of(self, word: int) -> list[int]:
        return [word >> self.bits * side & self.count_mask for side in range(len(self.faces))]

    def open(self, out: Function, word: Value) -> Value:
        return word

    def close(self, out: Function, hand: Value) -> Value:
        return hand

    def constant(self, counts: Sequence[int]) -> Value:
        return self.word_of(counts)

    def one(self, out: Function, side: Value) -> Value:
        return out.op("shl", 1, out.op("mul", side, self.bits))

    def times(self, out: Function, hand: Value, number: Value) -> Value:
        return out.op("mul", hand, number)

    def count(self, out: Function, hand: Value, side: Value) -> Value:
        return out.op("and", out.op("lshr", hand, out.op("mul", side, self.bits)), self.count_mask)

    def size(self, out: Function, hand: Value) -> Value:
        """One multiplication adds all the counts into the top one."""
        return self.count(out, out.op("mul", hand, self._ones), max(0, len(self.faces) - 1))

    def weighted(self, out: Function, hand: Value, weights: Sequence[int]) -> Value:
        total: Value = 0
        for side, weight in enumerate(weights):
            if weight:
                total = out.op("add", total, out.op("mul", self.count(out, hand, side), weight))
        return total

    def lacks(self, out: Function, hand: Value, part: Value) -> str:
        """Taking the part would then borrow from a neighbouring count."""
        borrows = out.op("xor", out.op("xor", hand, part), out.op("sub", hand, part))
        return out.test("ne", out.op("and", out.op("lshr", borrows, self.bits), self._ones))

    def next_part(self, out: Function, whole: Value, part: Value) -> Value:
        return next_part(out, whole, part, self.bits)


def next_part(out: Function, whole: Value, part: Value, bits: int) -> Value:
    """See `Encoding.next_part`. A set is such a row too, with one bit to a count."""
    low = out.bits("cttz", out.op("sub", whole, part))
    unit = out.op("shl", 1, out.op("sub", low, out.op("urem", low, bits)))
    return out.op("add", out.op("and", part, out.op("sub", 0, unit)), unit)
