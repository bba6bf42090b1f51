"""The few lines shown as a game starts, or a move is refused. They are quick to make."""

from functools import lru_cache

from dicelang.dsl.core.ruleset import Action, Ruleset
from dicelang.dsl.core.values import Type
from dicelang.dsl.source import Span, fold
from dicelang.dsl.syntax import tree
from dicelang.interpreter.sheet import guards, thresholds
from dicelang.interpreter.sheet.clauses import Words
from dicelang.interpreter.sheet.endings import endings
from dicelang.interpreter.sheet.specialised import SpecialisedRules

_live = lru_cache(maxsize=1)(SpecialisedRules)


def goals(rules: Ruleset) -> list[str]:
    """What must be reached, how the game ends and who wins: a sentence or two each."""
    words = Words(_live(rules))
    lines = thresholds.in_force(words.live, tree.Unlocks | tree.Bonus)
    return [
        *(each for line in lines for each in thresholds.sentences(words, line)),
        *endings(words),
        *words.terms.told(),
    ]


def unexplained_rule(rules: Ruleset, place: Span) -> str:
    """The sheet's words for a rule that bars a move; empty if the rule gives its own reason."""
    words = Words(_live(rules))
    for move in words.live.moves.values():
        for guard in move.guards:
            if guard.span == place and not guard.reason:
                return " ".join([guards.told(words, guard), *words.terms.told()]).strip()
    for line in thresholds.in_force(words.live, tree.Unlocks):
        if line.span == place and not any(t.progress for t in rules.thresholds if t.span == place):
            return " ".join([*thresholds.sentences(words, line), *words.terms.told()])
    return ""


def playable(rules: Ruleset) -> set[str]:
    """The folded names of the moves that the options leave in the game."""
    return set(_live(rules).moves)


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
