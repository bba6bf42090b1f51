"""A hand as fields of bits, for games with cards.

A hand is all dice, or all cards of one deck. The top bits of its word say which, and the rest hold
a count for each side of that group. A card's field is only as wide as its copies need, so a deck of
61 cards fits. Any other hand has outgrown the encoding, and the plain machine takes over.
"""

from collections.abc import Sequence

from dicelang.dsl.core.dice import Packing
from dicelang.interpreter.kernel.assembly import Function, Value
from dicelang.interpreter.kernel.expressions import OUTGROWN
from dicelang.interpreter.kernel.hands import Outgrown
from dicelang.interpreter.kernel.rows import Rows

_ROOM, _GROUPS = 61, 4


class Fields(Rows):
    """Raises Outgrown if the game's dice or one of its decks cannot fit."""

    def __init__(self, pack: Packing) -> None:
        super().__init__(pack)
        self.capacity = pack.capacity
        decks = list(dict.fromkeys(side.die.deck for side in pack.sides))
        self._groups = [
            {
                at: _least_bits(side.die.copies)
                for at, side in enumerate(pack.sides)
                if side.die.deck == deck
            }
            for deck in decks
        ]
        if len(decks) > _GROUPS or any(sum(group.values()) > _ROOM for group in self._groups):
            raise self.outgrown()
        self._fields = list(map(_laid_out, self._groups))
        self.support = self._functions()

    def outgrown(self) -> Outgrown:
        return Outgrown("a place can hold cards of two decks, cards and dice, or spare copies")

    def word_of(self, counts: Sequence[int]) -> int:
        held = {side: count for side, count in enumerate(counts) if count}
        for number, fields in enumerate(self._fields):
            if all(side in fields and count < 1 << fields[side][1] for side, count in held.items()):
                return (
                    sum(count << fields[side][0] for side, count in held.items()) | number << _ROOM
                )
        raise self.outgrown()

    def counts_of(self, word: int) -> list[int]:
        counts = [0] * len(self.faces)
        for side, (shift, bits) in self._fields[word >> _ROOM].items():
            counts[side] = word >> shift & (1 << bits) - 1
        return counts

    def close(self, out: Function, hand: Value) -> Value:
        word = super().close(out, hand)
        out.fail_if(out.test("slt", word), OUTGROWN, None)
        return word

    def _functions(self) -> str:
        """Return `counts_of` and `word_of` as LLVM text. The second gives -1 for a fault."""
        row, pure = self.row_type, "willreturn memory(none)"
        opening = out = Function("open", {}, f"(i64 %word) {pure}", f"internal {row}")
        for number, fields in enumerate(self._fields):
            with out.unless(out.test("ne", out.op("lshr", "%word", _ROOM), number)):
                hand: Value = "zeroinitializer"
                for side, (shift, bits) in fields.items():
                    count = out.op("and", out.op("lshr", "%word", shift), (1 << bits) - 1)
                    byte = out.let(f"trunc i64 {count} to i8")
                    hand = out.let(f"insertelement {row} {hand}, i8 {byte}, i64 {side}")
                out.line(f"ret {row} {hand}")
                out.place(out.label())
        out.line(f"ret {row} zeroinitializer")

        closing = out = Function("close", {}, f"({row} %hand) {pure}", "internal i64")
        for number, fields in enumerate(self._fields):
            most = [
                (1 << fields[side][1]) - 1 if side in fields else 0
                for side in range(len(self.faces))
            ]
            with out.unless(self.lacks(out, self.constant(most), "%hand")):
                word: Value = number << _ROOM
                for side, (shift, _) in fields.items():
                    word = out.op("or", word, out.op("shl", self.count(out, "%hand", side), shift))
                out.line(f"ret i64 {word}")
                out.place(out.label())
        out.line("ret i64 -1")
        return f"{opening.text()}\n{closing.text()}"


def _least_bits(copies: int) -> int:
    """A side of a die has no copies, and starts with room for seven."""
    return copies.bit_length() if copies else 3


def _laid_out(least: dict[int, int]) -> dict[int, tuple[int, int]]:
    """Return each side's shift and width. The spare bits are shared out evenly."""
    spare, fields, shift = (_ROOM - sum(least.values())) // len(least), {}, 0
    for side, bits in least.items():
        fields[side] = shift, min(7, bits + spare)
        shift += fields[side][1]
    return fields
