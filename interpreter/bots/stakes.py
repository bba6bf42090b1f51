"""What a game of claims is played for, found from its core and from random play.

Such a game has a *showdown*: an action that ends the round at once, by a rule that reads hidden
dice. A claim is any move that hands the decision on, and it is *true* if a showdown straight after
it would favour the one who made it. So nothing here needs to know what a bid means.
"""

from typing import NamedTuple

import numpy as np

from dicelang.dsl.core.instructions import Decide, Mark, successors
from dicelang.dsl.core.ruleset import Action, Ruleset
from dicelang.dsl.core.values import Type, Var
from dicelang.interpreter.engine.machine import Choice, machine_for
from dicelang.interpreter.kernel import layout
from dicelang.interpreter.kernel.native import ME, PC
from dicelang.interpreter.kernel.runner import packed
from dicelang.interpreter.kernel.store import Array
from dicelang.interpreter.solve.answer import Unsolved
from dicelang.interpreter.solve.hidden.batch import Batch, hashed

_GAMES, _STEPS = 48, 600  # of random play


class _Trial(NamedTuple):
    """What random play showed, with one action taken for the showdown."""

    bite: float  # how often it changed another player's numbers, or ended the game
    action: int
    steps: Array  # the least step that each of the players' numbers took
    finals: Array  # the states in which games ended


class Stakes:
    """Raises Unsolved if the game has no showdown."""

    def __init__(self, batch: Batch) -> None:
        rules, self.batch = batch.rules, batch
        endings = [_way_out(rules, action) for action in rules.actions]
        self._ends = np.array([ending is not None for ending in endings])
        showdowns = [
            number
            for number, (action, ending) in enumerate(zip(rules.actions, endings, strict=True))
            if ending and not action.picks and any(var.seen for var in ending)
        ]
        if not showdowns or batch.seats < 2 or any(v.conceals != "faces" for v in rules.hidden):
            raise Unsolved("it is not a game of claims about hidden dice")
        self.fresh = packed(rules, machine_for(rules).fresh(batch.seats))
        own = (v for v in rules.starts if v.per_player and v.type is Type.NUMBER and v.span)
        numbers = [rules.score, *(var for var in own if var.scope == "game")]
        slots = np.array([rules.slots(var, batch.seats) for var in numbers])
        trial = max((self._try(action, slots) for action in showdowns), key=lambda t: t.bite)
        if not trial.bite:
            raise Unsolved("no move of it calls another player to account")
        self.challenge = Choice(trial.action)
        self._showdown = np.array([batch.runner.move(self.challenge)], np.int64)
        self._tally, self._unit = self._find_tally(trial, slots)

    def changes(self, before: Array, after: Array, status: Array) -> Array:
        """By row and seat, what a move did: -1 is the least that a round can cost.

        If it ended the game and left the tally alone, it is the payoff that counts.
        """
        changes: Array = (after[:, self._tally] - before[:, self._tally]) / self._unit
        changes[status < 0] = 0
        decisive = (status == layout.OVER) & ~changes.any(1)
        if decisive.any():
            changes[decisive] = self.batch.results(after[decisive])[1]
        return changes

    def showdown(self, states: Array, luck: Array) -> Array:
        """The changes if whoever is to decide called for a showdown."""
        rows = np.arange(len(states))
        after, status = self.batch.follow(states, rows, self._showdown.repeat(len(states), 0))
        self.batch.throw(after, status, luck)
        return self.changes(states, after, status)

    def must_end(self, states: Array) -> Array:
        """Whether every legal move ends the round."""
        rows, moves = self.batch.options(states)
        found: Array = np.bincount(rows, ~self._ends[moves[:, 0]], len(states)) == 0
        return found

    def _find_tally(self, trial: _Trial, slots: Array) -> tuple[Array, float]:
        """The slots of the players' number that goes best with winning, and a good step of it.

        Where no game ended, that is taken to be the score.
        """
        fits = np.zeros(len(slots))
        if len(trial.finals):
            payoffs, tallies = self.batch.results(trial.finals)[1], trial.finals[:, slots]
            leads = tallies - tallies.mean(2, keepdims=True)
            spreads = np.sqrt((leads**2).sum((0, 2))).clip(1e-9)
            fits = (leads * payoffs[:, np.newaxis]).sum((0, 2)) / spreads
        best = int(np.abs(fits).round(9).argmax())
        sign = np.sign(fits[best]) or (-1 if self.batch.rules.low_wins else 1)
        return slots[best], sign * (trial.steps[best] if np.isfinite(trial.steps[best]) else 1)

    def _try(self, action: int, slots: Array) -> _Trial:
        """The action is played as soon as it is legal, so that games are short."""
        batch, lots = self.batch, np.random.default_rng(0)
        states, status = self.fresh[np.newaxis].repeat(_GAMES, 0), np.full(_GAMES, layout.THROW)
        steps, finals, bites = np.full(len(slots), np.inf), [], [False]
        for step in range(_STEPS):
            before, deciding = states.copy(), np.flatnonzero(status == layout.DECIDE)
            rows, moves = batch.options(states[deciding])
            order = np.lexsort((lots.random(len(rows)), moves[:, 0] != action, rows))
            moves = moves[order[np.unique(rows, True)[1]]]
            states[deciding], status[deciding] = batch.follow(states, deciding, moves)
            states[status == layout.MARK, PC] += 1
            status[status == layout.MARK] = layout.THROW  # so that `throw` runs them on
            batch.throw(states, status, hashed(step, np.arange(len(states))))
            moved = np.abs(states[:, slots] - before[:, slots])
            steps = np.minimum(steps, np.where(moved, moved, np.inf).min((0, 2)))
            others = np.arange(batch.seats) != before[:, ME, np.newaxis]
            bitten = (moved.any(1) & others).any(1) | (status == layout.OVER)
            bites += bitten[deciding[moves[:, 0] == action]].tolist()
            finals.append(states[status == layout.OVER])
            states, status = states[status > layout.OVER], status[status > layout.OVER]
            if not len(states):
                break
        return _Trial(float(np.mean(bites)), action, steps, np.concatenate(finals))


def _way_out(rules: Ruleset, action: Action) -> set[Var] | None:
    """The variables that the action reads on its way to the round's end; None if it may stay."""
    pending, reached = [action.entry], set()
    while pending:
        step = rules.code[at := pending.pop()]
        if isinstance(step, Decide):
            return None
        if at not in reached and not (isinstance(step, Mark) and step.kind == "round"):
            reached.add(at)
            pending += successors(rules.code, at, ())
    return {var for at in reached for value in rules.code[at].inputs for var in value.reads}
