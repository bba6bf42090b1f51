"""Questions made up at random, each with the same in plain Python."""

from collections import Counter
from itertools import groupby
from typing import NamedTuple

KINDS = {"d3": (1, 2, 3), "d4": (1, 2, 3, 4), "d6": (1, 2, 3, 4, 5, 6), "odd": (-2, 0, 0, 1, 4)}
DECLARED = "die odd: -2 0 0 1 4"


class Asked(NamedTuple):
    text: str
    answer: object  # a function from the faces of each named place


def longest_row(faces):
    steps = (face - at for at, face in enumerate(sorted(set(faces))))
    return max((len(list(row)) for _, row in groupby(steps)), default=0)


def groups(faces):
    return [*sorted(Counter(faces).values(), reverse=True), 0, 0]


READINGS = {
    "total({})": sum,
    "size({})": len,
    "highest({})": lambda faces: max(faces, default=0),
    "lowest({})": lambda faces: min(faces, default=0),
    "run({})": longest_row,
    "count({}, 1)": lambda faces: faces.count(1),
    "count(f >= 3 for f in {})": lambda faces: sum(face >= 3 for face in faces),
    "total(f * f for f in {})": lambda faces: sum(face * face for face in faces),
    "(1 if all(f > 1 for f in {}))": lambda faces: int(all(face > 1 for face in faces)),
    "(1 if {} has [a a])": lambda faces: int(groups(faces)[0] >= 2),
    "(1 if {} has [a a b b])": lambda faces: int(groups(faces)[1] >= 2),
    "(1 if {} is [a a b])": lambda faces: int(groups(faces) == [2, 1, 0, 0]),
    "(1 if {} is [1 a ...])": lambda faces: int(faces.count(1) == 1 and len(set(faces)) == 2),
    "(1 if {} has [1 1 a])": lambda faces: int(faces.count(1) > 1 and len(set(faces)) > 1),
    "(a if {} has [a a])": lambda faces: max((f for f in faces if faces.count(f) > 1), default=0),
}
SIGNS = {
    "({} + {})": lambda a, b: a + b,
    "({} - {})": lambda a, b: a - b,
    "({} * {})": lambda a, b: a * b,
    "highest({}, {})": max,
    "lowest({}, {})": min,
    "(1 if {} > {})": lambda a, b: 1 * (a > b),
    "(1 if {} <= {})": lambda a, b: 1 * (a <= b),
    "(1 if {} is {})": lambda a, b: 1 * (a == b),
}


def some_dice(rng, names, depth=2):
    """Of places that may be read many times over."""
    shape = rng.randrange(7) if depth else 0
    if shape < 2:
        name = rng.choice(names)
        return Asked(name, lambda places: list(places[name]))
    (text, dice), count = some_dice(rng, names, depth - 1), rng.randrange(4)
    if shape == 2:
        return Asked(f"top({text}, {count})", lambda p: sorted(dice(p), reverse=True)[:count])
    if shape == 3:
        return Asked(f"bottom({text}, {count})", lambda p: sorted(dice(p))[:count])
    if shape == 4:
        return Asked(f"showing({text}, {count})", lambda p: [f for f in dice(p) if f == count])
    if shape == 5:
        return Asked(f"({text} - bottom({text}, 1))", lambda p: sorted(dice(p))[1:])
    other = rng.choice([some_dice(rng, names, 0), Asked("[1 3]", lambda _: [1, 3])])
    return Asked(f"({text} + {other.text})", lambda p: dice(p) + other.answer(p))


def some_number(rng, names, depth=2):
    shape = rng.randrange(8) if depth else 0
    if shape < 2:
        (text, dice), (form, read) = some_dice(rng, names), rng.choice([*READINGS.items()])
        return Asked(form.format(text), lambda p: read(dice(p)))
    a, b, c = (some_number(rng, names, depth - 1) for _ in range(3))
    if shape == 2:  # it divides by zero only where it is not asked to
        text = f"({a.text} / {b.text} if {b.text} is not 0 else {c.text})"
        return Asked(text, lambda p: a.answer(p) // b.answer(p) if b.answer(p) else c.answer(p))
    if shape == 3:
        b = Asked("2", lambda _: 2)
    form, combine = rng.choice([*SIGNS.items()])
    return Asked(form.format(a.text, b.text), lambda p: combine(a.answer(p), b.answer(p)))
