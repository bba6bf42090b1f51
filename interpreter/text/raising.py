"""The lowest move that would have done in place of a refused one, where picks are ordered."""

from dicelang.dsl.analysis import writes
from dicelang.dsl.core import operations as ops
from dicelang.dsl.core.ruleset import Action, Guard, Ruleset
from dicelang.dsl.core.values import Op, Type, walk
from dicelang.interpreter.engine.machine import Choice
from dicelang.interpreter.engine.view import View


def count_and_face(rules: Ruleset, action: Action) -> bool:
    """Whether its picks are how many, and of what face."""
    if len(action.picks) != 2 or action.picks[0].var.type is not Type.NUMBER:
        return False
    return writes.is_used_as_a_face(rules, action.picks[1].var)


def what_would_do(view: View, refused: Choice, guard: Guard) -> str:
    """A clause to follow the guard's reason; empty unless the move was too low or too high."""
    action = view.rules.actions[refused.action]
    legal = [choice for choice in view.choices if choice.action == refused.action]
    if not legal or any(pick.var.type not in (Type.NUMBER, Type.FACE) for pick in action.picks):
        return ""

    def height(choice: Choice) -> tuple[int, ...]:
        return _rank(view, action, guard, choice), *choice.picks

    def said(choice: Choice) -> str:
        return f"`{view.speller.move(choice)}`"

    lowest = min(legal, key=height)
    alike = [choice for choice in legal if choice.picks[1:] == refused.picks[1:]]
    if all(height(choice) < height(refused) for choice in alike or legal):
        return f"; the highest that would do is {said(max(alike or legal, key=height))}"
    own = min(alike, key=height, default=lowest)
    if alike and height(own) < height(refused):
        return ""
    if own == lowest:
        return f"; the lowest that would do is {said(lowest)}"
    return f"; the lowest that would do is {said(own)}, or else {said(lowest)}"


def _rank(view: View, action: Action, guard: Guard, choice: Choice) -> int:
    """A guard such as `rank(bid) > rank(claim)` orders moves in its own way."""
    own = {pick.var for pick in action.picks}
    for test in (part for part in walk(guard.holds) if isinstance(part, Op)):
        if test.operation in (ops.LESS, ops.AT_MOST) and all(side.reads for side in test.args):
            sides = [side for side in test.args if side.reads & own]
            if len(sides) == 1 and not sides[0].free and not view.unseen(sides[0]):
                return view.value(sides[0], choice=choice) or 0
    return 0
