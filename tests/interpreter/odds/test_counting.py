"""Made-up questions: against icepool, and against going through every ordered throw."""

import random
from collections import Counter
from fractions import Fraction
from itertools import product

import icepool
import pytest

from dicelang.dsl import loads
from dicelang.interpreter.odds.questions import ask, no_game
from support.invented_questions import DECLARED, KINDS, SIGNS, some_number

NO_GAME = no_game([DECLARED.removeprefix("die ")])


def written_pool(rng):
    """As we write it, and as icepool does."""
    kinds = {**KINDS, "d10": range(1, 11)}
    picks = [(rng.randint(1, 6), name) for name in rng.sample(sorted(kinds), rng.randint(1, 2))]
    text = " + ".join(f"{count} * {name}" for count, name in picks)
    dice = [icepool.Die(list(kinds[name])) for count, name in picks for _ in range(count)]
    return text, icepool.Pool(dice)


def written_number(rng, depth):
    if depth:
        (a, ours), (b, theirs) = written_number(rng, depth - 1), written_number(rng, 0)
        form, combine = rng.choice([*SIGNS.items()])
        return form.format(a, b), icepool.map(combine, ours, theirs, star=False)
    (text, pool), count = written_pool(rng), rng.randint(1, 4)
    if rng.random() < 0.3:
        text, pool = f"top({text}, {count})", pool.highest(count)
    elif rng.random() < 0.3:
        text, pool = f"bottom({text}, {count})", pool.lowest(count)
    form, read = rng.choice(
        [
            ("total({})", pool.sum),
            ("highest({})", lambda: pool.highest(1).sum()),
            ("lowest({})", lambda: pool.lowest(1).sum()),
            ("run({})", pool.largest_straight),
            ("count(f >= 3 for f in {})", lambda: pool.keep_outcomes(lambda f: f >= 3).size()),
            ("(1 if {} has [a a a])", lambda: 1 * (pool.largest_count() >= 3)),
        ]
    )
    return form.format(text), read()


def chances(die):
    return {str(int(value)): die.probability(value) for value in die if die.quantity(value)}


@pytest.mark.parametrize("seed", range(80))
def test_written_dice_as_icepool_has_them(seed):
    text, die = written_number(random.Random(seed), seed % 3)
    found = ask(NO_GAME, text)
    assert (found.method, found.chances, found.mean) == ("exact", chances(die), die.mean()), text


@pytest.mark.parametrize("seed", range(20))
def test_dice_thrown_again_as_icepool_has_them(seed):
    rng = random.Random(seed)
    count, sides, target = rng.randint(1, 4), rng.randint(2, 10), rng.randint(2, 25)
    face = rng.randint(1, sides)
    total = count @ icepool.d(sides).explode([face], depth=target)
    found = ask(NO_GAME, f"total({count}d{sides} again on {face}) >= {target}")
    assert abs(found.chances["yes"] - total.probability(">=", target)) <= found.margin < 1e-12
    assert found.method == "exact" or target > 10 * face


def places_game(rng):
    kinds = {name: rng.choices(sorted(KINDS), k=2) for name in ("ours", "theirs")}
    kinds["ours"].append(kinds["ours"][0])
    lines = ['game "Pools"', DECLARED, "turn has spare = d3 + d4 + d6"]
    lines += [f"turn has {name} = {' + '.join(dice)}" for name, dice in kinds.items()]
    lines += ["on turn start", "  throw ours", "  throw theirs", "game ends after 1 round"]
    return loads("\n".join(lines)), kinds


@pytest.mark.parametrize("seed", range(100))
def test_dice_that_are_read_many_times(seed):
    rng = random.Random(seed)
    rules, kinds = places_game(rng)
    text, answer = some_number(rng, ["ours", "ours", "theirs"])
    falls = [
        Counter(tuple(sorted(fall)) for fall in product(*(KINDS[kind] for kind in dice))).items()
        for dice in kinds.values()
    ]
    ways = Counter()
    for (ours, n), (theirs, m) in product(*falls):
        ways[answer({"ours": ours, "theirs": theirs})] += n * m
    expected = {str(value): Fraction(n, ways.total()) for value, n in ways.items()}
    assert ask(rules, text).chances == expected, text
