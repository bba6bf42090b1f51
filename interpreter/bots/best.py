"""The best bot: a chain of the methods that fit the game, strongest first, down to casual play."""

from collections.abc import Sequence
from functools import partial

from dicelang.dsl.core.ruleset import Ruleset
from dicelang.interpreter.bots import casual
from dicelang.interpreter.bots.bluffer import EquilibriumBot
from dicelang.interpreter.bots.bot import Bot, Specialist
from dicelang.interpreter.bots.learner import SelfPlayBot
from dicelang.interpreter.bots.particle_filter import ParticleFilterBot
from dicelang.interpreter.bots.racer import RaceBot
from dicelang.interpreter.bots.scorecard import ScorecardBot
from dicelang.interpreter.bots.solved import SolvedBot
from dicelang.interpreter.kernel.assembly import NoKernel
from dicelang.interpreter.progress import Progress, silent
from dicelang.interpreter.solve.answer import Unsolved
from dicelang.interpreter.solve.methods import Name, is_solitaire, methods_for

_BOTS = {
    "equilibrium": EquilibriumBot,
    "claims": ParticleFilterBot,
    "race": RaceBot,
    "cards": ScorecardBot,
    "learning": SelfPlayBot,
}
_QUICK = ("claims",)  # to prepare, and so fit to stand in for another in the middle of a game


def make(rules: Ruleset, seats: int, progress: Progress) -> Bot:
    progress("Compiling", None)
    return _chain([method.name for method in methods_for(rules, seats)], rules, seats, progress)


def _chain(names: Sequence[Name], rules: Ruleset, seats: int, progress: Progress) -> Bot:
    why = "the score alone does not show what a move is worth"
    for at, name in enumerate(names):
        try:
            bot = _bot(name, rules, seats, progress)
        except (Unsolved, NoKernel) as refusal:
            why = str(refusal)
            continue
        if isinstance(bot, Specialist):
            rest = [later for later in names[at + 1 :] if later in _QUICK]
            bot.make_next = partial(_chain, rest, rules, seats, silent)
        return bot
    bot = casual.make(rules, seats, progress)
    bot.aim = f"falls back to casual play, as the game cannot be solved for {seats}: {why}"
    return bot


def _bot(name: Name, rules: Ruleset, seats: int, progress: Progress) -> Bot:
    if name == "win":
        return SolvedBot(rules, seats, progress, name)
    if name == "score" or name == "turn":
        return SolvedBot(rules, seats, progress, name, is_solitaire(rules, seats))
    bot: Bot = _BOTS[name](rules, seats, progress)
    return bot
