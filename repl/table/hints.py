"""A hint: `best`'s ranking of the legal moves, each with its figure and a line on why."""

from collections.abc import Iterator
from dataclasses import dataclass

from dicelang.interpreter.bots.bot import Bot
from dicelang.interpreter.engine.machine import Choice
from dicelang.interpreter.engine.spelling import spaced
from dicelang.interpreter.engine.view import View
from dicelang.interpreter.odds import position
from dicelang.interpreter.play.preview import preview
from dicelang.interpreter.sheet.data import Section, Table
from dicelang.interpreter.sheet.english import capital, sentence
from dicelang.interpreter.text.percentages import roughly

_SHOWN = 6  # moves on a screen
_EXPLAINED = 12  # moves for which the chances of the dice are counted


@dataclass(frozen=True)
class Hint:
    """`chance` is that of winning the game, and `points` are its own. Both may be unknown."""

    move: str
    chance: float | None
    points: float | None
    why: str


def hints(bot: Bot, view: View, seed: int) -> tuple[list[Hint], str]:
    """Return every legal move, best first, and what their points are, if they have any."""
    advice = bot.consider(view, seed)
    figures, found = dict(advice.ranking), list[Hint]()
    risks = position.risks(view, list(figures)[:_EXPLAINED])
    for choice in dict.fromkeys([*figures, *view.choices]):
        chance = advice.wins.get(choice)
        points = figures.get(choice) if advice.points else None
        reasons = [*_facts(view, choice, risks), advice.reasons.get(choice, "")]
        if choice not in figures:
            reasons.append("It would only lead back to this position.")
        elif not any(reasons):
            reasons.append(_verdict(chance, points, advice.points, is_first=not found))
        why = " ".join(sentence(each) for each in reasons if each)
        found.append(Hint(view.speller.move(choice), chance, points, why))
    return found, advice.points


def _facts(view: View, choice: Choice, risks: position.Risks) -> Iterator[str]:
    if (points := view.points(choice)) is not None:
        yield f"It scores {points:,}"
    elif does := preview(view, choice).text:
        yield does
    if 0 < risks.busts.get(choice, 0) < 1:
        yield f"The throw ends your turn {roughly(risks.busts[choice])} of the time"
    if choice in risks.showdowns:
        yield f"With fresh dice it would cost you {roughly(risks.showdowns[choice])} of the time"


def _verdict(chance: float | None, points: float | None, unit: str, is_first: bool) -> str:
    if chance is not None:
        return f"After it you win {roughly(chance)} of the time"
    if points is not None:
        return f"{capital(unit)} is then {points:,.1f}"
    return "It did best in trial games" if is_first else "It did no better in trial games"


def hint_section(bot: Bot, view: View, seed: int) -> Section:
    """Lay a hint out for either screen: the move, why, and the alternatives."""
    found, unit = hints(bot, view, seed)
    best, rows = found[0], []
    for each in found[:_SHOWN]:
        chance = "" if each.chance is None else f"{each.chance:.1%}"
        points = "" if each.points is None else f"{each.points:,.1f}"
        rows.append((spaced(each.move), chance or points))
    table = Table(("Move", capital(unit if best.chance is None else "chance to win")), tuple(rows))
    more = (f"{len(found) - _SHOWN} other moves are no better.",) * (len(found) > _SHOWN)
    opening = f"{sentence(spaced(best.move))} {best.why}"
    return Section("", (opening,), tables=(table,) * bool(found[1:]), notes=more)
