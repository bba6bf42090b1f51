"""What there is to choose: each action that has a legal move, and how its picks are made."""

from collections import Counter
from itertools import groupby

from dicelang.dsl.core.ruleset import Action, Pick
from dicelang.dsl.core.values import MEMBER, Read, Split, Type, Var, members
from dicelang.interpreter.engine.machine import Choice
from dicelang.interpreter.engine.spelling import spaced
from dicelang.interpreter.engine.view import View
from dicelang.interpreter.play.slips import warnings
from dicelang.repl.table.model import Move, Offer, Picker
from dicelang.repl.table.panels import combos_in


def offers_of(view: View, places: list[Var]) -> list[Offer]:
    """`places` holds the variable that each of the screen's panels shows, up to the tables'."""
    slips, by_action = warnings(view), groupby(view.choices, lambda choice: choice.action)
    return [_offer(view, list(legal), places, slips) for _, legal in by_action]


def _words(view: View, kind: Type, value: int) -> list[str]:
    if kind is Type.DICE:
        return view.speller.dice(value)
    if kind in MEMBER:
        return [view.speller.word(MEMBER[kind], member) for member in members(value)]
    return [view.speller.word(kind, value)]


def _offer(view: View, legal: list[Choice], places: list[Var], slips: dict[Choice, str]) -> Offer:
    action = view.rules.actions[legal[0].action]
    pickers = [
        _picker(view, pick, {choice.picks[at] for choice in legal}, places)
        for at, pick in enumerate(action.picks)
    ]
    moves = [_move(view, action, choice, slips.get(choice, "")) for choice in legal]
    return Offer(action.name, action.the_rest, action.about, pickers, moves)


def _picker(view: View, pick: Pick, values: set[int], places: list[Var]) -> Picker:
    kind = pick.var.type
    name, of = spaced(pick.var.name), MEMBER.get(kind, kind).name.lower()
    if kind is Type.DICE:
        pool: Counter[str] = Counter()
        for value in sorted(values):
            pool |= Counter(view.speller.dice(value))
        source = pick.among[0].var if isinstance(pick.among[0], Read) else None
        panel = places.index(source) if source in places else None
        return Picker(name, "dice", of, list(pool.elements()), panel)
    options = dict.fromkeys(word for value in sorted(values) for word in _words(view, kind, value))
    return Picker(name, "some" if pick.kind == "some" else "one", of, list(options), None)


def _move(view: View, action: Action, choice: Choice, warning: str) -> Move:
    picks = zip(action.picks, choice.picks, strict=True)
    words = [_words(view, pick.var.type, value) for pick, value in picks]
    combos = (
        combos_in(view, action.points, choice.picks[0]) if isinstance(action.points, Split) else ""
    )
    other = None
    if action.the_rest:
        rest = (view.value(action.picks[0].among[0]) or 0) - choice.picks[0]
        other = f"{action.the_rest} {view.speller.word(action.picks[0].var.type, rest) or 'none'}"
    return Move(view.speller.move(choice), words, view.points(choice), combos, other, warning)
