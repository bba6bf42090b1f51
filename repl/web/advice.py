"""Bots' moves, hints, odds and the review: all that may take a while, and so runs in a thread.

Advice is made from one view, and is laid out as the sections of a rule sheet are.
"""

import asyncio
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import TypeVar

from dicelang.dsl import DicelangError, Ruleset
from dicelang.interpreter.bots import Bot, make_bot
from dicelang.interpreter.engine.view import View
from dicelang.interpreter.progress import silent
from dicelang.interpreter.sheet.data import Section
from dicelang.repl.table.host import BotTurn, Host
from dicelang.repl.web import limits
from dicelang.repl.web.match import Match
from dicelang.repl.web.messages import Message, Refused

Advice = asyncio.Future[list[Section]]
_T = TypeVar("_T")
_IN_A_BROWSER: bool = sys.platform == "emscripten"  # where there are no threads or processes


def excuse(error: BaseException) -> str:
    """Only our own errors are made from a view, and so are fit to send."""
    return str(error) if isinstance(error, DicelangError) else "that could not be worked out"


class BotPool:
    """If `repeatable`, the bots that play take the time that they need, and never guess."""

    def __init__(self, repeatable: bool) -> None:
        self._repeatable = repeatable
        self._bots: dict[tuple[str, Ruleset, int, bool], Bot] = {}
        self._pending: dict[str, Advice] = {}  # by who asked
        self._review: tuple[int, Advice] | None = None  # and the stamp that it is for

    async def prepare(self, host: Host) -> None:
        """So that each bot starts to get ready before it is needed."""
        rules, seats = host.view.rules, len(host.view.players)
        self._bots = {key: bot for key, bot in dict(self._bots).items() if key[1] is rules}
        for level in set(host.bots.values()):
            if (level, rules, seats, self._repeatable) not in self._bots:
                await in_thread(partial(self._bot, level, host.view, self._repeatable))

    def move(self, turn: BotTurn) -> asyncio.Future[str]:
        bot = partial(self._bot, turn.level, turn.view, self._repeatable)
        return in_thread(lambda: bot().move(turn.view, turn.seed))

    def advise(self, match: Match, name: str | None, question: Message) -> Advice:
        """A `hint` or the `odds` for that player, or the `review`, which everyone shares."""
        host, view = match.host, match.host.seat(name).view
        if question.type == "review":
            if view.awaiting:
                raise Refused("the review comes when the game is over")
            if self._review is None or self._review[0] != match.stamp:
                self._review = match.stamp, in_thread(partial(_review, host))
            return self._review[1]
        view = view.early or view
        if name is None or not (view.choices or question.text):
            raise Refused("there is no move to choose just now")
        self._pending = {who: job for who, job in self._pending.items() if not job.done()}
        if name in self._pending or len(self._pending) >= limits.QUESTIONS:
            raise Refused("still working on an earlier question; ask again in a moment")
        hint, odds = partial(self._hint, view, host.hint_seed), partial(_odds, view, question.text)
        self._pending[name] = in_thread(hint if question.type == "hint" else odds)
        return self._pending[name]

    def _bot(self, level: str, view: View, wait: bool) -> Bot:
        wait = wait or _IN_A_BROWSER
        key = level, view.rules, len(view.players), wait
        bot = self._bots.get(key) or make_bot(level, view.rules, len(view.players), wait=wait)
        self._bots[key] = bot
        return bot

    def _hint(self, view: View, seed: int) -> list[Section]:
        from dicelang.repl.table.hints import hint_section

        return [hint_section(self._bot("best", view, wait=False), view, seed)]


def _odds(view: View, question: str) -> list[Section]:
    from dicelang.repl.table.chances import odds_sections

    return odds_sections(view, question, silent)


def _review(host: Host) -> list[Section]:
    found = host.review(silent)
    accounts = [Section(account.name, tuple(account.sentences)) for account in found.players]
    return [Section("", (found.summary,)), *accounts]


def in_thread(job: Callable[[], _T]) -> asyncio.Future[_T]:
    """Unlike with `asyncio.to_thread`, a long job does not keep the process from ending."""
    future: Future[_T] = Future()

    def work() -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(job())
            except Exception as error:
                future.set_exception(error)

    if _IN_A_BROWSER:
        asyncio.get_running_loop().call_soon(work)
    else:
        threading.Thread(target=work, daemon=True).start()
    return asyncio.wrap_future(future)
