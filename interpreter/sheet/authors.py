"""Authors' own sentences, from `explain` lines, and when one can no longer be trusted.

A sentence was written for the rule as it stood in its file. It is stale once a variant has
replaced or added to anything that the rule or the sentence names, or once an option that the rule
uses has been changed and the sentence does not show its value. The made sentence is used instead.
"""

import re
from collections.abc import Container, Iterator, Sequence

from dicelang.dsl.core.values import Const, Type
from dicelang.dsl.source import Source, fold
from dicelang.dsl.syntax import tree
from dicelang.dsl.syntax.parser import parse
from dicelang.interpreter.engine.spelling import spaced
from dicelang.interpreter.sheet.nodes import within
from dicelang.interpreter.sheet.symbols import SymbolTable


class Authors:
    """`settled` names the variables that never change, which a changed option may have caused."""

    def __init__(self, things: SymbolTable, settled: Container[str] = ()) -> None:
        self.things, self._settled = things, settled
        self._replaced: dict[Source, list[tree.Name]] = {}
        nodes = within(things.rules.declarations)
        lines = [node for node in nodes if isinstance(node, tree.Line) and node.explanation]
        lines = [line for line in lines if line.span.source not in things.unheard]
        said = {line: self._trusted(line) for line in lines}
        # A rule is mostly left off because another sentence covers it, so it returns if one goes.
        doubted = {line.span.source for line in lines if said[line] is None and _has_words(line)}
        self._sentences = {
            line.explanation: sentence
            for line, sentence in said.items()
            if sentence or line.span.source not in doubted
        }

    def sentence(self, line: tree.Line | None) -> str | None:
        """None if the rule needs a made sentence, and empty if it is to be left off."""
        return self._sentences.get(line.explanation) if line and line.explanation else None

    def still_about(self) -> bool:
        """Whether the `about` line fits: it is no base's, and has no figure that was changed."""
        rules, line = self.things.rules, self.things.single(tree.About)
        figures = re.findall(r"\d+", rules.about.replace(",", ""))
        stale = (o.value != o.default and str(o.default) in figures for o in rules.options.values())
        return line is not None and line.span.source == rules.recipe.sources[0] and not any(stale)

    def _speaks_of_replaced(self, text: tree.Text) -> bool:
        """Whether it has the name of what a variant drops, or of a box or combo that it sets."""
        files = self.things.rules.recipe.sources
        said = " ".join(["", *re.findall(r"[^\W_]+", fold(text.text)), ""])
        for file in files[: files.index(text.span.source)]:
            if file not in self._replaced:
                self._replaced[file] = list(_names_replaced(file))
            if any(f" {spaced(name.key)} " in said for name in self._replaced[file]):
                return True
        return False

    def _trusted(self, line: tree.Line) -> str | None:
        assert line.explanation
        pieces = line.explanation.pieces
        figures = [piece for piece in pieces if isinstance(piece, tree.Value)]
        shown = set(self.named(figures))
        for used in self.named([line]):
            follows = isinstance(used, tree.Option) and used in shown
            changed = _has_words(line) and self._is_changed(used)
            if not follows and (changed or self._is_later(used, line)):
                return None
        if self._speaks_of_replaced(line.explanation):
            return None
        words = [piece if isinstance(piece, str) else self._figure(piece) for piece in pieces]
        return None if None in words else "".join(filter(None, words)).strip()

    def _figure(self, node: tree.Value) -> str | None:
        value = self.things.lowered(node)
        if not isinstance(value, Const):
            return None
        if value.type is Type.NUMBER:
            return f"{value.value:,}"
        return self.things.speller.phrase(value.type, value.value)

    def named(self, nodes: Sequence[tree.Node]) -> Iterator[tree.Line]:
        """The lines that these depend on, through definitions and routines too."""
        things, pending, found = self.things, list(nodes), set[tree.Line]()
        while pending:
            for node in within([pending.pop()]):
                lines: list[tree.Line | None] = []
                if isinstance(node, tree.Name):
                    lines = [things.declared[node.key].line] if node.key in things.declared else []
                elif isinstance(node, tree.Throw):
                    lines = [*things.hooks.get("after throw", [])]
                elif isinstance(node, tree.Do):
                    lines = [things.doings.get(node.name.key)]
                    for when in ("before", "after"):
                        lines += things.hooks.get(f"{when} {node.name.key}", [])
                for line in lines:
                    if line and line not in found:
                        found.add(line)
                        yield line
                        if isinstance(line, tree.Define | tree.Ranking | tree.Routine | tree.Hook):
                            pending.append(line)

    def _is_later(self, used: tree.Line, line: tree.Line) -> bool:
        """Whether `used` comes from a variant of the file that `line` is in."""
        files = self.things.rules.recipe.sources
        return files.index(used.span.source) < files.index(line.span.source)

    def _is_changed(self, line: tree.Line) -> bool:
        options = self.things.rules.options.values()
        changed = [fold(option.name) for option in options if option.value != option.default]
        if isinstance(line, tree.Variable):
            return bool(changed) and line.name.key in self._settled
        return isinstance(line, tree.Option) and line.name.key in changed


def _has_words(line: tree.Line) -> bool:
    return bool(line.explanation and line.explanation.text.strip())


def _names_replaced(file: Source) -> Iterator[tree.Name]:
    for node in within(parse(file)):
        match node:
            case tree.Drop():
                yield node.words[-1]
            case tree.Box():
                yield from (name for name in node.names if isinstance(name, tree.Name))
            case tree.Combo():
                yield node.name
