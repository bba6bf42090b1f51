"""An author's own measures, which are worked out from the state in which each game ends."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np

from dicelang.dsl.core.evaluate import State
from dicelang.dsl.core.ruleset import Ruleset
from dicelang.dsl.core.values import ME, Expr, Type
from dicelang.dsl.diagnostics import DicelangError
from dicelang.interpreter.engine.scoring import worked_out
from dicelang.interpreter.engine.spelling import seat_names
from dicelang.interpreter.kernel.store import Array


@lru_cache(maxsize=64)
def lowered(rules: Ruleset, seats: int, name: str, text: str) -> Expr:
    """Raises DicelangError unless it is a number, or a yes or no."""
    value = rules.question(text, tuple(seat_names(seats)), f"--measure {name}")
    if value.type not in (Type.NUMBER, Type.FACE, Type.TRUTH):
        hint = "A measure is a number, or a yes or no."
        raise DicelangError(f"the measure `{name}` is {value.type}. {hint}")
    return value


def measured(
    rules: Ruleset, seats: int, measures: Sequence[tuple[str, str]], ends: Iterable[State | None]
) -> Array:
    """Return a row for each measure, with a column for each game. `me` is the player who started.

    A game that was cut off has no end, and gets 0.
    """
    values, columns = [lowered(rules, seats, *each) for each in measures], []
    for state in ends:
        if state:
            state[ME.index] = 0
        columns.append([worked_out(rules, value, state) if state else 0 for value in values])
    return np.array(columns, np.int64).T
