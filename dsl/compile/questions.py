"""Lower a question about dice: an expression in which written dice, such as `3d6`, are thrown.

Each written pool becomes a Local that nothing binds, and is described beside the expression. Such
a question may have more dice than the game has room for, and kinds that it lacks. So the rules are
lowered again with wide counts, and the new kinds are packed after their own.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from dicelang.dsl.compile import expressions, lower
from dicelang.dsl.compile.scope import Scope
from dicelang.dsl.core.dice import Die, Packing
from dicelang.dsl.core.ruleset import Ruleset
from dicelang.dsl.core.values import Expr, Local, Op, Type, number, walk
from dicelang.dsl.diagnostics import mistake
from dicelang.dsl.source import Source, Span, fold
from dicelang.dsl.syntax import tree
from dicelang.dsl.syntax.parser import parse, parse_value

_BITS = 14  # of a count: room for a long chain of dice that are thrown again


class Written(NamedTuple):
    """`times` lots of these dice, each thrown again and added for as long as it shows `again`."""

    dice: tuple[Die, ...]
    times: Expr
    again: int | None
    span: Span


@dataclass(frozen=True, eq=False)
class Question:
    """`value` belongs to `rules`, which differ from the `game` only in how dice are packed."""

    game: Ruleset
    rules: Ruleset
    value: Expr
    written: Mapping[Local, Written]
    node: tree.Value

    @property
    def inputs(self) -> list[Expr]:
        return [self.value, *(pool.times for pool in self.written.values())]

    def repacked(self, state: Sequence[int], seats: int) -> list[int]:
        """A state of the game, as `value` reads it."""
        result, unit = list(state), self.rules.packing.unit
        for var in self.game.variables if self.rules is not self.game else ():
            for slot in self.game.slots(var, seats) if var.type is Type.DICE else ():
                sides = self.game.packing.each(state[slot])
                result[slot] = sum(unit(side.die, side.face) for side in sides)
        return result


def question(game: Ruleset, text: str, players: tuple[str, ...]) -> Question:
    """A box's name stands for its worth, and written dice alone for their total."""
    if (box := fold("_".join(text.split()))) in (fold(each.name) for each in game.boxes):
        text = f"worth({box})"
    source = Source("expression", text)
    node = parse_value(Span(source, 0, len(source.text)))
    pools = _Pools(game, node)
    if not pools.nodes:
        value = game.expression(node, players)
        if not any(
            isinstance(part, Op) and part.name in ("join", "repeat") for part in walk(value)
        ):
            return Question(game, game, value, {}, node)

    wide, scope = _widened(game)
    kinds = {die.name: die for die in wide.packing.kinds}
    for sides in (each.sides for each in node.walk() if isinstance(each, tree.Dice)):
        kinds.setdefault(f"d{sides}", Die(f"d{sides}", tuple(range(1, sides + 1)), {}))
    program = replace(scope.program, packing=Packing(list(kinds.values()), _BITS))
    program.score, program.filled = wide.score, wide.filled
    value = lower.expression(replace(scope, program=program, lower=pools.lower), node, players)
    if value.type is Type.DICE and pools.written:
        value = program.op("total", Type.NUMBER, value, at=node.span)
    pools.check_copies(value)
    pools.check_faces(value, game)
    return Question(game, replace(wide, packing=program.packing), value, pools.written, node)


@lru_cache(maxsize=8)
def _widened(game: Ruleset) -> tuple[Ruleset, Scope]:
    return lower.with_scope(game.recipe, list(map(parse, game.recipe.sources)), _BITS)


class _Pools:
    """Finds the written dice of one question, and lowers each to the same Local at every use."""

    def __init__(self, game: Ruleset, root: tree.Value) -> None:
        self.source = root.span.source
        self.written: dict[Local, Written] = {}
        self._locals: dict[tree.Node, Local] = {}
        self._kinds = {fold(name.name) for name in game.names if name.kind == "die"}
        samples = {each for node in root.walk() for each in _not_thrown(node)}
        self.nodes = {node for node in root.walk() if node not in samples and self._is_pool(node)}
        self.nodes |= {node for node in root.walk() if isinstance(node, tree.Again)}
        for node in root.walk():
            if isinstance(node, tree.Over) and not self.nodes.isdisjoint(node.body.walk()):
                names = {each.key for each in node.body.walk() if isinstance(each, tree.Name)}
                if node.member.key not in names:
                    hint = "Write each throw out, or go through dice: `count(f > 4 for f in 6d6)`."
                    raise mistake(node.span, "dice before `for` are thrown only once", hint)

    def _is_pool(self, node: tree.Node) -> bool:
        match node:
            case tree.Name():
                return node.key in self._kinds
            case tree.Again():
                return self._is_pool(node.dice)
            case tree.Arithmetic() if all(sign == "*" for sign, _ in node.steps):
                return sum(map(self._is_pool, _parts(node))) == 1
        return isinstance(node, tree.Dice)

    def lower(self, scope: Scope, node: tree.Value) -> Expr:
        if node not in self.nodes:
            return expressions.lower(scope, node)
        pool = self._pool(scope, node)
        local = self._locals.setdefault(node, Local(Type.DICE))
        first = self.written.setdefault(local, pool)
        if first.again != pool.again or not _alike(first.times, pool.times):
            hint = "Write each throw out, such as `total(1d6) + total(2d6)`."
            raise mistake(node.span, "these dice cannot change as `for` goes on", hint)
        return local

    def _pool(self, scope: Scope, node: tree.Value) -> Written:
        if isinstance(node, tree.Again):
            return self._again(scope, node)
        if isinstance(node, tree.Arithmetic):
            pool = self._pool(scope, next(filter(self._is_pool, _parts(node))))
            times = pool.times
            for part in (part for part in _parts(node) if not self._is_pool(part)):
                factor = scope.value(part, Type.NUMBER)
                times = scope.op("multiply", Type.NUMBER, times, factor, at=node.span)
            if times.free - self.written.keys():
                raise mistake(node.span, "the number of dice cannot depend on a letter or a `for`")
            return pool._replace(times=times, span=node.span)
        dice = replace(scope, lower=expressions.lower).constant(node, Type.DICE).value
        return Written(tuple(scope.program.packing.waiting(dice)), number(1), None, node.span)

    def _again(self, scope: Scope, node: tree.Again) -> Written:
        if not self._is_pool(node.dice):
            hint = "Write them out, one kind at a time: `3d6 again on 6`."
            raise mistake(node.dice.span, "only written dice can be thrown again here", hint)
        pool, face = self._pool(scope, node.dice), scope.number(node.face)
        if pool.again is not None:
            raise mistake(node.span, "dice are thrown again on one face only")
        for die in pool.dice[:1]:
            if face not in die.sides:
                raise mistake(node.face.span, f"`{die.name}` has no face `{node.face.wording}`")
            if set(die.sides) == {face}:
                raise mistake(node.span, "this die would be thrown again for ever")
        return pool._replace(again=face, span=node.span)

    def check_copies(self, value: Expr) -> None:
        """`2 * top(4d6, 3)` could be two throws, one throw twice over, or twice its total."""
        for part in walk(value):
            if isinstance(part, Op) and part.name == "repeat" and part.span:
                is_thrown = not part.args[0].free.isdisjoint(self.written)
                if is_thrown and part.span.source is self.source:
                    hint = "Write each throw out, or multiply a number: `2 * total(...)`."
                    raise mistake(part.span, "it is not clear how often these are thrown", hint)

    def check_faces(self, value: Expr, game: Ruleset) -> None:
        """A named face counts as a number, which a kind that the game lacks may show as well."""
        for part in walk(value):
            if isinstance(part, Op) and part.name == "join" and part.span:
                dice = [
                    die for own in part.free & self.written.keys() for die in self.written[own].dice
                ]
                if any(var.type is Type.DICE for var in part.reads):
                    dice += game.packing.kinds
                named = {face: label for die in dice for face, label in die.labels.items()}
                for face in named.keys() & {f for die in dice if not die.labels for f in die.sides}:
                    message = f"the faces `{named[face]}` and `{face}` would both count as {face}"
                    raise mistake(part.span, message, "Ask about these kinds of dice apart.")


def _parts(node: tree.Arithmetic) -> list[tree.Value]:
    return [node.first, *(part for _, part in node.steps)]


def _not_thrown(node: tree.Node) -> list[tree.Node]:
    """Where a die only names its kind: `count(hand, red)`, `[red:6]`."""
    if isinstance(node, tree.Call) and node.name.key in ("count", "showing"):
        samples = [each for each in node.arguments[1:] if not isinstance(each, tree.Call)]
        return [part for sample in samples for part in _kinds_in(sample)]
    return [node.kind] if isinstance(node, tree.Side) else []


def _kinds_in(sample: tree.Value) -> list[tree.Node]:
    if isinstance(sample, tree.Arithmetic):
        return [sample, *(each for part in _parts(sample) for each in _kinds_in(part))]
    return [sample]


def _alike(a: Expr, b: Expr) -> bool:
    """Whether two lowerings of one node came out the same."""
    same_top = all(getattr(a, key, None) == getattr(b, key, None) for key in ("value", "var"))
    return same_top and len(a.parts) == len(b.parts) and all(map(_alike, a.parts, b.parts))
