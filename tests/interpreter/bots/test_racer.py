import pytest

from dicelang.interpreter import Game
from dicelang.interpreter.bots import make_bot
from dicelang.interpreter.bots.racer import RaceBot
from dicelang.interpreter.progress import silent
from support import NAMES, rules_of, typed_game
from support.races import IDLE, TEXTS, written


def advice(rules, script, players=("Ann", "Bo")):
    game = typed_game(rules, script, players)
    view = game.view(game.player)
    ranking = RaceBot(rules, len(players), silent).advise(view, 0).ranking
    return {view.speller.move(choice): worth for choice, worth in ranking}


def test_best_is_the_racer_in_a_race():
    assert isinstance(make_bot("best", rules_of("pig", target=10), 2), RaceBot)


def test_a_last_turn_is_played_to_get_ahead(tmp_path):
    rules = written(tmp_path, TEXTS["last round"])
    worth = advice(rules, "roll; 3; roll; 2; roll; 2; hold; roll; 3; roll; 2; roll; 2")
    assert list(worth.items()) == [("roll", pytest.approx(2 / 3)), ("hold", 0.5)]


def test_with_more_players_a_last_turn_must_beat_them_all(tmp_path):
    rules = written(tmp_path, TEXTS["last round"])
    seven, nine = "roll; 3; roll; 2; roll; 2", "roll; 3; roll; 3; roll; 3"
    worth = advice(rules, f"{seven}; hold; {nine}; hold; {seven}", NAMES[:3])
    assert worth == pytest.approx({"roll": 1 / 3 + 1 / 6, "hold": 0})


@pytest.mark.parametrize("seats", [2, 3])
def test_it_makes_no_idle_move(seats, tmp_path):
    rules = written(tmp_path, TEXTS["plain"] + IDLE)
    bot = RaceBot(rules, seats, silent)
    for seed in range(3):
        game, moves = Game(rules, NAMES[:seats], seed=seed), []
        while not game.over:
            moves.append(bot.move(game.view(game.player), seed))
            game.play(moves[-1])
            assert moves[-1] != "taunt" and moves[-2:] != ["fidget", "fidget"]
