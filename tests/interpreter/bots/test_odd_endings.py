"""Bots play for what wins, however the rules say it."""

import pytest

from dicelang.interpreter import loads
from dicelang.interpreter.analysis import simulate

GAME = """game "Odd"
players 2
turn has hand = 3d6
on turn start: throw hand
action take pick from some of hand
  add total(pick) to score
  end turn
game ends after 3 rounds
"""
ENDINGS = {
    "a hook names the lowest": (
        "on game end\n  for each who in everyone\n"
        "    if who's score is lowest(p's score for p in everyone): end game, who wins"
    ),
    "nearest to 15": "winner has lowest highest(score - 15, 15 - score)",
    "a remainder": "winner has highest remainder(score, 7)",
    "scores are turned round": "on game end\n  for each p in everyone: set p's score to -p's score",
    "the finisher loses": (
        "threshold home: score >= 18 ends the game\non game end: subtract 100 if home from score"
    ),
    "too many is out": "after take\n  if score > 20: eliminate me",
    "scores are swapped": (
        "on game end\n  let mine = score\n  set score to next(me)'s score\n"
        "  set next(me)'s score to mine"
    ),
}


@pytest.mark.parametrize("level", ["casual", "best"])
@pytest.mark.parametrize("ending", ENDINGS)
def test_a_bot_beats_random_play_by_far(ending, level):
    rules = loads(GAME + ENDINGS[ending])
    first = simulate(rules, 40, [level, "random"], seed=1, jobs=1)["seats"][0]
    second = simulate(rules, 40, ["random", level], seed=2, jobs=1)["seats"][1]
    assert first["wins"] + second["wins"] >= 0.68 * 80
