"""Set up a position by hand, in a game that is not saved."""

from dicelang.dsl.core.values import ME, Read, Type, Var
from dicelang.dsl.diagnostics import DicelangError
from dicelang.dsl.source import fold
from dicelang.dsl.syntax import tree
from dicelang.interpreter.engine.scoring import worked_out
from dicelang.interpreter.engine.view import View
from dicelang.interpreter.play.game import Game

_NUMBERS = {Type.NUMBER, Type.FACE}


def arrange(game: Game, place: str, value: str) -> None:
    """Give a variable a value, as `set` does in a rule, and run no rule because of it."""
    rules, view = game.rules, game.view(game.player)
    target, new = (rules.question(text, game.players) for text in (place, value))
    is_a_flag = isinstance(target, Read) and any(t.reached is target.var for t in rules.thresholds)
    if not isinstance(target, Read) or not (
        target.var.declared or target.var is rules.score or is_a_flag
    ):
        raise DicelangError(f"`{place}` is not something that the game keeps track of")
    if new.type is not target.type and not {new.type, target.type} <= _NUMBERS:
        raise DicelangError(f"`{place}` holds {target.type}, and `{value}` is {new.type}")
    state = game.laid_open()
    seat = worked_out(rules, target.who, state) if target.who else state[ME.index]
    team = rules.seating.team_of(seat, len(game.players)) if target.var.per_team else [seat]
    result = worked_out(rules, new, state)
    for each in team:
        state[rules.slot(target.var, each)] = result
        if target.var is rules.score and result != worked_out(
            rules, rules.starts[rules.score], state
        ):
            for flag in _needed_for_a_score(view):
                state[rules.slot(flag, each)] = 1
    game.replace_state(state)


def _needed_for_a_score(view: View) -> list[Var]:
    """Return the thresholds that unlock the only action by which a score can change."""
    scoring = [line for line in view.rules.declarations if _changes_the_score(line)]
    if len(scoring) != 1 or not isinstance(scoring[0], tree.Action):
        return []
    key = scoring[0].name.key
    return [each.reached for each in view.rules.thresholds if fold(each.unlocks or "") == key]


def _changes_the_score(line: tree.Line) -> bool:
    places = (place for node in line.walk() for place in tree.targets(node))
    names = (name for place in places for name in place.walk() if isinstance(name, tree.Name))
    scores_by_itself = any(isinstance(node, tree.Fill | tree.Bonus) for node in line.walk())
    return scores_by_itself or any(name.key == "score" for name in names)
