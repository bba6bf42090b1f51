"""The PettingZoo environment, by PettingZoo's own tests and against the rules."""

import pickle
import random

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from dicelang.interpreter import IllegalMove, load
from dicelang.interpreter.environment import env
from support import TESTS, rules_of, typed_game

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")  # of the usual masked observation
BUNDLED = ["yacht", "zilch", "six-six-six", "drop-dead", "bunco", "four-rows", "shut-the-box"]
OWN = [TESTS / "dsl" / "language" / f"{name}.dice" for name in ("bags", "teams", "asks")]


@pytest.mark.parametrize("ruleset", [*BUNDLED, *OWN], ids=lambda each: str(each)[-12:])
def test_pettingzoo_accepts_it(ruleset):
    rules = load(ruleset)
    api_test(env(rules, max_moves=60), num_cycles=40)
    seed_test(lambda: env(rules, max_moves=60), num_cycles=20)


def say(table, *words):
    for word in words:
        table.step(table.unwrapped.words.index(word))


def test_a_move_is_said_word_by_word_and_only_legal_words_are_offered():
    table = env("six-six-six")
    table.reset(seed=1)
    say(table, "move call", "5", "4", "3")
    mask = table.observe("player_1")["action_mask"]
    assert [table.unwrapped.words[at] for at in np.flatnonzero(mask)] == [
        "move accept",
        "move challenge",
    ]
    assert "player_0: call 543" in table.unwrapped.render()
    with pytest.raises(IllegalMove):
        say(table, "move call")


def test_an_observation_holds_my_dice_and_not_yours():
    seen = []
    for cups in ("1 1 1 1 1; 2 2 2 2 2", "1 1 1 1 1; 3 4 5 6 6"):
        table = env("liars-dice")
        table.reset(seed=0)
        table.unwrapped._game = typed_game("liars-dice", cups, table.agents)
        seen.append([table.observe(agent)["observation"].tolist() for agent in table.agents])
    assert seen[0][0] == seen[1][0] and seen[0][1] != seen[1][1]


def test_each_of_a_winning_team_is_paid_the_whole_win():
    table, rng, paid = env(rules_of("bunco")), random.Random(0), {}
    table.reset(seed=3)
    for agent in table.agent_iter():
        observation, paid[agent], over, _, _ = table.last()
        table.step(None if over else rng.choice(np.flatnonzero(observation["action_mask"])))
    assert [paid[f"player_{seat}"] for seat in range(4)] in ([1, 0, 1, 0], [0, 1, 0, 1])


def test_it_can_go_to_another_process_in_the_middle_of_a_game():
    first = env("pig")
    first.reset(seed=1)
    first.step(int(first.last()[0]["action_mask"].argmax()))
    second = pickle.loads(pickle.dumps(first))
    for each in (first, second):
        each.step(int(each.last()[0]["action_mask"].argmax()))
    assert "throws" in first.render() and first.render() == second.render()
    with pytest.raises(ValueError, match="ansi"):
        env("pig", render_mode="human")
