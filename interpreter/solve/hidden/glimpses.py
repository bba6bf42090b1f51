"""Find where a player could learn something that is gone by the next decision.

The solver takes players to know what they see at decisions, and what moves they hear. That is all
that they know unless, between two decisions, a secret is shown and then changed, or dice in plain
sight go into a secret and are then picked up. The test is on the core, and errs on the safe side.
"""

from collections.abc import Callable
from functools import lru_cache

from dicelang.dsl.core.instructions import (
    Decide,
    Draw,
    Instruction,
    Mark,
    Set,
    Throw,
    successors,
    written,
)
from dicelang.dsl.core.ruleset import Ruleset
from dicelang.dsl.core.values import Const, Op, Type, Var

# How far a glimpse of one variable has got.
_UNSEEN, _THROWN, _TELLING, _LOST = range(4)


@lru_cache(maxsize=256)
def gives_a_glimpse(rules: Ruleset, start: int, by_round: bool, unsealing: bool = False) -> bool:
    """On any way from this instruction to a decision; with `by_round`, one of the same round.

    Sealed moves are shown only after the last of them, which is `unsealing`.
    """
    secrets = (var for var in rules.hidden if var.span or unsealing)
    in_sight = (
        v for v in rules.variables if v.type is Type.DICE and (v.seen_by_owner or not v.seen)
    )
    watched = [(var, _showing) for var in secrets] + [(var, _throwing) for var in in_sight]
    return any(_is_lost(rules, start, by_round, *each) for each in watched)


def _is_lost(
    rules: Ruleset,
    start: int,
    by_round: bool,
    var: Var,
    watch: Callable[[Instruction, Var, int], int],
) -> bool:
    pending, visited = [(start, _UNSEEN)], set()
    while pending:
        at, stage = place = pending.pop()
        step = rules.code[at]
        if place in visited or (by_round and isinstance(step, Mark) and step.kind == "round"):
            continue
        visited.add(place)
        if not isinstance(step, Decide):
            stage = _LOST if stage == _LOST else watch(step, var, stage)
            pending += [(onward, stage) for onward in successors(rules.code, at, ())]
        elif stage == _LOST or (stage == _TELLING and var.scope == "scratch"):
            return True
    return False


def _showing(step: Instruction, secret: Var, stage: int) -> int:
    hides = secret in written(step)
    if isinstance(step, Set) and step.var is secret.seen:
        hides = isinstance(step.value, Const) and not step.value.value
        if not hides:
            return _TELLING
    return _LOST if hides and stage == _TELLING else stage


def _throwing(step: Instruction, dice: Var, stage: int) -> int:
    changed = written(step)
    if dice in changed:
        if stage == _TELLING:
            return _LOST
        return _THROWN if isinstance(step, Throw | Draw) else stage
    return _TELLING if stage == _THROWN and _sets_a_secret(step) else stage


def _sets_a_secret(step: Instruction) -> bool:
    """One that the author declared, and not just to pick dice up for a throw."""
    if not (isinstance(step, Set) and step.var.seen and step.var.span):
        return False
    return not (isinstance(step.value, Op) and step.value.name == "unthrown")
