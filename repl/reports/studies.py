"""Lay out what simulations have shown."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from dicelang.dsl.diagnostics import listed
from dicelang.interpreter.analysis.statistics import Mean
from dicelang.interpreter.analysis.study import Measure, Study, measures, unequal_seats
from dicelang.interpreter.engine.spelling import spaced
from dicelang.repl.reports.figures import bar
from dicelang.repl.style import Line, has_unicode, table, wrapped

_RARE = 0.05


def _figure(measure: Measure) -> str:
    """With a margin if its interval reaches equally far each way, and else with both ends."""
    sign = "±" if has_unicode() else "+-"
    if isinstance(measure, Mean):
        margin = measure.margin
        return f"{measure.value:,.2f}" + ("" if margin is None else f" {sign} {margin:,.2f}")
    value, low, high = (100 * each for each in (measure.value, *measure.interval()))
    down, up = value - low, high - value
    if abs(up - down) < min(0.1, (up + down) / 4):
        return f"{value:.1f}% {sign} {(high - low) / 2:.1f}"
    return f"{value:.1f}% ({low:.1f} to {high:.1f})"


def _between(share: Mapping[str, float]) -> str:
    return f"{share['rate']:.1%} ({share['low']:.1%} to {share['high']:.1%})"


def _histogram(counts: Sequence[Sequence[int]]) -> list[Line]:
    """About ten bars of a round width; the thin ends are gathered into the outer ones."""
    merged = Counter[int]()
    for value, count in counts:
        merged[value] += count
    total, running, middle = merged.total(), 0, []
    for value in sorted(merged):
        running += merged[value]
        middle += [value] * (running > total * 0.005 and running - merged[value] < total * 0.995)
    if not middle:
        return []
    widths = (step * 10**power for power in range(10) for step in (1, 2, 5))
    width = next(each for each in widths if (middle[-1] - middle[0]) // each < 11)
    low, high = middle[0] // width, middle[-1] // width
    bars = Counter[int]()
    for value, count in merged.items():
        bars[min(high, max(low, value // width))] += count
    rows = []
    for at in range(low, high + 1):
        start, end = at * width, at * width + width - 1
        label = f"{start:,}" if width == 1 else f"{start:,} to {end:,}"
        label = f"up to {end:,}" if at == low and min(merged) < start else label
        label = f"{start:,} up" if at == high and max(merged) > end else label
        rows.append([label, f"{bars[at] / total:.1%}", bar(bars[at] / max(bars.values()))])
    return table(rows, heading=False, indent="  ")


def _preamble(study: Study) -> Iterator[Line]:
    if study["interrupted"]:
        yield from wrapped(f"Stopped early, with {study['games']:,} played.", "bad")
    if study["cut_off"]:
        cut = f"{study['cut_off']:,} of {study['games']:,} games hit the step limit"
        yield from wrapped(f"{cut}, and are left out of wins, scores and length.", "bad")
    for note in study["notes"]:
        yield from wrapped(note, "dim")


def _fairness(study: Study) -> str:
    if len({seat["bot"] for seat in study["seats"]}) > 1:
        return "Use one kind of bot to tell."
    clauses = []
    for lean, seats in unequal_seats(study).items():
        if seats:
            who = (
                f"seats {listed(map(str, seats), 'and')} win"
                if seats[1:]
                else f"seat {seats[0]} wins"
            )
            clauses.append(f"{who} {lean} than an equal share")
    if not clauses:
        return "These games show no advantage for any seat."
    return f"No, the seats are unequal: {', and '.join(clauses)}."


def report(study: Study) -> list[Line]:
    seats, found = study["seats"], measures(study)
    bots = ", ".join(seat["bot"] for seat in seats)
    lines = wrapped(f"{study['game']}: {study['games']:,} games of {bots}", "news")
    lines += wrapped(f"Seed {study['seed']}. Margins and ranges are for 95% confidence.", "dim")
    lines += _preamble(study)
    if study["games"] == study["cut_off"]:
        return lines

    def section(question: str, answer: str, *more: Line) -> None:
        lines.extend([[], [("bold", question)], *wrapped(f"  {answer}"), *more])

    if seats[1:]:
        answer = _fairness(study)
        rows = [[str(at), s["bot"], _between(s["share"])] for at, s in enumerate(seats, 1)]
        answer += f" Wins are shared in {study['shared_wins']['rate']:.1%} of games."
        if unwon := study["nobody_wins"]["rate"]:
            answer += f" Nobody wins {unwon:.1%}."
        section(
            "Is it fair to every seat?",
            answer,
            *table([["Seat", "Bot", "Wins"], *rows], indent="  "),
        )
    elif "seat 1 wins" in found:
        section("How often is the game won?", f"{_between(seats[0]['share'])}.")
    steps = f"{study['steps'] / study['games']:,.1f} moves and throws"
    length = f"{_figure(found['turns'])} turns, and {steps}."
    section("How long is a game?", length, *_histogram(study["turns"]["histogram"]))
    means = "; ".join(
        f"seat {at}: {_figure(found[f'seat {at} score'])}, deviation {seat['deviation']:,.2f}"
        for at, seat in enumerate(seats, 1)
    )
    every = [row for seat in seats for row in seat["histogram"]]
    section("How are scores spread?", f"Means: {means}.", *_histogram(every))
    if share := study["leader_loses"]:
        answer = f"{_between(share)}, of {share['of']:,} games with a sole leader."
        section("How often does the leader at half time lose?", answer)
    uses = [
        [spaced(n), what, f"{rate:.2f}", ""]
        for what in ("action", "combo")
        for n, rate in study[f"{what}s"].items()
    ]
    rare = [n for what in ("actions", "combos") for n, rate in study[what].items() if rate < _RARE]
    for name, box in study["boxes"].items():
        scored = box["scored"]["rate"] if box["scored"] else 0
        uses.append(
            [spaced(name), "box", f"{box['filled']:.2f}", f"{scored:.1%}, mean {box['mean']:.1f}"]
        )
        rare += [name] * (scored < _RARE)
    if uses:
        answer = f"{listed(map(spaced, rare), 'and')}." if rare else "Nothing."
        section(
            "What is hardly ever used?",
            answer,
            *table([["", "", "Per game", "Scores"], *uses], indent="  "),
        )
    if share := study["skill"]:
        answer = f"Against random play, casual wins {_between(share)} of {share['of']:,} games."
        section("How much does skill matter?", answer)
    return lines


def comparison(studies: Sequence[Study]) -> list[Line]:
    columns = [measures(study) for study in studies]
    rows = [["", *(study["label"] + "  " for study in studies)]]
    for name in dict.fromkeys(name for column in columns for name in column):
        cells = (
            (_figure(column[name]) + (" *" if name in study["differs"] else "  "))
            if name in column
            else ""
            for column, study in zip(columns, studies, strict=True)
        )
        rows.append([spaced(name), *cells])
    first = studies[0]
    bots = ", ".join(seat["bot"] for seat in first["seats"])
    lines = wrapped(f"{first['games']:,} games each of {bots}; seed {first['seed']}", "news")
    for line in (line for study in studies for line in _preamble(study)):
        lines += [line] * (line not in lines)
    key = "* differs from the first column by more than noise. Margins are for 95% confidence."
    return [*lines, *table(rows), *wrapped(key, "dim")]


def rows(study: Study) -> Iterator[list[object]]:
    """For CSV: a measure, its value, and its margin if it has one."""
    for name in ("games", "steps", "cut_off", "seed"):
        yield [name, study[name], ""]
    for name, measure in measures(study).items():
        if isinstance(measure, Mean):
            yield [name, measure.value, measure.margin]
            continue
        low, high = measure.interval()  # it is uneven, so a margin must reach the further end
        yield [name, measure.value, max(measure.value - low, high - measure.value)]
        yield [f"{name} at least", low, ""]
        yield [f"{name} at most", high, ""]
    for what in ("action", "combo"):
        for name, rate in study[f"{what}s"].items():
            yield [f"{what} {name} per game", rate, ""]
    spreads = {f"seat {at} score": seat for at, seat in enumerate(study["seats"], 1)}
    for name, spread in (spreads | {"turns": study["turns"]}).items():
        for value, count in spread["histogram"]:
            yield [f"games with {name} {value}", count, ""]
