"""Short random games, written down move by move, so that many properties can share one example."""

import random
from typing import NamedTuple

from dicelang.interpreter import Game
from support import any_move, rules_of, some_rules, table_of

_DECISIONS = 30


class Scene(NamedTuple):
    """One move. `before` and `after` are what everyone can see, as the line protocol has it."""

    player: str
    legal: list[str]
    move: str
    before: dict
    after: dict
    events: list


class Story(NamedTuple):
    game: Game
    scenes: list[Scene]


def short_rules(name, rng):
    """The game with its switches set at random, and a target that a few turns can reach."""
    options = {option.name: option.value for option in some_rules(name, rng).options.values()}
    if isinstance(options.get("target"), int) and options["target"] >= 50:
        options["target"] //= 10
    return rules_of(name, **options)


def story_of(rules, seed):
    rng = random.Random(seed)
    game = Game(rules, table_of(rules, rng.randint(1, 3)), seed=seed)
    scenes, seen = [], game.view().as_dict()
    while not game.over and len(scenes) < _DECISIONS:
        player, legal, clock = game.player, game.legal_moves(), game.clock
        game.play(move := any_move(game, rng))
        before, seen = seen, game.view().as_dict()
        scenes.append(Scene(player, legal, move, before, seen, game.events(None, clock)))
    return Story(game, scenes)
