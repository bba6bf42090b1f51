"""The bot for games of claims that are too large to solve."""

import random

import pytest

from dicelang.interpreter import Game, loads
from dicelang.interpreter.bots import make_bot
from dicelang.interpreter.bots.particle_filter import ParticleFilterBot
from dicelang.interpreter.progress import silent
from dicelang.interpreter.solve.answer import Unsolved
from support import decisions, opponents, rules_of, text_of, typed_game

THREE = "Ann", "Bo", "Cy"
STRIKES = """game "Strikes"
players 2 or more
player has strikes = 0
player has hand = 2d6, seen by owner
round has promised = 0
round has promiser = nobody
round goes on until ended
on round start: throw everyone's hand
action promise sum from 1 to 12 * size(everyone)
  only if sum > promised else "promise more"
  set promised to sum
  set promiser to me
  end turn
action think: do nothing
action doubt
  only if promiser is not nobody else "nothing is promised"
  show everyone's hand to everyone
  let loser = me if total(total(who's hand) for who in everyone) >= promised else promiser
  add 5 to loser's strikes
  if loser's strikes is 10: eliminate loser
  end round, loser starts
winner is the last player left
"""


def worths(game, bot=None, seed=0):
    view = game.view(game.player)
    bot = bot or make_bot("best", game.rules, len(game.players))
    assert isinstance(bot, ParticleFilterBot)
    return {view.speller.move(choice): worth for choice, worth in bot.advise(view, seed).ranking}


def test_it_knows_what_its_own_cup_settles():
    cups = "4 4 4 1 2; 1 2 3 5 6"
    assert worths(typed_game("liars-dice", f"{cups}; bid 1 2; bid 3 4"))["challenge"] == -1
    assert worths(typed_game("liars-dice", f"{cups}; bid 1 2; bid 6 6"))["challenge"] == 1


def test_a_bid_makes_its_dice_likelier():
    """Five unseen dice hold two 4s 19.6% of the time, so a blind challenge would be worth 0.61."""
    assert worths(typed_game("liars-dice", "1 1 1 1 1; 1 2 3 5 6; bid 2 4"))["challenge"] < 0.2


def test_it_remembers_the_cup_that_it_passed_on():
    """After one of 6 6 6 is thrown again, they still read at least 661."""
    script = "6 6 6; call 111; accept; reroll 6; 1; call 655; accept; call 661"
    assert worths(typed_game("six-six-six", script, THREE))["challenge"] == -1


def test_it_bluffs_more_at_a_table_that_never_challenges():
    start = "1 1 2; call 664; accept; call 665; accept; call 666; challenge"
    trusted = f"{start}; 1 1 2; call 111; challenge; 1 1 2"
    doubted = (
        "1 1 2; call 111; challenge; 1 1 2; call 111; challenge; 1 1 2; call 111; challenge; 1 1 2"
    )
    games = [typed_game("six-six-six", script, THREE) for script in (trusted, doubted)]
    assert [game.player for game in games] == ["Ann", "Ann"]
    bold, shy = (worths(game)["call 655"] for game in games)
    assert bold > 0 > shy


def test_it_finds_what_a_new_game_is_played_for():
    """Here a lost round adds five strikes, and the score means nothing."""
    found = worths(typed_game(loads(STRIKES), "1 1; 6 6; 1 1; promise 13", THREE))
    assert found["doubt"] == -1 and "think" not in found
    assert next(iter(found)) in {f"promise {n}" for n in range(14, 27)}


def test_of_two_showdowns_it_fears_the_one_that_can_cost_it():
    bot = make_bot("best", rules_of("perudo", calza=True), 3)
    assert bot.batch.rules.actions[bot.model.stakes.challenge.action].name == "challenge"


def test_a_game_without_a_showdown_is_left_to_another_bot():
    text = (
        text_of("liars-dice")
        .split("\ntest ")[0]
        .replace("action challenge", "action challenge n from 1 to 2")
    )
    with pytest.raises(Unsolved):
        ParticleFilterBot(loads(text), 3, silent)


def test_what_it_has_met_before_changes_no_advice():
    rules = rules_of("mia")
    game, seasoned = Game(rules, list(THREE), seed=1), make_bot("best", rules, 3)
    for at, _ in enumerate(decisions(game, random.Random(1), 25)):
        found = worths(game, seasoned, at)
        if at % 8 == 0:
            assert found == worths(game, None, at)


def beats(name, seats, opponent, games):
    """By two standard errors."""
    rules = rules_of(name)
    best, fair = opponents.level("best", rules, seats), 1 / seats
    won = opponents.share_won(rules, best, opponent, games, random.Random(1), seats)
    return won > fair + 2 * (fair * (1 - fair) / games) ** 0.5


def test_it_beats_a_table_of_honest_players():
    assert beats("six-six-six", 3, opponents.honest, 12)


@pytest.mark.slow
@pytest.mark.parametrize("seats", [3, 4, 5, 6])
@pytest.mark.parametrize("opponent", opponents.SIMPLE)
def test_it_beats_every_simple_table(seats, opponent):
    assert beats("six-six-six", seats, opponent, 200)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["liars-dice", "perudo"])
@pytest.mark.parametrize("opponent", opponents.BIDDERS)
def test_it_beats_those_who_go_by_their_own_cup(name, opponent):
    assert beats(name, 3, opponent, 30)
