"""Dice of several kinds, in each encoding."""

import random
from dataclasses import replace
from itertools import product
from math import comb

import numpy as np
import pytest

from dicelang.dsl.core.dice import Die, Packing
from dicelang.dsl.core.operations import SUBTRACT
from dicelang.dsl.core.values import Op, Operation, Type, number
from dicelang.interpreter import loads
from dicelang.interpreter.engine.machine import machine_for
from dicelang.interpreter.kernel import layout
from dicelang.interpreter.kernel.assembly import NoKernel
from dicelang.interpreter.kernel.counts import Counts
from dicelang.interpreter.kernel.ranks import Ranks
from dicelang.interpreter.kernel.runner import Kernel, kernel_for, packed
from support import rules_of
from support.in_step import in_step
from support.invent import invent

LOADED = 'game "G" based on farkle\ndie odd: 1 1 2 3 4 5 6\nturn has hand = 5d6 + odd\n'
COLOURS = "".join(f"die {name}: 1 2 3 4 5 6\n" for name in ("red", "blue", "green", "white"))
BUSY = """
turn has hand = no_dice
player has tray = no_dice
action fetch pick from some of stock
  only if size(pick) <= 3 and size(hand) < 5
  move pick from stock to hand
  throw hand
action again pick from some of hand
  throw pick
  if hand has [a a] and a > 2: add a + count(hand, a) + highest(hand) to score
action stow face from 1 to 6
  only if size(tray) < 9
  move showing(hand, face) from hand to tray
  add total(tray) + run(tray) - lowest(hand) + size(faces(hand)) to score
  if tray has [b b b]: add 1 to score
action stop
  if hand has [6]: move [6] from hand to tray
  add hand to stock
  end turn
game ends after 3 rounds
"""


def busy(stock, kinds=""):
    return f'game "G"\n{kinds}turn has stock = {stock}\ndefine no_dice = 0 * ({stock})\n{BUSY}'


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (LOADED, Counts),
        (busy("20d10"), Counts),
        (busy("6 * red + 4 * blue + 3 * green", COLOURS), Ranks),
        (busy("5 * (red + blue + green + white)", COLOURS), Ranks),
        (busy("d4 + d6 + d8 + d10 + d12 + d20"), Ranks),
    ],
    ids=["loaded", "20d10", "6+4+3", "colours", "polyhedra"],
)
def test_mixed_dice_agree_with_the_machine(text, encoding):
    rules = loads(text)
    assert type(kernel_for(rules).hands) is encoding
    for seed in range(3):
        assert in_step(rules, random.Random(seed), 40) is None


@pytest.mark.slow
def test_as_many_sides_as_can_be_numbered():
    def game(kinds):
        dice = "".join(f"die k{kind}: 1 2 3\n" for kind in range(kinds))
        return loads(
            f'game "G"\n{dice}turn has hand = k0 + k40 + 2 * k63\n'
            "on turn start: throw hand\naction again pick from some of hand: throw pick\n"
        )

    assert in_step(game(64), random.Random(0), 20) is None
    with pytest.raises(NoKernel, match="more than 256"):
        kernel_for(game(65))


def test_ranks_number_the_hands_without_gaps():
    ranks = Ranks(Packing([Die("a", (1, 2), {}), Die("b", (5,), {})]))
    hands = [list(counts) for counts in product(range(5), repeat=5) if sum(counts) <= 4]
    assert sorted(map(ranks.word_of, hands)) == list(range(comb(9, 4)))
    assert [ranks.counts_of(ranks.word_of(hand)) for hand in hands] == hands


def played_out(rules, hands, seed):
    runner = Kernel(rules, hands).runner()
    fresh = machine_for(rules).fresh(rules.seating.fewest)
    places = [v for v in rules.variables if v.type is Type.DICE]
    slots = [slot for var in places for slot in rules.slots(var, rules.seating.fewest)]
    state = np.array([hands.encode(v) if at in slots else v for at, v in enumerate(fresh)])
    runner.context[layout.RANDOM], runner.context[layout.LIMIT] = seed, 300
    status = runner.call(layout.PLAYOUT, state)
    words = [hands.decode(v) if at in slots else v for at, v in enumerate(state.tolist())]
    return words if status >= 0 else runner.kernel.program.faults[-1 - status]


@pytest.mark.parametrize("game", ["zilch", "liars-dice", 1, 2])
def test_both_encodings_play_the_same_game(game):
    rules = rules_of(game) if isinstance(game, str) else invent(game, wild=True)[1]
    counts, ranks = Counts(rules.packing), Ranks(rules.packing)
    assert played_out(rules, counts, 7) == played_out(rules, ranks, 7)


def growing(most, condition="yes"):
    return loads(
        f'game "G"\n{COLOURS}game has heap = red\ndefine unused = 50 * red\n'
        f"action grow\n  only if {condition}\n  while size(heap) < {most}: add white to heap\n"
        "  set heap to size(heap) * white\n  throw heap\n  end game\naction wait: end game"
    )


def test_the_largest_hand_fits_and_one_more_die_is_refused():
    most = max(n for n in range(100) if comb(n + 28, 28) <= 2**63)
    assert in_step(growing(most), random.Random(1)) is None
    with pytest.raises(NoKernel, match=f"more than {most} dice in one place.* 24 faces in all"):
        kernel_for(growing(most + 1))


def test_a_hand_that_outgrows_the_kernel_late_is_refused_too():
    rules = growing(60, "score is 77")
    runner, state = kernel_for(rules).runner(), packed(rules, machine_for(rules).fresh(1))
    runner.run(state)
    state[rules.slot(rules.score)] = 77
    runner.run(state)
    runner.choose(state, runner.choices()[0])
    with pytest.raises(NoKernel, match="dice in one place"):
        runner.run(state)


def test_questions_go_by_meaning_and_take_any_number_of_values():
    rules = loads('game "G"\naction go: end game')

    def answer(*runs):
        given = number(2), number(-3), number(5)
        a, b = (Op(Type.NUMBER, Operation("same name", run), given, run) for run in runs)
        changed = replace(rules, standing=Op(Type.NUMBER, SUBTRACT, (a, b), int.__sub__))
        return kernel_for(changed).runner().standing(packed(rules, machine_for(rules).fresh(1)), 0)

    assert answer(lambda a, b, c: 100 * a + 10 * b + c, lambda a, b, c: a * b * c) == 175 + 30
