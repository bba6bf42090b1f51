"""The bodies of a game's turns, each found once and then shared."""

import math
from typing import NamedTuple

import numpy as np

from dicelang.interpreter.kernel.native import ME, PC
from dicelang.interpreter.kernel.runner import Runner, kernel_for
from dicelang.interpreter.kernel.store import Array
from dicelang.interpreter.kernel.vectors import WIDTH
from dicelang.interpreter.progress import Progress
from dicelang.interpreter.solve.answer import Unsolved
from dicelang.interpreter.solve.race import tape
from dicelang.interpreter.solve.race.graph import BEYOND, CHANCE, EXIT, NODES, Search, node_key
from dicelang.interpreter.solve.race.structure import Setting, Structure

UNSETTLED = "a turn can go round and round for too long"


class Turn(NamedTuple):
    """`exits` holds a state for each way out of the body, and `gains` what the player and the
    opponent have gained there. `keys` are of the root and the throws, sorted, with their `rows`."""

    tape: Array
    weights: Array
    exits: Array
    gains: Array
    keys: Array
    rows: Array

    def row(self, key: int) -> int | None:
        at = int(self.keys.searchsorted(key))
        return int(self.rows[at]) if at < len(self.keys) and self.keys[at] == key else None


Built = dict[tuple[Setting, int], Turn]  # by their setting, and the key of their root


class Turns:
    """Each is cut off where no way of playing gets further with more chance than `risk`."""

    def __init__(self, structure: Structure, risk: float, cut_off: int = 0) -> None:
        self.structure, self.risk, self.cut_off = structure, risk, cut_off
        self.kernel = kernel_for(structure.rules)
        self.nodes = 0  # of the largest

    @property
    def runner(self) -> Runner:
        return self.kernel.runner()

    def key(self, state: Array) -> int:
        """Of a state as a node of a turn, with nothing gained."""
        mask = self.structure.own[state[ME]]
        return node_key(self.runner.context, self.kernel.dice, mask, state, 0, 0)

    def build(self, state: Array, progress: Progress) -> Turn:
        """From the start of a turn, or a throw within one. Raises Unsolved."""
        root = state.copy()
        root[PC] = self.structure.resume[root[PC]]
        search = Search(self.structure, self.runner, root, self.key(state))
        cut_off = self.cut_off
        while True:
            while search.advance(cut_off):
                progress("Finding how a turn can go", None)
            turn = self._condensed(search)
            beyond = search.graph.growth[search.aside(BEYOND)]
            risk = _risk(turn) if len(beyond) else 0.0
            if risk <= self.risk:
                self.cut_off = max(self.cut_off, cut_off)
                self.nodes = max(self.nodes, int(search.graph.used[NODES]))
                return turn
            # The chance of a run of luck falls about geometrically with its length.
            needed = math.log(self.risk) / math.log(min(risk, 0.5))
            cut_off = max(int(beyond.min()), math.ceil(cut_off * min(4, 1.02 * needed)))
            search.widen(cut_off)

    def _condensed(self, search: Search) -> Turn:
        graph, places, seat = search.graph, search.aside(EXIT), search.root[ME]
        scores = self.structure.scores[[seat, 1 - seat]]
        gains = graph.aside_states[places][:, scores] - search.root[scores]
        order = np.lexsort((graph.key[graph.aside[places]], *gains.T))
        places = places[order]
        steps, weights, rows = tape.condense(graph, graph.aside[places])
        wanted = (rows >= 0) & (graph.kind[: len(rows)] == CHANCE)
        wanted[0] = True
        keys, at = np.unique(graph.key[: len(rows)][wanted], return_index=True)
        return Turn(
            steps, weights, graph.aside_states[places], gains[order], keys, rows[wanted][at]
        )


def _risk(turn: Turn) -> float:
    """The best chance of getting beyond the cut-off."""
    rows = tape.new_rows(turn.tape[tape.ROWS])
    rows[0] = 1.0
    if not tape.sweep(turn.tape, turn.weights, rows):
        raise Unsolved(UNSETTLED)
    return float(rows[turn.tape[tape.ROOT] * WIDTH])
