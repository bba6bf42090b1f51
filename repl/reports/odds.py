"""Lay out odds: the answers to questions, a ruleset's tables, and the chances in a position."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from dicelang.interpreter.engine.spelling import spaced
from dicelang.interpreter.odds.answer import Odds
from dicelang.interpreter.text.percentages import percent
from dicelang.repl.reports.document import Chart, Part, Report
from dicelang.repl.reports.figures import bar, csv_text, exactly, fits
from dicelang.repl.style import Line, columns, table, width, wrapped

_ODDS = {
    "bust": ["Dice thrown", "Nothing scores"],
    "best": ["Combo", "Best in a full throw"],
    "combos": ["Combo", "In a full throw"],
    "calls": ["Call", "A fresh throw reaches it"],
    "totals": ["Total", "Chance"],
}
_OF_A_GROUP = ("bust", "best", "combos")
_NO_TABLES = "This game has no boxes, combos or calls to count. Add a question after its name."
_PAIR = ("chance", "at least")
_BAR = 20  # columns
_SHORT = 40  # rows; a longer table of numbers loses the tails that are rarer than _RARE
_RARE = Fraction(1, 10_000)
_FRACTION = 15  # characters: beside a chart there is no room for a longer one


def answers(found: Sequence[Odds]) -> list[Line]:
    """Numbers are set side by side, and so are questions of yes or no."""
    if len(found) > 1 and all(each.mean is not None for each in found):
        return _side_by_side(found)
    if len(found) > 1 and all(each.chances.keys() <= {"yes", "no"} for each in found):
        rows = [
            [each.question, *_both(each, each.chances.get("yes", Fraction()))] for each in found
        ]
        return table([["Question", "Chance", "Exactly"], *rows]) + _notes(found)
    return _spaced([answer(each) for each in found])


def answer(found: Odds) -> list[Line]:
    lines = wrapped(found.question, "bold")
    if found.mean is None:
        rows = [[value, *_both(found, chance)] for value, chance in found.chances.items()]
        return lines + _chart(found, ["Chance", "Exactly"], rows) + _notes([found])
    running, (values, cut) = found.running(), _likely([found])
    fit = found.method == "exact" and all(fits(found.chances[v], _FRACTION) for v in values)
    rows = []
    for value in values:
        chance = found.chances[value]
        rows.append([value, percent(chance), exactly(chance) * fit, *map(percent, running[value])])
    lines += _chart(found, ["Chance", "Exactly", "At least", "At most"], rows)
    exact = f" ({found.mean})" if _is_short_fraction(found.mean) else ""
    lines += wrapped(f"Mean {_figure(found.mean)}{exact}, deviation {_figure(found.deviation)}.")
    return lines + _notes([found], cut)


def _chart(found: Odds, heading: list[str], rows: list[list[str]]) -> list[Line]:
    """A table with a bar after each row, as long as the screen has room for."""
    top, *lines = table([["", *heading], *rows])
    widths = [sum(width(text) for _, text in line) for line in lines]
    room, most = min(_BAR, columns() - max(widths) - 3), max(found.chances.values())
    if room < 1 or len(lines) > len(rows):
        return [top, *lines]
    for line, own, (value, *_) in zip(lines, widths, rows, strict=True):
        gap = " " * (max(widths) - own + 2)
        line.append(("", gap + bar(float(found.chances[value] / most), room)))
    return [top, *lines]


def _side_by_side(found: Sequence[Odds]) -> list[Line]:
    (values, cut), runnings = _likely(found), [each.running() for each in found]
    rows = [["", *(f"{at}: {word}" for at in range(1, len(found) + 1) for word in _PAIR)]]
    for value in values:
        row = [value]
        for each, running in zip(found, runnings, strict=True):
            reached = (both[0] for own, both in running.items() if int(own) >= int(value))
            row += [
                percent(each.chances[value]) if value in running else "",
                percent(next(reached, 0)),
            ]
        rows.append(row)
    key = [
        [f"{at}: {each.question}", _figure(each.mean), _figure(each.deviation)]
        for at, each in enumerate(found, 1)
    ]
    return _spaced([table([["", "Mean", "Deviation"], *key]), table(rows)]) + _notes(found, cut)


def _likely(found: Sequence[Odds]) -> tuple[list[str], list[str]]:
    """The values to show, and a note if some are left out."""
    every = {value for each in found for value in each.chances}
    likely = {v for each in found for v, both in each.running().items() if min(both) >= _RARE}
    if len(every) <= _SHORT and all(each.method != "bounded" for each in found) or likely == every:
        return sorted(every, key=int), []
    return sorted(likely, key=int), ["The rarest values are not shown; --csv and --json have all."]


def _both(found: Odds, chance: Fraction) -> list[str]:
    return [percent(chance), exactly(chance) * (found.method == "exact")]


def _is_short_fraction(mean: Fraction | float) -> bool:
    return isinstance(mean, Fraction) and mean.denominator > 1 and fits(mean, 2 * _FRACTION)


def _figure(number: Fraction | float | None) -> str:
    return f"{float(number or 0):.2f}"


def _notes(found: Sequence[Odds], more: Sequence[str] = ()) -> list[Line]:
    """One that does not hold for every question says which it is about."""
    readings = [
        f"Read as {each.read_as}." if not found[1:] else f"{each.question}: read as {each.read_as}."
        for each in found
        if each.read_as != each.question
    ]
    notes = [
        note if all(note in other.notes for other in found) else f"{each.question}: {note}"
        for each in found
        for note in each.notes
    ]
    return [line for note in dict.fromkeys([*readings, *notes, *more]) for line in wrapped(note)]


def _spaced(blocks: Sequence[list[Line]]) -> list[Line]:
    return [line for block in blocks for line in [[], *block]][1:]


def odds(found: dict[str, Any]) -> list[Line]:
    def both(chance: Fraction | None) -> list[str]:
        return ["", ""] if chance is None else [percent(chance), exactly(chance)]

    blocks = []
    if boxes := found.get("categories"):
        rows = [
            [spaced(name), str(box["max"]), *both(box["one_throw"]), *both(box["best_play"])]
            for name, box in boxes.items()
        ]
        heading = ["Box", "Most", "One throw", "", "Played for", ""]
        blocks.append(wrapped("The chance of a score above 0", "dim") + table([heading, *rows]))
    groups = found.get("groups", {})
    for title, own in [*groups.items(), ("", found)]:
        for key, heading in _ODDS.items():
            is_told = groups and not title and key in _OF_A_GROUP
            if key in own and not is_told and not (key == "combos" and "best" in own):
                rows = [[spaced(name), *both(chance)] for name, chance in own[key].items()]
                named = wrapped(spaced(title), "dim") if title else []
                blocks.append(named + table([[*heading, ""], *rows]))
    return _spaced(blocks) or wrapped(_NO_TABLES)


def answers_report(found: Sequence[Odds]) -> Report:
    parts = []
    for each in found:
        values, cut = _likely([each]) if each.mean is not None else (list(each.chances), [])
        mean = [] if each.mean is None else [f"The mean is {_figure(each.mean)}."]
        text = " ".join([f"Read as {each.read_as}.", *mean, *each.notes, *cut])
        chart = Chart("Chance", {value: float(each.chances[value]) for value in values})
        parts.append(Part(each.question, text, chart=chart))
    return Report("Odds", [], [], parts)


def tables_report(title: str, found: dict[str, Any]) -> Report:
    tables: dict[str, dict[str, float]] = {}
    for key, name, chance, _ in table_rows(found)[1:]:
        tables.setdefault(str(key), {})[spaced(str(name))] = float(str(chance))
    titles = {key: ": ".join(heading) for key, heading in _ODDS.items()}
    titles |= {"one_throw": "A score in one throw", "best_play": "A score, if you play for it"}
    parts = [Part(titles.get(key, key), "", chart=Chart("Chance", tables[key])) for key in tables]
    return Report(f"{title}: odds", [], [_NO_TABLES] * (not parts), parts)


def answer_rows(found: Sequence[Odds]) -> list[Sequence[object]]:
    """For `--csv`: a row for each value of each question."""
    rows: list[Sequence[object]] = [
        ["question", "value", "chance", "exactly", "at_least", "at_most", "method", "margin"]
        + ["read_as"]
    ]
    for each in found:
        running = each.running()
        for value, chance in each.chances.items():
            both = map(float, running[value]) if each.mean is not None else ["", ""]
            start = csv_text(each.question), value if each.mean is not None else csv_text(value)
            exact = str(chance) * (each.method == "exact")
            how = each.method, each.margin, csv_text(each.read_as)
            rows.append([*start, float(chance), exact, *both, *how])
    return rows


def table_rows(found: dict[str, Any]) -> list[Sequence[object]]:
    """For `--csv`: a row for each chance in a ruleset's tables."""
    tables = {key: found[key] for key in _ODDS if key in found}
    for group, own in list(found.get("groups", {}).items())[1:]:
        tables |= {f"{key} of {group}": chances for key, chances in own.items()}
    for key in ("one_throw", "best_play"):
        tables[key] = {name: box[key] for name, box in found.get("categories", {}).items()}
    rows = [
        [key, name, float(chance), str(chance)]
        for key, chances in tables.items()
        for name, chance in chances.items()
        if chance is not None
    ]
    return [["table", "name", "chance", "exactly"], *rows]
