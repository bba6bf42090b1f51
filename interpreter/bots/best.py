"""The best bot: the strongest method that the game is small enough for."""

from collections.abc import Callable, Iterator
from functools import partial

from dicelang.dsl.analysis import liveness
from dicelang.dsl.core.instructions import Set
from dicelang.dsl.core.ruleset import Ruleset
from dicelang.dsl.core.values import FLOW, PLAYING, UNWON, Type
from dicelang.interpreter.bots import casual
from dicelang.interpreter.bots.bot import Bot
from dicelang.interpreter.bots.learner import Learner
from dicelang.interpreter.bots.racer import Racer
from dicelang.interpreter.bots.rival import Rival
from dicelang.interpreter.bots.solved import Solver
from dicelang.interpreter.kernel.assembly import NoKernel
from dicelang.interpreter.progress import Progress
from dicelang.interpreter.solve.answer import Unsolved
from dicelang.interpreter.solve.direction import gains_last, score_direction
from dicelang.interpreter.solve.solitaire import plays_alone


def make(rules: Ruleset, seats: int, progress: Progress) -> Bot:
    progress("Compiling", None)
    why = "the score alone does not show what a move is worth"
    for method in _methods(rules, seats):
        try:
            return method(rules, seats, progress)
        except (Unsolved, NoKernel) as refusal:
            why = str(refusal)
    bot = casual.make(rules, seats, progress)
    bot.aim = f"falls back to casual play, as the game cannot be solved for {seats}: {why}"
    return bot


def _methods(rules: Ruleset, seats: int) -> Iterator[Callable[[Ruleset, int, Progress], Bot]]:
    """The strongest first. Each raises Unsolved or NoKernel if it does not fit."""
    if rules.hidden:
        from dicelang.interpreter.bots.bluffer import Bluffer
        from dicelang.interpreter.bots.reasoner import Reasoner

        yield from (Bluffer, Reasoner)
        if all(var.conceals == "all" for var in rules.hidden):  # it cannot see through a bluff
            yield Learner
        return
    if seats > 1:
        yield Racer
    if seats > 1 or _can_be_lost_alone(rules):
        yield partial(Solver, goal="win")
    if seats > 1 and rules.cards:
        yield Rival
    score_stands_in = score_direction(rules) or (seats == 1 and not rules.survivor_wins)
    if score_stands_in and liveness.scores_in_turns(rules):
        solitaire = rules.seating.fewest == 1 and (seats == 1 or plays_alone(rules))
        if solitaire and (rules.rounds or rules.cards):
            yield partial(Solver, goal="score", solitaire=True)
        apart = solitaire or not liveness.turns_are_shared(rules)
        ends_plainly = seats == 1 or rules.rounds or rules.thresholds  # no rule to be played for
        if gains_last(rules) and apart and ends_plainly and not _carries_over(rules):
            yield partial(Solver, goal="turn", solitaire=solitaire)
    yield Learner


def _carries_over(rules: Ruleset) -> bool:
    """Whether a turn leaves the next more than a score and a few yeses and noes."""
    live = liveness.liveness(rules, {"over": ()}, reward=True)[liveness.mark(rules, "turn")]
    own = live.keys() - {*FLOW, liveness.OTHERS, rules.score}
    return any(var.scope in ("game", "round") and var.type is not Type.TRUTH for var in own)


def _can_be_lost_alone(rules: Ruleset) -> bool:
    return any(isinstance(step, Set) and step.var in (PLAYING, UNWON) for step in rules.code)
