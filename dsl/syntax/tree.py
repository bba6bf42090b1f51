"""The syntax tree: an immutable class for each construct of `grammar.lark`.

A class's fields are its rule's parts, in order, and a part that was left out is None. Nodes are
equal only to themselves, so they can key what has been worked out for them.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import field
from functools import cached_property
from typing import Literal

from dicelang.dsl.records import record
from dicelang.dsl.source import Span, fold

_COMMENT = re.compile(r'("[^"\n]*")|#.*')
Extreme = Literal["highest", "lowest"]
Period = Literal["turn", "round", "game"]


@record
class Node:
    span: Span

    @property
    def wording(self) -> str:
        """As the author wrote it, on one line and without comments."""
        return " ".join(_COMMENT.sub(r"\1", self.span.text).split())

    def walk(self) -> Iterator["Node"]:
        """This node and all within it, the lines that belong to it too."""
        pending: list[object] = [self]
        while pending:
            part = pending.pop()
            if isinstance(part, Node):
                yield part
                pending.extend(reversed(vars(part).values()))
            elif isinstance(part, tuple):
                pending.extend(reversed(part))


# ---- Values


class Value(Node):
    """An expression."""


@record
class Name(Value):
    text: str

    @cached_property
    def key(self) -> str:
        """The form in which names are compared."""
        return fold(self.text)


@record
class Number(Value):
    value: int


@record
class Dice(Value):
    count: int
    sides: int


@record
class Truth(Value):
    value: bool


@record
class Text(Node):
    """`pieces` are its plain stretches, and the values in its braces."""

    text: str
    pieces: tuple[str | Value, ...]


@record
class Side(Node):
    """`green:brain`, in a pattern."""

    kind: Name | Dice
    face: Name | Number


@record
class Pattern(Value):
    faces: tuple[Name | Number | Side, ...]
    more: bool  # it ends in `...`


@record
class Wild(Node):
    face: Value


@record
class Call(Value):
    name: Name
    arguments: tuple[Value, ...]


@record
class Over(Value):
    """`total(body for member in among)`."""

    name: Name
    body: Value
    member: Name
    among: Value


@record
class Filter(Value):
    """Those of `among` that meet the condition: `{member for member in among if condition}`."""

    member: Name
    among: Value
    condition: Value


@record
class Owned(Value):
    """`owner's what`."""

    owner: Value
    what: Name | Call | Over


@record
class Again(Value):
    """`dice again on face`."""

    dice: Value
    face: Value


@record
class Negative(Value):
    value: Value


@record
class Arithmetic(Value):
    """Worked out from the left. Each step is a sign and a value."""

    first: Value
    steps: tuple[tuple[str, Value], ...]


@record
class Comparison(Value):
    left: Value
    relation: str
    right: Value
    wild: Wild | None = None


@record
class Not(Value):
    value: Value


@record
class Both(Value):
    conditions: tuple[Value, ...]


@record
class Either(Value):
    conditions: tuple[Value, ...]


@record
class Conditional(Value):
    value: Value
    condition: Value
    otherwise: Value | None = None


@record
class SetOf(Value):
    members: tuple[Value, ...]


@record
class Range(Value):
    low: Value
    high: Value


@record
class Rank(Node):
    """`highest score`."""

    extreme: Extreme
    value: Value


# ---- Statements


@record
class Line(Node):
    """`explanation` is the author's own sentence for it, from an `explain` line above it."""

    explanation: Text | None = field(default=None, kw_only=True)


@record
class Explanation(Line):
    text: Text


class Statement(Line):
    """A line that does something."""


@record
class Set(Statement):
    place: Value
    value: Value


@record
class Add(Statement):
    value: Value
    place: Value


@record
class Subtract(Statement):
    value: Value
    place: Value


@record
class Remove(Statement):
    value: Value
    place: Value


@record
class Move(Statement):
    dice: Value
    source: Value
    target: Value


@record
class Draw(Statement):
    count: Value
    bag: Value
    target: Value


@record
class Reset(Statement):
    place: Value


@record
class Let(Statement):
    name: Name
    value: Value


@record
class Throw(Statement):
    dice: Value
    source: Value | None


@record
class Show(Statement):
    place: Value
    audience: Value


@record
class Fill(Statement):
    box: Value
    points: Value | None


@record
class Say(Statement):
    text: Text


@record
class Eliminate(Statement):
    who: Value


@record
class Ask(Statement):
    who: Value
    at_once: str | None
    actions: tuple[Name, ...]


class DoNothing(Statement):
    pass


class Reverse(Statement):
    pass


@record
class SwapSeats(Statement):
    who: Value


@record
class SortSeats(Statement):
    order: tuple[Rank, ...]


@record
class If(Statement):
    condition: Value
    body: tuple[Statement, ...]


@record
class ElseIf(Statement):
    condition: Value
    body: tuple[Statement, ...]


@record
class Else(Statement):
    body: tuple[Statement, ...]


@record
class While(Statement):
    condition: Value
    body: tuple[Statement, ...]


@record
class ForEach(Statement):
    member: Name
    among: Value
    order: tuple[Rank, ...] | None
    body: tuple[Statement, ...]


@record
class OnlyIf(Statement):
    condition: Value
    reason: Text | None


@record
class AtMost(Statement):
    times: Value
    period: Period
    reason: Text | None


@record
class Then(Statement):
    actions: tuple[Name, ...]


@record
class EndTurn(Statement):
    who: Value | None
    actions: tuple[Name, ...] | None


@record
class EndRound(Statement):
    who: Value | None


@record
class EndGame(Statement):
    who: Value | None


@record
class Do(Statement):
    """Run a routine."""

    name: Name
    arguments: tuple[Value, ...] = ()


# ---- Declarations, each after its parts


@record
class Base(Node):
    words: tuple[Name | Number, ...]


@record
class Game(Line):
    title: Text
    base: Base | Text | None


@record
class About(Line):
    text: Text


@record
class Seats(Node):
    fewest: Number
    most: Number | Literal["or more"] | None


@record
class Direction(Node):
    way: Literal["clockwise", "anticlockwise"]


@record
class FirstBy(Node):
    extreme: Extreme
    dice: Dice


@record
class ReadAsDigits(Node):
    condition: Value | None


@record
class Players(Line):
    seats: Seats
    seating: tuple[Direction | FirstBy | ReadAsDigits, ...]


@record
class Teams(Line):
    """`number` is the size of a team after `of`, and otherwise how many teams there are."""

    of: str | None
    number: Value
    sitting: Literal["opposite", "together"] | None


@record
class Bounds(Node):
    low: Number
    high: Number


@record
class Option(Line):
    name: Name
    settings: tuple[Name | Number | Truth, ...]
    bounds: Bounds | None
    about: Text | None


@record
class Die(Line):
    name: Name
    faces: tuple[Name | Number, ...] | Range


@record
class Choices(Line):
    name: Name
    words: tuple[Name, ...]


@record
class Index(Node):
    """`for each member in among`, which makes a variable a table."""

    member: Name
    among: Value


class Trait(Node):
    pass


class Hidden(Trait):
    pass


class SeenByOwner(Trait):
    pass


@record
class ShownAs(Trait):
    label: Text
    condition: Value | None


class NotShown(Trait):
    pass


class ResetEachRound(Trait):
    pass


@record
class Variable(Line):
    owner: Literal["game", "round", "turn", "player", "team"]
    name: Name
    start: Value
    indexes: tuple[Index, ...]
    traits: tuple[Trait, ...]


@record
class Table(Line):
    name: Name
    among: Value
    values: tuple[Value, ...]


@record
class Define(Line):
    name: Name
    parameters: tuple[Name, ...]
    value: Value


@record
class Alias(Node):
    name: Name


@record
class BoxRange(Node):
    member: Name
    low: Value
    high: Value


@record
class Box(Line):
    names: tuple[Name | Alias, ...]
    each: BoxRange | None
    wild: Wild | None
    worth: Value


@record
class Repeats(Node):
    times: Value


@record
class Column(Node):
    name: Name
    factor: Value | None


@record
class Categories(Line):
    name: Name
    dice: Name | None
    layout: tuple[Repeats | Wild | Column, ...]
    body: tuple[Box, ...] = ()


@record
class Combo(Line):
    """With no patterns, it is for a throw in which `nothing else` scores."""

    name: Name
    patterns: tuple[Pattern, ...]
    wild: Wild | None
    points: Value


@record
class Combos(Line):
    name: Name
    dice: Name | None
    body: tuple[Combo, ...] = ()


@record
class Unlocks(Node):
    action: Name


@record
class Bonus(Node):
    points: Value


class LastRound(Node):
    pass


class GameOver(Node):
    pass


@record
class Threshold(Line):
    name: Name
    condition: Value
    consequence: Unlocks | Bonus | LastRound | GameOver


@record
class Ranking(Line):
    name: Name
    order: tuple[Rank, ...]


@record
class SomeOf(Node):
    whole: Value


@record
class AnyThrow(Node):
    """`function of any dice`."""

    function: Name
    dice: Value


@record
class Pick(Node):
    name: Name
    among: Value | SomeOf | AnyThrow
    in_secret: str | None


@record
class TheRest(Node):
    verb: Name


@record
class Action(Line):
    name: Name
    picks: tuple[Pick, ...]
    the_rest: TheRest | None
    about: Text | None
    body: tuple[Statement, ...]


@record
class Routine(Line):
    name: Name
    parameters: tuple[Name, ...]
    body: tuple[Statement, ...]


@record
class On(Line):
    words: tuple[Name, ...]
    body: tuple[Statement, ...]


@record
class Before(Line):
    name: Name
    body: tuple[Statement, ...]


@record
class After(Line):
    name: Name
    body: tuple[Statement, ...]


class OpenRounds(Line):
    pass


@record
class Length(Line):
    rounds: Value


@record
class Winner(Line):
    order: tuple[Rank, ...]


class Survivor(Line):
    pass


@record
class Word(Line):
    spellings: tuple[Name | Text, ...]
    meaning: Name | Number | Text


@record
class Habit(Line):
    action: Name
    rank: Rank | None
    condition: Value | None


@record
class Strategy(Line):
    name: Name
    about: Text | None
    body: tuple[Habit, ...] = ()


@record
class Drop(Line):
    words: tuple[Name, ...]


@record
class Play(Line):
    moves: Text


@record
class Refuse(Line):
    moves: Text


@record
class Expect(Line):
    condition: Value


@record
class ExpectScore(Line):
    """With no dice, it is what can be scored `at best`."""

    name: Name
    points: Number
    dice: Pattern | None = None


@record
class Test(Line):
    title: Text
    players: tuple[Name, ...] | None
    body: tuple[Option | Play | Refuse | Expect | ExpectScore, ...] = ()


Hook = On | Before | After
Doing = Action | Routine
Nesting = (
    If | ElseIf | Else | While | ForEach | Hook | Doing
)  # the lines with statements under them


def phrase(words: tuple[Name, ...]) -> str:
    """Several words, as names are compared."""
    return " ".join(word.key for word in words)


def across(nodes: Sequence[Node]) -> Span:
    """From the first of the nodes to the last."""
    return Span(nodes[0].span.source, nodes[0].span.start, nodes[-1].span.end)
