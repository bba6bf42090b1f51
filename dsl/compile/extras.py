"""The lines that change no rule: strategies, other words for things, and authors' sentences."""

from collections.abc import Sequence
from dataclasses import replace

from dicelang.dsl.compile import calls
from dicelang.dsl.compile.scope import Scope
from dicelang.dsl.core.ruleset import BOT_LEVELS, Action, Habit, Strategy
from dicelang.dsl.core.values import YES, Const, Type, read
from dicelang.dsl.diagnostics import suggest
from dicelang.dsl.source import Source, fold
from dicelang.dsl.syntax import tree


def strategies(scope: Scope, moves: Sequence[Action], file: Source) -> tuple[Strategy, ...]:
    """A base's strategy that no longer fits this variant is left out, without a word."""
    found = []
    for line in scope.names.lines.strategies.values():
        if line.name.key in BOT_LEVELS:
            hint = "Give your strategy another name."
            scope.report.note(line.name.span, f"`{line.name.text}` is a bot's level already", hint)
        own = replace(scope, report=replace(scope.report, errors=[]), known={})
        habits = [habit for each in line.body for habit in _habits(own, each, moves)]
        if not own.report.errors:
            about = line.about.text if line.about else ""
            found.append(Strategy(line.name.text, about, tuple(habits), line.name.span))
        elif line.span.source == file:
            scope.report.errors += own.report.errors
    return tuple(found)


def _habits(scope: Scope, line: tree.Habit, moves: Sequence[Action]) -> list[Habit]:
    """One for each copy of the action."""
    found = []
    with scope.report.noting():
        key = scope.names.action(line.action).name.key
        for number, move in enumerate(moves):
            if fold(move.name) == key:
                inner = scope.bind({fold(pick.var.name): read(pick.var) for pick in move.picks})
                condition = inner.value(line.condition, Type.TRUTH) if line.condition else YES
                merit = calls.rank(inner, line.rank) if line.rank else None
                found.append(Habit(number, condition, merit, line.span))
    return found


def synonyms(scope: Scope, file: Source) -> dict[str, str]:
    """They are no names, so a variant's own names never clash with them."""
    names, found = scope.names, dict[str, str]()
    verbs = [each.the_rest.verb.key for each in names.lines.each(tree.Action) if each.the_rest]
    known = [each.name.key for each in names.lines.each(tree.Action)] + verbs
    known += [key for key, name in names.values.items() if name.kind in ("box", "choice", "face")]
    for line in names.lines.words:
        meaning = line.meaning
        if isinstance(meaning, tree.Name) and meaning.key not in known:
            if line.span.source == file:
                hint = suggest(
                    meaning.text, known, "A word means a move, box, choice, face or number."
                )
                scope.report.note(meaning.span, f"players cannot type `{meaning.text}`", hint)
            continue
        typed = str(meaning.value) if isinstance(meaning, tree.Number) else meaning.text
        found |= {
            " ".join(fold(word.text).replace("_", " ").split()): typed for word in line.spellings
        }
    return found


def check_explanations(scope: Scope, file: Source) -> None:
    """A rule sheet is made before play, so its figures must be known by then."""
    for node in scope.names.lines.walk():
        if isinstance(node, tree.Line) and node.explanation and node.span.source == file:
            for piece in node.explanation.pieces:
                if not isinstance(piece, str) and not isinstance(scope.value(piece), Const):
                    hint = "Only options and numbers go in braces here. Say the rest in words."
                    scope.report.note(piece.span, "a rule sheet cannot know this value", hint)
