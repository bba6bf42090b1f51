"""Each seat's chance to win a scorecard game, from the start of any turn.

Each player's final score is forecast from the game for one: its mean and its variance. The chance
to win is then a bell curve's, so a player who is behind gains from a wider spread, and one who is
ahead from a narrower. For two players near the end, `endgame.py` gives the true chance instead.
"""

from collections.abc import Sequence

import numpy as np

from dicelang.dsl.analysis import frame
from dicelang.dsl.analysis.direction import score_direction
from dicelang.dsl.analysis.liveness import plays_alone
from dicelang.dsl.core import operations as ops
from dicelang.dsl.core.ruleset import Ruleset
from dicelang.dsl.core.values import FLOW, ME, PLAYED, ROUND, Op, Type, walk
from dicelang.interpreter.kernel import layout, store
from dicelang.interpreter.kernel.native import PC
from dicelang.interpreter.kernel.runner import kernel_for, packed
from dicelang.interpreter.kernel.store import Array
from dicelang.interpreter.progress import Progress
from dicelang.interpreter.solve.answer import Unsolved
from dicelang.interpreter.solve.scorecard.cards import Cards, CardTable
from dicelang.interpreter.solve.scorecard.endgame import Endgame, Sheet
from dicelang.interpreter.solve.scorecard.turn import NotApplicable, Turn

_SLOPE = 1.702  # at which the logistic curve is nearest to the normal distribution
_PRIDE = 1e-6  # of a win: the worth of a large lead in itself, so a decided game is played out
_ROUNDS = 6  # the most that are ever played exactly
_UNFIT = "the players do not each fill a card on their own"


class Forecast:
    """Raises Unsolved unless each player has the same number of turns on a card of their own."""

    def __init__(self, rules: Ruleset, seats: int, progress: Progress) -> None:
        self.rules, self.seats, self.sign = rules, seats, score_direction(rules)
        if not (self.sign and rules.cards and plays_alone(rules) and frame.takes_even_turns(rules)):
            raise Unsolved(_UNFIT)
        try:
            self.turn = Turn(rules)
            if any(not var.per_player and var not in FLOW for var in self.turn.card):
                raise NotApplicable
            self.means, self.variances = _tables(self.turn, progress)
        except NotApplicable:
            raise Unsolved(_UNFIT) from None
        self._endgame = Endgame(self.turn, self.sign)
        self._own = [var for var in rules.variables if var.per_player]
        self._scale = 1 + np.abs(self.means.values).max()
        self.is_plain = _is_plain(rules)

    def near_end(self, position: Sequence[int]) -> bool:
        """Whether `exact` may be used for the turn that is under way."""
        if self.seats != 2 or position[ROUND.index] + _ROUNDS <= (self.rules.rounds or 0):
            return False
        state, mover = packed(self.rules, position)[None], position[ME.index]
        sheets = [self._sheets(*self._alone(state, seat))[0] for seat in (mover, 1 - mover)]
        return self._endgame.is_near(*sheets)

    def estimated(self, states: Array) -> Array:
        """A Horizon."""
        means, variances = self._finals(states)
        return (1 - _PRIDE) * _ahead(means, variances) + _PRIDE * _ahead(means, self._scale**2)

    def exact(self, states: Array) -> Array:
        """A Horizon, for two players. It is exact, to a millionth, if the rules are `is_plain`."""
        sides = [self._alone(states, seat) for seat in (0, 1)]
        sheets = [self._sheets(*side) for side in sides]
        banked = [self._banked(*side) for side in sides]
        chances = np.empty((len(states), 2))
        for at, mover in enumerate(states[:, ME.index].tolist()):
            row = self._endgame.chances(sheets[mover][at], sheets[1 - mover][at])
            chances[at, mover] = row.at(banked[mover][at] - banked[1 - mover][at])
            chances[at, 1 - mover] = 1 - chances[at, mover]
        return (1 - _PRIDE) * chances + _PRIDE * _ahead(self._finals(states)[0], self._scale**2)

    def _alone(self, states: Array, seat: int) -> tuple[Array, Array]:
        """The seat's next turn as a game for one; and whether it is over instead, and scored."""
        rules, solo = self.rules, np.tile(self.turn.first, (len(states), 1))
        for var in self._own:
            if var.scope == "game" and var.type not in (Type.PLAYER, Type.PLAYERS):
                solo[:, rules.slot(var)] = states[:, rules.slot(var, seat)]
        played = states[:, PLAYED.index] >> seat & 1
        over = (states[:, ROUND.index] == rules.rounds) & (played == 1)
        solo[:, ROUND.index] = states[:, ROUND.index] + played * ~over
        runner, rest = kernel_for(rules).runner(), frame.mark(rules, "rest")
        for at in np.flatnonzero(over):
            solo[at, PC] = rest + 1
            runner.run(solo[at], layout.STOPS["turn"])
        return solo, over

    def _banked(self, solo: Array, over: Array) -> Array:
        """The score, counting upwards, without the counter's bonuses until the card is full."""
        paid = solo[:, self.means.flags] @ self.means.bonuses.astype(int)
        banked: Array = self.sign * solo[:, self.rules.slot(self.rules.score)] - paid * ~over
        return banked

    def _sheets(self, solo: Array, over: Array) -> list[Sheet | None]:
        cards = solo[:, self.turn.slots[: len(self.turn.card)]].tolist()
        sheets = map(Sheet, map(tuple, cards), self.means.lanes(solo).tolist())
        return [None if done else sheet for sheet, done in zip(sheets, over, strict=True)]

    def _finals(self, states: Array) -> tuple[Array, Array]:
        """The mean and variance of the final score, for each state and seat."""
        means, variances = np.zeros((2, len(states), self.seats))
        for seat in range(self.seats):
            solo, over = self._alone(states, seat)
            means[:, seat], places = self._banked(solo, over), self.means.places(solo[~over])
            means[~over, seat] += self.means.values[places]
            variances[~over, seat] = self.variances[places]
        return means, variances


def _ahead(means: Array, variances: Array | float) -> Array:
    """Each seat's chance to finish ahead of all, from the odds against it of each other seat."""
    variances = np.broadcast_to(variances, means.shape)
    spread = np.sqrt(variances[:, :, None] + variances[:, None, :] + 0.1)
    behind = (means[:, None, :] - means[:, :, None]) / spread
    chances: Array = 1 / np.exp(np.minimum(_SLOPE * behind, 500)).sum(axis=2)
    return chances


def _tables(turn: Turn, progress: Progress) -> tuple[CardTable, Array]:
    """The mean of each card, and its variance under that play. Raises NotApplicable or Unsolved."""
    name = store.key(turn.rules, "forecast")
    if stored := store.read_arrays(name):
        variances = stored.pop("variances")
        return CardTable(**stored), variances
    cards = Cards(turn, progress)
    means = cards.table()
    daring = 0.02 / (1 + np.abs(means.values).max())
    variances = np.maximum(0, 2 * (cards.table(daring).values - means.values) / daring)
    store.write_arrays(name, means._asdict() | {"variances": variances})
    return means, variances


def _is_plain(rules: Ruleset) -> bool:
    """Whether nothing but a difference of score parts two players who take turns."""
    steps = (part.operation for part in walk(rules.standing) if isinstance(part, Op))
    is_linear = all(step in (ops.ADD, ops.SUBTRACT, ops.MULTIPLY) for step in steps)
    return is_linear and frame.only_turns_count(rules)
