"""A lower and an upper bound on the chance of whoever is to play, for every class of positions.

Each bound is the value of a game that is tilted to one player: they win wherever nothing is known
(beyond the cut-off, or off the grid), and are paid a tiny *toll* every turn. The work stops when a
sweep confirms every value to within half the toll. So each turn's true equation holds as a strict
inequality, and that proves the bounds: it covers the cut-offs, the residual and rounding alike, and
play that goes on for ever can only push them apart.

Within a group, a turn's value is nearly linear in the value of its bust. The secant method finds
that slope, and so settles both players in a few sweeps. If an exit leads to a layer that is yet to
be solved (a penalty, say), all the layers are gone through again until nothing changes.
"""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from dicelang.interpreter.kernel.native import compiled, inlined
from dicelang.interpreter.kernel.store import Array
from dicelang.interpreter.kernel.vectors import WIDTH, load, save
from dicelang.interpreter.progress import Progress, cores
from dicelang.interpreter.solve.answer import Unsolved
from dicelang.interpreter.solve.race.classes import SHAPE, Classes
from dicelang.interpreter.solve.race.positions import (
    DRAWN,
    EXITS,
    FIRST,
    FROM,
    LOST,
    MY_GAIN,
    OFF_GRID,
    THEIR_GAIN,
    WON,
    Positions,
    link_at,
)
from dicelang.interpreter.solve.race.tape import GIVEN, ROOT, ROWS, new_rows, sweep

LOWER, UPPER = range(2)  # a bound's place is twice its class, plus this
_CHANGED, _BEHIND, _SWEPT, _STUCK = range(4)  # the places of a thread's report
_SECANT, _PLAIN, _MOST = 12, 40, 5_000  # sweeps of a group by which each way of settling ends
_PASSES = 3_000
_THOROUGH = 12  # one pass in so many settles each group; the others only move it nearer
_THREADED = 100_000  # words of tape in a layer


class _Game(NamedTuple):
    """The tapes lie end to end; `starts[turn]` is where one starts, and where its weights do."""

    links: Array
    spans: Array
    exits: Array
    tapes: Array
    weights: Array
    starts: Array
    of_position: Array
    members: Array
    guides: Array


class _Values(NamedTuple):
    """`before` is `now` as it was when this pass through the layers began."""

    now: Array
    before: Array
    slopes: Array


class _Batches(NamedTuple):
    """A group, in batches that share a tape and fill at most the lanes of one sweep.

    `starts` is each batch's first bound. `given` has their exits' rows, end to end. An exit that
    stays in the group is in `inner`: its place in `given`, and its link. `busts` has one such link
    for each bound, if there is one.
    """

    starts: Array
    given: Array
    inner: Array
    busts: Array


def solve_bounds(game: Positions, classes: Classes, effort: float, progress: Progress) -> Array:
    """A row for each class. `effort` is the most words of tape to read. Raises Unsolved."""
    turns = list(game.built.values())
    lengths = np.array([(len(turn.tape), len(turn.weights)) for turn in turns])
    arrays = _Game(
        *(game.chart.links, game.spans, game.exits),
        np.concatenate([turn.tape for turn in turns]),
        np.concatenate([turn.weights for turn in turns]),
        np.cumsum([(0, 0), *lengths], axis=0),
        *(classes.of_position, classes.members, classes.guides),
    )
    work = _work(classes, lengths[:, 0])
    setbacks = _has_setbacks(game)
    expected = work[-1] * (25 if setbacks else 4)
    too_large = Unsolved(f"it is too large, with {len(classes.members):,} different positions")
    if expected > effort:
        raise too_large
    toll = 1e-12 if expected < 1e8 else 3e-9 if expected < 1e10 else 1e-7
    now = np.full((len(classes.members), 2), 0.5)
    now[[OFF_GRID, LOST, DRAWN, WON]] = (0, 1), (0, 0), (0.5, 0.5), (1, 1)
    values = _Values(now.ravel(), now.ravel().copy(), np.zeros(now.size))
    rooms = [new_rows(max(turn.tape[ROWS] for turn in turns)) for _ in range(cores())]
    with ThreadPoolExecutor(len(rooms)) as pool:
        for passes in range(_PASSES):
            values.before[:] = values.now
            reports = np.zeros((len(rooms), 4))
            thorough = passes % _THOROUGH == _THOROUGH - 1 or not (passes or setbacks)
            settings = toll, _MOST if thorough else 1 if passes > 1 else 2, not passes
            for layer, end in zip(classes.layers, classes.layers[1:], strict=False):
                progress("Valuing every position" + " again" * bool(passes), work[layer] / work[-1])
                groups = classes.groups[layer : end + 1]
                threads = len(rooms) if work[end] - work[layer] > _THREADED else 1
                jobs = [
                    (arrays, values, groups, each, threads, *settings, rooms[each], reports[each])
                    for each in range(threads)
                ]
                helpers = [pool.submit(_settle_layer, *job) for job in jobs[1:]]
                _settle_layer(*jobs[0])
                for helper in helpers:
                    helper.result()
                if reports[:, _STUCK].any():
                    raise Unsolved("its values do not settle: play can go on and on")
            if not (reports[:, _CHANGED].any() and (reports[:, _BEHIND].any() or not thorough)):
                now[FIRST:] += -toll / 2, toll / 2  # for bounds that were confirmed at 0 or 1
                return now.clip(0, 1)
            if (effort := effort - reports[:, _SWEPT].sum()) < 0:
                break
    raise too_large


def _work(classes: Classes, lengths: Array) -> Array:
    """The words of tape that one sweep of every group before each one reads."""
    shapes = classes.members[FIRST:, SHAPE].astype(np.int64)
    group = np.repeat(np.arange(len(classes.groups) - 1), np.diff(classes.groups))
    kinds, counts = np.unique(group * len(lengths) + shapes, return_counts=True)
    words = lengths[kinds % len(lengths)] * -(-2 * counts // WIDTH)
    return np.concatenate([[0], np.cumsum(np.bincount(kinds // len(lengths), words))])


def _has_setbacks(game: Positions) -> bool:
    """Whether some exits gain and others lose."""
    gains = game.exits[:, MY_GAIN] + game.exits[:, THEIR_GAIN]
    return bool(gains.min() < 0 < gains.max())


@compiled
def _settle_layer(
    game: _Game,
    values: _Values,
    groups: Array,
    thread: int,
    threads: int,
    toll: float,
    most: int,
    guess: bool,
    rows: Array,
    report: Array,
) -> None:
    """Sweep each of this thread's groups until its bounds are confirmed, or `most` times.

    If the secant method fails, plain iteration follows; if that creeps, as it does where nobody
    can ever finish, it starts again from the bounds that need no proof.
    """
    now, slopes = values.now, values.slopes
    for group in range(thread, len(groups) - 1, threads):
        first, end = 2 * groups[group], 2 * groups[group + 1]
        found, busts, steps = np.empty(end - first), np.empty(end - first), np.empty(end - first)
        earlier, earlier_busts = np.empty(end - first), np.empty(end - first)
        batches = _gather(game, values, 2 * groups[0], first, end, report)
        links = batches.busts
        for bound in range(first, end if guess else first):
            _guess(game.guides[bound >> 1], 2 * groups[0], bound, now, slopes)
        for sweeps in range(most):
            _sweep_group(game, batches, now, first, rows, found, report)
            worst = 0.0
            for at in range(end - first):
                found[at] = min(1.0, max(0.0, found[at] + (toll if at & 1 else -toll)))
                worst = max(worst, abs(found[at] - now[first + at]))
                busts[at] = _linked(now, links[at], at & 1)
                if sweeps and abs(busts[at] - earlier_busts[at]) > 1e-13:
                    slope = (found[at] - earlier[at]) / (busts[at] - earlier_busts[at])
                    slopes[first + at] = min(0.9999, max(0.0, slope))
                earlier[at], earlier_busts[at] = found[at], busts[at]
            if worst <= toll / 2 or report[_STUCK]:
                break
            report[_CHANGED] = True
            report[_STUCK] = sweeps == _MOST - 1
            if sweeps < _SECANT:
                _solve_lines(now, slopes, first, found, links, steps, toll / 32)
            else:
                for at in range(end - first):
                    now[first + at] = at & 1 if sweeps == _PLAIN else found[at]


@inlined
def _linked(values: Array, link: int, side: int) -> float:
    """The player's lower bound is what the opponent's upper bound leaves, and so on."""
    value: float = values[link ^ side]
    return 1.0 - value if link & 1 else value


@inlined
def _guess(guides: Array, solved: int, bound: int, now: Array, slopes: Array) -> None:
    """Carry on the plane through three solved neighbours, or else copy one."""
    side, known = bound & 1, 0
    for each in range(3):
        if 0 < 2 * guides[each] < solved:
            guide = 2 * guides[each] + side
            now[bound], slopes[bound] = now[guide], slopes[guide]
            known += 1
    if known == 3:
        plane = now[2 * guides[0] + side] + now[2 * guides[1] + side] - now[bound]
        now[bound] = min(1.0, max(0.0, plane))


@inlined
def _solve_lines(
    now: Array, slopes: Array, first: int, found: Array, links: Array, steps: Array, fine: float
) -> None:
    """Move the group to where each bound would be right if it were linear in its bust."""
    for at in range(len(found)):
        steps[at] = 0.0
    for _ in range(500):
        moved = 0.0
        for at in range(len(found)):
            step, bust = found[at] - now[first + at], (links[at] ^ at & 1) - first
            if bust >= 0:
                step += slopes[first + at] * (-steps[bust] if links[at] & 1 else steps[bust])
            moved, steps[at] = max(moved, abs(step - steps[at])), step
        if moved < fine:
            break
    for at in range(len(found)):
        now[first + at] = min(1.0, max(0.0, now[first + at] + steps[at]))


@compiled
def _gather(
    game: _Game, values: _Values, solved: int, first: int, end: int, report: Array
) -> _Batches:
    """What another thread may be working on is read as it was before, so that results repeat."""
    members, now, exits, links = game.members, values.now, game.exits, game.links
    starts, batches, size = np.empty((end - first) // 2 + 1, np.int64), 0, 0
    for bound in range(first, end, 2):
        shape = members[bound >> 1, SHAPE]
        full = not batches or bound - starts[batches - 1] == WIDTH
        if full or shape != members[(bound >> 1) - 1, SHAPE]:
            starts[batches], batches = bound, batches + 1
            size += game.tapes[game.starts[shape, 0] + GIVEN] * WIDTH
    starts[batches] = end
    given, busts = np.zeros(size), np.full(end - first, 2 * LOST)
    inner, inside, base = np.empty((size // 2, 2), np.int64), 0, 0
    for batch in range(batches):
        count = game.tapes[game.starts[members[starts[batch] >> 1, SHAPE], 0] + GIVEN]
        for bound in range(starts[batch], starts[batch + 1], 2):
            member, place = members[bound >> 1], base + bound - starts[batch]
            given[place + UPPER], ways = 1.0, game.spans[member[EXITS], FROM]
            for way in range(ways, ways + count - 1):
                link, place = link_at(links, member, exits[way]), place + WIDTH
                link = 2 * game.of_position[link >> 1] + (link & 1)
                if first <= link < end:
                    inner[inside, 0], inner[inside, 1], inside = place, link, inside + 1
                    if busts[bound - first] < first:
                        busts[bound - first] = busts[bound - first + 1] = link
                elif link < solved:
                    given[place + LOWER] = _linked(now, link, LOWER)
                    given[place + UPPER] = _linked(now, link, UPPER)
                else:
                    report[_BEHIND] = True
                    given[place + LOWER] = _linked(values.before, link, LOWER)
                    given[place + UPPER] = _linked(values.before, link, UPPER)
        base += count * WIDTH
    return _Batches(starts[: batches + 1], given, inner[:inside], busts)


@inlined
def _sweep_group(
    game: _Game, batches: _Batches, now: Array, first: int, rows: Array, found: Array, report: Array
) -> None:
    """Value each turn by its exits as they stand."""
    starts, given, inner, base = batches.starts, batches.given, batches.inner, 0
    for at in range(len(inner)):
        for side in range(2):
            given[inner[at, 0] + side] = _linked(now, inner[at, 1], side)
    for batch in range(len(starts) - 1):
        shape = game.members[starts[batch] >> 1, SHAPE]
        tape, weights = game.tapes[game.starts[shape, 0] :], game.weights[game.starts[shape, 1] :]
        for row in range(tape[GIVEN]):
            save(rows, row * WIDTH, load(given, base + row * WIDTH))
        base += tape[GIVEN] * WIDTH
        if not sweep(tape, weights, rows):
            report[_STUCK] = True
        report[_SWEPT] += game.starts[shape + 1, 0] - game.starts[shape, 0]
        for lane in range(starts[batch + 1] - starts[batch]):
            found[starts[batch] + lane - first] = rows[tape[ROOT] * WIDTH + lane]
