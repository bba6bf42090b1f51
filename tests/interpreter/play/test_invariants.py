"""What holds in every game, whatever is played. Each test finds the bundled rulesets by itself."""

import random
from collections import Counter
from functools import cache

import pytest
from hypothesis import given

from dicelang.dsl.syntax import tree
from dicelang.interpreter import Game, MoveError
from dicelang.interpreter.engine.scoring import box_table
from support import any_move, decisions, each_game, new_game, rules_of, seeds, table_of


def everything(game):
    return game.laid_open(), game.clock, len(game.steps), [game.view(n) for n in game.players]


def threshold_of(rules, kind):
    return next((each for each in rules.thresholds if each.kind == kind), None)


@each_game()
@given(seeds)
def test_games_end_with_the_right_winners(name, seed):
    game, lots = new_game(name, seed)
    for _ in decisions(game, lots, 20_000):
        assert game.winners == []
    assert game.over and game.player is None and game.legal_moves() == []
    players = game.view().as_dict()["players"]
    left = {player: own["score"] for player, own in players.items() if own["playing"]}
    nodes = [node for line in game.rules.declarations for node in line.walk()]
    orders = [node.order for node in nodes if isinstance(node, tree.Winner)]
    by_score = all([key.value.wording for key in order] == ["score"] for order in orders)
    if by_score and not any(isinstance(node, tree.EndGame) and node.who for node in nodes):
        best = (min if game.rules.low_wins else max)(left.values())
        assert game.winners == [player for player in left if left[player] == best]
    assert game.winners


@each_game()
@given(seeds)
def test_a_seed_repeats_a_game(name, seed):
    stories = []
    for _ in range(2):
        game, lots = new_game(name, seed)
        stories.append((list(decisions(game, lots, 60)), game.events(), game.laid_open()))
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
    game, lots = new_game(name, seed)
    seen = ["", "nonsense", "1 2 3"]
    for move in decisions(game, lots, 40):
        legal, before = game.legal_moves(), everything(game)
        assert len(set(legal)) == len(legal)
        seen += lots.sample(legal, min(3, len(legal)))
        wrong = [text for text in lots.sample(seen, 3) if text not in legal]
        for text in [*wrong, f"{move}; nonsense"]:
            with pytest.raises(MoveError, match=r"\w"):
                game.play(text)
            assert everything(game) == before


@cache
def maxima(rules):
    tables = [box_table(rules, card) for card in rules.cards]
    return {box.name: max(rows)[0] for table in tables for box, rows in table.items()}


@each_game(lambda rules: rules.cards and not rules.boxes[0].entries)
@given(seeds)
def test_each_box_is_used_once_and_stays_within_its_maximum(name, seed):
    game, lots = new_game(name, seed)
    written = {player: {} for player in game.players}
    while not game.over:
        game.play(any_move(game, lots))
        for player, own in game.view().as_dict()["players"].items():
            now = {box: points for box, points in own["boxes"].items() if points is not None}
            assert written[player].items() <= now.items()
            assert all(0 <= points <= maxima(game.rules)[box] for box, points in now.items())
            assert own["score"] >= sum(now.values())
            written[player] = now
    fills = Counter(event.player for event in game.events() if event.kind == "fill")
    assert all(fills[player] == len(written[player]) for player in game.players)


@each_game(lambda rules: any(action.limits for action in rules.actions))
@given(seeds)
def test_reroll_limits_hold(name, seed):
    game, lots = new_game(name, seed)
    limited = [(a.name, limit.most.value) for a in game.rules.actions for limit in a.limits]
    used, since = Counter(), game.clock
    for move in decisions(game, lots):
        if any(event.kind == "turn" for event in game.events(None, since)):
            used.clear()
        verbs = {legal.split()[0] for legal in game.legal_moves()}
        assert all((verb in verbs) == (used[verb] < most) for verb, most in limited)
        used[move.split()[0]] += 1
        since = game.clock


@each_game(lambda rules: any(var.name == "pot" for var in rules.variables))
@given(seeds)
def test_banked_points_survive_a_bust(name, seed):
    game, lots = new_game(name, seed)
    while not game.over and len(game.steps) < 400:
        player, scores, move = game.player, game.scores, any_move(game, lots)
        pot = game.view().as_dict()["table"]["pot"]
        game.play(move)
        scores[player] += pot * (move in ("bank", "hold", "stop"))
        assert game.scores == scores


@each_game(lambda rules: threshold_of(rules, "unlocks"))
@given(seeds)
def test_an_action_is_locked_until_its_threshold_is_met(name, seed):
    game, lots = new_game(name, seed)
    threshold, opened = threshold_of(game.rules, "unlocks"), set()
    for move in decisions(game, lots, 300):
        view = game.view(game.player)
        so_far, needed = map(view.value, threshold.progress)
        if threshold.unlocks in view.moves:
            assert game.player in opened or so_far >= needed
        players = view.as_dict()["players"]
        assert opened == {n for n, own in players.items() if own["thresholds"][threshold.name]}
        if move == threshold.unlocks:
            opened.add(game.player)


@each_game(lambda rules: threshold_of(rules, "last_round") or threshold_of(rules, "game_over"))
@given(seeds)
def test_the_target_ends_the_game_at_once_or_after_one_turn_for_each_other_player(name, seed):
    game, lots = new_game(name, seed)
    last_round = threshold_of(game.rules, "last_round")
    target = (last_round or threshold_of(game.rules, "game_over")).progress[1].value
    while max(game.scores.values()) < target:
        leader, since = game.player, game.clock
        game.play(any_move(game, lots))
    list(decisions(game, lots, 1000))
    turns = [event.player for event in game.events(None, since) if event.kind == "turn"]
    assert game.over
    assert sorted(turns) == (sorted(set(game.players) - {leader}) if last_round else [])


@pytest.mark.parametrize(("name", "bonus"), [("yahtzee", 35), ("yatzy", 50)])
@given(seeds)
def test_a_bonus_is_paid_once_and_exactly_when_it_is_earned(name, bonus, seed):
    game = Game(rules_of(name), ["Ann"], manual_dice=True)
    lots, points = random.Random(seed), 0
    for face, box in enumerate(game.rules.cards[0].boxes, 1):
        count = lots.randint(2, 4)
        game.play(f"{str(face) * count}{str(face % 6 + 1) * (5 - count)}; score {box.name}")
        points += face * count
        assert game.scores["Ann"] == points + bonus * (points >= 63)
