"""Rewrite a value for the options in force.

Figures are filled in and worked out, definitions are written out, each short-lived name becomes
the words that point to it, and whatever is some player's is `Owned` by them. So what comes out
means the same wherever it stands, and can be put into words with no more context.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, count
from typing import Any

from dicelang.dsl.compile.calls import MEANINGS
from dicelang.dsl.compile.patterns import conjuncts, pattern_of
from dicelang.dsl.compile.types import NUMERIC, SETS
from dicelang.dsl.core.values import Type
from dicelang.dsl.syntax import tree
from dicelang.interpreter.engine.spelling import spaced
from dicelang.interpreter.sheet.authors import Authors
from dicelang.interpreter.sheet.nodes import (
    NOWHERE,
    THEY,
    YOU,
    Letter,
    Named,
    Ranked,
    Said,
    is_number,
    is_truth,
)
from dicelang.interpreter.sheet.shapes import letter_words
from dicelang.interpreter.sheet.symbols import SymbolTable

NOUNS = {
    Type.PLAYER: "player",
    Type.BOX: "box",
    Type.WORD: "choice",
    Type.FACE: "face",
    Type.DICE: "set of dice",
    Type.TRUTH: "condition",
    **dict.fromkeys(SETS, "set"),
}
_EMPTY_NAMES = ("who", "whom", "pick", "picks", "other", "each", "one", "some", "which", "them")
_PERSONAL = ("others", "team", "partners", "opponents", "open", "written", "worth")


@dataclass(frozen=True)
class Context:
    """Who `me` is, and what the short-lived names stand for."""

    me: tree.Value = YOU
    names: Mapping[str, tree.Value] = field(default_factory=dict)
    taken: frozenset[str] = frozenset()  # the words that already point to something

    def bind(self, names: Mapping[str, tree.Value]) -> "Context":
        words = {value.words for value in names.values() if isinstance(value, Said)}
        return Context(self.me, {**self.names, **names}, self.taken | words)

    def only(self, names: Mapping[str, tree.Value]) -> "Context":
        return replace(self, names={}).bind(names)

    def point(self, name: tree.Name, kind: Type, start: str = "that") -> Said:
        """Words for a new name that no other has: `that player`, and then `player B`."""
        words = f"{start} {noun_for(name, kind)}"
        lettered = (f"{words.removeprefix('that ')} {chr(code)}" for code in count(ord("B")))
        ways = chain([words], lettered)
        return Said(name.span, next(way for way in ways if way not in self.taken), kind)


def says_something(name: tree.Name) -> bool:
    return len(name.text) > 2 and name.key not in _EMPTY_NAMES


def noun_for(name: tree.Name, kind: Type) -> str:
    return spaced(name.text) if says_something(name) else NOUNS.get(kind, "number")


class Rewriter:
    """`settled` holds the variables that are known never to change, with their values."""

    def __init__(self, things: SymbolTable, settled: Mapping[str, tree.Value]) -> None:
        self.things, self.settled, self.authors = things, settled, Authors(things, settled)

    def __call__(self, node: tree.Value, at: Context) -> tree.Value:
        match node:
            case tree.Name():
                return self._name(node, at)
            case tree.Call():
                return self._call(node, [self(each, at) for each in node.arguments], at)
            case tree.Owned(what=tree.Call() as call) if call.name.key in self.things.tables:
                keys = [self(each, at) for each in call.arguments]
                return self._call(call, keys, replace(at, me=self(node.owner, at)))
            case tree.Owned():
                return self(node.what, replace(at, me=self(node.owner, at)))
            case tree.Over():
                among = self(node.among, at)
                member = self.member(self._as_a_key(node.member, node.body), among, at)
                body = self(node.body, at.bind({node.member.key: member}))
                return _with(node, among=among, member=member, body=body)
            case tree.Filter():
                among = self(node.among, at)
                member = self.member(node.member, among, at)
                condition = self(node.condition, at.bind({node.member.key: member}))
                kept = _with(node, among=among, member=member, condition=condition)
                return among if is_truth(condition, True) else kept
            case tree.Both() | tree.Comparison():
                return self.condition(node, at)[0]
            case tree.Either():
                return _gathered(tree.Either, [self(each, at) for each in node.conditions])
            case tree.Not():
                return negation(self(node.value, at))
            case tree.Conditional():
                return self._conditional(node, at)
            case tree.Arithmetic():
                return self._arithmetic(node, at)
            case tree.Negative():
                return self._folded(replace(node, value=self(node.value, at)))
            case tree.SetOf():
                return replace(node, members=tuple(self(each, at) for each in node.members))
            case tree.Range():
                return replace(node, low=self(node.low, at), high=self(node.high, at))
            case tree.Again():
                return replace(node, dice=self(node.dice, at), face=self(node.face, at))
            case tree.Pattern():
                return self.pattern(node, at)[0]
        return node

    def member(self, name: tree.Name, among: tree.Value, at: Context) -> Said:
        """The words for each member in turn."""
        if self.things.holds_cards(among):
            return at.point(name if says_something(name) else replace(name, text="card"), Type.FACE)
        if self.things.type(among) is Type.DICE and "that die's face" not in at.taken:
            return Said(name.span, "that die's face", Type.FACE)
        return at.point(name, self.things.member_type(among))

    def _as_a_key(self, name: tree.Name, body: tree.Value) -> tree.Name:
        """A letter that picks out a table's row or column is called what the table calls that."""
        calls = (node for node in body.walk() if isinstance(node, tree.Call))
        for call in () if says_something(name) else calls:
            table = self.things.tables.get(call.name.key)
            for axis, given in zip(table.axes if table else (), call.arguments, strict=False):
                if isinstance(given, tree.Name) and given.key == name.key:
                    return replace(name, text=axis.name)
        return name

    def condition(self, node: tree.Value, at: Context) -> tuple[tree.Value, Context]:
        """Also the context in which the letters of its patterns have their faces."""
        parts = []
        for part in conjuncts(node):
            if isinstance(part, tree.Comparison):
                left, inner = self(part.left, at), at
                if isinstance(part.right, tree.Pattern):
                    right, inner = self.pattern(part.right, at)
                else:
                    right = self(part.right, at)
                compared = replace(part, left=left, right=right, wild=self.wild(part.wild, at))
                parts.append(self._folded(compared))
                at = inner if pattern_of(part) else at
            else:
                parts.append(self(part, at))
        return _gathered(tree.Both, parts), at

    def pattern(self, node: tree.Pattern, at: Context) -> tuple[tree.Value, Context]:
        counts = Counter(
            f.key for f in node.faces if isinstance(f, tree.Name) and self._free(f, at)
        )
        alone = not any("face of the" in words or words == "that face" for words in at.taken)
        words = letter_words(counts, alone)
        faces: list[tree.Node] = []
        for face in node.faces:
            if isinstance(face, tree.Name) and face.key in words:
                faces.append(Letter(face.span, words[face.key], Type.FACE))
            else:
                faces.append(face if isinstance(face, tree.Side) else self(face, at))
        letters = {key: Said(NOWHERE, each, Type.FACE) for key, each in words.items()}
        return _with(node, faces=tuple(faces)), at.bind(letters)

    def wild(self, wild: tree.Wild | None, at: Context) -> tree.Wild | None:
        """None if it is no face of any die, which is how an option switches it off."""
        face = wild and self(wild.face, at)
        return tree.Wild(NOWHERE, face) if face and not self._no_such_face(face) else None

    def order(self, ranks: Sequence[tree.Rank], at: Context) -> tuple[tree.Rank, ...]:
        keys = (replace(rank, value=self(rank.value, replace(at, me=THEY))) for rank in ranks)
        return tuple(rank for rank in keys if not isinstance(rank.value, tree.Number))

    def _free(self, face: tree.Name, at: Context) -> bool:
        known = self.things.declared.get(face.key)
        is_face = known is not None and known.kind == "face" and known.name == face.text
        return len(face.key) == 1 and face.key not in at.names and not is_face

    def _no_such_face(self, node: tree.Value) -> bool:
        return isinstance(node, tree.Number) and node.value not in self.things.faces

    def _folded(self, node: tree.Value) -> tree.Value:
        value = self.things.constant(node)
        if value and value.type is Type.TRUTH:
            return tree.Truth(NOWHERE, bool(value.value))
        if value and value.type in NUMERIC:
            return tree.Number(NOWHERE, value.value)
        return node

    def _name(self, node: tree.Name, at: Context) -> tree.Value:
        things, key = self.things, node.key
        if known := at.names.get(key) or self.settled.get(key):
            return known
        if things.is_built_in(node, "me"):
            return at.me
        match line := things.lines.get(key):
            case tree.Option():
                return self._folded(node)
            case tree.Define():
                return self._written_out(line, [], at)
            case tree.Ranking():
                ranked = Ranked(NOWHERE, self.order(line.order, at.only({})))
                return Named(NOWHERE, line.name.text, ranked, self.authors.sentence(line) or None)
        mine = key in things.variables and things.variables[key].per_player
        mine = mine or isinstance(line, tree.Threshold | tree.Hands)
        if mine or things.is_built_in(node, *_PERSONAL):
            return tree.Owned(NOWHERE, at.me, node)
        return node

    def _call(self, node: tree.Call, given: list[tree.Value], at: Context) -> tree.Value:
        things, key = self.things, node.name.key
        line, call = things.lines.get(key), replace(node, arguments=tuple(given))
        if isinstance(line, tree.Define) and (line.parameters or key not in MEANINGS):
            return self._written_out(line, given, at)
        function = things.function(call)
        if function in _PERSONAL or (key in things.tables and things.variables[key].per_player):
            return tree.Owned(NOWHERE, at.me, call)
        if function == "count" and self._no_such_face(given[1]):
            return tree.Number(NOWHERE, 0)
        return self._folded(call)

    def call(self, node: tree.Call, given: list[tree.Value]) -> tree.Value:
        """A function of values that are rewritten already."""
        return self._call(node, given, Context())

    def _written_out(self, line: tree.Define, given: list[tree.Value], at: Context) -> tree.Value:
        keys = [name.key for name in line.parameters]
        value = self(line.value, at.only(dict(zip(keys, given, strict=True))))
        if isinstance(value, tree.Number | tree.Truth):
            return value
        anywhere, parameters = Context(), []
        for name, each in zip(line.parameters, given, strict=True):
            parameters.append(
                anywhere.point(self._as_a_key(name, line.value), self.things.type(each))
            )
            anywhere = anywhere.bind({name.key: parameters[-1]})
        general = partial(self, line.value, anywhere)
        sentence = self.authors.sentence(line) or None
        owner = at.me if at.me is not YOU and any(part is at.me for part in value.walk()) else YOU
        parts = (tuple(given), tuple(parameters), general, owner)
        return Named(NOWHERE, line.name.text, value, sentence, *parts)

    def _conditional(self, node: tree.Conditional, at: Context) -> tree.Value:
        condition, inner = self.condition(node.condition, at)
        value = self(node.value, inner)
        if is_truth(condition, True):
            return value
        kind = self.things.type(value)
        otherwise = self(node.otherwise, at) if node.otherwise else _nothing(kind)
        if is_truth(condition, False) or (is_number(value, 0) and is_number(otherwise, 0)):
            return otherwise
        if kind is Type.TRUTH and is_truth(otherwise, False):
            return _gathered(tree.Both, [condition, value])
        if isinstance(otherwise, tree.Conditional):  # a list of cases is plainest as it is
            return tree.Conditional(NOWHERE, value, condition, otherwise)
        if is_truth(value, False):
            return _gathered(tree.Both, [negation(condition), otherwise])
        if is_truth(value, True):
            return _gathered(tree.Either, [condition, otherwise])
        return tree.Conditional(NOWHERE, value, condition, otherwise)

    def _arithmetic(self, node: tree.Arithmetic, at: Context) -> tree.Value:
        first, steps = self(node.first, at), list[tuple[str, tree.Value]]()
        for sign, part in node.steps:
            value = self(part, at)
            if is_number(value, 0 if sign in "+-" else 1):
                continue
            if not steps and sign in "+*" and is_number(first, 0 if sign == "+" else 1):
                first = value
            elif not steps and isinstance(first, tree.Number) and isinstance(value, tree.Number):
                first = self._folded(tree.Arithmetic(NOWHERE, first, ((sign, value),)))
            else:
                steps.append((sign, value))
        whole = tree.Arithmetic(NOWHERE, first, tuple(steps)) if steps else first
        factors = [first, *(value for sign, value in steps if sign == "*")]
        is_product = steps and steps[0][0] in "*/" and self.things.type(whole) is Type.NUMBER
        if is_product and any(is_number(factor, 0) for factor in factors):
            return tree.Number(NOWHERE, 0)
        return whole


def negation(node: tree.Value) -> tree.Value:
    if isinstance(node, tree.Truth):
        return tree.Truth(NOWHERE, not node.value)
    return node.value if isinstance(node, tree.Not) else tree.Not(NOWHERE, node)


def _gathered(kind: type[tree.Both | tree.Either], parts: Sequence[tree.Value]) -> tree.Value:
    """`and` or `or` of the parts, without those that are known."""
    decisive = kind is tree.Either
    if any(is_truth(part, decisive) for part in parts):
        return tree.Truth(NOWHERE, decisive)
    left: list[tree.Value] = []
    for part in parts:
        if isinstance(part, kind):
            left += part.conditions
        elif not isinstance(part, tree.Truth):
            left.append(part)
    if len(left) > 1:
        return kind(NOWHERE, tuple(left))
    return left[0] if left else tree.Truth(NOWHERE, not decisive)


def _nothing(kind: Type) -> tree.Value:
    """What a value with no `else` is when its condition fails."""
    if kind in NUMERIC:
        return tree.Number(NOWHERE, 0)
    if kind is Type.TRUTH:
        return tree.Truth(NOWHERE, False)
    return Said(NOWHERE, "nobody" if kind in (Type.PLAYER, Type.PLAYERS) else "none", kind)


def _with(node: tree.Value, **parts: Any) -> tree.Value:
    """As `replace`, where the new parts are of the rewritten tree's own kinds."""
    return replace(node, **parts)
