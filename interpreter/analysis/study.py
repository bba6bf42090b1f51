"""Turn the counts of many games into an author's answers. Margins are for 95% confidence."""

from collections.abc import Mapping, Sequence
from typing import Any

from dicelang.dsl.core.ruleset import Ruleset
from dicelang.interpreter.analysis.statistics import DOUBT, Mean, Share, means_differ, shares_differ
from dicelang.interpreter.analysis.tally import Spread, Tally
from dicelang.interpreter.kernel.program import picked_combos

Study = Mapping[str, Any]  # what `simulate --json` prints
Measure = Mean | Share


def _share(hits: float, tries: int) -> dict[str, float] | None:
    if not tries:
        return None
    low, high = Share(hits / tries, tries).interval()
    return {"rate": hits / tries, "low": low, "high": high, "of": tries}


def _spread(spread: Spread) -> dict[str, Any]:
    mean = spread.mean()
    return {
        "mean": mean.value,
        "margin": mean.margin,
        "deviation": mean.deviation,
        "histogram": sorted(spread.bars.items()),
    }


def summary(
    rules: Ruleset,
    tally: Tally,
    levels: Sequence[str],
    seats: Sequence[int],
    duels: Sequence[Tally],
) -> dict[str, Any]:
    """Wins, scores and length are of finished games. Uses are per game, cut off or not."""
    counts = tally.counts
    games, finished = counts["games"], counts["finished"]

    def used(what: str, name: str) -> float:
        return tally.used[what, name] / max(1, games)

    boxes = {}
    for box in rules.boxes:
        filled = tally.used["filled", box.name]
        boxes[box.name] = {
            "filled": used("filled", box.name),
            "scored": _share(tally.used["scored", box.name], filled),
            "mean": tally.used["points", box.name] / max(1, filled),
        }
    won = sum(duel.wins(seat) for seat, duel in enumerate(duels))
    return {
        "games": games,
        "steps": counts["steps"],
        "cut_off": games - finished,
        "seats": [
            {
                "bot": level,
                "wins": tally.wins(seat),
                "share": _share(tally.wins(seat), finished),
                **_spread(tally.scores[seat]),
            }
            for level, seat in zip(levels, seats, strict=True)
        ],
        "turns": _spread(tally.turns),
        "shared_wins": _share(counts["shared"], finished),
        "nobody_wins": _share(counts["unwon"], finished),
        "leader_loses": _share(counts["led"] - counts["held"], counts["led"]),
        "skill": _share(won, sum(duel.counts["finished"] for duel in duels)),
        "actions": {action.name: used("action", action.name) for action in rules.actions},
        "combos": {name: used("combo", name) for name in picked_combos(rules)},
        "boxes": boxes,
    }


def measures(study: Study) -> dict[str, Measure]:
    """The figures that are subject to noise, by name."""
    seats, finished = study["seats"], study["games"] - study["cut_off"]
    found: dict[str, Measure] = {}

    def note_share(name: str, share: Mapping[str, Any] | None) -> None:
        if share:
            found[name] = Share(share["rate"], share["of"])

    def note_mean(name: str, spread: Mapping[str, Any]) -> None:
        if finished:
            found[name] = Mean(spread["mean"], spread["deviation"], finished)

    can_be_lost = len(seats) > 1 or (finished and study["nobody_wins"]["rate"])
    for place, seat in enumerate(seats if can_be_lost else (), 1):
        note_share(f"seat {place} wins", seat["share"])
    for place, seat in enumerate(seats, 1):
        note_mean(f"seat {place} score", seat)
    note_mean("turns", study["turns"])
    note_share("shared wins", study["shared_wins"] if seats[1:] else None)
    note_share("half-time leader loses", study["leader_loses"])
    note_share("casual beats random", study["skill"])
    for name, box in study["boxes"].items():
        note_share(f"{name.lower()} scores", box["scored"])
    return found


def unequal_seats(study: Study) -> dict[str, list[int]]:
    """Return the seats, counted from 1, that win `more` and `less` than the mean of all seats.

    The doubt is shared out among the seats, so that a fair game is called unfair at most one time
    in twenty. Two seats make one comparison.
    """
    shares = [Share(seat["share"]["rate"], seat["share"]["of"]) for seat in study["seats"]]
    fair = sum(share.value for share in shares) / len(shares)  # since teams win together
    intervals = [share.interval(DOUBT / (len(shares) if shares[2:] else 1)) for share in shares]
    return {
        "more": [seat for seat, (low, _) in enumerate(intervals, 1) if low > fair],
        "less": [seat for seat, (_, high) in enumerate(intervals, 1) if high < fair],
    }


def differences(studies: Sequence[Study]) -> list[list[str]]:
    """For each study, the measures in which it differs from the first by more than noise.

    The doubt is shared out among all the comparisons (Bonferroni), so that of the tables in which
    nothing really differs, at most one in twenty has a mark anywhere.
    """
    first, *others = map(measures, studies)
    doubt = DOUBT / max(1, sum(name in first for other in others for name in other))

    def differ(a: Measure | None, b: Measure) -> bool:
        if isinstance(a, Mean) and isinstance(b, Mean):
            return means_differ(a, b, doubt)
        return isinstance(a, Share) and isinstance(b, Share) and shares_differ(a, b, doubt)

    marks = [[name for name in other if differ(first.get(name), other[name])] for other in others]
    return [[], *marks]
