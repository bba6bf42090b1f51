"""The review of a game, for a terminal."""

from typing import TYPE_CHECKING

from dicelang.repl.style import Line, wrapped

if TYPE_CHECKING:
    from dicelang.interpreter.analysis.review import Review


def review(found: "Review") -> list[Line]:
    lines = wrapped(found.summary, "dim")
    for player in found.players:
        first, *rest = player.sentences
        lines += [[], *wrapped(first, "bold")]
        for sentence in rest:
            lines += wrapped(f"  {sentence}")
    return lines
