"""The odds of a position, laid out for either screen."""

from dicelang.dsl import DicelangError, RulesError
from dicelang.interpreter.engine.view import View
from dicelang.interpreter.odds import position
from dicelang.interpreter.progress import Progress
from dicelang.interpreter.sheet.data import Section, Table
from dicelang.interpreter.text.percentages import at_the_table

_ROWS = 100


def odds_sections(view: View, question: str, progress: Progress) -> list[Section]:
    """With no question, whatever can be counted about the moves at hand."""
    if not question:
        return [_section(each) for each in position.chances(view, progress)]
    if box := position.box_played_for(view, question, progress):
        return [_section(box)]
    try:
        found = position.asked(view, question)
    except RulesError as error:
        dice = view.rules.dice[0].name if view.rules.dice else "2d6"
        fault = error.diagnostics[0]
        examples = f"Ask for the odds with no question, or of `total({dice})` or `2d6 >= 7`."
        raise DicelangError(f"{fault.message}. {examples}") from None
    mean = () if found.mean is None else (f"On average it is {float(found.mean):.2f}.",)
    return [_section(position.Chances(question, found.chances), *mean, *found.notes)]


def _section(chances: position.Chances, *notes: str) -> Section:
    rows = tuple((name, at_the_table(chance)) for name, chance in chances.rows.items())
    if more := len(rows[_ROWS:]):
        notes += (f"And {more:,} more.",)
    return Section("", (chances.title,), tables=(Table(("", "Chance"), rows[:_ROWS]),), notes=notes)
