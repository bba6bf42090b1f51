"""Intervals and tests of significance, at 95% confidence unless a function is told otherwise.

Student's t is worked out here, as scipy is a heavy thing to install for one distribution.
"""

from math import atan, comb, cos, hypot, pi, sin, sqrt
from statistics import NormalDist
from typing import NamedTuple

DOUBT = 0.05  # the chance of a false alarm that is put up with
_LONGEST_SERIES = 1000  # degrees of freedom; beyond it t is as good as a corrected normal


def t_beyond(t: float, freedom: int) -> float:
    """The chance that Student's t falls further from 0 than `t`, on either side."""
    if freedom > _LONGEST_SERIES:
        z = abs(t) * (1 - 1 / (4 * freedom)) / sqrt(1 + t * t / (2 * freedom))
        return 2 * NormalDist().cdf(-z)
    # For whole degrees of freedom it is a finite series in the cosine of this angle.
    angle, odd = atan(abs(t) / sqrt(freedom)), freedom % 2
    term, series = cos(angle) if odd else 1.0, 0.0
    for power in range(odd, freedom - 1, 2):
        series += term
        term *= cos(angle) ** 2 * (power + 1) / (power + 2)
    within = sin(angle) * series
    return 1 - (2 / pi * (angle + within) if odd else within)


def t_critical(freedom: int) -> float:
    """The t that is exceeded with a chance of DOUBT, found by halving."""
    low, high = 1.0, 13.0
    for _ in range(40):
        middle = (low + high) / 2
        low, high = (middle, high) if t_beyond(middle, freedom) > DOUBT else (low, middle)
    return high


class Mean(NamedTuple):
    """The mean of `size` values, and their standard deviation."""

    value: float
    deviation: float
    size: int

    @property
    def error(self) -> float:
        return self.deviation / sqrt(self.size)

    @property
    def margin(self) -> float | None:
        """None for a single value, which says nothing about how values vary."""
        return t_critical(self.size - 1) * self.error if self.size > 1 else None


class Share(NamedTuple):
    """How often something happened in `size` tries."""

    value: float
    size: int

    def interval(self, doubt: float = DOUBT) -> tuple[float, float]:
        """Wilson's, which stays honest near 0 and 1 by being uneven there."""
        z = NormalDist().inv_cdf(1 - doubt / 2)
        pull = z * z / self.size
        middle = (self.value + pull / 2) / (1 + pull)
        reach = z * sqrt((self.value * (1 - self.value) + pull / 4) / self.size) / (1 + pull)
        low, high = max(0.0, middle - reach), min(1.0, middle + reach)
        return min(low, self.value), max(high, self.value)


def means_differ(a: Mean, b: Mean, doubt: float) -> bool:
    """Welch's test. A few dice can agree by luck and so seem to have no noise at all; hence no
    difference counts as rarer than one sample's lying wholly above the other."""
    if min(a.size, b.size) < 2 or a.value == b.value:
        return False
    few, others = min(a.size, 50), min(b.size, 50)
    if 2 / comb(few + others, few) >= doubt:
        return False
    error = hypot(a.error, b.error)
    if not error:
        return True
    freedom = error**4 / (a.error**4 / (a.size - 1) + b.error**4 / (b.size - 1))
    return t_beyond((a.value - b.value) / error, max(1, int(freedom))) < doubt


def shares_differ(a: Share, b: Share, doubt: float) -> bool:
    """Newcombe's test: each interval counts on the side that faces the other share."""
    lower, higher = sorted((a, b))
    up = lower.interval(doubt)[1] - lower.value
    down = higher.value - higher.interval(doubt)[0]
    return higher.value - lower.value > hypot(up, down)
