"""How compiled code holds a hand of dice in one word, and works on it.

The plain machine's hands have a count for every side (see `dsl/core/dice.py`) and may be any
length. An encoding fits those of up to `capacity` dice into 63 bits: `counts.py` is the fast one,
`ranks.py` the roomy one. In both, no dice is 0 and equal hands are equal words.

To be worked on, a word is opened into a row of counts, and the result is closed again.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Sequence

from dicelang.dsl.core.dice import Packing
from dicelang.interpreter.kernel.assembly import Function, NoKernel, Value


class Outgrown(NoKernel):
    """A hand has more dice than its encoding holds."""


class Encoding(ABC):
    """Sides go by their place in `pack.sides`. Methods that take `out` write instructions."""

    capacity: int
    row_type: str  # LLVM's type for an open hand,
    row_bits: int  # its length,
    count_mask: int  # and one count with every bit set
    support = ""  # LLVM text that the instructions need

    def __init__(self, pack: Packing) -> None:
        self.pack = pack
        self.faces = [side.face for side in pack.sides]
        self.kinds = [  # the sides of each kind of die; the first is "not thrown"
            [at for at, side in enumerate(pack.sides) if side.die is die] for die in pack.kinds
        ]
        self.blanks = [sides[0] for sides in self.kinds]
        # A card is never thrown: its one side stands for its blank too.
        self.thrown = [kind for kind, die in enumerate(pack.kinds) if not die.deck]
        self.by_face = {  # the sides that show each face, from the lowest up
            face: [side for side, shown in enumerate(self.faces) if shown == face]
            for face in sorted({face for face in self.faces if face is not None})
        }

    def landings(self, kind: int) -> list[int]:
        """The side for each of the equally likely ways that a die can land."""
        sides = {self.faces[side]: side for side in self.kinds[kind]}
        return [sides[face] for face in self.pack.kinds[kind].sides]

    def outgrown(self) -> Outgrown:
        return Outgrown(
            f"it can have more than {self.capacity} dice in one place, which is the limit for "
            f"compiled rules whose dice have {len(self.faces) - len(self.kinds)} faces in all"
        )

    def encode(self, dice: int) -> int:
        """The word for a hand of the plain machine. Raises Outgrown."""
        counts = Counter(self.pack.each(dice))
        if counts.total() > self.capacity:
            raise self.outgrown()
        return self.word_of([counts[side] for side in self.pack.sides])

    def decode(self, word: int) -> int:
        pairs = zip(self.counts_of(word), self.pack.sides, strict=True)
        return sum(count * side.unit for count, side in pairs)

    @abstractmethod
    def word_of(self, counts: Sequence[int]) -> int: ...

    @abstractmethod
    def counts_of(self, word: int) -> list[int]: ...

    @abstractmethod
    def open(self, out: Function, word: Value) -> Value: ...

    @abstractmethod
    def close(self, out: Function, hand: Value) -> Value: ...

    # ---- Open hands

    @abstractmethod
    def constant(self, counts: Sequence[int]) -> Value: ...

    @abstractmethod
    def one(self, out: Function, side: Value) -> Value:
        """A single die."""

    @abstractmethod
    def times(self, out: Function, hand: Value, number: Value) -> Value: ...

    @abstractmethod
    def count(self, out: Function, hand: Value, side: Value) -> Value: ...

    @abstractmethod
    def size(self, out: Function, hand: Value) -> Value: ...

    @abstractmethod
    def weighted(self, out: Function, hand: Value, weights: Sequence[int]) -> Value:
        """The sum of each side's count times its weight."""

    @abstractmethod
    def lacks(self, out: Function, hand: Value, part: Value) -> str:
        """A test: whether some of the part is not in the hand."""

    @abstractmethod
    def next_part(self, out: Function, whole: Value, part: Value) -> Value:
        """As on an odometer: raise the lowest count that can rise, and clear those below it."""

    def op(self, out: Function, name: str, a: Value, b: Value) -> str:
        """add, sub, and, or: count by count."""
        return out.let(f"{name} {self.row_type} {a}, {b}")

    def each_of(self, sides: Collection[int], count: int = 1) -> Value:
        return self.constant([count * (side in sides) for side in range(len(self.faces))])

    def is_empty(self, out: Function, hand: Value) -> str:
        bits = out.let(f"bitcast {self.row_type} {hand} to i{self.row_bits}")
        return out.let(f"icmp eq i{self.row_bits} {bits}, 0")

    def only(self, out: Function, hand: Value, sides: Collection[int]) -> Value:
        return self.op(out, "and", hand, self.each_of(sides, self.count_mask))

    def showing(self, out: Function, hand: Value, face: Value) -> Value:
        if isinstance(face, int):
            return self.only(out, hand, self.by_face.get(face, ()))
        mask = self.each_of(())
        for each, sides in self.by_face.items():
            own = self.each_of(sides, self.count_mask)
            mask = out.select(out.test("eq", face, each), own, mask, self.row_type)
        return self.op(out, "and", hand, mask)

    def unthrown(self, out: Function, hand: Value) -> Value:
        cards = {sides[0] for kind, sides in enumerate(self.kinds) if kind not in self.thrown}
        lifted = self.only(out, hand, cards)
        for sides in (self.kinds[kind] for kind in self.thrown):
            size = self.size(out, self.only(out, hand, sides))
            lifted = self.op(out, "add", lifted, self.times(out, self.each_of(sides[:1]), size))
        return lifted

    def turned(self, out: Function, hand: Value, old: Value, new: Value) -> Value:
        """With one die turned from one side to another."""
        change = self.op(out, "sub", self.one(out, new), self.one(out, old))
        return self.op(out, "add", hand, change)
