"""Whether the chances in hints come true, and whether `best` wins its share at a full table.

    python tests/benchmarks/hints.py GAME SEATS GAMES [OPPONENT]

With no opponent, `best` has every seat. Its stated chances are sorted and cut into fifths, and each
fifth is set beside how often those players won. With an opponent's level, `best` has one seat.
"""

import random
import statistics
import sys

from dicelang import Game, load
from dicelang.interpreter.bots import make_bot


def main(name, seats, games, opponent="best"):
    rules, seats, rng = load(name), int(seats), random.Random(0)
    names = [f"P{seat}" for seat in range(seats)]
    best, other = make_bot("best", rules, seats), make_bot(opponent, rules, seats)
    predictions, wins = [], []
    for seed in range(int(games)):
        game, stated = Game(rules, names, seed=seed), []
        while not game.over:
            view, luck = game.view(game.player), rng.getrandbits(60)
            move = (best if game.player == "P0" else other).move(view, luck)
            if opponent == "best" and len(view.choices) > 1 and rng.random() < 0.25:
                advice = best.advise(view, luck)
                stated.append((advice.wins.get(advice.ranking[0][0]), game.player))
            game.play(move)
        share = {name: (name in game.winners) / len(game.winners) for name in names}
        predictions += [(chance, share[name]) for chance, name in stated if chance is not None]
        wins.append(share["P0"])
    margin = 1.96 * statistics.stdev(wins) / len(wins) ** 0.5
    print(f"{name} for {seats}: best wins {statistics.mean(wins):.1%} ± {margin:.1%} v {opponent}")
    predictions.sort(key=lambda each: each[0])
    for fifth in range(5 * bool(predictions)):
        part = predictions[fifth * len(predictions) // 5 : (fifth + 1) * len(predictions) // 5]
        said, won = map(statistics.mean, zip(*part, strict=True))
        print(f"  {len(part)} hints said {said:.1%}, and {won:.1%} won")


if __name__ == "__main__":
    main(*sys.argv[1:])
