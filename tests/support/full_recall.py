"""Tiny games with secrets, and their values by a road that shares no code with the solver.

The whole game is written out through `Game`. A player remembers all their news and every view, and
one linear programme in sequence form gives what the first player can make sure of.

`PYTHONPATH=tests python -m support.full_recall FIRST LAST` holds `solve` to that for those
seeds, and counts.
"""

import json
import os
import random
import sys
from collections import Counter, defaultdict

from pytest import approx
from scipy.optimize import linprog
from scipy.sparse import dok_array

from dicelang.interpreter import Game, RulesError, loads
from dicelang.interpreter.analysis import solve
from dicelang.interpreter.engine.machine import machine_for
from dicelang.interpreter.kernel import runner
from dicelang.interpreter.solve.answer import Unsolved
from support.brute_force import TooHard
from support.twins import fork

PLAYERS = ["Ann", "Bo"]
_MOST = 6_000  # histories
_SECRETS = {
    "pot": "total(pot)",
    "note": "rival's note",
    "cup": "total(rival's cup)",
    "stash": "total(rival's stash)",
}
_EFFECTS = [
    "throw cup",
    "throw pot",
    "throw hand",
    "throw hand\n  add total(hand) to note",
    "throw hand\n  move hand from hand to stash",
    "throw hand\n  if hand is [2]: set note to 2",
    "throw cup\n  set note to total(cup)",
    "set note to total(hand)",
    "set note to total(cup)",
    "set rival's note to total(cup)",
    "reset hand",
    "show pot to me",
    "show pot to everyone",
    "show cup to everyone",
    "show rival's cup to me",
    "show rival's note to me",
    "move cup from cup to stash",
    "move cup from cup to rival's cup",
    "move cup from cup to hand",
    "ask rival to nod or shake",
    "ask everyone at once to nod or shake",
]
_HEADS = ["action {}", "action {}", "action {} n from 1 to 2 in secret\n  set note to n"]


def invented(rng):
    """One or both make a move, and then one wins by guessing a secret."""

    lines = [
        'game "Recall"\nplayers 2\ndefine rival = next(me)',
        "player has cup = 1d2, seen by owner\nplayer has note = 0, seen by owner",
        "player has stash = 0d2, hidden\ngame has pot = 1d2, hidden",
        f"{rng.choice(['turn', 'round', 'game'])} has hand = 1d2",
        "on game start: throw " + rng.choice(["pot", "cup", "everyone's cup", "hand"]),
    ]
    ending = rng.choice(["  end turn", "  end round, rival starts", "  end round, rival starts"])
    for verb in ("bet", "cut")[: rng.choice([1, 1, 2])]:
        first, *rest = rng.choice(_HEADS).format(verb).split("\n")
        effects = [f"  {each}" for each in rng.sample(_EFFECTS, rng.randint(1, 2))]
        lines += [first, "  only if round is 1", *rest, *effects, ending]
    moves = "".join(lines[5:])
    secrets = [each for name, each in _SECRETS.items() if name in moves] or ["total(pot)"]
    if "nod or" in moves:
        lines += ["action nod: set note to 1", "action shake: throw cup"]
    lines += ["action guess n from 1 to 2\n  only if round is 2\n  show pot to everyone"]
    lines += [f"  show everyone's {name} to everyone" for name in ("cup", "note", "stash")]
    lines += [f"  if n is {rng.choice(secrets)}: end game, me wins\n  end game, rival wins"]
    return "\n".join(lines) + "\n"


class _Tree:
    """`sets[side]` maps a memory to the sequence before it and the sequence of each move."""

    def __init__(self, rules):
        self.sets, self.sizes, self.payoffs, self.count = ({}, {}), [1, 1], defaultdict(float), 0
        self._follow(Game(rules, PLAYERS, first="Ann", manual_dice=True), 1.0, (0, 0), ("", ""))

    def _follow(self, game, chance, sequences, memories):
        self.count += 1
        if self.count > _MOST:
            raise TooHard("too many histories")
        if game.over:
            self.payoffs[sequences] += chance * ("Ann" in game.winners) / len(game.winners)
        elif game.awaiting == "dice":
            falls = list(machine_for(game.rules).outcomes(game.laid_open()))
            for dice, ways in falls:
                after = _after(game, " ".join(game.view().speller.dice(dice)))
                self._follow(after, chance * ways / sum(n for _, n in falls), sequences, memories)
        else:
            memories = tuple(map(_remembered, [game] * 2, PLAYERS, memories))
            side, moves = PLAYERS.index(game.player), game.legal_moves()
            if memories[side] not in self.sets[side]:
                own = range(self.sizes[side], self.sizes[side] + len(moves))
                self.sets[side][memories[side]], self.sizes[side] = (sequences[side], own), own.stop
            for move, sequence in zip(moves, self.sets[side][memories[side]][1], strict=True):
                onward = (sequences[0], sequence) if side else (sequence, sequences[1])
                self._follow(_after(game, move), chance, onward, memories)

    def constraints(self, side):
        """A plan starts with 1, and shares out each sequence among the moves that follow it."""
        rows = dok_array((1 + len(self.sets[side]), self.sizes[side]))
        rows[0, 0] = 1
        for row, (before, own) in enumerate(self.sets[side].values(), 1):
            rows[row, before] = -1
            for sequence in own:
                rows[row, sequence] = 1
        return rows


def _after(game, text):
    game = fork(game)
    game.step(text)
    return game


def _remembered(game, name, memory):
    news = [event.text for event in game.events(name)]
    return hash((memory, json.dumps([news, game.view(name).as_dict()])))


def value(rules):
    """The columns are Ann's plan, and then what Bo can hold her to from each of his sets."""
    tree = _Tree(rules)
    ours, theirs = tree.constraints(0), tree.constraints(1)
    plan, width = ours.shape[1], ours.shape[1] + theirs.shape[0]
    conceded = dok_array((theirs.shape[1], width))
    for (row, sequence), entry in theirs.items():
        conceded[sequence, plan + row] = entry
    for (own, other), payoff in tree.payoffs.items():
        conceded[other, own] = -payoff
    ours.resize((ours.shape[0], width))
    found = linprog(
        c=[-(column == plan) for column in range(width)],
        A_ub=conceded,
        b_ub=[0] * conceded.shape[0],
        A_eq=ours,
        b_eq=[row == 0 for row in range(ours.shape[0])],
        bounds=[(0 if column < plan else None, None) for column in range(width)],
    )
    return -found.fun


def cross_check(seed):
    """Returns how far it could be checked. Raises AssertionError."""
    text = invented(random.Random(seed))
    try:
        rules = loads(text)
        truth = value(rules)
        answer = solve(rules, "win")
    except (RulesError, TooHard, Unsolved) as why:
        return type(why).__name__
    assert answer.value == approx(truth, abs=1e-6 + answer.bound), text
    return "settled" if min(truth, 1 - truth) < 1e-9 else "open"


def main(first, last):
    counts = Counter()
    for seed in range(first, last):
        try:
            counts[cross_check(seed)] += 1
        except AssertionError as wrong:
            counts["FAILED"] += 1
            print(f"seed {seed}: {wrong}", flush=True)
    print(dict(counts))


if __name__ == "__main__":
    os.environ["DICELANG_CACHE_MB"] = "0"  # none of this is worth storing
    runner.OPTIMISATION = 0
    main(*map(int, sys.argv[1:]))
