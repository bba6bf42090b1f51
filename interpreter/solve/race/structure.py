"""What a turn depends on, proved from the core.

A turn is cut in two. Its *body* holds all the throws and decisions, and adds to the scores. Its
*ending* runs from the first later rule that looks at a score to the start of the next turn. Endings
are simply run, so they may do anything. The body is a function of the variables that it writes and
of its *setting*: the values that it reads but cannot have changed. Positions that agree on
those share one graph, whatever their scores and whoever is to play.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from dicelang.dsl.analysis import liveness
from dicelang.dsl.core.builtins import Fault
from dicelang.dsl.core.instructions import (
    Branch,
    Decide,
    Draw,
    Instruction,
    Mark,
    Set,
    Tell,
    Throw,
    is_mark,
    successors,
)
from dicelang.dsl.core.ruleset import Ruleset
from dicelang.dsl.core.values import (
    ME,
    MYSELF,
    NO,
    PC,
    Const,
    Expr,
    Read,
    Type,
    Var,
    read,
    walk,
)
from dicelang.interpreter.engine.machine import machine_for
from dicelang.interpreter.kernel.store import Array
from dicelang.interpreter.solve.answer import Unsolved

Setting = tuple[int | None, ...]  # None where working a value out is a fault


class Structure:
    """Raises Unsolved unless the rules are a race for two.

    `rules` are the given ones with a `rest` mark before each ending. A mask has a row for each
    instruction, which says how much of each slot matters there; none holds the scores. `whole` is
    the mask of everything, and `own[seat]` of what the body writes when that seat plays. A run that
    has stopped at an instruction goes on from its `resume`.
    """

    def __init__(self, rules: Ruleset) -> None:
        self._given, self.score = rules, rules.score
        self.start = machine_for(rules).fresh(2)
        self.scores = np.array(rules.slots(rules.score, 2))
        self.target = liveness.largest_constant(rules, {rules.score})
        if rules.hidden or rules.cards:
            raise Unsolved("a game with secrets or a scorecard is no race")
        if self.target == self.start[self.scores[0]]:
            raise Unsolved("no rule sets a score to race to")
        self._live = liveness.liveness(rules, {"over": rules.payoff.reads}, False)
        self._endings = self._find_endings()
        body = self._body_after(at for at, step in enumerate(rules.code) if is_mark(step, "turn"))
        places = [place for at in body for place in _writes(rules.code[at])]
        self._written = {var for var, _ in places}
        if ME in self._written:
            raise Unsolved("others decide during a player's turn")
        self._written |= {var for var in rules.variables if var.scope == "scratch"}
        self._for_others = {var for var, who in places if var.per_player and who is not MYSELF}
        setting = list(dict.fromkeys(self._setting(body)))
        closure = machine_for(rules).value.closure
        self._closures = [closure(value) for value in setting]
        whose = {v.who for v in walk(*setting) if isinstance(v, Read) and v.var is rules.score}
        self.reads_my_score, self.reads_their_score = bool(whose), bool(whose - {MYSELF})
        self.rules = replace(rules, code=_marked(rules.code, self._endings))
        marks = [is_mark(step, "turn", "rest") for step in self.rules.code]
        self.resume = np.arange(len(marks)) + marks
        self.whole = self._mask(None)
        self.own = np.stack([self._mask(seat) for seat in range(2)])
        numbers = (var for var in self._written if var.type is Type.NUMBER and var.span)
        self.growing = np.array(
            sorted({*self.scores, *(slot for var in numbers for slot in rules.slots(var, 2))})
        )

    def setting(self, state: list[int]) -> Setting:
        """Of a state of the plain machine, at the start of a turn or within one."""
        found: list[int | None] = []
        for value in self._closures:
            try:
                found.append(value(state, {}))
            except Fault:
                found.append(None)
        return tuple(found)

    def ended(self, state: Array, exits: Array) -> Array:
        """`state` as it would be at each of these exits from a body, but for the scores.

        The exits may have been found with the other seat to play.
        """
        rules, seat, at = self.rules, state[ME.index], exits[:, PC.index]
        if len(exits) and exits[0, ME.index] != seat:
            rows = np.split(exits, [rules.shared_slots, rules.shared_slots + rules.player_slots], 1)
            exits = np.hstack([rows[0], rows[2], rows[1]])
        found = np.where(self.own[seat, at] > 0, exits, state)
        found[:, PC.index] = at
        return found

    def _onward(self, at: int) -> Sequence[int]:
        step = self._given.code[at]
        if isinstance(step, Branch) and isinstance(step.index, Const):
            return (step.targets[step.index.value],)
        return successors(self._given.code, at, [action.entry for action in self._given.actions])

    def _find_endings(self) -> list[int]:
        """Where a score is looked at with no throw or decision to come, or a finish is crossed."""
        code, thresholds = self._given.code, self._given.thresholds
        going_on = {at for at, step in enumerate(code) if isinstance(step, Throw | Draw | Decide)}
        others = [at for at, step in enumerate(code) if not isinstance(step, Mark)]
        known = 0
        while known < len(going_on):
            known = len(going_on)
            going_on |= {at for at in others if not going_on.isdisjoint(self._onward(at))}
        finishes = {each.reached for each in thresholds if each.kind in ("last_round", "game_over")}

        def begins_ending(at: int) -> bool:
            step = code[at]
            if isinstance(step, Set) and step.var in finishes:
                return True
            return at not in going_on and any(self.score in v.reads for v in self._inputs(at))

        return [at for at in others if begins_ending(at)]

    def _inputs(self, at: int) -> Sequence[Expr]:
        """What an instruction depends on. To set a score is to add what it lacks."""
        step = self._given.code[at]
        if isinstance(step, Decide):
            return [value for action in self._given.actions for value in action.inputs]
        if not isinstance(step, Set):
            return () if isinstance(step, Tell) else step.inputs
        whose = () if step.who in (None, MYSELF) else step.inputs[1:]
        if step.var is not self.score:
            return (step.value, *whose) if step.var in self._live[at + 1] else ()
        if change := liveness.increment(step):
            return (change, *whose)
        return (step.value, Read(Type.NUMBER, self.score, step.who), *whose)

    def _body_after(self, starts: Iterable[int]) -> set[int]:
        """The instructions of the body that can follow these."""
        code, found = self._given.code, set[int]()
        pending = [at + 1 for at in starts]
        while pending:
            at = pending.pop()
            if is_mark(code[at], "round", "turn"):
                raise Unsolved("a turn can begin before the last has ended")
            if not (at in found or at in self._endings or isinstance(code[at], Mark)):
                found.add(at)
                pending += self._onward(at)
        return found

    def _setting(self, body: set[int]) -> Iterator[Expr]:
        code = self._given.code
        scored = self._body_after(at for at in body if self.score in dict(_writes(code[at])))
        if self._for_others:
            yield MYSELF
        for at in sorted(body):
            changed = self._written if at in scored else self._written - {self.score}
            for value in self._inputs(at):
                yield from self._steady_parts(value, changed)

    def _steady_parts(self, value: Expr, changed: set[Var]) -> Iterator[Expr]:
        """Values at the start of the turn that, with what the body writes, determine this one."""
        if not value.reads:
            return
        if isinstance(value, Read) and value.var.per_player and value.who is None:
            yield from self._both_seats(value.var)
        elif not value.free and value.reads.isdisjoint(changed):
            yield value
        elif isinstance(value, Read) and value.who is MYSELF:
            if value.var is self.score:
                yield value
        else:
            if isinstance(value, Read) and value.var.per_player:
                yield from self._both_seats(value.var)
            for part in value.parts:
                yield from self._steady_parts(part, changed)

    def _both_seats(self, var: Var) -> list[Expr]:
        return [MYSELF, *(read(var, Const(Type.PLAYER, seat)) for seat in range(2))]

    def _mask(self, seat: int | None) -> Array:
        rules = self._given
        live = self._live + [self._live[at] for at in self._endings for _ in range(3)]
        mask = np.zeros((len(live), len(self.start)), np.int8)
        for row, levels in zip(mask, live, strict=True):
            for var in rules.variables[1:]:
                if seat is None or var in self._written & self._for_others:
                    row[rules.slots(var, 2)] = levels.get(var, 0)
                elif var in self._written:
                    row[rules.slot(var, seat)] = levels.get(var, 0)
        mask[:, self.scores] = 0
        mask[:, ME.index] = liveness.WHOLE if seat is None else 0
        return mask


def _writes(step: Instruction) -> list[tuple[Var, Expr | None]]:
    """Each variable that it may change, and whose."""
    match step:
        case Set():
            return [(step.var, step.who)]
        case Throw() | Draw():
            return [(place.var, place.who) for place in step.inputs if isinstance(place, Read)]
    return []


def _marked(code: Sequence[Instruction], endings: Sequence[int]) -> tuple[Instruction, ...]:
    """Each of these instructions moves to the end, behind a mark, so that no other need move."""
    marked = list(code)
    for at in endings:
        marked[at] = Branch(None, NO, (len(marked),), at + 1)
        marked += [Mark(None, "rest"), code[at], Branch(None, NO, (at + 1,), len(marked) + 3)]
    return tuple(marked)
