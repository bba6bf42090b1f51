"""Moves that can be repeated or taken back. Going round for ever is no outcome."""

import numpy as np
import pytest

from dicelang.interpreter import DicelangError, Game, loads
from dicelang.interpreter.analysis import odds, solve
from dicelang.interpreter.bots import make_bot
from dicelang.interpreter.bots.solved import SolvedBot
from dicelang.interpreter.progress import silent
from dicelang.interpreter.solve.answer import Unsolved
from dicelang.interpreter.solve.exact.graph import DECISION, LEAF, Graph
from dicelang.interpreter.solve.exact.values import Valuation, verified
from support import text_of, typed_game

ONE_THROW = """game "One throw"
turn has hand = 1d6
turn has flag = no
action roll
  throw hand
  add total(hand) to score
  end turn
game ends after 1 round
winner has lowest score
"""
IDLE = 'action look: say "Hm."\n'
SWITCH = "action flip: set flag to not flag\nafter roll\n  if flag: add 1 to score\n"
STAKE = """action stake
  only if not flag
  set flag to yes
  subtract 2 from score
action unstake
  only if flag
  set flag to no
  add 2 to score
before roll
  only if not flag
"""
PIG = text_of("pig").partition("\ntest ")[0] + "\n"


@pytest.mark.parametrize("more", [IDLE, SWITCH, STAKE, IDLE + SWITCH])
@pytest.mark.parametrize("goal", ["score", "turn"])
def test_never_ending_is_not_a_score_of_nothing(more, goal):
    answer = solve(loads(ONE_THROW + more), goal)
    assert answer.value == pytest.approx(3.5) and answer.exact


@pytest.mark.parametrize(
    "more",
    [
        IDLE,
        "turn has flag = no\naction flip: set flag to not flag\nbefore hold\n  only if not flag",
        "action pass\n  only if pot is 0\n  end turn",
        "turn has spare = 1d6\naction fiddle\n  throw spare\n  reset spare",
    ],
)
def test_pig_keeps_its_value_and_best_gets_on_with_it(more):
    rules = loads(PIG + more, {"target": 10})
    bot = SolvedBot(rules, 2, silent, "win")
    assert bot.solution.at_start() == pytest.approx(0.709424, abs=1e-6)
    assert not bot.solution.facts.standoff
    for seed in range(10):
        game = Game(rules, ["Ann", "Bo"], seed=seed)
        while not game.over:
            game.play(move := bot.move(game.view(game.player), seed))
            assert move in ("roll", "hold")


def test_a_hint_takes_a_detour_only_where_it_pays():
    rules = loads(ONE_THROW.replace("lowest", "highest") + IDLE + SWITCH)
    game, bot, made = typed_game(rules, players=["Ann"]), make_bot("best", rules, 1), []
    for _ in range(2):
        made.append(bot.move(game.view("Ann")))
        game.play(made[-1])
    assert made == ["flip", "roll"]


def test_holding_and_releasing_dice_is_the_same_game_as_rerolling_them():
    card = """game "Card"
turn has hand = 3d3
categories card for hand
  ones, twos for face in 1 to 2: face * count(hand, face)
  triple: 9 if hand is [a a a]
on turn start: throw hand
action score box from open(card)
  fill box
  end turn
game ends after 3 rounds
"""
    plain = loads(card + "action reroll pick from some of hand\n  at most 1 per turn\n  throw pick")
    holding = loads(
        card + "turn has held = 0d3\n" + IDLE + "action hold pick from some of hand\n"
        "  move pick from hand to held\naction release pick from some of held\n"
        "  move pick from held to hand\naction reroll\n  at most 1 per turn\n  throw hand\n"
        "before score\n  only if held is empty"
    )
    answer = solve(holding, "score")
    assert "cards" in answer.method and answer.value == pytest.approx(solve(plain, "score").value)
    assert odds(holding)["categories"] == odds(plain)["categories"]


def test_a_standoff_is_bounded_and_not_called_exact():
    """Whoever throws wins one time in three, so each would leave it to the other."""
    rules = loads(
        'game "After you"\nplayers 2\nturn has hand = 1d3\naction pass: end turn\naction roll\n'
        "  throw hand\n  if hand is [3]: end game, me wins\n  end game, next(me) wins"
    )
    answer = solve(rules, "win")
    assert not answer.exact and "wait" in answer.method
    assert all(abs(answer.value - either) <= answer.bound for either in (1 / 3, 2 / 3))


TRAP = "turn has hand = 1d6\ngame has stuck = no\n" + IDLE
TRAP += "action roll\n  only if not stuck\n  throw hand\n  if hand is [1]: set stuck to yes\n"
TRAP += "  else\n    add 60 to score\n    end game\n"


def test_a_move_that_may_leave_no_way_to_end_is_not_made():
    stop = "action stop\n  only if not stuck\n  add 1 to score\n  end game"
    assert solve(loads(f'game "Trap"\n{TRAP}{stop}'), "score").value == 1
    with pytest.raises(DicelangError, match="never ends"):
        solve(loads(f'game "Trap"\n{TRAP}'), "score")


def test_a_long_wait_for_a_rare_throw_is_solved():
    text = 'game "G"\nturn has hand = 5d6\naction roll\n  throw hand\n  add 1 to score\n'
    rules = loads(text + "  if hand is [a a a a a]: end game\nwinner has lowest score")
    assert solve(rules, "score").value == pytest.approx(1296)


@pytest.mark.parametrize(
    ("value", "steps", "complaint"), [(5, 1, None), (4, 1, "content"), (5, 0, "for ever")]
)
def test_a_wrong_solution_does_not_pass_the_check(value, steps, complaint):
    """One decision, between a move that changes nothing and 5 points."""

    def small(*numbers, kind=np.int32):
        return np.array(numbers, kind)

    kinds, seats = small(DECISION, LEAF, kind=np.int8), small(0, 0, kind=np.int8)
    edges = small(0, 0), small(2, 0), small(0, 1), small(0, 5)
    graph = Graph(kinds, seats, small(0, 0, kind=int), *edges, small(), np.zeros((0, 1), int))
    found = Valuation(np.ones((1, 1)), 1e-3, np.array([[value], [0.0]]), small(steps, 0))
    if complaint:
        with pytest.raises(Unsolved, match=complaint):
            verified(graph, found)
    else:
        assert verified(graph, found).all()
