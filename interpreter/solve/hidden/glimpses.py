"""Find where a player could learn something that is gone by the next decision.

The solver takes players to know what they see at decisions, and what moves they hear. That is all
that they know unless, between two decisions, a secret is shown and then changed, or dice in plain
sight tell of a secret and are then picked up. The test is on the core, and errs on the safe side.
"""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

from dicelang.dsl.core.instructions import (
    Branch,
    Decide,
    Draw,
    Instruction,
    Mark,
    Set,
    Tell,
    Throw,
    successors,
    written,
)
from dicelang.dsl.core.ruleset import Ruleset
from dicelang.dsl.core.values import MYSELF, PC, Const, Op, Type, Var


class _Trace(NamedTuple):
    """The variables that may depend on something that was seen: on what is still `in_sight`, and
    on what has `gone` from it. PC is among them once the course of play does."""

    in_sight: frozenset[Var] = frozenset()
    gone: frozenset[Var] = frozenset()


_Watch = Callable[[Instruction, _Trace], _Trace]


@lru_cache(maxsize=256)
def gives_a_glimpse(rules: Ruleset, start: int, by_round: bool, unsealing: bool = False) -> bool:
    """On any way from this instruction to a decision; with `by_round`, one of the same round.

    Sealed moves are shown only after the last of them, which is `unsealing`.
    """
    secrets = {var for var in rules.hidden if var.span or unsealing}
    for secret in secrets:
        if _at_decisions(rules, start, by_round, partial(_showing, secret)).gone:
            return True
    for dice in rules.variables:
        if dice.type is Type.DICE and (dice.seen_by_owner or not dice.seen):
            trace = _at_decisions(rules, start, by_round, partial(_throwing, dice))
            lost = trace.gone | trace.in_sight if dice.scope == "scratch" else trace.gone
            if any(var.span for var in lost & secrets):
                return True
    return False


def _at_decisions(rules: Ruleset, start: int, by_round: bool, watch: _Watch) -> _Trace:
    """The usual forward analysis, repeated until nothing changes."""
    traces, pending, found = {start: _Trace()}, [start], _Trace()
    while pending:
        at = pending.pop()
        step = rules.code[at]
        if isinstance(step, Decide):
            found = _either(found, traces[at])
        elif not (by_round and isinstance(step, Mark) and step.kind == "round"):
            after = watch(step, traces[at])
            for onward in successors(rules.code, at, ()):
                if (both := _either(traces.get(onward, after), after)) != traces.get(onward):
                    traces[onward] = both
                    pending.append(onward)
    return found


def _either(one: _Trace, other: _Trace) -> _Trace:
    return _Trace(one.in_sight | other.in_sight, one.gone | other.gone)


def _showing(secret: Var, step: Instruction, trace: _Trace) -> _Trace:
    hides = secret in written(step)
    if isinstance(step, Set) and step.var is secret.seen:
        hides = isinstance(step.value, Const) and not step.value.value
        if not hides:
            return trace._replace(in_sight=frozenset({secret}))
    return trace._replace(gone=trace.gone | trace.in_sight) if hides else trace


def _throwing(dice: Var, step: Instruction, trace: _Trace) -> _Trace:
    in_sight, gone = trace
    match step:
        case Throw(place=place) if place.var is dice:
            return _Trace(in_sight | {dice}, gone)
        case Draw(place=place, bag=bag) if place.var is dice:
            return _Trace(in_sight | {dice, bag.var}, gone)
        case Tell(kind="reveal", about=Var() as source) if dice.span and not dice.seen:
            # They are on their way to an open place, which may be this one.
            return _Trace(in_sight | {source}, gone)
        case Set(var=var) if var is dice:
            return _changed(step, trace)
        case Set(span=span) if span or not step.var.seen:
            return _flowed(step, step.var, trace)
        case Branch(targets=(_, _, *_)):
            return _flowed(step, PC, trace)
    return trace


def _changed(step: Set, trace: _Trace) -> _Trace:
    """More dice cover nothing up, and dice that are picked up still show their kinds."""
    how = step.value.name if isinstance(step.value, Op) else ""
    anothers = step.var.seen and step.who not in (None, MYSELF) and how != "unthrown"
    if anothers and step.value.reads & (trace.in_sight | trace.gone):
        return trace._replace(gone=trace.gone | {step.var})
    if how == "join":
        return trace._replace(in_sight=trace.in_sight | {step.var})
    covered = {var for var in trace.in_sight if not (var.bag and how == "unthrown")}
    return trace._replace(gone=trace.gone | covered - {step.var})


def _flowed(step: Instruction, target: Var, trace: _Trace) -> _Trace:
    sources = {PC}.union(*(value.reads for value in step.inputs))
    return _Trace(*(part | {target} if part & sources else part for part in trace))
