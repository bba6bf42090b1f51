"""Every hand of every game with a card or combos, against a plain calculation from the rules."""

import random
from collections import Counter
from functools import cache
from itertools import combinations, combinations_with_replacement

import pytest
from hypothesis import given

from dicelang.interpreter.text.faces import read_throw
from support import dicelang, each_game, hundred, rules_of, seeds, typed_game

UPPER = ["twos", "threes", "fours", "fives", "sixes"]


def shape(dice):
    return sorted(Counter(dice).values(), reverse=True)


def upper(dice, first):
    return {name: face * dice.count(face) for face, name in enumerate([first, *UPPER], 1)}


def in_a_row(dice, length):
    return any(set(range(low, low + length)) <= set(dice) for low in range(1, 7))


def yacht(dice, five_counts_as_four=False):
    four = shape(dice)[0] == 4 or (five_counts_as_four and shape(dice) == [5])
    return upper(dice, "aces") | {
        "chance": sum(dice),
        "four_of_a_kind": sum(dice) * four,
        "full_house": 25 * (shape(dice) == [3, 2]),
        "little_straight": 30 * in_a_row(dice, 4),
        "big_straight": 40 * in_a_row(dice, 5),
        "yacht": 50 * (shape(dice) == [5]),
    }


def classic(dice, five_counts_as_four=False, four_scores="all_dice"):
    card = yacht(dice, five_counts_as_four)
    if four_scores == "four_dice" and card["four_of_a_kind"]:
        card["four_of_a_kind"] = 4 * dice[2]
    return card | {
        "full_house": sum(dice) * (shape(dice) == [3, 2]),
        "little_straight": 30 * (dice == (1, 2, 3, 4, 5)),
        "big_straight": 30 * (dice == (2, 3, 4, 5, 6)),
    }


def yahtzee(dice):
    return upper(dice, "aces") | {
        "three_of_a_kind": sum(dice) * (shape(dice)[0] >= 3),
        "four_of_a_kind": sum(dice) * (shape(dice)[0] >= 4),
        "full_house": 25 * (shape(dice) == [3, 2]),
        "small_straight": 30 * in_a_row(dice, 4),
        "large_straight": 40 * in_a_row(dice, 5),
        "yahtzee": 50 * (shape(dice) == [5]),
        "chance": sum(dice),
    }


def yatzy(dice):
    def alike(count):
        return [face for face in set(dice) if dice.count(face) >= count]

    return upper(dice, "ones") | {
        "pair": 2 * max(alike(2), default=0),
        "two_pairs": 2 * sum(alike(2)) * (len(alike(2)) == 2),
        "three_of_a_kind": 3 * sum(alike(3)),
        "four_of_a_kind": 4 * sum(alike(4)),
        "small_straight": 15 * (dice == (1, 2, 3, 4, 5)),
        "large_straight": 20 * (dice == (2, 3, 4, 5, 6)),
        "full_house": sum(dice) * (shape(dice) == [3, 2]),
        "chance": sum(dice),
        "yatzy": 50 * (shape(dice) == [5]),
    }


def generala(dice, ace_high=False):
    """Made in one throw, so with five points more."""
    return upper(dice, "ones") | {
        "straight": 25 * (in_a_row(dice, 5) or (ace_high and dice == (1, 3, 4, 5, 6))),
        "full_house": 35 * (shape(dice) == [3, 2]),
        "four_of_a_kind": 45 * (shape(dice)[0] >= 4),
        "generala": 50 * (shape(dice) == [5]),
    }


def crag(dice):
    rows = {"low": (1, 2, 3), "high": (4, 5, 6), "odd": (1, 3, 5), "even": (2, 4, 6)}
    card = upper(dice, "ones") | {f"{n}_straight": 20 * (dice == row) for n, row in rows.items()}
    return card | {
        "three_of_a_kind": 25 * (shape(dice) == [3]),
        "thirteen": 26 * (sum(dice) == 13),
        "crag": 50 * (sum(dice) == 13 and len(set(dice)) == 2),
    }


def zilch(keep):
    """What the keep scores; 0 unless every die does."""
    if keep == (1, 2, 3, 4, 5, 6):
        return 1000
    points = 0
    for face, count in Counter(keep).items():
        if count >= 3:
            points += (1000 if face == 1 else 100 * face) + 100 * (count - 3)
        elif face in (1, 5):
            points += count * (100 if face == 1 else 50)
        else:
            return 0
    return points


def farkle(keep, doubling=False, three_pairs=1500, two_triples=2500):
    def of_one_face(face, count):
        triple, single = 1000 if face == 1 else 100 * face, {1: 100, 5: 50}.get(face)
        ways = [count * single] if single else []
        if count >= 3 and single:
            ways.append(triple + (count - 3) * single)
        if count in (3, 6):
            ways.append(triple * count // 3)
        if count > 3:
            ways.append(triple * 2 ** (count - 3) if doubling else 1000 * (count - 3))
        return max(ways, default=0)

    parts = [of_one_face(face, count) for face, count in Counter(keep).items()]
    whole = {(1,) * 6: 1500, (2, 2, 2): three_pairs, (4, 2): three_pairs, (3, 3): two_triples}
    return max(sum(parts) * all(parts), whole.get(tuple(shape(keep)), 0))


def hands(*sizes):
    return [hand for size in sizes for hand in combinations_with_replacement(range(1, 7), size)]


def scored(name, every, options=()):
    flags = [f"--set={option}={value}" for option, value in dict(options).items()]
    lines = "".join(" ".join(map(str, hand)) + "\n" for hand in every)
    result = dicelang("score", name, "--json", *flags, typed=lines)
    assert result.code == 0, result.err
    return result.answers


@pytest.mark.parametrize(
    ("name", "card", "options"),
    [
        ("yacht", yacht, {}),
        ("yacht", yacht, {"five_counts_as_four": True}),
        ("yacht-classic", classic, {}),
        ("yacht-classic", classic, {"five_counts_as_four": True, "four_scores": "four_dice"}),
        ("yahtzee", yahtzee, {}),
        ("yatzy", yatzy, {}),
        ("generala", generala, {}),
        ("generala", generala, {"ace_high": True}),
        ("crag", crag, {}),
    ],
)
def test_every_hand_in_every_box(name, card, options):
    every = hands(3 if name == "crag" else 5)
    assert scored(name, every, options) == [{"categories": card(h, **options)} for h in every]


@pytest.mark.parametrize(
    ("name", "points", "options"),
    [
        ("zilch", zilch, {}),
        ("farkle", farkle, {}),
        ("farkle", farkle, {"doubling": True, "three_pairs": 0, "two_triples": 0}),
    ],
)
def test_every_keep_of_every_throw(name, points, options):
    every = hands(1, 2, 3, 4, 5, 6)
    for hand, found in zip(every, scored(name, every, options), strict=True):
        wanted = {keep: n for keep in picks(hand) if (n := points(keep, **options))}
        assert {tuple(keep["dice"]): keep["points"] for keep in found["keeps"]} == wanted
        assert found["best"] == max(wanted.values(), default=0)


@cache
def picks(hand):
    return {keep for size in range(1, len(hand) + 1) for keep in combinations(hand, size)}


@pytest.mark.parametrize(("name", "points"), [("zilch", zilch), ("farkle", farkle)])
def test_a_keep_is_legal_exactly_when_all_its_dice_score_and_a_bust_is_no_legal_keep(name, points):
    rules = rules_of(name, **({"forced_roll": "never"} if name == "zilch" else {}))
    for hand in hands(6):
        game = typed_game(rules, " ".join(map(str, hand)))
        wanted = {"keep " + " ".join(map(str, keep)) for keep in picks(hand) if points(keep)}
        assert set(game.legal_moves()) == wanted
        assert game.player == ("Ann" if wanted else "Bo")


def test_poker_hands_rank_as_in_poker():
    order = [[1] * 5, [2, 1, 1, 1], [2, 2, 1], [3, 1, 1], None, [3, 2], [4, 1], [5]]
    names = dict(enumerate(["9", "10", "J", "Q", "K", "A"], 1))

    def strength(hand):
        kind = order.index(None if in_a_row(hand, 5) else shape(hand))
        return kind, sorted(hand, key=lambda face: (hand.count(face), face), reverse=True)

    ladder = sorted(hands(5), key=strength)
    for low, high in zip(ladder, ladder[1:], strict=False):
        ann, bo = (" ".join(names[face] for face in hand) for hand in (low, high))
        game = typed_game("poker-dice", f"{ann}; stand; {bo}; stand")
        assert game.scores == {"Ann": 0, "Bo": 1}, (ann, bo)


def test_the_classic_maxima():
    cards = [answer["categories"] for answer in scored("yacht-classic", hands(5))]
    best = [max(card[box] for card in cards) for box in cards[0]]
    assert best == [5, 10, 15, 20, 25, 30, 30, 29, 28, 30, 30, 50]


@each_game(lambda rules: rules.cards or rules.combos)
@hundred
@given(seeds)
def test_the_order_of_dice_never_matters(name, seed):
    rules, rng = rules_of(name), random.Random(seed)
    place = (rules.cards or rules.combos)[0].dice
    kinds = rules.packing.waiting(rules.starts[place].value)
    hand = [str(die.labels.get(face := rng.choice(die.sides), face)) for die in kinds]
    orders = (" ".join(rng.sample(hand, len(hand))) for _ in range(3))
    assert len({read_throw(rules.packing, order, kinds) for order in orders}) == 1
