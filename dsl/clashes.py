"""Whether a variant has its own use for a name that its base gained after the first release.

Such a variant may be older than the base's new rules, which must then not change what it means.
"""

from collections.abc import Iterable

from dicelang.dsl.compile.variants import InForce
from dicelang.dsl.source import Source
from dicelang.dsl.syntax import tree
from dicelang.dsl.syntax.parser import parse


def clashes(variants: Iterable[Source], base: Source, first_release: Source) -> bool:
    """A line that only gives one of the base's options a value of its kind is no clash."""
    theirs = _laid(base)
    gained = _names(theirs) - _names(_laid(first_release))
    for mine in map(_laid, variants):
        settings = {line.name.key for line in mine.each(tree.Option) if _only_sets(line, theirs)}
        if gained & (_names(mine) - settings):
            return True
    return False


def _laid(source: Source) -> InForce:
    laid = InForce()
    laid.lay(parse(source))
    return laid


def _names(file: InForce) -> set[str]:
    words = (word.key for line in file.each(tree.Choices) for word in line.words)
    rows = (name for group in file.rows.values() for name in group)
    return {*file.values, *file.doings, *words, *rows}


def _only_sets(line: tree.Option, base: InForce) -> bool:
    declared = base.values.get(line.name.key)
    if not isinstance(declared, tree.Option) or line.about or line.bounds:
        return False
    return [type(value) for value in line.settings] == [type(declared.settings[0])]
