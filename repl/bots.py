"""The bots of one evening, with a sign on stderr while they are at work."""

from collections.abc import Iterable

from dicelang.dsl import Ruleset
from dicelang.interpreter.bots import Bot, make_bot
from dicelang.repl.style import note, thinking, working
from dicelang.repl.table.host import Host


class Bots:
    """If told to `wait`, each is prepared when first needed, and its moves repeat.

    Otherwise they get ready in the background, and make quick guesses until then.
    """

    def __init__(self, wait: bool = True) -> None:
        self._wait = wait
        self._made: dict[tuple[str, Ruleset, int], Bot] = {}
        self._introduced: set[tuple[str | None, Bot, bool]] = set()

    def prepare(self, levels: Iterable[str], rules: Ruleset, seats: int) -> None:
        """Start on these, if nobody has to wait for that, and let go of those for other tables."""
        if not self._wait:
            for level in levels:
                self.get(level, rules, seats)
            self._made = {key: bot for key, bot in self._made.items() if key[1:] == (rules, seats)}
            self._introduced = {each for each in self._introduced if each[1] in self._made.values()}

    def get(self, level: str, rules: Ruleset, seats: int) -> Bot:
        key = level, rules, seats
        if key not in self._made and (level == "random" or not self._wait):
            self._made[key] = make_bot(level, rules, seats, wait=False)
        elif key not in self._made:
            with working() as progress:
                self._made[key] = make_bot(level, rules, seats, progress)
        return self._made[key]

    def move(self, host: Host) -> bool:
        """Make one move, if it is a bot's decision."""
        turn = host.bot_turn()
        if turn is None:
            return False
        name, bot = turn.view.name, self.get(turn.level, turn.view.rules, len(turn.view.players))
        if turn.level != "random" and (name, bot, bot.ready) not in self._introduced:
            self._introduced.add((name, bot, bot.ready))
            note(f"{name} ({turn.level}) {bot.aim}.")
        with thinking(f"{name} is thinking"):
            move = bot.move(turn.view, turn.seed)
        return host.play_for_bot(turn, move)
