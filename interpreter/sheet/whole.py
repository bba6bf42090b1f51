"""The whole rule sheet: its sections, in the order in which a table needs them."""

from dicelang.dsl.compile.options import spell
from dicelang.dsl.core.ruleset import Ruleset
from dicelang.dsl.syntax import tree
from dicelang.interpreter.sheet import setup, turn, variant
from dicelang.interpreter.sheet.clauses import Words
from dicelang.interpreter.sheet.data import Section, Sheet, Table
from dicelang.interpreter.sheet.endings import endings
from dicelang.interpreter.sheet.english import sentence
from dicelang.interpreter.sheet.moves import told
from dicelang.interpreter.sheet.prose import flowing
from dicelang.interpreter.sheet.scoring import scoring
from dicelang.interpreter.sheet.specialised import SpecialisedRules


def sheet(rules: Ruleset) -> Sheet:
    words = Words(SpecialisedRules(rules))
    sections, parts = _sections(words)
    if base := variant.base_of(rules):
        _, old = _sections(Words(SpecialisedRules(base)))
        sections.insert(0, variant.differences(base.title, old, parts))
    return Sheet(rules.title, _opening(words), tuple(sections), _options(rules))


def _opening(words: Words) -> tuple[str, ...]:
    live, rules = words.live, words.live.rules
    about = live.sentence(live.things.single(tree.About))
    if about is None:
        about = rules.about * live.rewrite.authors.still_about()
    players = f"{setup.seats(rules)} player{'s' * (rules.seating.most > 1)}"
    sentences = (
        f"For {players}{setup.equipment(words)}.",
        sentence(about),
        sentence(live.sentence(live.things.single(tree.Game)) or ""),
    )
    return tuple(filter(None, sentences))


def _options(rules: Ruleset) -> Table:
    rows = []
    for option in rules.options.values():
        others = [choice for choice in option.choices if choice != spell(option.value)]
        rows.append((f"--set {option.name}={spell(option.value)}", ", ".join(others), option.about))
    return Table(("As now", "Or", "Meaning"), tuple(rows))


def _sections(words: Words) -> tuple[list[Section], list[Section]]:
    """As they are shown; and the same rules step by step, in which two games are compared."""
    start = setup.setting_up(words)
    before = [turn.event(words, name) for name in ("game start", "round start")]
    opening = turn.event(words, "turn start")
    moves = {
        key: told(words, move, opening.steps)
        for key, move in words.live.moves.items()
        if words.live.sentence(move.line) != ""
    }
    after = [turn.event(words, name) for name in ("no legal move", "turn end", "round end")]
    end = [*scoring(words), Section("How the game ends", tuple(endings(words)))]
    last = turn.event(words, "game end")
    shown = [
        start,
        *map(flowing, before),
        turn.whole_turn(words, opening, moves),
        turn.answers(words.live, moves),
        *map(flowing, after),
        *end,
        flowing(last),
    ]
    parts = [start, *before, opening, *moves.values(), *after, *end, last]
    return [s for s in shown if not s.is_empty], [s for s in parts if not s.is_empty]
