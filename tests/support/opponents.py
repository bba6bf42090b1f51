"""Simple opponents: for a cup that is passed on with a rising call, and for bids on all cups."""

from dataclasses import replace
from itertools import product
from math import comb

from dicelang.interpreter import Game
from dicelang.interpreter.bots import make_bot


def _reading(dice):
    return int("".join(map(str, sorted(dice, reverse=True))))


def _calls(view):
    """The legal calls from the lowest up, and the highest of them that the dice make good."""
    calls = [move for move in view.moves if move.startswith("call")]
    rank = RANKS[view.rules.title]
    calls.sort(key=lambda call: rank(int(call.split()[1])))
    cup = next(dice for dice in view.as_dict()["table"].values() if isinstance(dice, list))
    reading = 0 if None in cup else _reading(cup)
    return calls, [
        call for call in calls if reading and rank(int(call.split()[1])) <= rank(reading)
    ]


def _go_on(view, rng):
    """Take the cup if that is allowed; throw again if there is nothing true to say."""
    calls, true = _calls(view)
    verbs = {move.split()[0]: move for move in view.moves}
    if true:
        return true[-1]
    for verb in ("accept", "roll"):
        if verb in verbs:
            return verb
    if "reroll" in verbs:
        rerolls = [move for move in view.moves if move.startswith("reroll") and "6" not in move]
        return max(rerolls, key=len, default=calls[0])
    return calls[0] if calls else verbs.get("yield", "challenge")


def _doubts(view):
    """Whether the call to beat is in the top third of all calls."""
    table = view.as_dict()["table"]
    return "challenge" in view.moves and table["claim"] in TOP[view.rules.title]


def honest(view, rng):
    return "challenge" if _doubts(view) else _go_on(view, rng)


def bluffs_high(view, rng):
    calls, _ = _calls(view)
    return rng.choice(calls[len(calls) * 2 // 3 :]) if calls else honest(view, rng)


def always_challenges(view, rng):
    return "challenge" if "challenge" in view.moves else _go_on(view, rng)


def never_challenges(view, rng):
    return _go_on(view, rng)


RANKS = {"Six-Six-Six": int, "Mia": lambda n: 1000 if n == 21 else n * 10 if n % 11 == 0 else n}
TOP = {"Six-Six-Six": range(633, 667), "Mia": {11, 22, 33, 44, 55, 66, 21}}
SIMPLE = honest, bluffs_high, always_challenges, never_challenges


def _bids(view):
    """The chance that each legal bid is true, and that the standing one is, by my own cup alone."""
    seen = view.as_dict()
    cup, table = seen["players"][view.name]["has"]["cup"], seen["table"]
    others = sum(player["score"] for player in seen["players"].values()) - len(cup)
    wild = 1 if table.get("fixed") is False else None

    def chance(number, face):
        lacking = number - sum(die in (face, wild) for die in cup)
        one = len({face, wild} - {None}) / 6
        ways = range(max(0, lacking), others + 1)
        return sum(comb(others, n) * one**n * (1 - one) ** (others - n) for n in ways)

    bids = {move: chance(*map(int, move.split()[1:])) for move in view.moves if move[:4] == "bid "}
    return bids, chance(table["bid_count"], table["bid_face"])


def counts_the_odds(view, rng):
    """Makes the safest bid, unless a challenge is safer."""
    bids, standing = _bids(view)
    if "challenge" in view.moves:
        bids["challenge"] = 1 - standing
    return max(reversed(bids), key=lambda move: round(bids[move], 9))


def bids_at_random(view, rng):
    """Challenges a bid that is unlikely; otherwise makes one of the next six, whatever it holds."""
    bids, standing = _bids(view)
    return "challenge" if standing < 0.4 or not bids else rng.choice(list(bids)[:6])


BIDDERS = counts_the_odds, bids_at_random


def level(name, rules, seats=2):
    bot = make_bot(name, rules, seats)
    return lambda view, rng: bot.move(view, rng.getrandbits(32))


def share_won(rules, ours, theirs, games, rng, seats=2):
    """By one of ours at a table of theirs. Each seat starts in turn."""
    won = 0
    for number in range(games):
        names = ["Ours", *(f"Other{seat}" for seat in range(1, seats))]
        game = Game(rules, names, seed=rng.getrandbits(32), first=names[number % seats])
        while not game.over:
            game.play((ours if game.player == "Ours" else theirs)(game.view(game.player), rng))
        won += game.winners == ["Ours"]
    return won / games


def remembers(view, rng):
    """Six-Six-Six only. It recalls the cup that it passed on, and counts the chance of the call."""
    if "challenge" not in view.moves or "accept" not in view.moves:
        return _go_on(view, rng)
    cup, thrown = [], 0
    for moment in view.earlier:
        before = replace(view, state=moment.state).as_dict()["table"]["cup"]
        if None not in before:
            cup, thrown = sorted(before), 0
        elif view.rules.actions[moment.choice.action].name == "reroll":
            thrown = len(view.rules.packing.each(moment.choice.picks[0]))
    falls = list(product(range(1, 7), repeat=thrown if cup else 3))
    claim = view.as_dict()["table"]["claim"]
    true = sum(_reading([*cup[thrown:], *fall]) >= claim for fall in falls)
    return "challenge" if true < len(falls) / 3 else "accept"
