"""What a position is worth to a seat: a small neural network over its features.

Each feature has a row of weights, and a position has few features, so the hidden layer is the sum
of a few rows. Its first unit passes straight to the output, which lets whatever is simply additive
be learnt at once; the others are rectified.
"""

from math import exp
from typing import NamedTuple

import numpy as np

from dicelang.interpreter.bots.learning.features import Features, read
from dicelang.interpreter.kernel import layout
from dicelang.interpreter.kernel.native import below, compiled, inlined, payoff, standing
from dicelang.interpreter.kernel.store import Array
from dicelang.interpreter.kernel.vectors import WIDTH as UNITS
from dicelang.interpreter.kernel.vectors import load, plus, save, spread, times


class Network(NamedTuple):
    """If `for_win`, a position is worth the seat's chance to win. Otherwise it is worth the seat's
    final standing, of which the network gives what is still to come, in units of `scale`.

    With a `horizon`, it knows only the positions between turns, and a search must find its way to
    one within that many throws. With 0 it also knows those just before a throw.
    """

    features: Features
    weights: Array  # a row for each feature, and a last one from the hidden units to the output
    for_win: bool
    scale: float
    horizon: int


class Examples(NamedTuple):
    """Positions, and what each proved to be worth to a seat."""

    states: Array
    seats: Array
    targets: Array


class Pad(NamedTuple):
    """One thread's room to work in. It holds the position that was last valued."""

    on: Array
    by: Array
    hidden: Array


def new_network(features: Features, for_win: bool, scale: float, horizon: int) -> Network:
    rng = np.random.RandomState(1)  # whose numbers numpy promises never to change
    weights = rng.normal(0, 0.03, (features.size + 1, UNITS))
    weights[:, 0] = 0
    weights[-1] = np.resize([0.3, -0.3], UNITS)
    return Network(features, weights, for_win, 1.0 if for_win else scale, horizon)


def new_pad(most_features: int) -> Pad:
    room = most_features + 2
    return Pad(np.zeros(room, np.int64), np.zeros(room), np.zeros(UNITS))


@inlined
def _forward(network: Network, pad: Pad, active: int) -> float:
    weights, sums = network.weights, spread(0.0)
    for at in range(active):
        sums = plus(sums, times(spread(pad.by[at]), load(weights, pad.on[at] * UNITS)))
    save(pad.hidden, 0, sums)
    output, last = pad.hidden[0], len(weights) - 1
    for unit in range(1, UNITS):
        output += max(pad.hidden[unit], 0.0) * weights[last, unit]
    return 1 / (1 + exp(-output)) if network.for_win else float(output)


@inlined
def final_worth(context: Array, network: Network, state: Array, seat: int) -> float:
    """Once the game is over."""
    return payoff(context, state, seat) if network.for_win else standing(context, state, seat)


@inlined
def worth(
    context: Array, dice: Array, network: Network, pad: Pad, state: Array, seat: int
) -> float:
    active = read(context, dice, network.features, state, seat, pad.on, pad.by)
    so_far = 0 if network.for_win else standing(context, state, seat)
    return so_far + network.scale * _forward(network, pad, active)


@inlined
def _steepness(network: Network, pad: Pad, active: int) -> float:
    """The squared length of the gradient. A step is damped by it, so that none can overshoot."""
    inputs, outputs, activities = 0.0, 1.0, 0.0
    for at in range(active):
        inputs += pad.by[at] ** 2
    for unit in range(1, UNITS):
        outputs += network.weights[len(network.weights) - 1, unit] ** 2 * (pad.hidden[unit] > 0)
        activities += max(pad.hidden[unit], 0.0) ** 2
    return (inputs * outputs + activities) * (0.25 if network.for_win else 1.0)


@compiled
def fit(
    context: Array,
    dice: Array,
    network: Network,
    pad: Pad,
    examples: Examples,
    steps: int,
    rate: float,
    seed: int,
) -> None:
    """Stochastic gradient descent: each step moves one example's worth towards its target."""
    weights, slopes, last = network.weights, pad.hidden, len(network.weights) - 1
    context[layout.RANDOM] = seed
    for _ in range(steps):
        example = below(context, len(examples.seats))
        state, seat = examples.states[example], examples.seats[example]
        active = read(context, dice, network.features, state, seat, pad.on, pad.by)
        so_far = 0 if network.for_win else standing(context, state, seat)
        error = (examples.targets[example] - so_far) / network.scale
        error -= _forward(network, pad, active)
        step = slopes[0] = max(-2.0, min(2.0, error)) / (
            1 / rate + _steepness(network, pad, active)
        )
        for unit in range(1, UNITS):  # each unit's activity gives way to its slope
            activity = max(slopes[unit], 0.0)
            slopes[unit] = step * weights[last, unit] * (activity > 0)
            weights[last, unit] += step * activity
        change = load(slopes, 0)
        for at in range(active):
            row = pad.on[at] * UNITS
            save(weights, row, plus(load(weights, row), times(spread(pad.by[at]), change)))
