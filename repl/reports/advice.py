"""Hints and reviews, for a terminal."""

from typing import TYPE_CHECKING

from dicelang.interpreter.bots.bot import Advice
from dicelang.interpreter.engine.view import View
from dicelang.repl.reports.figures import percent
from dicelang.repl.style import Line, table, wrapped

if TYPE_CHECKING:
    from dicelang.interpreter.analysis.review import Review


def advice(view: View, given: Advice) -> list[Line]:
    rows = [
        [view.speller.move(choice), percent(worth) if given.chance else f"{worth:.2f}"]
        for choice, worth in given.ranking[:8]
    ]
    more = len(given.ranking) - len(rows)
    lines = wrapped(f"By {given.worth}:", "dim") + table(rows, heading=False, indent="  ")
    if more:
        lines += wrapped(f"  and {more} more", "dim")
    return lines + wrapped(given.note, "dim") if given.note else lines


def review(found: "Review") -> list[Line]:
    lines = wrapped(found.summary, "dim")
    for player in found.players:
        first, *rest = player.sentences
        lines += [[], *wrapped(first, "bold")]
        for sentence in rest:
            lines += wrapped(f"  {sentence}")
    return lines
