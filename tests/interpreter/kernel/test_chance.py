"""Throws and draws come as often as they should, however they are settled."""

from collections import Counter
from dataclasses import replace

import pytest

from dicelang.dsl.core.instructions import Draw, Tell
from dicelang.interpreter import loads
from dicelang.interpreter.engine.machine import machine_for
from dicelang.interpreter.kernel import layout, native
from dicelang.interpreter.kernel.runner import kernel_for, packed, unpacked
from support.in_step import dealt

KINDS = {
    "counts": "die red: 1 1 2\ndie blue: 1 3\ndie green: 4 5\n",
    "ranks": "die red: 1 1 2\ndie blue: 1 3\ndie green: 4 5 6 7 8 9 10 11 12 13 14 15 16 17\n",
}
TRIALS = 3000


@native.compiled
def fallen(context, dice, state, way):
    what = native.due(context)
    ways = native.falls(context, dice, state, what)
    native.fall(context, dice, state, what, way)
    return ways


def check(rules, expected, name):
    """`expected` counts the equally likely ways to each hand, as `name` spells its dice."""
    kernel, slot = kernel_for(rules), rules.slot(rules.dice[0], 1)
    runner, fresh = kernel.runner(), packed(rules, machine_for(rules).fresh(2, 1))

    def hand(state):
        return "".join(map(name, rules.packing.each(unpacked(rules, state)[slot])))

    def every_way(state):
        if runner.run(state) == layout.DECIDE:
            yield hand(state)
            return
        for way in range(fallen(runner.context, kernel.dice, state.copy(), 0)):
            runner.run(after := state.copy())
            fallen(runner.context, kernel.dice, after, way)
            yield from every_way(after)

    def by_dealing(state):
        runner.run(state)
        dealt(runner.context, kernel.dice, state)
        return hand(state)

    def by_playout(state):
        assert runner.call(layout.PLAYOUT, state) == layout.OVER
        return hand(state)

    assert Counter(every_way(fresh.copy())) == expected
    shares = {each: ways / sum(expected.values()) for each, ways in expected.items()}
    for settle in (by_dealing, by_playout):
        seen = Counter(settle(fresh.copy()) for _ in range(TRIALS))
        assert {each: n / TRIALS for each, n in seen.items()} == pytest.approx(shares, abs=0.03)


@pytest.mark.parametrize("kinds", KINDS.values(), ids=KINDS)
def test_a_throw(kinds):
    rules = loads(
        f'game "G"\n{kinds}player has hand = red + blue\ngame has other = 9 * green\n'
        "on turn start: throw hand\naction go: end game\n"
    )
    check(rules, {"11": 2, "13": 2, "21": 1, "23": 1}, lambda side: side.label)


@pytest.mark.parametrize("kinds", KINDS.values(), ids=KINDS)
def test_a_draw(kinds):
    rules = loads(
        f'game "G"\n{kinds}player has hand = 0 * red\n'
        "game has bag = 6 * red + 4 * blue + 3 * green\ngame has left = 2\n"
        'on turn start: say "{bag}{hand}{left}"\naction go\n  reset left\n  end game\n'
    )
    code = [  # the bare instruction, in place of the `say`
        Draw(step.span, *step.args) if isinstance(step, Tell) and len(step.args) == 3 else step
        for step in rules.code
    ]
    pairs = {"rr": 6 * 5, "bb": 4 * 3, "gg": 3 * 2, "rb": 2 * 24, "rg": 2 * 18, "bg": 2 * 12}
    check(replace(rules, code=tuple(code)), pairs, lambda side: side.die.name[0])
