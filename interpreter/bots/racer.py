"""The best bot for a race to a target score: perfect for two, and derived from that for more."""

from collections.abc import Sequence

from dicelang.dsl.core.ruleset import Ruleset
from dicelang.interpreter.bots.bot import Advice, Specialist, by_chance_to_win, ranked
from dicelang.interpreter.engine.machine import Choice
from dicelang.interpreter.engine.view import View
from dicelang.interpreter.progress import Progress
from dicelang.interpreter.solve.answer import Unsolved
from dicelang.interpreter.solve.race.judge import Judge


class RaceBot(Specialist):
    """Raises Unsolved unless the game for two is a race that can be solved without a long wait."""

    def __init__(self, rules: Ruleset, seats: int, progress: Progress) -> None:
        if not rules.seating.fewest <= 2 <= seats:
            raise Unsolved("a race is solved for two players")
        self.rules, self.seats, self.judge = rules, seats, Judge(rules, progress)
        if seats == 2:
            self.goal, self.measure = "win", "the chance to win against best play"
        else:
            self.goal = "estimate"
            self.measure = "the chance to win, estimated from best play against each opponent alone"
        self.aim = f"plays for {self.measure}"

    def value(self, state: Sequence[int]) -> float:
        """For the player whose turn it is. Raises Unsolved."""
        return self.judge.value(state)

    def worth(self, view: View) -> dict[Choice, float]:
        """As `value`, for each legal move."""
        return {choice: value for choice, (value, _) in self.judge.worth(view.state).items()}

    def own_advice(self, view: View, seed: int) -> Advice:
        worth = self.judge.worth(view.state)
        merit = {choice: (value, -moves) for choice, (value, moves) in worth.items()}
        return by_chance_to_win([(c, worth[c][0]) for c in ranked(merit, seed)], self.measure)
