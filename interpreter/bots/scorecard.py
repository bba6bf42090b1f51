"""The best bot for a scorecard game against opponents: it plays each turn for the win."""

from collections.abc import Sequence

from dicelang.dsl.core.ruleset import Ruleset
from dicelang.interpreter.bots.bot import Advice, Specialist, by_chance_to_win
from dicelang.interpreter.bots.solved import best_first
from dicelang.interpreter.engine.machine import Choice, machine_for
from dicelang.interpreter.engine.view import View
from dicelang.interpreter.progress import Progress
from dicelang.interpreter.solve.scorecard.forecast import Forecast
from dicelang.interpreter.solve.solution import Solution

_EXACT = "the chance to win against best play"


class ScorecardBot(Specialist):
    """The turn at hand is searched in full, up to a forecast of the rest. Raises Unsolved."""

    aim = "plays for the chance to win, which it estimates from the cards until the last rounds"
    measure = "the chance to win, estimated from the cards"
    goal = "win"

    def __init__(self, rules: Ruleset, seats: int, progress: Progress) -> None:
        self.rules, self.seats, self.forecast = rules, seats, Forecast(rules, seats, progress)
        self._early = Solution(rules, seats, "win", horizon=self.forecast.estimated)
        self._late = Solution(rules, seats, "win", horizon=self.forecast.exact)
        progress("Compiling", None)
        machine = machine_for(rules)
        machine.run(start := machine.fresh(seats))
        self.value(start)  # so that the first move need not wait

    def _solution(self, state: Sequence[int]) -> Solution:
        return self._late if self.forecast.near_end(state) else self._early

    def value(self, state: Sequence[int]) -> float:
        return self._solution(state).value(state)

    def worth(self, view: View) -> dict[Choice, float]:
        found = self._solution(view.state).worth(view.state)
        return {choice: worth.value for choice, worth in found.items()}

    def own_advice(self, view: View, seed: int) -> Advice:
        solution = self._solution(view.state)
        ranking = best_first(solution.worth(view.state), seed)
        exact = solution is self._late and self.forecast.is_plain
        return by_chance_to_win(ranking, _EXACT if exact else self.measure)
