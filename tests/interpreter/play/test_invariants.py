"""What holds in every game, whatever is played. Each test finds the bundled rulesets by itself."""

import random

import pytest
from hypothesis import given

from dicelang.interpreter import Game, MoveError
from support import decisions, each_game, new_game, rules_of, seeds, table_of


def everything(game):
    return game.laid_open(), game.clock, len(game.steps), [game.view(n) for n in game.players]


@each_game()
@given(seeds)
def test_games_end_with_a_winner(name, seed):
    game, rng = new_game(name, seed)
    for _ in decisions(game, rng, 20_000):
        assert game.winners == []
    assert game.over and game.player is None and game.legal_moves() == []
    assert game.winners


@each_game()
@given(seeds)
def test_a_seed_repeats_a_game(name, seed):
    stories = []
    for _ in range(2):
        game, rng = new_game(name, seed)
        stories.append((list(decisions(game, rng, 60)), game.events(), game.laid_open()))
    assert stories[0] == stories[1]


@each_game()
def test_other_seeds_give_other_dice(name):
    stories = set()
    for seed in range(6):
        game = Game(rules_of(name), table_of(rules_of(name), 2), seed=seed, first="Ann")
        list(decisions(game, random.Random(0), 20))
        stories.add(tuple(step.text for step in game.steps))
    assert len(stories) > 1


@each_game(lambda rules: rules.actions)
@given(seeds)
def test_a_refused_move_changes_nothing_and_only_listed_moves_are_accepted(name, seed):
    game, rng = new_game(name, seed)
    seen = ["", "nonsense", "1 2 3"]
    for move in decisions(game, rng, 40):
        legal, before = game.legal_moves(), everything(game)
        assert len(set(legal)) == len(legal)
        seen += rng.sample(legal, min(3, len(legal)))
        wrong = [text for text in rng.sample(seen, 3) if text not in legal]
        for text in [*wrong, f"{move}; nonsense"]:
            with pytest.raises(MoveError, match=r"\w"):
                game.play(text)
            assert everything(game) == before
