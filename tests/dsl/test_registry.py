"""Each row of the registry is true, and reaches the manual, the sheet, the kernel and the odds."""

import random

import pytest

from dicelang.dsl.core import functions, operations
from dicelang.dsl.core.dice import Die, Packing
from dicelang.dsl.core.functions import FUNCTIONS
from dicelang.dsl.core.values import Operation, Type
from dicelang.interpreter import loads
from dicelang.interpreter.analysis import solve
from dicelang.interpreter.odds.questions import ask
from support import ROOT, dicelang, write

EXAMPLES = sorted({form.example for form in FUNCTIONS})
PACK = Packing([Die("a", (1, 2, 3), {}), Die("b", (2, 3, 4), {})])
SECOND = {form.operation: form.takes[1:] for form in FUNCTIONS if form.takes[0] is Type.DICE}
SECOND[operations.UNTHROWN] = ()


def test_the_manual_has_every_function():
    manual = (ROOT / "docs" / "language.md").read_text("utf-8")
    assert [form.name for form in FUNCTIONS if f"| `{form.name}(" not in manual] == []


def test_every_example_holds_in_the_kernel_and_the_odds_and_has_words():
    tests = "".join(f"  if {example}: add 1 to score\n" for example in EXAMPLES)
    text = f'game "All"\nturn has hand = 1d6\naction go\n{tests}  end game\n'
    rules = loads(text)
    assert solve(rules, "score").value == len(EXAMPLES)
    for example in EXAMPLES:
        assert ask(rules, f"total(d2) > 0 and {example}").chances == {"yes": 1}
    for name in {form.name for form in FUNCTIONS if form.takes == (Type.DICE,)}:
        rules = text.replace(tests, f"  throw hand\n  let seen = {name}(hand)\n")
        assert dicelang("explain", write("one.dice", rules)).code == 0


def any_dice(rng):
    return sum(rng.choice(PACK.sides).unit for _ in range(rng.randrange(5)))


@pytest.mark.parametrize("operation", SECOND, ids=lambda operation: operation.name)
def test_the_traits_of_an_operation_on_dice_are_true(operation):
    rng = random.Random(0)
    for _ in range(200):
        dice = any_dice(rng)
        more = [any_dice(rng) if t is Type.DICE else rng.randint(1, 4) for t in SECOND[operation]]

        def run(dice, more=more):
            return operation.run(PACK, dice, *more)

        one_kind = {side.face: side.unit for side in PACK.sides}
        if operation.faces_only:
            assert run(dice) == run(sum(one_kind[face] for face in PACK.faces(dice)))
        if operation.ignores_faces:
            assert run(dice) == run(PACK.unthrown(dice))
        if operation.ignores_kinds:
            assert run(dice) == run(len(PACK.each(dice)) * PACK.sides[0].unit)
        if operation.by_the_die:
            assert run(dice) == sum(run(side.unit) for side in PACK.each(dice))
        if operation.selects:
            assert PACK.holds(dice, run(dice))


def test_monotone_operations_are_so():
    rng, known = random.Random(0), (*vars(operations).values(), *vars(functions).values())
    claims = [each for each in known if isinstance(each, Operation) and each.monotone]
    for operation in (each for each in claims if each.name not in ("fill", "range")):
        for _ in range(200):
            args = [rng.randrange(32) for _ in operation.monotone]
            at = rng.randrange(len(args))
            grown = [*args[:at], args[at] | rng.randrange(32), *args[at + 1 :]]
            low, high = (operation.run(PACK, *each) for each in (args, grown))
            low, high = (high, low) if operation.monotone[at] < 0 else (low, high)
            is_set = operation.name in ("union", "common", "without")
            assert not operation.monotone[at] or (low | high == high if is_set else low <= high)
