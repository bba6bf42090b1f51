"""Who is sure to know a value, at some point in the rules. `concealment` keeps these facts."""

from enum import IntEnum
from typing import NamedTuple

from dicelang.dsl.core.values import (
    MYSELF,
    Choose,
    Const,
    Expr,
    Op,
    Read,
    Type,
    Var,
)


class Known(IntEnum):
    NOBODY = 0
    PLAYER = 1  # the one whose turn it is
    ALL = 2


class Shown(NamedTuple):
    """One player's secret is open to all, until it or anything that `whose` `reads` changes."""

    var: Var
    whose: object  # as `form` gives it
    reads: frozenset[Var]


# Who knows a variable (mine, or the others'), or the outcome of the branch at some place; and
# which secret is the cause. What is known to all is left out. A secret's `seen` variable is a key
# for as long as it may have been shown to someone; a `Shown`, only if it holds on every path.
Fact = tuple[Known, str]
Facts = dict[tuple[Var, bool] | int | Shown, Fact]
PUBLIC = (Known.ALL, "")
_SHAPE_ONLY = ("size", "unthrown")  # what anyone can tell from outside the cup
_BY_SIZE = ("join", "put back", "repeat", "take")  # whose size follows from their arguments' sizes


def either(old: Facts, new: Facts) -> Facts:
    """What is sure where two paths meet."""
    return {
        key: min(old.get(key, PUBLIC), new.get(key, PUBLIC), fact)
        for key, fact in (old | new).items()
        if not isinstance(key, Shown) or (key in old and key in new)
    }


def form(value: Expr) -> object:
    """Equal for two values only if they are worked out alike."""
    match value:
        case Const(value=own) | Read(var=own) | Op(name=own):
            return value.type, own, *map(form, value.parts)
        case Choose():
            return tuple(map(form, value.parts))
    return value


def knows(value: Expr, facts: Facts, memo: dict[Expr, Fact]) -> Fact:
    if value not in memo:
        if isinstance(value, Op) and value.name in _SHAPE_ONLY:
            found = [knows_size(value.args[0], facts, memo)]
        else:
            found = [knows(part, facts, memo) for part in value.parts]
        if isinstance(value, Read) and not _is_shown(value, facts):
            rows = (True,) if value.who in (None, MYSELF) else (True, False)
            found += [facts.get((value.var, mine), PUBLIC) for mine in rows]
        memo[value] = min(found, default=PUBLIC)
    return memo[value]


def _is_shown(value: Read, facts: Facts) -> bool:
    who = value.who
    return bool(value.var.seen and who and Shown(value.var, form(who), who.reads) in facts)


def knows_size(dice: Expr, facts: Facts, memo: dict[Expr, Fact]) -> Fact:
    """Who knows how many dice these are: all do of a place or a pick, but not of `showing(...)`."""
    parts = dice.parts
    if isinstance(dice, Op) and dice.name in ("like", "die showing"):
        parts = parts[1:]
    elif isinstance(dice, Read):
        if dice.var.scope == "scratch" and (dice.var, False) in facts:
            return facts[dice.var, False]
    elif not isinstance(dice, Choose) and not (isinstance(dice, Op) and dice.name in _BY_SIZE):
        return knows(dice, facts, memo)
    found = ((knows_size if p.type is Type.DICE else knows)(p, facts, memo) for p in parts)
    return min(found, default=PUBLIC)
