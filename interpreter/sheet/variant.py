"""How a variant differs from its base, found by comparing their two sheets."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from dicelang.dsl.core.ruleset import Recipe, Ruleset
from dicelang.dsl.diagnostics import DicelangError, listed
from dicelang.dsl.loader import build
from dicelang.interpreter.sheet.data import Section, Step
from dicelang.interpreter.sheet.english import quoted, sentence

_MOST = 6  # with more changes than this in one section, the reader is sent to that section


def base_of(rules: Ruleset) -> Ruleset | None:
    """With the table's own options, if it takes them. None if there is no such game."""
    sources = rules.recipe.sources[1:]
    for options in (rules.recipe.options, ()) if sources else ():
        with suppress(DicelangError):
            return build(Recipe(sources, options, rules.recipe.edition))
    return None


def differences(base: str, old: Sequence[Section], new: Sequence[Section]) -> Section:
    before = {section.title: _items(section) for section in old}
    steps = []
    for section in new:
        if section.title not in before:
            steps.append(Step(f"{quoted(section.title)} is new."))
        elif (items := _items(section)) != before[section.title]:
            changes = tuple(_changes(before[section.title], items))
            if 0 < len(changes) <= _MOST:
                steps.append(Step(f"{section.title}:", changes))
            else:
                steps.append(Step(f"{quoted(section.title)} is changed."))
    gone = [quoted(title) for title in before if title not in {each.title for each in new}]
    if gone:
        steps.append(Step(f"There is no {listed(gone)}."))
    same = () if steps else ("It is played in just the same way.",)
    return Section(f"How it differs from {base}", same, tuple(steps))


def _items(section: Section) -> dict[object, Step]:
    """Its smallest parts that make sense alone. A table's row is known by its first cell."""
    steps = [*map(Step, section.paragraphs), *section.steps, *map(Step, section.notes)]
    items: dict[object, Step] = {step: step for step in steps}
    for table in section.tables:
        for row in table.rows:
            cells = dict(zip(table.heading[1:], row[1:], strict=True))
            if "Scores" in cells:
                words = ": ".join(filter(None, [row[0], cells.get("Dice"), cells["Scores"]]))
            else:
                each = listed((f"{cell} for {key}" for key, cell in cells.items()), "and")
                words = f"{table.heading[0]}, {row[0]}: {each}".removeprefix("For, ")
            items[table.heading[0], row[0]] = Step(sentence(words))
    return items


def _changes(old: dict[object, Step], new: dict[object, Step]) -> Iterator[Step]:
    for key, step in new.items():
        if old.get(key) != step:
            yield Step(f"Now: {step.text}", step.steps)
    for key, step in old.items():
        if key not in new and not any(
            each.text.startswith(step.text) and not step.steps for each in new.values()
        ):
            yield Step(f"No longer: {step.text}", step.steps)
