"""Bots: they cannot cheat, they are strong, and hints and reviews say true things."""

import random
import re
from functools import cache

import pytest

from dicelang.interpreter import Game, loads
from dicelang.interpreter.analysis import simulate
from dicelang.interpreter.bots import make_bot
from support import CHOOSY, decisions, dicelang, rules_of, typed_game, write

bot_for = cache(make_bot)
GUESSING = """game "Guessing"
players 2
round has cup = 1d2, hidden
on round start: throw cup
action guess number from 1 to 2
  show cup to everyone
  if total(cup) is number: add 1 to score
  end round
game ends after 4 rounds
"""


@pytest.mark.thorough
@pytest.mark.parametrize(("cup", "rate"), [(", hidden", 0.5), ("", 1)])
@pytest.mark.parametrize("level", ["casual", "best"])
def test_a_bot_guesses_a_die_only_if_it_can_see_it(level, cup, rate):
    text = GUESSING.replace(", hidden", cup)
    rules = loads(text if cup else text.replace("  show cup to everyone\n", ""))
    bot, right = make_bot(level, rules, 2), 0
    for seed in range(50):
        game = Game(rules, ["Ann", "Bo"], seed=seed)
        while not game.over:
            game.play(bot.move(game.view(game.player), seed))
        right += sum(game.scores.values())
    assert right / 200 == pytest.approx(rate, abs=0.12)
    seats = simulate(rules, 50, [level] * 2, seed=1)["seats"]
    assert sum(seat["mean"] for seat in seats) / 4 == pytest.approx(rate, abs=0.12)


@pytest.mark.thorough
@pytest.mark.parametrize("level", ["casual", "best"])
@pytest.mark.parametrize(("lead", "move"), [(2, "roll"), (1, "bank")])
def test_a_losing_total_is_never_banked_on_the_last_turn(level, lead, move):
    """Bo has 1300 and one die to throw. Ann has finished on 1400, or on 1200."""
    rules = rules_of("zilch", target=1000)
    ann = {1: "1 1 1 1 1 2; keep 1 1 1 1 1", 2: "1 1 1 2 3 4; keep 1 1 1; roll; 4 4 4; keep"}[lead]
    game = typed_game(rules, f"{ann}; bank")
    game.play("1 1 1 2 3 4; keep 1 1 1; roll; 1 1 2; keep 1 1; roll; 1; keep 1; roll")
    game.play("5 2 3 4 6 6; keep 5")
    assert game.scores["Ann"] == 1000 + 200 * lead and game.view().as_dict()["last_round"]
    assert bot_for(level, rules, 2).move(game.view("Bo")) == move


def test_best_banks_only_winning_totals_in_last_turns():
    rules, endings = rules_of("zilch", target=1000), 0
    for seed in range(60):
        game = Game(rules, ["Ann", "Bo"], seed=seed)
        while not game.over:
            name = game.player
            game.play(move := bot_for("best", rules, 2).move(game.view(name), seed))
        endings += move == "bank"
        assert move != "bank" or name in game.winners
    assert endings > 5


def test_best_says_what_it_plays_for():
    assert "the chance to win" in make_bot("best", rules_of("pig", target=20), 2).aim
    assert "not always the best chance to win" in make_bot("best", loads(CHOOSY), 9).aim


def test_a_hint_gives_the_worth_of_each_move():
    """A die that may be thrown once more is worth 3.5 then."""
    write("choosy.dice", CHOOSY)
    out = dicelang("run", "choosy.dice", "--players", "Ann", "--manual-dice", typed="5\nhint").out
    assert re.search(r"(?s)average final score.*stay +5\.0.*again +3\.5", out)


def test_where_no_points_are_at_stake_a_hint_shows_what_wins():
    rules = loads(
        'game "Doors"\nplayers 2\naction open door from 1 to 2\n'
        "  if door is 1: end game, me wins\n  end game, others wins"
    )
    view, bot = Game(rules, ["Ann", "Bo"], first="Ann").view("Ann"), make_bot("casual", rules, 2)
    shown = [(view.speller.move(choice), figure) for choice, figure in bot.advise(view, 0).ranking]
    assert shown == [("open 1", 1), ("open 2", -1)]
    assert set(bot.worth(view).values()) == {0}  # a review counts points, and none are lost


def test_a_review_says_what_was_played_what_was_better_and_by_how_much():
    """Best play makes (3 * 3.5 + 4 + 5 + 6) / 6 = 4.25. A 5 is 0.75 more, and a 1 then 2.5 less."""
    write("choosy.dice", CHOOSY)
    table = "--players", "Ann", "--manual-dice", "--save", "game.yaml"
    dicelang("run", "choosy.dice", *table, typed="5; again; 1; stay")
    (ann,) = dicelang("replay", "game.yaml", "--review", "--json").json["players"]
    assert (ann["lost"], ann["luck"]) == pytest.approx((1.5, -1.75))
    said = " ".join(dicelang("replay", "game.yaml", "--review").out.split())
    assert 'In round 1, with 5, Ann played "again". "stay" was better, by 1.5 points.' in said
    assert "Ann's throws were worse than usual, by 1.8 points." in said


def test_a_review_gives_the_pot_and_not_dice_that_no_longer_matter():
    table = "--players", "Ann", "--manual-dice", "--save", "game.yaml", "--set", "target=1000"
    dicelang("run", "zilch", *table, "--set=opening=0", typed="1 2 3 4 4 6; keep 1; bank")
    said = " ".join(dicelang("replay", "game.yaml", "--review").out.split())
    assert 'with 5 dice and pot 100, Ann played "bank". "roll" was better' in said


def test_a_result_is_the_best_mean_plus_luck_less_the_cost_of_slips():
    game = Game(rules_of("crag"), ["Ann"], seed=1)
    moves = list(decisions(game, random.Random(1)))
    flags = "--players", "Ann", "--seed", 1, "--save", "game.yaml", "--json"
    dicelang("run", "crag", *flags, typed="\n".join(moves))
    (ann,) = dicelang("replay", "game.yaml", "--review", "--json").json["players"]
    mean = dicelang("solve", "crag", "--goal", "score", "--json").json["value"]
    assert mean + ann["luck"] - ann["lost"] == pytest.approx(game.scores["Ann"], abs=0.01)
    assert len(ann["slips"]) == 3 and all(slip["played"] in moves for slip in ann["slips"])
    assert ann["slips"][0]["better"] in dicelang("replay", "game.yaml", "--review").out
