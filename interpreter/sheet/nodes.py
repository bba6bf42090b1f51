"""What the rewritten tree has besides the nodes of the syntax tree."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from dicelang.dsl.core.values import Type
from dicelang.dsl.source import Source, Span
from dicelang.dsl.syntax import tree

Block = tuple[tree.Statement, ...]
NOWHERE = Span(Source("", ""), 0, 0)
_LARGE = 80  # nodes


@dataclass(frozen=True, eq=False)
class Said(tree.Value):
    """A short-lived name, such as a pick or a pattern's letter, as the words that point to it."""

    words: str
    type: Type


class Letter(Said):
    """A pattern's letter, in the pattern that gives it its face."""


YOU = Said(NOWHERE, "you", Type.PLAYER)
THEY = Said(NOWHERE, "they", Type.PLAYER)  # each player in turn, as players are compared
STARTER = Said(NOWHERE, "the player who starts", Type.PLAYER)
LAST = Said(NOWHERE, "the player whose turn came last", Type.PLAYER)


@dataclass(frozen=True, eq=False)
class Named(tree.Value):
    """A definition or ranking, written out for the values `given`. `sentence` is the author's.

    `general` is the same written out for any values, which `parameters` stand for.
    """

    name: str
    value: tree.Value
    sentence: str | None
    given: tuple[tree.Value, ...] = ()
    parameters: tuple[Said, ...] = ()
    general: Callable[[], tree.Value] | None = None
    owner: tree.Value = YOU


@dataclass(frozen=True, eq=False)
class Ranked(tree.Value):
    """The players who come first by this order."""

    order: tuple[tree.Rank, ...]


@dataclass(frozen=True, eq=False)
class Branch(tree.Statement):
    """An `if` with its `else` lines. The author's `sentence` stands for its condition and body."""

    condition: tree.Value
    body: Block
    otherwise: Block
    sentence: str | None


@dataclass(frozen=True, eq=False)
class Told(tree.Statement):
    """Lines that the author has put into words; into none, if the sentence is empty."""

    sentence: str
    body: Block


@dataclass(frozen=True, eq=False)
class Afterwards(tree.Statement):
    """Lines that are followed even if those before them have ended the turn."""

    body: Block


@dataclass(frozen=True, eq=False)
class Called(tree.Statement):
    """A routine with its hooks, written out for the values `given`."""

    body: Block
    given: tuple[tree.Value, ...]
    key: str


@dataclass(frozen=True, eq=False)
class Note(tree.Statement):
    """A value is worked out once, and is called `said` from here on."""

    said: Said
    value: tree.Value


End = tree.EndTurn | tree.EndRound | tree.EndGame
Group = Told | Afterwards | Called  # These always run their lines, once.
Holder = Group | tree.While | tree.ForEach


def within(block: Sequence[tree.Node]) -> Iterator[tree.Node]:
    return (node for line in block for node in line.walk())


def statements(block: Block) -> Iterator[tree.Statement]:
    """As `within`, but quicker, since it passes over values."""
    for line in block:
        yield line
        if isinstance(line, Branch | Holder):
            yield from statements(line.body)
        if isinstance(line, Branch):
            yield from statements(line.otherwise)


def always_ends(block: Block) -> bool:
    """Whether every way through it ends the turn, the round or the game."""
    for line in block:
        if isinstance(line, Branch) and always_ends(line.body) and always_ends(line.otherwise):
            return True
        if isinstance(line, Group) and always_ends(line.body):
            return True
    return any(isinstance(line, End) for line in block)


def bare(node: tree.Value) -> tree.Value:
    """Without the names of definitions that their author has not explained."""
    while isinstance(node, Named) and node.sentence is None:
        node = node.value
    return node


def uses_letters(condition: tree.Value, parts: Sequence[tree.Node]) -> bool:
    """Whether the parts use a letter of the condition's patterns that several faces may fit."""
    nodes = list(condition.walk())
    letters = {node.words for node in nodes if isinstance(node, Letter)}
    loose = any(isinstance(n, tree.Comparison) and (n.relation == "has" or n.wild) for n in nodes)
    used = any(isinstance(node, Said) and node.words in letters for node in within(parts))
    return used and (loose or len(letters) > 1)


def is_large(node: tree.Value) -> bool:
    """Too large for any sentence, so that it is not worth trying."""
    return next(islice(node.walk(), _LARGE, None), None) is not None


def is_number(node: tree.Value | None, value: int) -> bool:
    return isinstance(node, tree.Number) and node.value == value


def is_truth(node: tree.Value | None, value: bool) -> bool:
    return isinstance(node, tree.Truth) and node.value == value


def key_of(place: tree.Node) -> str:
    """The name that a place or value goes by, whoever owns it; empty if it has none."""
    match place:
        case tree.Name():
            return place.key
        case tree.Call():
            return place.name.key
        case tree.Owned():
            return key_of(place.what)
        case tree.Again():
            return key_of(place.dice)
    return ""
