"""Merge the positions that are the same game, and put them in the order of solving.

Two positions are one *class* if their turns have the same tape and each exit leads to the same
class. That is found by refining 64-bit signatures until no class splits, so nothing is assumed: it
discovers that the seats are alike, and that a last turn depends only on the deficit.

Scores mostly move one way, so classes are solved in *layers* of equal sum, from the finish back.
A turn that gains nothing stays in its layer, and mostly with its pair of scores. A *group* is the
classes of a few such pairs: enough to fill the lanes, and one thread's work.
"""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

import numpy as np

from dicelang.interpreter.kernel import store
from dicelang.interpreter.kernel.native import compiled, mix
from dicelang.interpreter.kernel.store import Array
from dicelang.interpreter.kernel.vectors import WIDTH
from dicelang.interpreter.progress import Progress, cores
from dicelang.interpreter.solve.race.positions import (
    EXITS,
    FIRST,
    FROM,
    MINE,
    MODE,
    THEIRS,
    TO,
    TURN,
    Positions,
    link_at,
)

_AT_A_TIME = 10_000  # positions


class Classes(NamedTuple):
    """Classes are numbered as positions are, with the results first.

    `members` holds one position of each, with the first turn that has its tape in place of its
    mode. `groups` is where each starts, and `layers` the group with which each starts; both end
    with their total. `guides` are three classes a cell nearer the finish, or 0.
    """

    of_position: Array
    members: Array
    groups: Array
    layers: Array
    guides: Array


SHAPE = MODE  # the column of `members`


def classify(game: Positions, forward: int, progress: Progress) -> Classes:
    """`forward` is 1 if scores rise to the finish, and -1 if they fall."""
    found, digests = game.found, dict[str, int]()
    names = (store.digest(t.tape.tobytes(), t.weights.tobytes()) for t in game.built.values())
    alike = np.array([digests.setdefault(name, at) for at, name in enumerate(names)])
    shapes = alike[game.spans[found[:, EXITS], TURN]]
    signs, last = _signatures(game, shapes, progress)
    _, chosen, of_position = np.unique(signs[FIRST:], return_index=True, return_inverse=True)
    chosen += FIRST
    mine, theirs = found[chosen, MINE], found[chosen, THEIRS]
    layer = np.where(last[chosen], -4 * game.grid.size, -forward * (mine + theirs))
    pair = np.where(last[chosen], shapes[chosen] * len(found) + chosen, np.minimum(mine, theirs))
    order = np.lexsort((pair, layer))
    group = np.empty(len(order), int)
    group[order] = _grouped(layer[order], pair[order], last[chosen][order])
    order = np.lexsort((shapes[chosen], group))
    numbers = np.concatenate([np.arange(FIRST), FIRST + np.argsort(order)[of_position]])
    picked = np.concatenate([np.arange(FIRST), chosen[order]])
    members = found[picked]
    guides = numbers[_neighbours(game, members, forward)]
    members[:, SHAPE] = shapes[picked]
    groups = _runs(group[order])
    return Classes(numbers, members, FIRST + groups, _runs(layer[order][groups[:-1]]), guides)


def _runs(values: Array) -> Array:
    """Where each run of equal values starts, and where the last ends."""
    return np.concatenate([[0], 1 + np.flatnonzero(np.diff(values)), [len(values)]])


def _grouped(layer: Array, pair: Array, last: Array) -> Array:
    """Each class takes two lanes; a pair of scores has two classes, unless it is a last turn."""
    rank = np.cumsum(
        (np.diff(layer, prepend=layer[0]) != 0) | (np.diff(pair, prepend=pair[0]) != 0)
    )
    starts = _runs(layer)
    first = np.repeat(rank[starts[:-1]], np.diff(starts))
    groups: Array = first + (rank - first) // np.where(last, WIDTH // 2, WIDTH // 4)
    return groups


def _neighbours(game: Positions, positions: Array, forward: int) -> Array:
    """Those with one player's score a cell further on, the other's, and both."""
    cells = positions[:, [MINE, THEIRS], None] + forward * np.array([[1, 0, 1], [0, 1, 1]])
    inside = ((cells >= 0) & (cells < game.grid.size)).all(axis=1)
    cells = cells.clip(0, game.grid.size - 1)
    numbers: Array = game.chart.numbers[positions[:, MODE, None], cells[:, 1], cells[:, 0]] * inside
    return numbers


def _signatures(game: Positions, shapes: Array, progress: Progress) -> tuple[Array, Array]:
    """With whether each position is a last turn, whose every exit ends the game."""
    found = game.found
    signs, last = np.zeros(len(found), np.int64), np.zeros(len(found), bool)
    signs[:FIRST], last[:FIRST] = np.arange(FIRST) ^ store.salt(game.structure.rules), True
    count = 0
    while count < (count := len(np.unique(signs))):
        refined = signs.copy()
        given = game.chart.links, game.spans, game.exits, found, shapes, signs, refined, last
        with ThreadPoolExecutor(cores()) as pool:
            for _ in pool.map(partial(_refine, *given), range(FIRST, len(found), _AT_A_TIME)):
                progress("Merging positions", None)
        signs = refined
    return signs, last


@compiled
def _refine(
    links: Array,
    spans: Array,
    exits: Array,
    positions: Array,
    shapes: Array,
    signs: Array,
    refined: Array,
    last: Array,
    first: int,
) -> None:
    """Positions with different scores are kept apart, unless they are last turns."""
    for at in range(first, min(len(positions), first + _AT_A_TIME)):
        if last[at]:
            continue
        position, total, furthest = positions[at], 0, 0
        start = spans[position[EXITS], FROM]
        for way in range(start, spans[position[EXITS], TO]):
            link = link_at(links, position, exits[way])
            number = link >> 1
            furthest = max(furthest, number)
            total += mix(signs[number], 2 * (way - start) + link - 2 * number)
        last[at] = furthest < FIRST
        scores = 0 if last[at] else mix(position[MINE], position[THEIRS])
        refined[at] = mix(mix(total, signs[at]), mix(shapes[at], scores))
