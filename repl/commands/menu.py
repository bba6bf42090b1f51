"""What `dicelang` alone does at a terminal: go on with a game, or set one up."""

from contextlib import suppress
from pathlib import Path

import click

from dicelang.dsl import DicelangError, Ruleset, bundled, load
from dicelang.dsl.source import fold
from dicelang.interpreter.saves import savefile, shelf
from dicelang.interpreter.saves.savefile import SaveFile
from dicelang.interpreter.saves.shelf import LastTable, Saved
from dicelang.repl.bots import Bots
from dicelang.repl.commands import play
from dicelang.repl.commands.host import host
from dicelang.repl.commands.saves import when
from dicelang.repl.style import Line, columns, error_lines, pad, show, table, width, wrapped
from dicelang.repl.table.host import Host
from dicelang.repl.terminal.evening import keyboard
from dicelang.repl.terminal.keyboard import Keyboard
from dicelang.repl.terminal.session import introduction
from dicelang.repl.terminal.setup import Way, ask_how, ask_who

_SAVES, _FILES = 3, 8  # how many unfinished games, and rulesets in this folder, are listed


def menu(context: click.Context) -> None:
    keys, last = keyboard(), shelf.last_table()
    saves = [saved for saved in shelf.saved_games() if not saved.over][:_SAVES]
    games = [*sorted(path.name for path in Path().glob("*.dice"))[:_FILES], *bundled()]
    show(*_front_page(saves, games, last))
    with suppress(EOFError):
        while True:
            again = f", or Enter for {Path(last.ruleset).stem}" if last else ""
            typed = keys.ask(f"A number or a name{again}:", dict.fromkeys(games, ""))
            if fold(typed) in ("q", "quit", "exit"):
                return
            try:
                chosen = _chosen(typed or (last.ruleset if last else ""), saves, games)
                if isinstance(chosen, Saved):
                    game: Host | Ruleset = Host.resume(chosen.file)
                else:
                    game, way = _as_last_time(chosen, last)
            except DicelangError as error:
                show(*(line for text in error_lines(error) for line in wrapped(text, "bad")))
                continue
            if isinstance(game, Host):
                play.go_on(game, keys)
            else:
                _set_up(context, keys, str(chosen), game, way, last.players if last else "")
            return


def _front_page(saves: list[Saved], games: list[str], last: LastTable | None) -> list[Line]:
    lines: list[Line] = []
    if saves:
        rows = [
            [f"{number:2}", saved.game, when(saved.played), ", ".join(saved.players)]
            for number, saved in enumerate(saves, 1)
        ]
        lines += [[("bold", "Go on with a game")], *table(rows, heading=False, indent=" "), []]
    entries = [f"{number:3} {name}" for number, name in enumerate(games, len(saves) + 1)]
    size = max(map(width, entries)) + 2
    down = -(-len(entries) // max(1, (columns() - 1) // size))
    lines.append([("bold", "Start a game")])
    lines += [[("", pad(entry, size)) for entry in entries[row::down]] for row in range(down)]
    if last:
        lines += [[], *wrapped(f"Last table: {Path(last.ruleset).stem}, with {last.players}.")]
    tip = "Any .dice file will do too. `dicelang --help` lists the other commands; `q` quits."
    return [*lines, *wrapped(tip, "dim")]


def _chosen(typed: str, saves: list[Saved], games: list[str]) -> Saved | str:
    entries: list[Saved | str] = [*saves, *games]
    if not typed or (typed.isdecimal() and not 1 <= int(typed[:9]) <= len(entries)):
        raise DicelangError(f"type a number from 1 to {len(entries)}, or the name of a game")
    if typed.isdecimal():
        return entries[int(typed) - 1]
    start = savefile.stem_of(typed)
    begun = [name for name in games if name == start] or [n for n in games if n.startswith(start)]
    return begun[0] if len(begun) == 1 else str(Path(typed).expanduser())


def _as_last_time(ruleset: str, last: LastTable | None) -> tuple[Ruleset, Way]:
    if last and last.ruleset == play.lasting_name(ruleset):
        with suppress(DicelangError):  # an option may have gone since
            return load(ruleset, last.settings), Way(last.settings, last.real_dice)
    return load(ruleset), Way({})


def _set_up(
    context: click.Context, keys: Keyboard, ruleset: str, rules: Ruleset, way: Way, players: str
) -> None:
    bots = Bots(wait=False)
    play.warm_up(bots, rules)
    show("", *wrapped(rules.title, "news"), *wrapped(rules.about))
    rules, way = ask_how(ruleset, rules, keys, way)
    if way.hosted:
        del bots  # the server makes its own
        context.invoke(host, ruleset=ruleset, settings=way.settings, manual_dice=way.real_dice)
        return
    seats = ask_who(rules, keys, players)
    play.remember(ruleset, way, seats)
    show(*introduction(rules))
    file = SaveFile(savefile.fresh_path(rules.title))
    play.play(Host.start(rules, *seats, file, manual_dice=way.real_dice), keys, bots)
