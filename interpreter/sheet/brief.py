"""The few lines shown as a game starts. No examples are worked out, so they are quick to make."""

from functools import lru_cache

from dicelang.dsl.core.ruleset import Action, Ruleset
from dicelang.dsl.core.values import Type
from dicelang.dsl.source import fold
from dicelang.dsl.syntax import tree
from dicelang.interpreter.sheet import thresholds
from dicelang.interpreter.sheet.clauses import Words
from dicelang.interpreter.sheet.endings import endings
from dicelang.interpreter.sheet.live import Live

_live = lru_cache(maxsize=1)(Live)


def goals(rules: Ruleset) -> list[str]:
    """What must be reached, how the game ends and who wins: a sentence or two each."""
    words = Words(_live(rules))
    lines = thresholds.in_force(words.live, tree.Unlocks | tree.Bonus)
    return [
        *(each for line in lines for each in thresholds.sentences(words, line)),
        *endings(words),
    ]


def usage(action: Action) -> str:
    """What to type: `keep DICE`."""
    picks = ("DICE" if p.var.type is Type.DICE else p.var.name.upper() for p in action.picks)
    return " ".join([action.name, *picks])


def moves(rules: Ruleset) -> list[list[str]]:
    """What to type and what it does, for each move that the options leave in the game."""
    playable, rows = _live(rules).moves, {}
    for action in (each for each in rules.actions if fold(each.name) in playable):
        rows[usage(action)] = action.about
        if action.the_rest:
            rest = usage(action).replace(action.name, action.the_rest, 1)
            rows[rest] = f"{action.name} all but these"
    return [list(row) for row in rows.items()]
