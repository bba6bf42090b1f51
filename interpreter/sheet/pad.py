"""A blank score sheet that fits the game, with a column for each player or team."""

from itertools import islice, product

from dicelang.dsl.core.ruleset import Card, Ruleset
from dicelang.dsl.core.values import Type
from dicelang.dsl.syntax import tree
from dicelang.interpreter.engine.spelling import spaced
from dicelang.interpreter.sheet import thresholds
from dicelang.interpreter.sheet.data import Table
from dicelang.interpreter.sheet.english import capital
from dicelang.interpreter.sheet.specialised import SpecialisedRules
from dicelang.interpreter.sheet.symbols import SymbolTable

_PLAYERS = 6  # the most that fit across a page
_LINES = 15  # for running scores, where the number of rounds is not fixed or is too great


def score_pad(rules: Ruleset) -> Table:
    """The first cell of each row is its label. The heading's other cells are left for names."""
    live, seating = SpecialisedRules(rules), rules.seating
    labels = []
    for card in rules.cards:
        labels += _boxes(card)
        labels += [f"{capital(spaced(card.name))} total"] * (len(rules.cards) > 1)
    labels += [capital(spaced(line.name.text)) for line in thresholds.in_force(live, tree.Bonus)]
    for table in rules.tables:
        is_list = len(table.axes) == 1 and not table.stacked
        if is_list and table.label and table.cells[0].per_player and table.cells[0].scope == "game":
            spell = live.things.speller.phrase
            axes = [[spell(axis.type, each) for each in axis.members] for axis in table.axes]
            labels += [f"{capital(table.label)}: {', '.join(keys)}" for keys in product(*axes)]
    if not labels:
        rounds = rules.rounds if rules.rounds and rules.rounds <= _LINES else 0
        labels = [f"Round {at + 1}" for at in range(rounds)] or [""] * _LINES
    kept = [
        var
        for key, var in live.things.variables.items()
        if var.per_player and var.label and var.scope == "game" and var.type is not Type.DICE
        if key not in live.rewrite.settled and var is not rules.score
    ]
    labels += [capital(var.label) for var in (*kept, rules.score) if var.label]
    if labels[-1] == "Score":
        labels[-1] = "Total score"
    columns, who = min(seating.most, _PLAYERS), "Player"
    if seating.teams and all(var.per_team for var in (*kept, rules.score)) and not rules.cards:
        columns, who = min(len(seating.teams.of(seating.most)), _PLAYERS), "Team"
    blanks = ("",) * columns
    return Table((who, *blanks), tuple((label, *blanks) for label in labels))


def grids(things: SymbolTable) -> list[Table]:
    """Return a picture of each table that has rows and columns, or holes."""
    pictures = []
    for table in (each for each in things.rules.tables if each.label and not each.stacked):
        *downs, across = (
            [things.speller.phrase(axis.type, member) for member in axis.members]
            for axis in table.axes
        )
        if downs or any(cell.hole for cell in table.cells):
            marks = iter("–" if cell.hole else "□" for cell in table.cells)
            names = downs[0] if downs else [""]
            rows = tuple((capital(name), *islice(marks, len(across))) for name in names)
            ways = zip(("down", "across")[-len(table.axes) :], table.axes, strict=True)
            axes = ", ".join(f"{spaced(axis.name)} {way}" for way, axis in ways)
            pictures.append(Table((f"{capital(table.label or '')} ({axes})", *across), rows))
    return pictures


def _boxes(card: Card) -> list[str]:
    labels = []
    for box in card.boxes:
        label = capital(spaced(box.row)) + (f", {spaced(box.column)}" if box.column else "")
        labels += [f"{label} {at + 1}" for at in range(len(box.entries))] or [label]
    return labels
