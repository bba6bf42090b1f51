"""A race's turn, as `dsl/analysis/races.py` cuts it in two, laid out for the compiled loops."""

import numpy as np

from dicelang.dsl.analysis import frame, liveness, pauses
from dicelang.dsl.analysis.races import RaceTurn
from dicelang.dsl.core.faults import Fault
from dicelang.dsl.core.ruleset import Ruleset
from dicelang.dsl.core.values import (
    ME,
    MYSELF,
    PC,
    Read,
    Type,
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
        turn = self._turn = RaceTurn(rules)
        if turn.obstacle:
            raise Unsolved(turn.obstacle)
        setting = turn.setting
        closure = machine_for(rules).value.closure
        self._closures = [closure(value) for value in setting]
        whose = {v.who for v in walk(*setting) if isinstance(v, Read) and v.var is rules.score}
        self.reads_my_score, self.reads_their_score = bool(whose), bool(whose - {MYSELF})
        self.rules = pauses.paused_before(rules, turn.endings)
        marks = [stop in ("turn", "rest") for stop in frame.stops(self.rules)]
        self.resume = np.arange(len(marks)) + marks
        self.whole = self._mask(None)
        self.own = np.stack([self._mask(seat) for seat in range(2)])
        numbers = (var for var in turn.written if var.type is Type.NUMBER and var.declared)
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

    def _mask(self, seat: int | None) -> Array:
        rules, turn = self._given, self._turn
        live = turn.live + [turn.live[at] for at in turn.endings for _ in range(pauses.ADDED)]
        mask = np.zeros((len(live), len(self.start)), np.int8)
        for row, levels in zip(mask, live, strict=True):
            for var in rules.variables[1:]:
                if seat is None or var in turn.written & turn.for_others:
                    row[rules.slots(var, 2)] = levels.get(var, 0)
                elif var in turn.written:
                    row[rules.slot(var, seat)] = levels.get(var, 0)
        mask[:, self.scores] = 0
        mask[:, ME.index] = liveness.WHOLE if seat is None else 0
        return mask
