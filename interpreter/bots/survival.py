"""The chance to outlast the others, in a game in which each round costs one player a life.

It is an estimate: every later round is taken to be lost by any of those still in, equally often.
"""

from functools import lru_cache

_MOST_LIVES = 6  # Larger numbers are scaled down to this, which keeps the count quick.


def after_this_round(mine: int, others: list[int], loss: float) -> float:
    """Return the chance to win, if this round is lost with the chance `loss`."""
    scale = max(1, -(-max([mine, *others]) * max(1, len(others) - 4) // _MOST_LIVES))
    mine, others = -(-mine // scale), [-(-each // scale) for each in others]
    if not others:
        return 1.0
    lost = _outlasting(mine - 1, _in_order(others))
    spared = [_outlasting(mine, _hurt(others, at)) for at in range(len(others))]
    return loss * lost + (1 - loss) * sum(spared) / len(spared)


def _in_order(lives: list[int]) -> tuple[int, ...]:
    return tuple(sorted(each for each in lives if each > 0))


def _hurt(lives: list[int], who: int) -> tuple[int, ...]:
    return _in_order([each - (at == who) for at, each in enumerate(lives)])


@lru_cache(maxsize=100_000)
def _outlasting(mine: int, others: tuple[int, ...]) -> float:
    if mine <= 0 or not others:
        return float(mine > 0)
    spared = sum(_outlasting(mine, _hurt(list(others), at)) for at in range(len(others)))
    return (spared + _outlasting(mine - 1, others)) / (len(others) + 1)
