"""Hold every way of getting a figure to the brute force, on one ruleset.

`PYTHONPATH=tests python -m support.cross_check FIRST LAST` does so for the invented games of those
seeds, and counts.
"""

import os
import random
import re
import sys
import traceback
from collections import Counter
from contextlib import suppress

from pytest import approx

from dicelang.dsl.core.values import ME, Type
from dicelang.interpreter import RulesError, loads
from dicelang.interpreter.analysis import odds, solve
from dicelang.interpreter.bots import make_bot
from dicelang.interpreter.bots.solved import SolvedBot
from dicelang.interpreter.engine.view import mover_view
from dicelang.interpreter.kernel import runner
from dicelang.interpreter.kernel.assembly import NoKernel
from dicelang.interpreter.odds.turn import after
from dicelang.interpreter.progress import silent
from dicelang.interpreter.solve.answer import Unsolved
from support.brute_force import BruteForce, TooHard
from support.in_step import in_step
from support.invent import invent

SHIFT = 1000
NAMES = {"hand": "würfel", "stop": "halt", "net": "bank", "one": "yacht", "pot": "score_too"}


def cross_check(text, rules):
    """Returns the names of the checks that could be made. Raises AssertionError."""
    rng = random.Random(text)
    try:
        in_step(rules, rng, 40)
    except NoKernel:
        return ["no kernel"]
    made = ["kernel"]
    if rules.hidden:
        return made
    fewest, sizes = rules.seating.fewest, rules.seating.sizes
    goal = rng.choice(["win", "turn", "score"][: 3 if fewest == 1 else 2])
    seats = {"score": 1, "turn": fewest, "win": rng.choice([2, 2, 2, 3])}[goal]
    seats += seats not in sizes
    try:
        truth = BruteForce(rules, seats, goal, _sign(text))
        answer = _check_solve(truth) if seats < 3 or goal != "win" else None
        made += [f"solve {goal}"] * bool(answer)
        if not answer or answer.exact:
            made += _check_hints(truth, rng)
        if rules.boxes and goal == "turn":
            made += _check_odds(rules, rng.choice(rules.boxes))
        if goal == "turn" and not re.search(r"\bask\b", text):
            made += _check_after_turn(rules, rng)
    except TooHard as why:
        return [*made, str(why)]
    except RulesError:
        return [*made, "faults"]
    if answer and not rng.randint(0, 2):
        change = rng.choice([with_idle_move, renamed, shifted])
        other = solve(loads(change(text)), goal)
        wanted = answer.value + SHIFT * (change is shifted and goal == "score")
        assert other.value == approx(wanted, abs=1e-8 + answer.bound + other.bound), change.__name__
        made.append(change.__name__)
    elif answer and goal == "win" and len(truth.onward) < 60 and not _heeds_throws(text):
        with suppress(Unsolved):
            other = solve(loads(with_idle_secret(text)), goal)
            assert other.value == approx(answer.value, abs=1e-6 + answer.bound + other.bound)
            made.append("with_idle_secret")
    return made


def with_idle_move(text):
    """Not where it would be the only legal move, since that changes the rules."""
    guard = "  only if open(card) is not empty\n" * ("no legal move" in text)
    return f'{text}action dawdle\n{guard}  say "Hm."\n'


def with_idle_secret(text):
    """Dice that nobody ever uses, which send the game to the solver for secrets."""
    return f"{text}player has mug = 1d2, seen by owner\non round start: throw everyone's mug\n"


def renamed(text):
    return re.sub(r"\w+", lambda word: NAMES.get(word[0], word[0]), text)


def shifted(text):
    text = text.replace("define zero = 0", f"define zero = {SHIFT}")
    return text.replace("define net = score", "define net = score - zero")


def _heeds_throws(text):
    return "throws" in text or "after throw" in text


def _sign(text):
    """Which way the `winner` line counts the score, read from the words that were invented."""
    return -1 if re.search("winner has (lowest net|highest strokes)", text) else 1


def _check_solve(truth):
    answer = solve(truth.rules, truth.goal)
    figures = truth.values[truth.start]
    wanted = figures[0] if truth.goal == "win" else truth.sign * figures[0]
    assert answer.value == approx(float(wanted), abs=1e-8 + answer.bound), answer.method
    return answer


def _check_hints(truth, rng):
    """Along a game at random: each move's worth, and that the first is a best one that gets on."""
    rules, players = truth.rules, tuple("ABCDEFGH"[: truth.seats])
    if truth.goal == "win":
        bot = make_bot("best", rules, truth.seats)
        if bot.aim != "plays for the chance to win against best play":
            return []
    elif truth.seats == 1:
        bot = SolvedBot(rules, 1, silent, truth.goal)
    else:
        return []

    def advice(position):
        given = bot.advise(mover_view(rules, players, list(position[0]), ()), 0)
        if given.worth != bot.measure:
            raise TooHard("a hint owns up to being an estimate")
        return given.ranking

    position, decisions = truth.start, 0
    while position in truth.onward and decisions < 8:
        in_turn = truth.goal != "turn" or position[1]
        if in_turn and (moves := truth.moves.get(position)):
            decisions, ranking, seat = decisions + 1, advice(position), position[0][ME.index]
            for choice, worth in ranking:
                wanted = truth.values[moves[choice]][seat]
                if truth.goal != "win":
                    before = (
                        position[0][rules.slot(rules.score)] - position[1][1] if position[1] else 0
                    )
                    wanted = truth.sign * wanted - before
                assert worth == approx(float(wanted), abs=2e-6), f"the worth of {choice}"
            best = truth.values[moves[ranking[0][0]]][seat]
            assert float(best) == approx(float(truth.values[position][seat]), abs=2e-6), "not best"
            seen, ahead = set(), position
            while ahead in truth.moves:
                assert ahead not in seen, "the hints go round"
                seen.add(ahead)
                ahead = truth.moves[ahead][(ranking if ahead is position else advice(ahead))[0][0]]
        position = rng.choice(truth.onward[position])
    return [f"hint {truth.goal}"] * bool(decisions)


def _check_odds(rules, box):
    given = odds(rules)["categories"][box.name]["best_play"]
    if given is None:
        return []
    truth = BruteForce(rules, rules.seating.fewest, box)
    assert given == truth.values[truth.start][0], f"the odds of {box.name}"
    return ["odds"]


def _check_after_turn(rules, rng):
    """The mean of a number that outlasts the turn, which is played to make it high."""
    numbers = [var for var in rules.variables if var.label and var.type is Type.NUMBER]
    var = rng.choice([var for var in numbers if var.scope != "turn"] or [rules.score])
    truth = BruteForce(rules, rules.seating.fewest, var)
    given = after(rules, var.name)
    if given.method != "exact":
        return []
    assert given.mean == truth.values[truth.start][0], f"{var.name} after a turn"
    return ["after turn"]


def main(first, last):
    counts = Counter()
    for seed in range(first, last):
        text, rules = invent(seed)
        try:
            counts.update(cross_check(text, rules))
        except Exception:
            counts["FAILED"] += 1
            print(f"seed {seed}: {traceback.format_exc(-1)}", flush=True)
        if seed % 100 == 99 or seed == last - 1:
            print(f"up to seed {seed}: {dict(counts)}", flush=True)


if __name__ == "__main__":
    os.environ["DICELANG_CACHE_MB"] = "0"  # none of this is worth storing
    runner.OPTIMISATION = 0
    main(*map(int, sys.argv[1:]))
