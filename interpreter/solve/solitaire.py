"""One player's part of a game, as a game for one."""

from collections.abc import Sequence

from dicelang.dsl.analysis import liveness
from dicelang.dsl.core.ruleset import Ruleset
from dicelang.dsl.core.values import SEATS, Type
from dicelang.interpreter.engine.machine import machine_for


def plays_alone(rules: Ruleset) -> bool:
    """Whether a turn's moves and points have nothing to do with the other players."""
    live = liveness.liveness(rules, {"rest": (), "over": ()}, reward=True)
    private = liveness.OTHERS not in live[liveness.mark(rules, "turn")]
    return private and not liveness.turns_are_shared(rules)


def alone(rules: Ruleset, state: Sequence[int], seat: int) -> list[int]:
    """The position as if that seat were the only one."""
    fresh = machine_for(rules).fresh(1)
    for var in rules.variables:
        if var is not SEATS and var.type not in (Type.PLAYER, Type.PLAYERS):
            fresh[rules.slot(var)] = state[rules.slot(var, seat)]
    return fresh
