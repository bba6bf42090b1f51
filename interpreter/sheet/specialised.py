"""The rules that can happen under the options in force, each as one block of statements.

Routines and their hooks are written out where they run. Taking a rule away may leave a variable
that never changes, which settles more conditions, so the rewriting is repeated until it rests.
"""

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from dicelang.dsl.compile.variants import EVENTS
from dicelang.dsl.core.ruleset import Ruleset
from dicelang.dsl.core.values import MEMBER, Type
from dicelang.dsl.source import Source
from dicelang.dsl.syntax import tree
from dicelang.interpreter.sheet import offers
from dicelang.interpreter.sheet.english import plural, quoted
from dicelang.interpreter.sheet.nodes import (
    LAST,
    NOWHERE,
    STARTER,
    YOU,
    Afterwards,
    Block,
    Branch,
    Called,
    End,
    Note,
    Said,
    Told,
    always_ends,
    is_number,
    is_truth,
    key_of,
    statements,
    within,
)
from dicelang.interpreter.sheet.symbols import SymbolTable
from dicelang.interpreter.sheet.values import NOUNS, Context, Rewriter, says_something

_ME = {"game start": STARTER, "round start": STARTER, "round end": LAST, "game end": LAST}
_READERS: tuple[type[tree.Line], ...] = (tree.Categories, tree.Combos, tree.Threshold, tree.Winner)
_READERS += (tree.Hands, tree.ScoreIs, tree.SitOut)
_GUARDS = (tree.OnlyIf, tree.AtMost)


@dataclass(frozen=True)
class Move:
    """An action. `picks` are the words for each, and `guards` keep their `explain` lines."""

    line: tree.Action
    picks: tuple[Said, ...]
    contexts: tuple[Context, ...]  # the one in which each pick is made
    guards: tuple[tree.OnlyIf | tree.AtMost, ...]
    body: Block


class SpecialisedRules:
    """`events` has a block for each `on` event, and `moves` the actions that can be played."""

    def __init__(self, rules: Ruleset, unheard: Container[Source] = ()) -> None:
        self.rules, self.things = rules, SymbolTable(rules, unheard)
        self._after_throw = False
        settled: dict[str, tree.Value] = {}
        while True:
            self.rewrite = Rewriter(self.things, settled)
            self.sentence = self.rewrite.authors.sentence
            self.events = {e: self._hooks(f"on {e}", Context(_ME.get(e, YOU))) for e in EVENTS}
            moves = {line.name.key: self._move(line) for line in self.things.each(tree.Action)}
            bodies = {key: move.body for key, move in moves.items() if _is_possible(move)}
            self.offers = offers.work_out(self.things, self.events, bodies)
            self.moves = {key: moves[key] for key in self.offers.playable}
            self._changes: dict[str, list[tree.Statement]] = {}
            for line in self.statements():
                for key in dict.fromkeys(map(key_of, tree.targets(line))):
                    self._changes.setdefault(key, []).append(line)
            if not (unchanging := dict(self._unchanging())):
                break
            settled = settled | unchanging

    def statements(self) -> Iterator[tree.Statement]:
        for block in (*self.events.values(), *(move.body for move in self.moves.values())):
            yield from statements(block)

    def has(self, *kinds: type[tree.Statement]) -> bool:
        return any(isinstance(line, kinds) for line in self.statements())

    def is_used_often(self, key: str) -> bool:
        """Whether a routine runs in several places. One that is a turn's whole start does not
        count, since a move can simply go back to step 1."""
        start = self.events["turn start"]
        if len(start) == 1 and isinstance(start[0], Called) and start[0].key == key:
            return False
        lines = within(self.rules.declarations)
        return sum(isinstance(line, tree.Do) and line.name.key == key for line in lines) > 1

    def general(self, routine: tree.Doing, call: Called) -> tuple[list[Said], Block]:
        """Return words for a routine's values, and its lines for any such values."""
        at, parameters = Context(), []
        names = routine.parameters if isinstance(routine, tree.Routine) else ()
        for name, value in zip(names, call.given, strict=True):
            kind = self.things.type(value)
            is_nameless = kind is Type.PLAYER and not says_something(name)
            said = Said(NOWHERE, quoted(name.text), kind)
            parameters.append(at.point(name, kind) if is_nameless else said)
            at = at.bind({name.key: parameters[-1]})
        return parameters, self._perform(routine, at)

    def changes(self, key: str) -> list[tree.Statement]:
        """The statements that change a variable, other than by putting it back to its start."""
        return [line for line in self._changes.get(key, ()) if not isinstance(line, tree.Reset)]

    def _unchanging(self) -> Iterator[tuple[str, tree.Value]]:
        read = self._read()
        for line in self.things.each(tree.Variable):
            key = line.name.key
            if key in self.things.tables or key in self.rewrite.settled:
                continue
            start = self.rewrite(line.start, Context())
            if not isinstance(start, tree.Number | tree.Truth):
                continue
            same = key != "score" and all(_sets_to(s, start.value) for s in self.changes(key))
            is_shown = self.things.variables[key].label or key == "score"
            is_shown = is_shown and not (key == "score" and self._score_is_idle())
            if same or not (is_shown or key in read):
                yield key, start

    def _score_is_idle(self) -> bool:
        return self.rules.survivor_wins and not self.rules.score.label

    def _read(self) -> set[str]:
        """Return the names that some rule looks at. To change any other variable means nothing."""
        others = [line for line in self.rules.declarations if isinstance(line, _READERS)]
        picks = [pick for move in self.moves.values() for pick in move.line.picks]
        lines = self.rewrite.authors.named([*others, *picks])
        blocks = [*self.events.values(), *(m.guards + m.body for m in self.moves.values())]
        nodes = (node for block in blocks for node in within(block))
        named = Counter(node.key for node in nodes if isinstance(node, tree.Name))
        in_rules = {key for key in named if named[key] > len(self._changes.get(key, ()))}
        return in_rules | {line.name.key for line in lines if isinstance(line, tree.Variable)}

    def _move(self, line: tree.Action) -> Move:
        at, picks, contexts = Context(), [], []
        for pick in line.picks:
            contexts.append(at)
            picks.append(self._pick(pick, at))
            at = at.bind({pick.name.key: picks[-1]})
        guards: list[Any] = []
        for owner in (line, *self.things.hooks.get(f"before {line.name.key}", [])):
            guards += [self._parts(each, at) for each in owner.body if isinstance(each, _GUARDS)]
        guards = [each for each in guards if not is_truth(getattr(each, "condition", None), True)]
        return Move(line, tuple(picks), tuple(contexts), tuple(guards), self._perform(line, at))

    def _pick(self, pick: tree.Pick, at: Context) -> Said:
        if isinstance(pick.among, tree.SomeOf):
            kind = self.things.type(self.rewrite(pick.among.whole, at))
            noun = plural(NOUNS.get(MEMBER[kind], "number")) if kind in MEMBER else "dice"
            return Said(NOWHERE, f"the chosen {noun}", kind)
        kind = Type.NUMBER
        if isinstance(pick.among, tree.Value):
            kind = self.things.member_type(self.rewrite(pick.among, at))
        return at.point(pick.name, kind, "the chosen")

    def _perform(self, line: tree.Doing, at: Context) -> Block:
        block = self._hooks(f"before {line.name.key}", at) + self._told(line, line.body, at)
        after = self._hooks(f"after {line.name.key}", at)
        if after and any(isinstance(each, End) for each in statements(block)):
            return (*block, Afterwards(NOWHERE, after))
        return block + after

    def _hooks(self, key: str, at: Context) -> Block:
        block: Block = ()
        for hook in self.things.hooks.get(key, []):
            block += () if always_ends(block) else self._told(hook, hook.body, at)
        return block

    def _told(self, line: tree.Line, body: Block, at: Context) -> Block:
        return self._in_own_words(line, self._block(body, at))

    def _in_own_words(self, line: tree.Line, block: Block) -> Block:
        sentence = self.sentence(line)
        is_spoken = isinstance(line, tree.Say | tree.DoNothing)
        if sentence is None or not (block or is_spoken):
            return block
        return (Told(NOWHERE, sentence, block),)

    def _block(self, lines: Block, at: Context) -> Block:
        done: list[tree.Statement] = []
        for number, line in enumerate(lines):
            made: Block
            if isinstance(line, tree.Let):
                made, value = self._note(line.name, self.rewrite(line.value, at), at, ())
                at = at.bind({line.name.key: value})
                made = self._in_own_words(line, made)
            elif isinstance(line, tree.If):
                made = self._branch(lines[number:], at)
            elif isinstance(line, (tree.ElseIf, tree.Else, *_GUARDS)):
                continue
            else:
                made = self._in_own_words(line, self._statement(line, at))
            done += made
            if always_ends(made):
                break
        return tuple(done)

    def _branch(self, lines: Block, at: Context) -> Block:
        """The first of these lines, with the `else` lines that follow it."""
        line = lines[0]
        if isinstance(line, tree.Else):
            return self._told(line, line.body, at)
        assert isinstance(line, tree.If | tree.ElseIf)
        goes_on = lines[1:] and isinstance(lines[1], tree.ElseIf | tree.Else)
        condition, inner = self.rewrite.condition(line.condition, at)
        if is_truth(condition, True):
            return self._told(line, line.body, inner)
        otherwise = self._branch(lines[1:], at) if goes_on else ()
        if is_truth(condition, False):
            return otherwise
        body, sentence = self._block(line.body, inner), self.sentence(line)
        if not (body or otherwise or sentence):
            return ()
        return (Branch(NOWHERE, condition, body, otherwise, sentence),)

    def _statement(self, line: tree.Statement, at: Context) -> Block:
        if isinstance(line, tree.Say | tree.DoNothing):
            return ()
        if any(key_of(place) in self.rewrite.settled for place in tree.targets(line)):
            return ()
        match line:
            case tree.Do():
                return self._routine(line, at)
            case tree.While():
                condition, body = self.rewrite(line.condition, at), self._block(line.body, at)
                idle = is_truth(condition, False) or not body
                return () if idle else (replace(line, condition=condition, body=body),)
            case tree.ForEach():
                among = self.rewrite(line.among, at)
                member: Any = self.rewrite.member(line.member, among, at)
                at = at.bind({line.member.key: member})
                order = tuple(replace(r, value=self.rewrite(r.value, at)) for r in line.order or ())
                body = self._block(line.body, at)
                made = replace(line, member=member, among=among, order=order, body=body)
                return (made,) if body else ()
            case tree.SortSeats():
                return (replace(line, order=self.rewrite.order(line.order, at)),)
            case tree.Throw() if not self._after_throw:
                self._after_throw = True
                after = self._hooks("after throw", at.only({}))
                self._after_throw = False
                return (self._parts(line, at), *after)
        plain = self._parts(line, at)
        idle = isinstance(plain, tree.Add | tree.Subtract) and is_number(plain.value, 0)
        return () if idle and self.things.type(tree.targets(plain)[0]) is Type.NUMBER else (plain,)

    def _parts(self, line: tree.Statement, at: Context) -> tree.Statement:
        """The same line with each of its values rewritten, those in a reason too."""
        new: dict[str, Any] = {}
        for name in (each.name for each in fields(line) if each.name != "explanation"):
            part = getattr(line, name)
            if isinstance(part, tree.Value):
                new[name] = self.rewrite(part, at)
            elif isinstance(part, tree.Text):
                pieces = (p if isinstance(p, str) else self.rewrite(p, at) for p in part.pieces)
                new[name] = replace(part, pieces=tuple(pieces))
        return replace(line, **new)

    def _routine(self, line: tree.Do, at: Context) -> Block:
        routine = self.things.doings[line.name.key]
        assert isinstance(routine, tree.Routine)
        notes: Block = ()
        run = list(within([line, *self.rewrite.authors.named([line])]))
        inner, fixed = at.only({}), self._left_alone(run)
        explained = any(isinstance(each, tree.Line) and self.sentence(each) for each in run[1:])
        for name, argument in zip(routine.parameters, line.arguments, strict=True):
            value = self.rewrite(argument, at)
            # An author's sentence in the routine will say `that player`, whoever that is.
            spoken_of = explained and self.things.type(value) is Type.PLAYER
            note, value = self._note(name, value, inner, None if spoken_of else fixed)
            notes, inner = notes + note, inner.bind({name.key: value})
        body = self._perform(routine, inner)
        given = tuple(self.rewrite(each, at) for each in line.arguments)
        return (Called(NOWHERE, notes + body, given, routine.name.key),) if body else ()

    def _note(
        self, name: tree.Name, value: tree.Value, at: Context, fixed: Sequence[str] | None
    ) -> tuple[Block, tree.Value]:
        """A value may stand for its name only if it is short and cannot change meanwhile.

        `fixed` are the names that cannot; with None, the value gets a name in any case.
        """
        parts = list(value.walk())
        plain = (tree.Number, tree.Truth, Said, tree.Negative, tree.Owned, tree.Call)
        steady = fixed is not None and all(
            isinstance(p, plain) or key_of(p) in fixed for p in parts
        )
        if steady and len(parts) < 6:
            return (), value
        kind = self.things.type(value)
        if kind is Type.PLAYER:
            said = at.point(name, kind, "the" if says_something(name) else "that")
        else:
            words = quoted(name.text)
            while words in at.taken:
                words = f"the new {words}"
            said = Said(NOWHERE, words, kind)
        return (Note(NOWHERE, said, value),), said

    def _left_alone(self, lines: Sequence[tree.Node]) -> list[str]:
        """The names whose meaning these lines cannot change."""
        things = self.things
        changed = {key_of(place) for line in lines for place in tree.targets(line)} | {"score"}
        if any(isinstance(line, tree.Ask) for line in lines):
            return []
        if any(isinstance(line, tree.Throw) for line in lines):
            changed |= {key for key, var in things.variables.items() if var.type is Type.DICE}
        return [key for key in (*things.variables, "total", "size", "count") if key not in changed]


def _is_possible(move: Move) -> bool:
    return not any(
        is_truth(each.condition, False)
        if isinstance(each, tree.OnlyIf)
        else is_number(each.times, 0)
        for each in move.guards
    )


def _sets_to(line: tree.Statement, value: int) -> bool:
    match line:
        case tree.Set(value=tree.Number(value=new) | tree.Truth(value=new)):
            return new == value
    return False
