"""What can be typed in a game besides moves. A new one is a row of COMMANDS."""

from collections.abc import Callable
from typing import NamedTuple

from dicelang.dsl import DicelangError, Ruleset, load
from dicelang.dsl.diagnostics import listed
from dicelang.dsl.source import fold
from dicelang.interpreter.engine.scoring import worked_out
from dicelang.interpreter.play.levels import levels_of
from dicelang.interpreter.play.seat import Seat
from dicelang.interpreter.sheet import brief
from dicelang.interpreter.sheet.data import Section
from dicelang.repl.bots import Bots
from dicelang.repl.style import Line, show, table, thinking, working, wrapped
from dicelang.repl.table.host import Host
from dicelang.repl.table.screen import screen_of
from dicelang.repl.terminal import board
from dicelang.repl.terminal.keyboard import Keyboard


class Request(NamedTuple):
    host: Host
    bots: Bots
    keys: Keyboard
    seat: Seat  # of the person at the keyboard
    rest: str


class Command(NamedTuple):
    run: Callable[[Request], list[Line]]
    about: str
    takes: str = ""
    practice: bool = False
    public: bool = False  # it concerns the whole table, so a private screen is put away first
    personal: bool = False  # it may draw on secrets that the player saw earlier


def _help(request: Request) -> list[Line]:
    rules = request.seat.view.rules
    rows = brief.moves(rules)
    for name, command in COMMANDS.items():
        if request.host.practice or not command.practice:
            slash = "/" * any(action.name.lower() == name for action in rules.actions)
            rows.append([f"{slash}{name} {command.takes}", command.about])
    tips = (
        "A move's first letters are enough, dice need no spaces, and `;` joins moves. "
        "Tab completes. Enter alone plays the only legal move."
    )
    return table(rows, heading=False, indent="  ") + wrapped(tips, "dim")


def _moves(request: Request) -> list[Line]:
    screen = screen_of(request.seat.view)
    legal = (move for offer in screen.offers for move in offer.moves)
    moves = [m.text if m.points is None else f"{m.text} ({m.points})" for m in legal]
    lines = wrapped(", ".join(move.replace(" ", "\xa0") for move in moves) or board.can_do(screen))
    return [[(style, text.replace("\xa0", " ")) for style, text in line] for line in lines]


def rule_sheet(rules: Ruleset) -> list[Line]:
    from dicelang.repl.reports import sheet

    return sheet.rule_sheet(rules)


def _quit(_: Request) -> list[Line]:
    raise EOFError


def _undo(request: Request) -> list[Line]:
    host, keys = request.host, request.keys
    if not keys.interactive:
        return wrapped(f"Took back {host.undo()}.")
    last = host.last_move()
    if not last.free:
        since = last.text if host.view.rules.hidden else f"{last.player}'s {last.text}"
        show(*wrapped(f"Dice have been thrown since {since}. The dice to come stay the same."))
        alone = len(host.people) == 1
        question = "Take it back?" if alone else "Does the table agree to take it back?"
        if not keys.confirm(question):
            return wrapped("The move stands.")
    return wrapped(f"Took back {host.take_back()}.")


def _named(request: Request, name: str) -> str:
    """With no name, the person at the keyboard."""
    if not (name := name.strip() or request.seat.name or ""):
        raise DicelangError("say who, after the command")
    return name


def _leave(request: Request) -> list[Line]:
    try:
        return wrapped(request.host.leave(_named(request, request.rest)), "news")
    except DicelangError as error:
        raise DicelangError(str(error).replace("take the seat", "take the seat (`bot`)")) from None


def _bot(request: Request) -> list[Line]:
    name, _, level = request.rest.partition("=")
    view = request.seat.view
    if fold(name) in levels_of(view.rules) and fold(name) not in map(fold, view.players):
        name, level = "", name
    return wrapped(request.host.hand_to_bot(_named(request, name), level or "casual"), "news")


def _back(request: Request) -> list[Line]:
    bots = list(request.host.bots)
    if not request.rest and len(bots) != 1:
        raise DicelangError(f"say who is back: {listed(bots)}" if bots else "no bot is playing")
    return wrapped(request.host.take_seat(request.rest or bots[0]), "news")


def _join(request: Request) -> list[Line]:
    if not request.rest:
        raise DicelangError("say who joins: `join NAME`")
    if fold(request.rest) in map(fold, request.host.bots):
        return _back(request)
    return wrapped(request.host.join(request.rest), "news")


def _laid_out(sections: list[Section]) -> list[Line]:
    from dicelang.repl.reports.sheet import section_lines

    return [line for each in sections for line in section_lines(each) if any(t for _, t in line)]


def _hint(request: Request) -> list[Line]:
    from dicelang.repl.table.hints import hint_section

    view = request.seat.view
    if not view.choices:
        raise DicelangError("there is no move to choose just now")
    bot = request.bots.get("best", view.rules, len(view.players))
    with thinking("Weighing the moves" if bot.ready else "Working out how to play this game"):
        return _laid_out([hint_section(bot, view, request.host.hint_seed)])


def _odds(request: Request) -> list[Line]:
    from dicelang.repl.table.chances import odds_sections

    with working() as progress:
        return _laid_out(odds_sections(request.seat.view, request.rest, progress))


def _fix(request: Request) -> list[Line]:
    request.host.fix(request.rest)
    if not request.rest:
        return wrapped("The dice will fall as they like.")
    return wrapped(f"The next throw will be {request.rest}. `fix` alone cancels that.")


def _eval(request: Request) -> list[Line]:
    view = request.seat.view
    value = view.rules.question(request.rest, view.players, "eval")
    if view.unseen(value) and any(var.seen and var.conceals != "faces" for var in value.reads):
        raise DicelangError("that depends on a secret that you have not seen")
    result = view.speller.phrase(value.type, worked_out(view.rules, value, list(view.state)))
    return wrapped(result + " (leaving out dice that you have not seen)" * view.unseen(value))


def _why(request: Request) -> list[Line]:
    fired = request.seat.why()
    return [line for rule in fired or ["No rule has run yet."] for line in wrapped(rule, hang=4)]


def _reload(request: Request) -> list[Line]:
    recipe = request.seat.view.rules.recipe
    misfit = request.host.reload(load(request.rest or recipe.sources[0].name, dict(recipe.options)))
    if misfit is None:
        return wrapped("Reloaded. Every move and throw still fits.")
    return wrapped(f"Reloaded. {misfit}") + wrapped("Play goes on from just before it.")


COMMANDS = {
    "moves": Command(_moves, "list every legal move"),
    "scores": Command(
        lambda request: board.scores(screen_of(request.seat.view)), "show the scores"
    ),
    "rules": Command(lambda request: rule_sheet(request.seat.view.rules), "show the rule sheet"),
    "hint": Command(_hint, "say what to play, and why", personal=True),
    "odds": Command(_odds, "the chances in this position", "[EXPRESSION]", personal=True),
    "undo": Command(_undo, "take back a move; past a throw, the table must agree", public=True),
    "bot": Command(_bot, "hand a seat to a bot", "[NAME][=LEVEL]", public=True),
    "back": Command(_back, "take a seat back from a bot", "[NAME]", public=True),
    "leave": Command(_leave, "leave the game to the others", "[NAME]", public=True),
    "join": Command(_join, "join late, if the rules allow", "NAME", public=True),
    "help": Command(_help, "show this list"),
    "quit": Command(_quit, "stop for now"),
    "fix": Command(_fix, "choose the next throw", "DICE", practice=True),
    "eval": Command(_eval, "work something out in this position", "EXPRESSION", practice=True),
    "why": Command(_why, "list the rules that ran since the last move", practice=True),
    "reload": Command(_reload, "read the edited rules, and replay", "[FILE]", practice=True),
}
SHORT = {"?": "help", "q": "quit", "exit": "quit"}
