"""Zilch for two, by a plain scalar loop that shares nothing with dicelang.

It is the tests' second road and the benchmark's baseline. Points are counted in fifties. For each
pair of scores, by falling sum, a sweep down the pot values a turn and gives the chance of a zilch,
which is the slope that Newton's method needs. As a script, it takes the target.
"""

import sys
from collections import Counter
from itertools import product

import numba
import numpy as np

POTS = 200  # a larger pot is banked; getting there has a chance below one in a million


def points(dice):
    """Or 0, unless every die scores."""
    if sorted(dice) == [1, 2, 3, 4, 5, 6]:
        return 20
    total = 0
    for face, count in Counter(dice).items():
        singly = {1: 2, 5: 1}.get(face, 0) * count
        alike = (20 if face == 1 else 2 * face) + 2 * (count - 3) if count >= 3 else 0
        if not singly and not alike:
            return 0
        total += max(singly, alike)
    return total


def throws(forced_roll):
    """Throws that offer the same keeps are one kind. A keep is points, dice left, and if forced."""
    kinds, keeps, starts = [], [], [0, 0]
    for count in range(1, 7):
        offers = Counter()
        for hand, ways in Counter(
            map(tuple, map(sorted, product(range(1, 7), repeat=count)))
        ).items():
            picks = {
                tuple(d for d, k in zip(hand, ks, strict=True) if k)
                for ks in product((0, 1), repeat=count)
            }
            offer = {
                (points(pick), count - len(pick) or 6, forced_roll == "always" and pick == hand)
                for pick in picks
                if points(pick)
            }
            if count == 6 and points(hand) and forced_roll != "never":
                offer = {(points(hand), 6, True)}
            offers[tuple(sorted(offer))] += ways
        for offer, ways in offers.items():
            kinds.append((ways / 6**count, len(keeps), len(keeps) + len(offer)))
            keeps += offer
        starts.append(len(kinds))
    chances, firsts, lasts = map(np.array, zip(*kinds, strict=True))
    return chances, firsts, lasts, np.array(keeps, np.int64), np.array(starts)


@numba.njit(cache=True)
def turn(table, banked, least, zilch, value, slope):
    """The worth of a turn, and its chance of a zilch, given what each pot is worth if banked."""
    chances, firsts, lasts, keeps, starts = table
    for pot in range(POTS, len(value)):
        value[pot], slope[pot] = banked[pot], 0.0
    for pot in range(POTS - 1, -1, -1):
        for count in range(1, 7):
            total = risk = 0.0
            for kind in range(starts[count], starts[count + 1]):
                best, its_risk = (zilch, 1.0) if firsts[kind] == lasts[kind] else (-1.0, 0.0)
                for keep in range(firsts[kind], lasts[kind]):
                    more, left = pot + keeps[keep, 0], keeps[keep, 1]
                    if value[more, left] > best:
                        best, its_risk = value[more, left], slope[more, left]
                    if more >= least and not keeps[keep, 2] and banked[more] > best:
                        best, its_risk = banked[more], 0.0
                total += chances[kind] * best
                risk += chances[kind] * its_risk
            value[pot, count], slope[pot, count] = total, risk
    return value[0, 6], slope[0, 6]


@numba.njit(cache=True)
def race(table, target, opening):
    """A player has opened if their score is not 0."""
    size = POTS + 50
    value, slope, banked = np.zeros((size, 7)), np.zeros((size, 7)), np.zeros((2, size))
    chase = np.zeros((2, target + size))  # by whether the chaser has opened, and the deficit
    for opened in range(2):
        for deficit in range(1, size):
            for pot in range(size):
                banked[0, pot] = 1.0 if pot > deficit else 0.5 if pot == deficit else 0.0
            least = 0 if opened else opening
            chase[opened, deficit] = turn(table, banked[0], least, 0.0, value, slope)[0]
    wins = np.full((target + 1, target + 1), 0.5)
    for both in range(2 * target - 2, -1, -1):
        for a in range(max(0, both - target + 1), both // 2 + 1):
            b = both - a
            if 0 < a < opening or 0 < b < opening:
                continue
            for side, (mine, theirs) in enumerate(((a, b), (b, a))):
                for pot in range(1, size):
                    if mine + pot < target:
                        banked[side, pot] = 1 - wins[theirs, mine + pot]
                    else:
                        banked[side, pot] = 1 - chase[min(1, theirs), mine + pot - theirs]
            x, y, step = wins[a, b + 1], wins[b + 1, a], 1.0
            while step > 1e-9:
                f, p = turn(table, banked[0], 0 if a else opening, 1 - y, value, slope)
                g, q = turn(table, banked[1], 0 if b else opening, 1 - x, value, slope)
                dx = (f - x - p * (g - y)) / (1 - p * q)
                dy = g - y - q * dx
                x, y, step = x + dx, y + dy, max(abs(dx), abs(dy))
            wins[a, b], wins[b, a] = x, y
    return wins


def chances(target=10_000, opening=750, forced_roll="single_throw"):
    """Of the player whose turn it is, by their score and the opponent's."""
    return race(throws(forced_roll), target // 50, opening // 50)


if __name__ == "__main__":
    print(f"{chances(int(sys.argv[1]))[0, 0]:.9f}")
