"""Run short steps together, so that a sheet reads as paragraphs and not as a program."""

from collections.abc import Sequence
from dataclasses import replace

from dicelang.interpreter.sheet.data import Section, Step

_LONGEST = 240  # letters in a paragraph
_LONGEST_MOVE = 320
_OPENINGS = ("If ", "Otherwise", "For ", "When ", "Here ", "Unless ", "Before ")


def as_prose(steps: Sequence[Step]) -> tuple[Step, ...]:
    done: list[Step] = []
    for step in steps:
        if done and not step.steps and _may_run_on(done[-1], step.text):
            done[-1] = Step(f"{done[-1].text} {step.text}")
        else:
            done.append(Step(step.text, as_prose(step.steps)))
    return tuple(done)


def _may_run_on(step: Step, text: str) -> bool:
    """Not after a condition or a note, of which the text could seem to be part.

    A condition that ends the turn does no harm: whatever follows is for when it fails.
    """
    if step.steps or len(step.text) + len(text) > _LONGEST:
        return False
    last = step.text.rpartition(". ")[2]
    return last.endswith(" ends.") or not last.startswith(_OPENINGS)


def flowing(section: Section) -> Section:
    steps = as_prose(section.steps)
    if len(steps) == 1 and not steps[0].steps:
        return replace(section, paragraphs=(*section.paragraphs, steps[0].text), steps=())
    return replace(section, steps=steps, numbered=len(steps) > 1)


def headed(section: Section) -> Step:
    """A move as one step that starts with its name. What does not fit in that goes below it."""
    head, conditions = f"{section.title}:", list(section.paragraphs)
    while conditions and len(head + conditions[0]) <= _LONGEST_MOVE:
        head += f" {conditions.pop(0)}"
    steps = (*map(Step, conditions), *as_prose(section.steps))
    if len(steps) == 1 and not steps[0].steps and len(head + steps[0].text) <= _LONGEST_MOVE:
        return Step(f"{head} {steps[0].text}")
    return Step(head, steps)
