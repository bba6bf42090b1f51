"""Mixed dice in each encoding, and opening a large stored table."""

import time

import numpy as np
from clock import medians, seconds

from dicelang.interpreter import loads
from dicelang.interpreter.engine.machine import machine_for
from dicelang.interpreter.kernel import layout, store
from dicelang.interpreter.kernel.native import call, compiled, copy
from dicelang.interpreter.kernel.runner import kernel_for, packed
from support import rules_of

HEADING = "Measure", "dicelang"
COLOURS = "".join(f"die {name}: 1 2 3 4 5 6\n" for name in ("red", "blue", "green", "white"))
LOADED = 'game "G" based on farkle\ndie loaded: 1 1 2 3 4 5 6\nturn has hand = 5d6 + loaded\n'
SET_ASIDE = """game "Set aside"
{kinds}turn has hand = {dice}
on turn start: throw hand
action take face from faces(hand)
  add count(hand, face) * face to score
  remove showing(hand, face) from hand
  throw hand
  if hand is empty or hand has [a a a a a a]: end turn
action stop
  add highest(hand) to score
  end turn
game ends after 5 rounds
"""
HANDS = {
    "20d10": ("", "20d10"),
    "five d6 in each of four colours": (COLOURS, "5 * (red + blue + green + white)"),
    "d4, d6, d8, d10, d12 and d20": ("", "d4 + d6 + d8 + d10 + d12 + d20"),
}
STEPS = 1_000_000


@compiled
def play(context, fresh):
    state, status = fresh.copy(), 0
    context[layout.STEPS], context[layout.LIMIT] = 0, STEPS
    while status >= 0 and context[layout.STEPS] < STEPS:
        copy(state, fresh)
        status = call(layout.PLAYOUT, context, state)
    return status


def rate(rules):
    runner, fresh = kernel_for(rules).runner(), packed(rules, machine_for(rules).fresh(2))
    start = time.process_time()
    runner.check(play(runner.context, fresh))
    return STEPS / (time.process_time() - start)


def rows():
    games = {"`farkle`": rules_of("farkle"), "`farkle` with one loaded die": loads(LOADED)}
    for name, (kinds, dice) in HANDS.items():
        games[f"Setting aside from {name}"] = loads(SET_ASIDE.format(kinds=kinds, dice=dice))
    rates = medians(*(lambda r=rules: rate(r) for rules in games.values()), times=3)
    for name, steps in zip(games, rates, strict=True):
        yield f"{name}, million random steps a second", f"{steps / 1e6:.1f}"
    store.write_arrays("benchmark", {"values": np.ones(25_000_000)})
    (opening,) = medians(lambda: seconds(lambda: store.read_arrays("benchmark")))
    yield "Opening and checking a stored table of 200 MB", f"{opening:.2f} s"
