"""A running total that does nothing but earn bonuses, such as the upper half of a card.

Such a total has no bearing on what can be played, so it need not multiply the number of cards: all
its values go through a turn side by side. Whether its bonuses come from thresholds or from a rule
at the end of the game, they add up to one function of its final value.
"""

from typing import NamedTuple

import numpy as np

from dicelang.dsl.analysis import liveness
from dicelang.dsl.core.instructions import Branch, Decide, Draw, Mark, Set, Throw, written
from dicelang.dsl.core.ruleset import Ruleset, Threshold
from dicelang.dsl.core.values import ME, MYSELF, PC, PLAYING, SEATS, Const, Op, Read, Type, Var
from dicelang.dsl.diagnostics import RulesError
from dicelang.interpreter.engine.machine import machine_for
from dicelang.interpreter.kernel.store import Array

REACH = 1024  # bonuses are worked out for totals below this
_SAME_IN_EVERY_GAME = {SEATS, ME, PLAYING}  # for one who is never put out


class Tier(NamedTuple):
    reached: Var
    needed: int
    bonus: int


class Counter(NamedTuple):
    """`at_end[total]` is what the end of the game pays, if that looks at the total."""

    var: Var
    tiers: list[Tier]
    at_end: Array | None

    def earnings(self) -> Array:
        """For each final total, all its bonuses. It stops where they change no more."""
        earned = np.zeros(REACH) if self.at_end is None else self.at_end.astype(float)
        for tier in self.tiers:
            earned[tier.needed :] += tier.bonus
        return earned[: np.flatnonzero(np.diff(earned)).max(initial=-1) + 2]


def find_counter(rules: Ruleset, among: set[Var], live: list[liveness.Live]) -> Counter | None:
    """The first of these variables that is one. `live` is for the score of a game for one."""
    ending, fresh = _ending(rules), machine_for(rules).fresh(1)
    for var in rules.variables:
        if var not in among or var.type is not Type.NUMBER or var.scope != "game":
            continue
        start = fresh[rules.slot(var)]
        tiers = {t.span: tier for t in rules.thresholds if (tier := _tier(t, var, start))}
        flags = {tier.reached for tier in tiers.values()}
        read = {v for action in rules.actions for value in action.inputs for v in value.reads}
        for step in rules.code[:ending]:
            inputs = () if step.span in tiers else step.inputs
            if isinstance(step, Set) and step.var is var and step.span:
                change, adds = liveness.increment(step), _adds(step)
                inputs = (change, *inputs[1:]) if change and adds else (Read(var.type, var),)
            read.update(*(value.reads for value in inputs))
        if not flags <= among or read & (flags | {var}) or flags & set(live[ending]):
            continue
        if any(var in written(step) for step in rules.code[ending:]):
            continue
        at_end = _paid_at_end(rules, var, ending) if var in live[ending] else None
        if at_end is not None or (tiers and var not in live[ending]):
            return Counter(var, list(tiers.values()), at_end)
    return None


def _adds(step: Set) -> bool:
    return isinstance(step.value, Op) and step.value.name == "add"


def _tier(threshold: Threshold, var: Var, start: int) -> Tier | None:
    match threshold.progress, threshold.bonus:
        case (Read(var=read, who=who), Const(value=needed)), Const(value=bonus):
            if read is var and who is MYSELF and 0 <= start < needed < REACH:
                return Tier(threshold.reached, needed, bonus)
    return None


def _ending(rules: Ruleset) -> int:
    """Where the last stretch of the program begins, which every game runs through to its end."""
    code = rules.code
    start = liveness.mark(rules, "over")
    last_wait = max(at for at in range(start) if isinstance(code[at], Mark | Decide | Throw | Draw))
    entries = [last_wait + 1]
    for at, step in enumerate(code[:start]):
        if isinstance(step, Branch) and min(step.targets) <= last_wait:
            entries.append(at + 1)
    while True:
        start = max(entries)
        jumps = (step for step in code[:start] if isinstance(step, Branch))
        entries = [target for step in jumps for target in step.targets if target > start]
        if not entries:
            return start


def _pays_apart(rules: Ruleset, var: Var, ending: int) -> bool:
    """Whether each payment at the end depends on this total alone, or not on it at all."""
    code, sources, payments = rules.code, dict[Var, set[Var]](), list[set[Var]]()
    for at in range(ending, len(code)):
        if not isinstance(step := code[at], Set):
            continue
        tests = [test for test in range(ending, at) if _governs(rules, test, at)]
        values = [value for test in tests for value in code[test].inputs]
        if step.var is rules.score and (change := liveness.increment(step)):
            payments.append({v for each in (change, *step.inputs[1:], *values) for v in each.reads})
        else:
            reads = (each.reads for each in (*step.inputs, *values))
            sources.setdefault(step.var, set()).update(*reads)
    for read in payments:
        while more := {source for each in read for source in sources.get(each, ())} - read:
            read |= more
        lasting = {each for each in read if each.scope != "scratch"} - _SAME_IN_EVERY_GAME
        if var in lasting and lasting != {var}:
            return False
    return rules.score not in sources


def _governs(rules: Ruleset, test: int, at: int) -> bool:
    """Whether a branch has a say in whether a later instruction is reached."""
    branch = rules.code[test]
    if not isinstance(branch, Branch):
        return False
    jumps = (step for step in rules.code[test : branch.until] if isinstance(step, Branch))
    return any(max(step.until, *step.targets) > at for step in jumps)


def _paid_at_end(rules: Ruleset, var: Var, ending: int) -> Array | None:
    """By running the end of the game for each total. What else it pays is the same for all."""
    machine, score = machine_for(rules), rules.slot(rules.score)
    fresh = machine.fresh(1)
    eliminates = any(PLAYING in written(step) for step in rules.code)
    if eliminates or fresh[rules.slot(var)] or not _pays_apart(rules, var, ending):
        return None
    paid = np.zeros(REACH, np.int64)
    for total in range(REACH):
        state = list(fresh)
        state[PC.index], state[rules.slot(var)] = ending, total
        try:
            machine.run(state)
        except RulesError:
            return None
        paid[total] = state[score] - fresh[score]
    return paid
