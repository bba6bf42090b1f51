"""A seat at a hosted table, played at a terminal. The screen comes ready made from the host."""

import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import is_dataclass
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

from dicelang.dsl import DicelangError
from dicelang.dsl.diagnostics import listed
from dicelang.dsl.source import fold, printable
from dicelang.interpreter.sheet.data import Section, Sheet
from dicelang.interpreter.text.events import Event
from dicelang.repl.reports.sheet import section_lines, sheet_lines
from dicelang.repl.style import is_terminal, show, table, wrapped
from dicelang.repl.table.model import Screen
from dicelang.repl.terminal import board
from dicelang.repl.web.guest import Line

_COMMANDS = {
    "moves": "list every legal move",
    "scores": "show the scores",
    "rules": "show the rule sheet",
    "hint": "say what to play, and why",
    "odds": "the chances in this position, or of the expression after it",
    "undo": "take back your move; the table may be asked",
    "bot": "before the game, add a bot; in it, let one play for you",
    "back": "take your seat back from the bot",
    "start": "start the game, if you run the table",
    "game": "in the lobby, choose the named game; alone, list them",
    "option": "in the lobby, set an option: NAME=VALUE",
    "limit": "give each move so many seconds; 0 for no limit",
    "lobby": "go back to the lobby, if you run the table",
    "free": "by the host's own link, free the named player's seat for another device",
    "review": "after the game, the costliest decisions",
    "rematch": "play again, if you run the table",
    "help": "show this list",
    "quit": "stop for now; the seat is kept",
}


def rebuilt(kind: Any, data: Any) -> Any:
    """The value of that type whose JSON this is."""
    if data is None:
        return None
    if isinstance(kind, UnionType):
        return rebuilt(get_args(kind)[0], data)
    if isinstance(kind, type) and is_dataclass(kind):
        hints = get_type_hints(kind)
        return kind(**{name: rebuilt(hints[name], data[name]) for name in hints})
    if (container := get_origin(kind)) in (list, tuple):
        return container(rebuilt(get_args(kind)[0], each) for each in data)
    return data


class Console:
    """A thread shows what the table sends, while the caller's reads the keyboard."""

    def __init__(self, line: Line) -> None:
        self._line = line
        self._pictures = is_terminal(sys.stdin) and is_terminal(sys.stdout)
        self._game: dict[str, Any] = {}
        self._table: dict[str, Any] = {}
        self._you: dict[str, Any] = {}
        self._screen: Screen | None = None
        self._shown: object = None  # what was drawn last, so that it is not drawn again
        self._changed = threading.Condition()
        self._failure: Exception | None = None

    def run(self) -> None:
        """Until `quit`, or the end of the input. Raises DicelangError if the table ends it."""
        threading.Thread(target=self._listen, daemon=True).start()
        self._wait_until(lambda: self._table)
        with suppress(EOFError):
            self._prompt() if self._pictures else self._read_lines()
        if self._failure:
            raise self._failure
        self._line.close()

    # ---- The keyboard

    def _prompt(self) -> None:
        """It is open on others' turns too, and the news is written above it."""
        from prompt_toolkit import PromptSession
        from prompt_toolkit.completion import DynamicCompleter
        from prompt_toolkit.patch_stdout import patch_stdout

        from dicelang.repl.terminal.prompt import Moves

        session = PromptSession[str](
            [("bold", printable(f"{self._you['name'] or ''}> "))],
            completer=DynamicCompleter(lambda: Moves(self._screen) if self._screen else None),
            complete_while_typing=False,
            bottom_toolbar=lambda: printable(f" {self._status()}  |  Tab, help, quit"),
            refresh_interval=0.3,
        )
        session.app.before_render += self._end_prompt_if_failed
        with patch_stdout(raw=True):
            while not self._failure:
                self._obey(session.prompt())

    def _end_prompt_if_failed(self, app: Any) -> None:
        if self._failure and app.is_running and not app.is_done:
            app.exit(exception=EOFError)

    def _read_lines(self) -> None:
        """From a pipe, a line is read only when there is something for this seat to do."""
        while True:
            self._wait_until(lambda: self._is_wanted() or self._is_over())
            if self._failure or self._is_over():
                return
            show(self._status())
            typed = sys.stdin.readline(100_000)
            if not typed:
                return
            self._obey(typed)

    def _wait_until(self, condition: Callable[[], object]) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._failure or condition())
        if self._failure:
            raise self._failure

    def _obey(self, typed: str) -> None:
        typed = typed.strip().lstrip("\ufeff")
        word, _, rest = typed.partition(" ")
        word = fold(word)
        offers = self._screen.offers if self._screen else []
        is_verb = any(word in (fold(each.verb), fold(each.other_verb or "")) for each in offers)
        command = "" if is_verb else word.removeprefix("/")
        try:
            if self._is_asked():
                self._line.request("vote", yes=word.startswith("y"), at=self._table["stamp"])
            elif command in _COMMANDS:
                self._command(command, rest)
            else:
                self._line.request("move", text=typed)
        except DicelangError as error:
            show(*wrapped(str(error), "bad"))

    def _command(self, name: str, rest: str) -> None:
        screen, request = self._screen, self._line.request
        match name:
            case "quit":
                raise EOFError
            case "help":
                show(*table(list(_COMMANDS.items()), heading=False, indent="  "))
            case "rules":
                show(*sheet_lines(rebuilt(Sheet, self._game["sheet"])))
            case "moves" | "scores" if screen is None:
                raise DicelangError("the game has not started")
            case "moves" if screen:
                moves = [move.text for offer in screen.offers for move in offer.moves]
                show(*wrapped(", ".join(moves) or self._status()))
            case "scores" if screen:
                show(*board.scores(screen))
            case "bot" if screen:
                request("to_bot", name=self._you["name"] or "")
            case "bot":
                request("add_bot", text=rest)
            case "odds":
                request("odds", text=rest)
            case "game" if not rest:
                games = [[each["key"], each["about"]] for each in self._game["games"]]
                show(*table(games, heading=False, indent="  "))
            case "game":
                request("choose", text=rest.strip())
            case "option":
                option, _, value = rest.partition("=")
                request("option", name=option.strip(), text=value.strip())
            case "limit" if not rest.strip().isdecimal():
                raise DicelangError("give the seconds, as in `limit 60`")
            case "limit":
                request("limit", seconds=int(rest[:9]))
            case "free":
                request("free", name=rest)
            case _:
                request({"undo": "take_back", "back": "from_bot"}.get(name, name))

    # ---- How things stand

    def _is_asked(self) -> bool:
        vote = self._table.get("vote")
        return bool(vote and self._you["name"] in vote["waiting"])

    def _is_wanted(self) -> bool:
        if self._screen is None:
            return bool(self._you["leads"] and self._table["chooses"])
        return bool(self._screen.offers or self._you["types_dice"] or self._is_asked())

    def _is_over(self) -> bool:
        return bool(self._screen and (self._screen.awaiting is None or self._screen.stopped))

    def _status(self) -> str:
        screen = self._screen
        if self._is_asked():
            return f"{self._table['vote']['question']} Allow it? (y/N)"
        if screen is None:
            return "Type `start`, `game` or `bot`" if self._is_wanted() else "Waiting to start"
        if self._is_over():
            return screen.stopped or "The game is over: review, rematch, lobby"
        if self._is_wanted():
            return f"{self._you['name']}: {board.can_do(screen)}"
        return f"Waiting for {listed(screen.sealing or [str(screen.player)], 'and')}"

    # ---- The table

    def _listen(self) -> None:
        try:
            for message in self._line.listen():
                with self._changed:
                    self._take(message)
                    self._changed.notify_all()
        except Exception as error:  # for the other thread to raise
            with self._changed:
                self._failure = error
                self._changed.notify_all()

    def _take(self, message: dict[str, Any]) -> None:
        match message["type"]:
            case "welcome":
                self._game = message
                show(*wrapped(message["title"], "news"), *wrapped(message["about"]))
            case "state":
                self._table, self._you = message["table"], message["you"]
                self._screen = rebuilt(Screen, message["screen"])
                show(*board.news(rebuilt(list[Event], message["news"])))
                self._draw()
            case "advice":
                for section in rebuilt(list[Section], message["sections"]):
                    show(*section_lines(section))
            case "note":
                show(*wrapped(message["text"], "news"))
            case "done" if error := message["error"]:
                stop = "" if error.endswith((".", "?", "!")) else "."
                show(*wrapped(error[:1].upper() + error[1:] + stop, "bad"))

    def _draw(self) -> None:
        screen, chairs = self._screen, self._table["chairs"]
        here = [chair["name"] for chair in chairs if chair["taken"]]
        now = (self._table["stamp"], self._is_asked(), self._is_wanted()) if screen else here
        if now == self._shown:
            return
        self._shown = now
        if screen is None:
            show(*wrapped(f"At the table: {listed(here, 'and') or 'nobody yet'}."))
        elif self._is_asked() or self._you["types_dice"]:
            show(*wrapped(self._status(), "news"))
        elif screen.offers:
            show(*board.draw(screen, self._pictures))
        elif self._is_over():
            show(*board.scores(screen))
        elif screen.sealing:
            show(*wrapped(f"{self._status()}.", "dim"))
