"""What each goal means, whatever the rules say about points and winners; and refusals."""

import re

import pytest

from dicelang.interpreter import Game, loads
from dicelang.interpreter.analysis import solve
from dicelang.interpreter.bots import make_bot
from support import dicelang, write

ROLL = """game "Roll"
turn has hand = 1d6
action roll
  throw hand
  add total(hand) to score
  end turn
game ends after 2 rounds
"""


@pytest.mark.parametrize(
    ("opening", "gain"),
    [
        ("on game start: add 100 to everyone's score", 3.5),
        ("on round start\n  throw hand\n  add total(hand) to score", 3.5),
        ("game has x = 1d4\non game start: throw x\nafter roll: add total(x) to score", 6),
        ("on turn start: subtract 1 from score", 2.5),
    ],
)
def test_points_from_before_the_first_turn_are_not_its_gain(opening, gain):
    assert solve(loads(ROLL + opening), "turn").value == pytest.approx(gain)


@pytest.mark.parametrize(
    ("sides", "paid", "pay"),
    [(10, "pot * pot", lambda pot: pot * pot), (20, "pot * 50", lambda pot: pot * 50)],
)
def test_a_cut_off_allows_for_all_that_is_at_stake(sides, paid, pay):
    """Best play holds far beyond the first cut-off. Nobody would roll on at 2,000."""
    rules = loads(
        f'game "Greed"\nturn has hand = 1d{sides}\nturn has pot = 0\n'
        "action roll\n  throw hand\n  if hand is [1]: end turn\n  add total(hand) to pot\n"
        f"action hold\n  add {paid} to score\n  end turn\ngame ends after 1 round"
    )
    worth = {pot: pay(pot) for pot in range(2000, 2001 + sides)}
    for pot in reversed(range(2000)):
        worth[pot] = max(pay(pot), sum(worth[pot + face] for face in range(2, sides + 1)) / sides)
    assert solve(rules, "score").value == pytest.approx(worth[0], abs=1e-3)


def test_a_card_game_that_ends_before_any_move():
    rules = loads(
        'game "Short"\nturn has hand = 1d6\ncategories card for hand\n  chance: total(hand)\n'
        "on turn start\n  throw hand\n  add total(hand) to score\n  end game\n"
        "action score box from open(card)\n  fill box\n  end turn"
    )
    assert solve(rules, "score").value == pytest.approx(3.5)


SINKING = 'game "Sinking"\nplayers 2\nturn has hand = 1d6\naction roll\n  throw hand\n'


def test_when_nobody_wins_nobody_gets_a_share():
    rules = loads(SINKING + "  if hand is [6]: end game, me wins\n  eliminate everyone")
    answer = solve(rules, "win")
    assert answer.value == pytest.approx(1 / 6) and "their own chance" in answer.method


def test_each_plays_for_their_own_chance_and_not_against_the_other():
    """The second player can share the win, or sink both."""
    rules = loads(
        'game "Share"\nplayers 2\naction start\n  only if me is first(everyone)\n  end turn\n'
        "action share\n  only if me is not first(everyone)\n  end game\n"
        "action sink\n  only if me is not first(everyone)\n  eliminate everyone"
    )
    assert solve(rules, "win").value == 0.5


CHOICE = """game "Golf"
turn has hand = 1d6
action long
  throw hand
  add 10 + total(hand) to score
  end turn
action short
  add 1 to score
  end turn
game ends after 12 rounds
"""


@pytest.mark.parametrize(
    ("winner", "move"),
    [
        ("define strokes = 400 - score\nwinner has lowest strokes", "long"),
        ("winner has highest 400 - score", "short"),
    ],
)
def test_best_plays_the_way_that_the_score_counts(winner, move):
    rules = loads(CHOICE + winner)
    game = Game(rules, ["Ann", "Bo", "Cy", "Di"], seed=1)
    assert make_bot("best", rules, 4).move(game.view(game.player)) == move
    assert solve(rules, "score").value == pytest.approx({"long": 162, "short": 12}[move])


def test_a_game_for_one_that_can_be_lost_is_played_to_be_won():
    text = CHOICE.replace("12 rounds", "1 round") + "players 1\n"
    rules = loads(text + "on game end\n  if score > 12: eliminate me")
    assert solve(rules, "win").value == 1
    assert make_bot("best", rules, 1).move(Game(rules, ["Ann"], seed=1).view("Ann")) == "short"


@pytest.mark.parametrize("players", ["1", "2", "3 to 6"])
@pytest.mark.parametrize("secret", ["", "player has cup = 1d2, hidden\n"])
def test_the_advice_of_a_refusal_works(players, secret):
    name, refused = write("game.dice", f"{ROLL}players {players}\n{secret}"), 0
    for goal in ("score", "turn") if secret and players == "2" else ("score", "turn", "win"):
        if (result := dicelang("solve", name, "--goal", goal)).code:
            refused += 1
            advised = re.findall(r"goal\s+`(\w+)`", result.err)
            assert "simulate" in result.err and (advised or secret)
            assert not any(dicelang("solve", name, "--goal", each).code for each in advised)
    assert refused


def test_a_sweep_solves_each_value():
    name = write("game.dice", ROLL.replace("after 2", "after length") + "option length = 1")
    command = "solve", name, "--goal", "score", "--sweep"
    variants = dicelang(*command, "length=1,4", "--json").json["variants"]
    assert [(each["label"], each["value"]) for each in variants] == [
        ("length=1", pytest.approx(3.5)),
        ("length=4", pytest.approx(14)),
    ]
    assert re.search(r"length=4 +14\.0000 +exact", dicelang(*command, "length=1,4").out)
    assert dicelang(*command, "length").code == 2
    assert "lenght" in dicelang(*command, "lenght=1,2").err
