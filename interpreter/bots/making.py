"""From a level's name to its bot."""

from typing import cast

from dicelang.dsl.core.ruleset import Ruleset
from dicelang.interpreter.bots.bot import Bot
from dicelang.interpreter.bots.strategist import Adviser, Strategist
from dicelang.interpreter.kernel.assembly import NoKernel
from dicelang.interpreter.play.levels import check_level, strategy_named
from dicelang.interpreter.progress import Progress, silent


def make_bot(
    level: str, rules: Ruleset, seats: int, progress: Progress = silent, *, wait: bool = True
) -> Bot:
    """A bot for any seat of a game with that many. It may take a while to prepare.

    Unless told to `wait`, it prepares in the background and meanwhile makes quick guesses.
    """
    level = check_level(level, rules)
    if level == "random":
        return Bot()
    if strategy := strategy_named(rules, level):
        early = None if wait else make_bot("casual", rules, seats, wait=False)
        return Strategist(
            strategy, lambda: cast(Adviser, early or make_bot("casual", rules, seats))
        )
    if not wait:
        from dicelang.interpreter.bots.background import in_background

        return in_background(level, rules, seats)
    progress("Compiling", None)
    try:
        if level == "best":
            from dicelang.interpreter.bots import best

            return best.make(rules, seats, progress)
        from dicelang.interpreter.bots.casual import RolloutBot

        return RolloutBot(rules, seats)
    except NoKernel as why:
        from dicelang.interpreter.bots.python_rollouts import PythonRolloutBot

        bot = PythonRolloutBot(rules)
        bot.aim += f", as these rules cannot be compiled: {why}"
        return bot
