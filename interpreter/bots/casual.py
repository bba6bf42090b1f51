"""The casual bot: it tries each way out of a decision many times, and takes the best on average.

Where a lead in the rules' own standing is proved to lead towards the win, it plays for that, and
for a win that is in sight. It then looks no further than it must: to the end of the turn if a turn
scores by itself, else of the round, and of the game only if that shows no difference between the
moves. In any other game it plays each trial to the end, and only the result counts.
"""

import random
from collections.abc import Collection, Sequence

import numpy as np

from dicelang.dsl.analysis import frame
from dicelang.dsl.core.ruleset import Ruleset
from dicelang.dsl.core.values import PC
from dicelang.interpreter.bots.bot import Advice, Ranker
from dicelang.interpreter.bots.python_rollouts import MEASURE, WIN, PythonRolloutBot, aim_of
from dicelang.interpreter.bots.routes import NEXT_TURN, Route, on_kernel, routes
from dicelang.interpreter.bots.trials import AT_RANDOM, GAIN, RESULT, Trial, try_plans
from dicelang.interpreter.engine.guess import imagine
from dicelang.interpreter.engine.machine import Choice, machine_for
from dicelang.interpreter.engine.view import View
from dicelang.interpreter.kernel import layout
from dicelang.interpreter.kernel.assembly import NoKernel
from dicelang.interpreter.kernel.runner import kernel_for, packed
from dicelang.interpreter.kernel.store import Array
from dicelang.interpreter.progress import Progress

_TURN_STEPS, _GAME_STEPS = 200, 600  # after which a trial is given up
_LONG_GAME_STEPS = 5_000  # the same, where nothing but the result counts
_RESULTS = "how trial plays ended the game, from -1 (all lost) to 1 (all won)"
_GUESSES = 12  # at secrets other than faces


def make(rules: Ruleset, seats: int, progress: Progress) -> "RolloutBot | PythonRolloutBot":
    progress("Compiling", None)
    try:
        return RolloutBot(rules, seats)
    except NoKernel:
        return PythonRolloutBot(rules)


class RolloutBot(Ranker):
    aim = "tries each move many times, and plays for its own turn or round"
    measure, chance = MEASURE, False

    def __init__(self, rules: Ruleset, seats: int) -> None:
        self.rules, self.kernel = rules, kernel_for(rules)
        # If only faces are secret, each trial throws its own; anything else is guessed beforehand.
        self._guesses = any(var.conceals != "faces" for var in rules.hidden)
        cups = [] if self._guesses else [s for var in rules.hidden for s in rules.slots(var, seats)]
        self._cups = np.array(cups, np.int64)
        sign = aim_of(rules, seats)
        # Each way to try the moves, with the trials that it may take for all of them and for one.
        if frame.scores_in_turns(rules):
            near = Trial(NEXT_TURN, _TURN_STEPS, frame.finishers(rules), sign, 0), 2_000, 300
        else:
            near = Trial(layout.STOPS["round"], _TURN_STEPS, AT_RANDOM, sign, 0), 12_000, 400
        self._horizons = [near, (Trial(0, _GAME_STEPS, AT_RANDOM, sign, 0), 1_000, 200)]
        if not sign:
            self._horizons = [(Trial(0, _LONG_GAME_STEPS, AT_RANDOM, 0, 0), 8_000, 1_000)]
            self.aim = "plays each move out to the end of the game many times, and plays to win"
        fresh = packed(rules, machine_for(rules).fresh(seats))
        self._try(fresh[None], [], near[0], 1)  # so that it compiles while progress is shown

    def advise(self, view: View, seed: int, declined: Collection[Choice] = ()) -> Advice:
        try:
            return self._advise(view, seed, declined)
        except NoKernel:  # a hand has outgrown it
            return PythonRolloutBot(self.rules).advise(view, seed, declined)

    def _in_own_measure(self, advice: Advice) -> list[tuple[Choice, float]]:
        if advice.worth == _RESULTS:  # every move gains the same
            return [(choice, 0.0) for choice, _ in advice.ranking]
        return advice.ranking

    def _advise(self, view: View, seed: int, declined: Collection[Choice]) -> Advice:
        runner, (state,) = self.kernel.runner("casual"), self._worlds(view, seed, 1)
        runner.run(state.copy())
        choices = [choice for choice in runner.choices() if choice not in declined]
        ways = routes(self.rules, state, choices, on_kernel(runner), declined)
        at_marks = (frame.stops(self.rules)[way.end[PC.index]] in frame.MARKS for way in ways.found)
        uncertain = len(ways.found) - (0 if self.rules.hidden else sum(at_marks))
        worlds = self._worlds(view, ways.luck(seed), _GUESSES)
        for trial, in_all, for_one in self._horizons:
            trials = max(2, min(for_one, in_all // max(1, uncertain)))
            seeded = trial._replace(seed=ways.luck(seed) % 2**62)
            found = self._try(worlds, ways.found, seeded, trials)
            merits = (found[:, GAIN] + WIN * found[:, RESULT]).tolist()
            if len(set(merits)) > 1 or len(merits) == 1:
                break
        gains = found[:, GAIN].tolist()
        if len(set(gains)) == 1 and len(set(merits)) > 1:
            return Advice(ways.best_first(merits, found[:, RESULT].tolist(), seed), _RESULTS)
        return Advice(ways.best_first(merits, gains, seed), MEASURE)

    def _worlds(self, view: View, seed: int, number: int) -> Array:
        if not self._guesses:
            return packed(self.rules, view.state)[None]
        rng = random.Random(seed)
        return np.array([packed(self.rules, imagine(view, rng)) for _ in range(number)])

    def _try(self, worlds: Array, ways: Sequence[Route], trial: Trial, trials: int) -> Array:
        runner = self.kernel.runner("casual")
        longest = max((len(way.moves) for way in ways), default=1)
        plans = np.full((len(ways), longest, layout.MOVE), -1, np.int64)
        for plan, way in zip(plans, ways, strict=True):
            for row, choice in zip(plan, way.moves, strict=False):
                row[:] = runner.move(choice)
        given = runner.context, runner.moves, self.kernel.dice, self._cups
        return try_plans(*given, worlds, plans, trials, trial)
