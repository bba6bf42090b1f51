"""Prove that no rule tells a player of a secret that they have not seen.

The program is followed along every path, keeping for each value who is sure to know it. Paths
are kept apart by which actions are on offer, since `then` is how rules say what has been seen.
"""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from dicelang.dsl.compile.writer import WHOLE_TABLE
from dicelang.dsl.core.instructions import (
    Branch,
    Decide,
    Draw,
    Instruction,
    Set,
    Tell,
    Throw,
    successors,
    written,
)
from dicelang.dsl.core.ruleset import Action, Strategy
from dicelang.dsl.core.values import (
    ASKER,
    ME,
    MYSELF,
    OFFERED,
    Choose,
    Const,
    Expr,
    Op,
    Read,
    Type,
    Var,
)
from dicelang.dsl.diagnostics import Diagnostic, RulesError, in_order
from dicelang.dsl.source import Span


class Known(IntEnum):
    NOBODY = 0
    PLAYER = 1  # the one whose turn it is
    ALL = 2


class Shown(NamedTuple):
    """One player's secret is open to all, until it or anything that `whose` `reads` changes."""

    var: Var
    whose: object  # as `_form` gives it
    reads: frozenset[Var]


# Who knows a variable (mine, or the others'), or the outcome of the branch at some place; and
# which secret is the cause. What is known to all is left out. A secret's `seen` variable is a key
# for as long as it may have been shown to someone; a `Shown`, only if it holds on every path.
Fact = tuple[Known, str]
Facts = dict[tuple[Var, bool] | int | Shown, Fact]
_PUBLIC = (Known.ALL, "")
_ASKING = (Known.ALL, "ask")  # stands under ASKER while the turn may be set aside
_SHAPE_ONLY = ("size", "unthrown")  # what anyone can tell from outside the cup
_BY_SIZE = ("join", "put back", "repeat", "take")  # whose size follows from their arguments' sizes


def check(
    code: Sequence[Instruction],
    actions: Sequence[Action],
    variables: Sequence[Var],
    strategies: Sequence[Strategy],
) -> tuple[Diagnostic, ...]:
    """Raises RulesError for a rule that would tell. Returns the places where public state leaks."""
    hidden = {var.seen: var for var in variables if var.seen}
    if not hidden and not any(pick.secret for action in actions for pick in action.picks):
        return ()
    walker = _Walker(code, actions, hidden, strategies)
    states: dict[tuple[int, int], Facts] = {(0, -1): {}}
    pending = [(0, -1)]
    while pending:
        at, offered = pending.pop()
        for place, facts in walker.step(at, offered, dict(states[at, offered])):
            old = states.get(place)
            if (merged := facts if old is None else _either(old, facts)) != old:
                states[place] = merged
                pending.append(place)
    if errors := [found for found in walker.found if found.severity == "error"]:
        raise RulesError(*in_order(errors))
    return in_order(walker.found)


def _either(old: Facts, new: Facts) -> Facts:
    """What is sure where two paths meet."""
    return {
        key: min(old.get(key, _PUBLIC), new.get(key, _PUBLIC), fact)
        for key, fact in (old | new).items()
        if not isinstance(key, Shown) or (key in old and key in new)
    }


def _form(value: Expr) -> object:
    """Equal for two values only if they are worked out alike."""
    match value:
        case Const(value=own) | Read(var=own) | Op(name=own):
            return value.type, own, *map(_form, value.parts)
        case Choose():
            return tuple(map(_form, value.parts))
    return value


def _knows(value: Expr, facts: Facts, memo: dict[Expr, Fact]) -> Fact:
    if value not in memo:
        if isinstance(value, Op) and value.name in _SHAPE_ONLY:
            found = [_knows_size(value.args[0], facts, memo)]
        else:
            found = [_knows(part, facts, memo) for part in value.parts]
        if isinstance(value, Read) and not _is_shown(value, facts):
            rows = (True,) if value.who in (None, MYSELF) else (True, False)
            found += [facts.get((value.var, mine), _PUBLIC) for mine in rows]
        memo[value] = min(found, default=_PUBLIC)
    return memo[value]


def _is_shown(value: Read, facts: Facts) -> bool:
    who = value.who
    return bool(value.var.seen and who and Shown(value.var, _form(who), who.reads) in facts)


def _knows_size(dice: Expr, facts: Facts, memo: dict[Expr, Fact]) -> Fact:
    """Who knows how many dice these are: all do of a place or a pick, but not of `showing(...)`."""
    parts = dice.parts
    if isinstance(dice, Op) and dice.name in ("like", "die showing"):
        parts = parts[1:]
    elif isinstance(dice, Read):
        if dice.var.scope == "scratch" and (dice.var, False) in facts:
            return facts[dice.var, False]
    elif not isinstance(dice, Choose) and not (isinstance(dice, Op) and dice.name in _BY_SIZE):
        return _knows(dice, facts, memo)
    found = ((_knows_size if p.type is Type.DICE else _knows)(p, facts, memo) for p in parts)
    return min(found, default=_PUBLIC)


def _is_always_legal(action: Action) -> bool:
    sets = (value for pick in action.picks for value in pick.among)
    return not action.guards and all(isinstance(value, Const) for value in sets)


def _deciding(action: Action) -> Iterator[Expr]:
    """What settles whether the action has any legal move. All know if there are dice to pick."""
    tested = {var for guard in action.guards for var in guard.holds.reads}
    yield from (guard.holds for guard in action.guards)
    for pick in action.picks:
        if pick.kind != "some" or pick.var.type is not Type.DICE or pick.var in tested:
            yield from pick.among


class _Walker:
    def __init__(
        self,
        code: Sequence[Instruction],
        actions: Sequence[Action],
        hidden: dict[Var, Var],
        strategies: Sequence[Strategy],
    ) -> None:
        self.code, self.actions, self.hidden = code, actions, hidden
        self.heard = {pick.var for each in actions if not each.sealed for pick in each.picks}
        self.habits = [habit for strategy in strategies for habit in strategy.lines]
        self.found: list[Diagnostic] = []

    def step(self, at: int, offered: int, facts: Facts) -> Iterator[tuple[tuple[int, int], Facts]]:
        instruction = self.code[at]
        ends = []  # of the branches on hidden dice that this instruction stands under
        for key in [key for key in facts if isinstance(key, int)]:
            branch = self.code[key]
            if isinstance(branch, Branch) and key < at < branch.until:
                ends.append(branch.until)
            else:
                del facts[key]
        under = min((fact for key, fact in facts.items() if isinstance(key, int)), default=_PUBLIC)
        memo: dict[Expr, Fact] = {}
        fact = min([under, *(_knows(value, facts, memo) for value in instruction.inputs)])
        span = instruction.span
        self._note_shown(instruction, facts)
        match instruction:
            case Decide(stuck=stuck):
                self._need(under, Known.ALL, span, "whether this is asked")
                yield from self._decide(instruction, offered, facts)
                if stuck is not None:
                    yield (stuck, offered), facts
                return
            case Branch(targets=targets):
                if len(targets) > 1 and fact < _PUBLIC:
                    facts[at] = fact
                elif any(targets[0] > end for end in ends):
                    self._leak(under, span, "whether this happens")
            case Tell(kind="reveal", args=(part,)):
                self._need(under, Known.ALL, span, "whether these dice move")
                if isinstance(part, Read):
                    facts.pop((part.var, True), None)
                    facts.pop((part.var, False), None)
            case Tell(kind="say"):
                self._need(fact, Known.ALL, span, "what is said to everyone")
            case Draw(left=left):
                self._leak(min(under, _knows(left, facts, memo)), span, "how many dice are drawn")
            case Tell(kind="show"):
                self._leak(under, span, "whether this happens")
                self._leak(fact, span, "who is shown what")
            case Tell(kind="unsealed") | Throw():
                self._leak(under, span, "whether this happens")
            case Tell():
                self._leak(fact, span, "this")
            case Set():
                # What an `ask` offers holds for its decision alone.
                following = self.code[at + 1]
                asks = isinstance(following, Decide) and following.span
                if instruction.var is OFFERED and isinstance(instruction.value, Const) and not asks:
                    offered = instruction.value.value
                self._set(instruction, fact, under, facts)
        for target in successors(self.code, at, ()):
            yield (target, offered), facts

    def _note_shown(self, step: Instruction, facts: Facts) -> None:
        if isinstance(step, Set) and step.var in self.hidden and step.value is WHOLE_TABLE:
            if step.who:
                facts[Shown(self.hidden[step.var], _form(step.who), step.who.reads)] = _PUBLIC
            return
        for key in [key for key in facts if isinstance(key, Shown)]:
            if isinstance(step, Decide) or {key.var, key.var.seen, *key.reads} & {*written(step)}:
                del facts[key]

    def _decide(
        self, step: Decide, offered: int, facts: Facts
    ) -> Iterator[tuple[tuple[int, int], Facts]]:
        lasting: Facts = {
            key: fact
            for key, fact in facts.items()
            if not isinstance(key, int | Shown) and (key[0].seen or key[0] in (*self.hidden, ASKER))
        }
        open_ = {
            index: action
            for index, action in enumerate(self.actions)
            if action.entry in step.entries and (action.asked or offered >> index & 1)
        }
        if step.stuck is not None:
            self._check_passing_over(step, list(open_.values()), lasting)
        for index, action in open_.items():
            own = dict(lasting)
            for pick in action.picks:
                fact = min(_knows(value, own, {}) for value in pick.among)
                self._need(fact, Known.PLAYER, action.span, f"what `{action.name}` can pick")
                if pick.secret:  # even how many dice it is
                    own[pick.var, True] = own[pick.var, False] = (Known.PLAYER, pick.var.name)
                elif pick.kind == "some" and fact < _PUBLIC:
                    own[pick.var, True] = fact
                self._keep(pick.var, own.get((pick.var, True), _PUBLIC), action.span)
            for habit in (habit for habit in self.habits if habit.action == index):
                for part in filter(None, (habit.condition, habit.merit)):
                    self._need(_knows(part, own, {}), Known.PLAYER, habit.span, "this strategy")
            for guard in action.guards:
                for value in (guard.holds, *guard.reason):
                    if isinstance(value, Expr):
                        what = f"whether `{action.name}` is allowed, or why not,"
                        self._need(_knows(value, own, {}), Known.PLAYER, guard.span, what)
            yield (action.entry, offered), own

    def _check_passing_over(self, step: Decide, actions: Sequence[Action], facts: Facts) -> None:
        """Everyone can see that a player has no move to make."""
        if any(map(_is_always_legal, actions)):
            return
        for action in actions:
            fact = min((_knows(value, facts, {}) for value in _deciding(action)), default=_PUBLIC)
            if fact < _PUBLIC:
                message = f"a secret leaks: whether there is any legal move depends on `{fact[1]}`"
                hint = "Offer a move with no `only if` as well, such as `action pass: do nothing`."
                self.found.append(Diagnostic(step.span or action.span, message, hint, "warning"))
                return

    def _set(self, instruction: Set, fact: Fact, under: Fact, facts: Facts) -> None:
        var, value, span = instruction.var, instruction.value, instruction.span
        if var.scope == "held":
            if under == _PUBLIC:  # or else the `ask` itself is at fault
                self._keep(var, fact, span)
        elif var.scope == "scratch":
            size = _knows_size(value, facts, {}) if var.type is Type.DICE else fact
            for mine in (True, False):
                facts.pop((var, mine), None)
                if fact < _PUBLIC and (mine or min(size, under) < _PUBLIC):
                    facts[var, mine] = fact
        elif var in self.hidden:
            hides = isinstance(value, Const) and not value.value
            if not hides or (var, True) in facts or self.hidden[var].type is Type.DICE:
                self._leak(under, span, "whether this happens")
            if not hides and not isinstance(value, Read):
                facts[var, True] = (Known.NOBODY, self.hidden[var].name)
            elif instruction.who is None:
                facts.pop((var, True), None)
            self._seen(self.hidden[var], instruction, facts)
        elif var is ME:
            facts.pop((ASKER, True), None)
            if span:
                facts[ASKER, True] = _ASKING
            for dice in self.hidden.values():
                public = (dice, True) not in facts and (dice, False) not in facts
                # One who is asked does not own the turn.
                owned = dice.seen_by_owner and (dice.per_player or span is None)
                for mine in () if public else (True, False):
                    facts[dice, mine] = (Known(mine and owned), dice.name)
        elif var is OFFERED:
            self._need(fact, Known.ALL, span, "what may be played next")
        elif not var.seen:
            self._leak(fact, span, f"`{var.name}`, which everyone can see,")
        elif var.conceals != "all":
            self._leak(_knows_size(value, facts, {}), span, "the number of these dice")
        elif span and fact == _PUBLIC and isinstance(value, Read) and value.var in self.heard:
            message = (
                f"everyone hears `{value.var.name}` with the move, so `{var.name}` is no secret"
            )
            hint = f"Write `in secret` after the pick: `{value.var.name} from ... in secret`."
            self.found.append(Diagnostic(span, message, hint, "warning"))

    def _keep(self, var: Var, fact: Fact, span: Span | None) -> None:
        """Whoever is asked is shown what the rules hold on to meanwhile."""
        if var.scope == "held" and fact < _PUBLIC and span:
            message = f"this depends on `{fact[1]}`, which is secret, and is used after an `ask`"
            hint = "Keep it in a variable that is `hidden` or `seen by owner`."
            self.found.append(Diagnostic(span, message, hint))

    def _seen(self, dice: Var, instruction: Set, facts: Facts) -> None:
        value, who = instruction.value, instruction.who
        sure = who in (None, MYSELF)
        if isinstance(value, Read) and value.var is instruction.var:  # copied to a partner
            if (dice, True) in facts:
                facts[dice, False] = (Known.NOBODY, dice.name)
            return
        for mine in (True,) if who is MYSELF or not dice.per_player else (True, False):
            old = facts.get((dice, mine), _PUBLIC)[0]
            if isinstance(value, Const):
                new = Known.ALL if value.value else Known.NOBODY
            elif isinstance(value, Op) and value.name == "union":
                new = max(old, Known(value.args[1].parts == (MYSELF,)))
            else:
                new = min(old, Known.PLAYER)
            owned = mine and dice.seen_by_owner and (dice.per_player or (ASKER, True) not in facts)
            new = max(new if sure else min(old, new), Known(owned))
            facts.pop((dice, mine), None)
            if new < Known.ALL:
                facts[dice, mine] = (new, dice.name)

    def _need(self, fact: Fact, needed: Known, span: Span | None, what: str) -> None:
        if fact[0] < needed and span:
            who, to = ("the player", "me") if needed is Known.PLAYER else ("someone", "everyone")
            message = f"{what} depends on `{fact[1]}`, which {who} may not have seen"
            self.found.append(Diagnostic(span, message, self._hint(fact[1], to)))

    def _leak(self, fact: Fact, span: Span | None, what: str) -> None:
        if fact < _PUBLIC and span:
            dice = any(
                var.name == fact[1] and var.type is Type.DICE for var in self.hidden.values()
            )
            message = (
                f"{'hidden dice leak' if dice else 'a secret leaks'}: {what} depends on `{fact[1]}`"
            )
            self.found.append(Diagnostic(span, message, self._hint(fact[1], "everyone"), "warning"))

    def _hint(self, name: str, to: str) -> str:
        if all(var.name != name for var in self.hidden.values()):
            return "Put the pick in a variable that is `seen by owner`, and `show` that first."
        each = any(var.name == name and var.per_player for var in self.hidden.values())
        owners = "everyone's " if each else ""
        return f"Write `show {owners}{name} to {to}` before this can happen."
