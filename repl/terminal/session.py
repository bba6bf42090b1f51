"""A game at the keyboard: show the position, read a line, tell the news."""

import re
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

from dicelang.dsl import DicelangError, RulesError, Ruleset
from dicelang.dsl.diagnostics import nearest
from dicelang.dsl.source import Source, fold
from dicelang.interpreter.engine.view import View
from dicelang.interpreter.play.seat import Seat
from dicelang.interpreter.play.slips import throws, warnings
from dicelang.interpreter.sheet import brief
from dicelang.interpreter.text.errors import MoveError, UnreadableMove
from dicelang.interpreter.text.moves import read_move, verbs
from dicelang.repl.bots import Bots
from dicelang.repl.style import Line, error_lines, note, show, table, wrapped
from dicelang.repl.table.host import Host
from dicelang.repl.table.panels import due_of
from dicelang.repl.table.screen import screen_of
from dicelang.repl.table.spoken import spelt_out
from dicelang.repl.terminal import board
from dicelang.repl.terminal.keyboard import Keyboard, Redraw, UndoRequested
from dicelang.repl.terminal.requests import COMMANDS, SHORT, Request
from dicelang.repl.terminal.teller import PrivateScreen

_MEND = "To go on, mend the rules, then `dicelang resume --practice` and `reload`."
_A_WAIT = 0.5  # seconds; what is typed during a longer one is thrown away


def introduction(rules: Ruleset) -> list[Line]:
    lines = wrapped(rules.title, "news") + (wrapped(rules.about) if rules.about else [])
    lines += wrapped(" ".join(brief.goals(rules)))
    lines += table(brief.moves(rules), heading=False, indent="  ")
    return [*lines, *wrapped("Type `rules` for the whole sheet, or `help`.", "dim"), []]


def refusal(error: DicelangError) -> list[Line]:
    """As a sentence."""
    text = str(error)
    stop = "" if text.endswith((".", "?", "!")) else "."
    return wrapped(text[:1].upper() + text[1:] + stop, "bad")


def _without_kept(view: View, typed: str) -> str:
    """After a keep, all of the dice may be typed, the kept ones too."""
    place = view.due_place
    kept = view.rules.packing.faces(view.read(place)) if place and view.knows(place) else []
    words = re.findall(r"\d", typed)
    faces, held = Counter(words), Counter(map(str, kept))
    is_whole = kept and len(words) == len(kept) + view.dice and held <= faces
    is_plain = all(side.face in (None, *range(10)) for side in view.rules.packing.sides)
    return " ".join((faces - held).elements()) if is_whole and is_plain else typed


class Session:
    """With `only`, the screen shows what that player may know, whoever's turn it is."""

    def __init__(
        self, host: Host, keys: Keyboard, bots: Bots, only: str | None, since: int
    ) -> None:
        self.host, self.keys, self.bots, self.only = host, keys, bots, only
        self.teller = PrivateScreen(host, keys, only, since)
        self.seat = host.seat(only)  # of the person at the keyboard
        self._drawn: tuple[int, str | None] | None = None  # the position, and whose screen
        self._edited: dict[Source, int] = {}  # when each file was last seen to change
        self._refused: list[Line] = []  # to follow the news and the board of what did get played

    def run(self) -> None:
        """Until the game is over, or the input ends. Raises KeyboardInterrupt."""
        try:
            while True:
                try:
                    if not self._to_a_person():
                        break
                    self._prompt()
                except Redraw:
                    self._drawn = None
                except UndoRequested:
                    self._refused = []
                    self.obey("/undo")
        except EOFError:
            return
        finally:
            self.teller.go_public()
            note(*self.host.take_notices())
        self.teller.finish()
        show(*board.scores(screen_of(self.host.seat(self.only).view)))

    def _prompt(self) -> None:
        screen, position = screen_of(self.seat.view), (self.host.version, self.teller.in_private)
        if self._drawn != position and screen.awaiting == "move":
            show(*board.draw(screen, self.keys.interactive))
        show(*self._refused, *self._edits())
        self._drawn, self._refused = position, []
        self.obey(self.keys.move(screen, self.seat.view.rules))

    def _edits(self) -> list[Line]:
        """In a practice game, say once that the rules' file is no longer what is being played."""
        source = self.host.view.rules.recipe.sources[0]
        with suppress(OSError):
            changed = Path(source.name).stat().st_mtime_ns if self.host.practice else 0
            if self._edited.setdefault(source, changed) != changed:
                self._edited[source] = changed
                return wrapped(f"{source.name} has changed. Type `reload` to play by it.", "news")
        return []

    def _to_a_person(self) -> bool:
        """Let the bots move and give the news, until a person is needed. False at the end."""
        host, teller, waited = self.host, self.teller, False
        while True:
            teller.after_a_move()
            note(*host.take_notices())
            beats = teller.tell_table()
            if not host.bot_turn():
                break
            skipped = not host.manual_dice and self.keys.linger(beats)
            if skipped and host.notes and not host.people:  # they have all handed their seats over
                self.keys.forget_keys()
                if line := self.keys.ask("Type `back` and a name to play, or Enter to watch on:"):
                    self.obey(line)
            waited = self.bots.move(host)
        if waited:
            self.keys.linger(beats * (not host.manual_dice))
            self.keys.forget_keys()
        view = host.view
        if view.stopped and not (host.practice and host.people):
            raise DicelangError(f"a fault has stopped this game, at {view.stopped}. {_MEND}")
        if view.awaiting is None:
            return False
        typists = [name for name in (view.player, self.seat.name) if name and name in host.people]
        typists += host.people
        self.seat = teller.hand_to(typists[0]) if typists else host.seat(self.only)
        return True

    def obey(self, line: str) -> None:
        host, player = self.host, self.host.view.player
        parts = [part.strip() for part in self._joined(line).split(";") if part.strip()] or [""]
        played, version, typist = False, host.version, self.seat.name
        while parts:
            now = host.view.player
            if played and (now is None or (now != player and not host.manual_dice)):
                show(*wrapped(f"The turn has passed, so `{parts[0]}` was not played.", "dim"))
                return
            part, *more = self._as_on_a_pad(parts.pop(0))
            parts, played = more + parts, True
            try:
                if not self._one(part):
                    return
            except RulesError as error:
                asked = fold(part).startswith(("eval ", "odds ")) or host.view.stopped
                show(*error_lines(error), *["Nothing has changed."] * (not asked))
                return
            except DicelangError as error:
                if host.version != version and host.view.player == typist:
                    self._refused = refusal(error)
                else:
                    show(*refusal(error))
                return

    def _joined(self, line: str) -> str:
        """Between two moves, `and` or `then` is the same as `;`."""
        own = "|".join(map(re.escape, verbs(self.seat.view, legal=False)))
        if not own or fold(line).partition(" ")[0].removeprefix("/") in COMMANDS:
            return line
        return re.sub(rf",?\s+(?:and then|and|then)\s+(?=(?:{own})\b)", ";", line, flags=re.I)

    def _as_on_a_pad(self, text: str) -> list[str]:
        """With real dice, a throw may have its move after it, or stand for the move to throw."""
        view = self.seat.view
        if not self.host.manual_dice or not text[:1].isdigit():
            return [text]
        if due := due_of(view):
            numbered = all(word.isdigit() for die in due.options for word in die)
            both = re.fullmatch(r"([\d\s,]+?)\s*([^\W\d][^:]*)", text) if numbered else None
            dice, *move = both.groups() if both else [text]
            return [_without_kept(view, dice) if numbered else dice, *move]
        rolls = [choice for choice in view.choices if not choice.picks and throws(view, choice)]
        picks = any(choice.picks for choice in view.choices)
        return [view.speller.move(rolls[0]), text] if len(rolls) == 1 and not picks else [text]

    def _one(self, text: str) -> bool:
        """False if the player thought better of it."""
        word, _, rest = text.partition(" ")
        view = self.seat.view
        own = [fold(verb) for verb in (*verbs(view, legal=False), *view.rules.synonyms)]
        name = fold(word).removeprefix("/")
        starts_a_move = any(verb.startswith(name) for verb in own)
        if name in SHORT and not starts_a_move:
            name = SHORT[name]
        if name in COMMANDS and fold(word) not in own:
            self._command(name, rest.strip())
            return True
        if not self._meant(text):
            return False
        anyone_types = view.awaiting == "dice" and not self.only
        try:
            self.host.play(text, None if anyone_types else self.seat.name, loosely=True)
        except UnreadableMove:
            close = nearest(word, [*own, *COMMANDS]) if word else None
            if close in COMMANDS and close not in own and not starts_a_move:
                raise DicelangError(f"did you mean `{close}`?") from None
            raise
        self.seat = self.seat if self.teller.shared or self.only else self._whoever_is_due()
        return True

    def _whoever_is_due(self) -> Seat:
        name = self.host.view.player
        return self.host.seat(name) if name in self.host.people else self.seat

    def _meant(self, text: str) -> bool:
        """Ask before a move that is surely a slip. A script is taken at its word."""
        view = self.seat.view
        if self.keys.interactive and view.choices:
            with suppress(MoveError):
                choice = read_move(view, spelt_out(view, text, guess=not self.host.manual_dice))
                if warning := warnings(view).get(choice):
                    show(*wrapped(warning, "news"))
                    return self.keys.confirm("Play it anyway?")
        return True

    def _command(self, name: str, rest: str) -> None:
        command, start = COMMANDS[name], time.monotonic()
        if command.practice and not self.host.practice:
            raise DicelangError(f"`{name}` works only in a game started with --practice")
        if command.public:
            if self.teller.in_private:  # that screen is wiped, and will be drawn anew
                self._drawn = None
            self.teller.go_public()
            self.teller.tell_table()
        if command.personal:
            self.teller.hide_memories(self.seat)
        lines = command.run(Request(self.host, self.bots, self.keys, self.seat, rest))
        if time.monotonic() - start > _A_WAIT and not command.public:
            self.keys.forget_keys()
        self.keys.page(lines)
