"""What a number of games came to, in whole numbers, so that the order of adding cannot matter."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from math import sqrt

import numpy as np

from dicelang.dsl.core.values import WHOLE_WIN
from dicelang.interpreter.analysis.statistics import Mean
from dicelang.interpreter.kernel.store import Array

# The rows of a batch's results, which have a column for each game. LEADER is the seat that was
# alone in front at half time, plus one. A score for each seat follows, and then a payoff for each.
FINISHED, STEPS, TURNS, LEADER, SCORES = range(5)
_MOST_BARS = 25_000


@dataclass
class Spread:
    """Some whole numbers. The sums are exact; the histogram is too, until it has so many bars that
    they are widened tenfold, each then being named by its lowest value."""

    total: int = 0
    squares: int = 0
    width: int = 1
    bars: Counter[int] = field(default_factory=Counter)

    @classmethod
    def of(cls, values: Array) -> "Spread":
        if len(values) and int(values.max()) - (low := int(values.min())) < 200_000:
            every = np.bincount(values - low)  # much faster than sorting
            found, counts = every.nonzero()[0] + low, every[every > 0]
        else:
            found, counts = np.unique(values, return_counts=True)
        bars = Counter(dict(zip(found.tolist(), counts.tolist(), strict=True)))
        total = sum(value * count for value, count in bars.items())
        return cls(total, sum(value * value * count for value, count in bars.items()), 1, bars)

    def add(self, other: "Spread") -> None:
        self.total += other.total
        self.squares += other.squares
        if other.width > self.width:
            self.width, self.bars = other.width, self._widened(other.width)
        self.bars.update(other._widened(self.width))
        while len(self.bars) > _MOST_BARS:
            self.width, self.bars = 10 * self.width, self._widened(10 * self.width)

    def _widened(self, width: int) -> Counter[int]:
        if width == self.width:
            return self.bars
        bars = Counter[int]()
        for value, count in self.bars.items():
            bars[value - value % width] += count
        return bars

    def mean(self) -> Mean:
        size = self.bars.total()
        variance = (size * self.squares - self.total**2) / max(1, size * (size - 1))
        return Mean(self.total / max(1, size), sqrt(variance), size)


@dataclass
class Tally:
    """Wins, scores and turns are of the games that finished."""

    # games, steps, finished, shared (wins), unwon, led (at half time) and held (the lead to win)
    counts: Counter[str] = field(default_factory=Counter)
    used: Counter[tuple[str, str]] = field(default_factory=Counter)  # see `program.tallies`
    payoffs: Counter[int] = field(default_factory=Counter)  # by seat
    scores: defaultdict[int, Spread] = field(default_factory=lambda: defaultdict(Spread))
    turns: Spread = field(default_factory=Spread)

    @classmethod
    def of(cls, results: Array, used: dict[tuple[str, str], int]) -> "Tally":
        done = results if results[FINISHED].all() else results[:, results[FINISHED] > 0]
        scores, payoffs = np.split(done[SCORES:], 2)
        best = payoffs.max(axis=0)
        (led,) = done[LEADER].nonzero()
        counts = {
            "games": results.shape[1],
            "steps": results[STEPS].sum(),
            "finished": done.shape[1],
            "shared": np.count_nonzero((best > 0) & (best < WHOLE_WIN)),
            "unwon": np.count_nonzero(best == 0),
            "led": len(led),
            "held": np.count_nonzero(payoffs[done[LEADER, led] - 1, led]),
        }
        return cls(
            Counter({name: int(count) for name, count in counts.items()}),
            Counter(used),
            Counter(dict(enumerate(payoffs.sum(axis=1).tolist()))),
            defaultdict(Spread, enumerate(map(Spread.of, scores))),
            Spread.of(done[TURNS]),
        )

    def add(self, other: "Tally") -> None:
        self.counts.update(other.counts)
        self.used.update(other.used)
        self.payoffs.update(other.payoffs)
        self.turns.add(other.turns)
        for seat, scores in other.scores.items():
            self.scores[seat].add(scores)

    def wins(self, seat: int) -> float:
        return self.payoffs[seat] / WHOLE_WIN
