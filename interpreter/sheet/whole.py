"""The whole rule sheet: its sections, in the order in which a table needs them."""

from dicelang.dsl.compile.options import spell
from dicelang.dsl.core.ruleset import Ruleset
from dicelang.dsl.syntax import tree
from dicelang.interpreter.sheet import setup, turn, variant
from dicelang.interpreter.sheet.clauses import Words
from dicelang.interpreter.sheet.data import Section, Sheet, Step, Table
from dicelang.interpreter.sheet.endings import endings
from dicelang.interpreter.sheet.english import sentence
from dicelang.interpreter.sheet.moves import told
from dicelang.interpreter.sheet.prose import flowing
from dicelang.interpreter.sheet.scoring import scoring
from dicelang.interpreter.sheet.specialised import SpecialisedRules


def sheet(rules: Ruleset) -> Sheet:
    words = Words(SpecialisedRules(rules))
    sections = _sections(words)
    if base := variant.base_of(rules):
        # A base's own sentences may give way in a variant, which would look like a difference.
        both = (SpecialisedRules(each, unheard=base.recipe.sources) for each in (base, rules))
        old, new = (_parts(Words(each)) for each in both)
        sections.append(variant.differences(base.title, old, new))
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


def _moves(words: Words, opening: tuple[Step, ...]) -> dict[str, Section]:
    moves = words.live.moves.items()
    return {key: told(words, m, opening) for key, m in moves if words.live.sentence(m.line) != ""}


def _sections(words: Words) -> list[Section]:
    def events(*names: str) -> list[Section]:
        return [flowing(turn.event(words, name)) for name in names]

    opening = turn.event(words, "turn start")
    moves = _moves(words, opening.steps)
    play = [
        setup.setting_up(words),
        *events("game start", "round start"),
        turn.whole_turn(words, opening, moves),
        turn.answers(words.live, moves),
        *events("no legal move", "turn end", "round end"),
    ]
    end = [*_scoring_and_endings(words), *events("game end")]
    terms = Section("Terms", words.terms.told())
    sections = [*play, *map(flowing, words.routines.values()), *end, terms]
    return [section for section in sections if not section.is_empty]


def _scoring_and_endings(words: Words) -> list[Section]:
    return [*scoring(words), Section("How the game ends", tuple(endings(words)))]


def _parts(words: Words) -> list[Section]:
    """Return the rules with each declaration told by itself, so that two games can be compared."""
    words.routines_apart = True
    events = [turn.event(words, name) for name in turn.TITLES]
    parts = [setup.setting_up(words), *events, *_moves(words, ()).values()]
    parts += [*_scoring_and_endings(words), *words.routines.values()]
    return [part for part in (*parts, Section("Terms", words.terms.told())) if not part.is_empty]
