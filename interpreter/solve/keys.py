"""Which slots of a state tell positions apart, laid out for the compiled loops."""

from collections.abc import Collection

import numpy as np

from dicelang.dsl.analysis import frame
from dicelang.dsl.analysis.liveness import Live, spent_counters
from dicelang.dsl.core.ruleset import Ruleset
from dicelang.dsl.core.values import OFFERED, Type, Var
from dicelang.interpreter.kernel.store import Array

# The columns of a row. A slot that is SPENT_BY another matters only while that one is 0.
SLOT, LEVEL, SPENT_BY, CAN_GROW = range(4)


def key_rows(
    rules: Ruleset, live: list[Live], seats: int, watched: Collection[Var]
) -> tuple[Array, Array]:
    """For the loops: `rows[starts[at]:starts[at + 1]]` tell states at that instruction apart.

    The caller will read the `watched` variables where play stops, so those are never spent.
    """
    spent = {
        var: threshold for var, threshold in spent_counters(rules).items() if var not in watched
    }
    starts, rows = [0], []
    for stop, own in zip(frame.stops(rules), live, strict=True):
        for var in rules.variables[1:] if stop else ():
            can_grow = var.type is Type.NUMBER and var is not OFFERED
            for seat, slot in enumerate(rules.slots(var, seats) if var in own else ()):
                spent_by = rules.slot(spent[var].reached, seat) if var in spent else 0
                rows.append((slot, own[var], spent_by, can_grow))
        starts.append(len(rows))
    return np.array(starts, np.int64), np.array(rows, np.int64).reshape(-1, 4)
