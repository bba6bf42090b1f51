"""Patterns in words: `[a a a b b]` is three alike and a pair of another face."""

from collections import Counter
from collections.abc import Callable, Iterator

from dicelang.dsl.diagnostics import listed
from dicelang.dsl.syntax import tree
from dicelang.interpreter.sheet.english import a, in_words, ordinal
from dicelang.interpreter.sheet.nodes import Letter

Spell = Callable[[tree.Value], str]


def letter_words(counts: dict[str, int], alone: bool) -> dict[str, str]:
    """How to point to each letter's face. If `alone`, no other letter has a face just now."""
    if alone and len(counts) == 1:
        return dict.fromkeys(counts, "that face")
    words = {}
    for letter, count in counts.items():
        group = {1: "single die", 2: "pair"}.get(count, f"{in_words(count)} alike")
        like = [other for other in counts if counts[other] == count]
        which = f"{ordinal(like.index(letter))} " * (len(like) > 1)
        words[letter] = f"the face of the {which}{group}" + " named last" * (not alone)
    return words


def shape(pattern: tree.Pattern, spell: Spell, is_fixed: Callable[[tree.Value], object]) -> str:
    """`spell` gives the words for a face, or for a kind of die."""
    faces: list[tree.Node] = list(pattern.faces)
    letters = Counter(face.words for face in faces if isinstance(face, Letter))
    given = [f for f in faces if isinstance(f, tree.Value) and not isinstance(f, Letter)]
    held = Counter(spell(face) for face in given if not is_fixed(face))
    fixed = [spell(face) for face in given if is_fixed(face)]
    fixed += [
        f"{spell(face.kind)} {spell(face.face)}" for face in faces if isinstance(face, tree.Side)
    ]
    last = faces[-1]
    endless = spell(last) if pattern.more and isinstance(last, tree.Value) else None

    groups = _fixed(fixed, endless)
    for face, count in held.items():
        more = " or more" * (face == endless)
        groups.append(f"{in_words(count)}{more} {_dice(count + bool(more))} showing {face}")
    if len(groups) > 1 and held:
        groups[-1] += " where those faces differ"
    for words, kinds in _free(letters, endless):
        if groups:
            words += " of another face" if kinds == 1 else f" of {in_words(kinds)} other faces"
        elif kinds > 1:
            words += " of different faces"
        groups.append(words)
    return listed(groups, "and")


def _dice(count: int) -> str:
    return "die" if count == 1 else "dice"


def _fixed(faces: list[str], endless: str | None) -> list[str]:
    counts = Counter(faces)
    if len(counts) > 1 and endless not in counts and all(len(face) < 3 for face in faces):
        return [" ".join(faces)]
    groups = []
    for face, count in counts.items():
        many = f"{face}s" if len(face) < 3 else f"dice showing {face}"
        if face == endless:
            groups.append(f"{in_words(count)} or more {many}")
        else:
            groups.append(a(face) if count == 1 else f"{in_words(count)} {many}")
    return groups


def _free(letters: Counter[str], endless: str | None) -> Iterator[tuple[str, int]]:
    """Words for the letters that stand equally often, and how many letters those are."""
    sizes = Counter(count for letter, count in letters.items() if letter != endless)
    for size, many in sizes.items():
        if size == 1:
            yield f"{in_words(many)} {_dice(many)}", many
        elif size == 2:
            yield "a pair" if many == 1 else f"{in_words(many)} pairs", many
        else:
            yield f"{in_words(many)} sets of " * (many > 1) + f"{in_words(size)} alike", many
    if endless is not None and endless in letters:
        yield f"{in_words(letters[endless])} or more alike", 1
