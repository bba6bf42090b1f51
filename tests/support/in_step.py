"""Feed the kernel and the plain machine the same moves and dice; they must agree in all."""

import pytest

from dicelang.dsl.core.values import SPENT
from dicelang.interpreter import RulesError
from dicelang.interpreter.engine.machine import machine_for
from dicelang.interpreter.kernel import layout, native
from dicelang.interpreter.kernel.runner import kernel_for, packed, unpacked


@native.compiled
def dealt(context, dice, state):
    native.deal(context, dice, state, native.due(context))


def in_step(rules, rng, steps=300):
    """Returns the fault that both met, if any. The kernel throws the dice."""
    machine, runner = machine_for(rules), kernel_for(rules).runner()
    plain = machine.fresh(max(rules.seating.fewest, rng.randint(1, 3)))
    fast = packed(rules, plain)
    runner.context[layout.RANDOM] = rng.getrandbits(60)
    for _ in range(steps):
        try:
            choices = machine.run(plain)
        except RulesError as error:
            with pytest.raises(RulesError) as same:
                runner.run(fast)
            assert str(same.value) == str(error)
            return error
        status = runner.run(fast)
        if rules.combos:  # only the machine counts the work of splitting dice
            fast[SPENT.index] = plain[SPENT.index]
        assert unpacked(rules, fast) == plain
        if choices:
            assert status == layout.DECIDE and sorted(runner.choices()) == sorted(choices)
            choice = rng.choice(choices)
            machine.choose(plain, choice)
            runner.choose(fast, choice)
        elif due := machine.due(plain):
            assert status == layout.THROW
            dealt(runner.context, runner.kernel.dice, fast)
            slot = rules.slot(*due[:2])
            added = unpacked(rules, fast)[slot] - plain[slot]
            machine.land(plain, added if machine.bag(plain) else added + due[2])
        else:
            assert status == layout.OVER
            break
    return None
