"""Small matters of English: numbers, plurals, sentences, and phrases that nest.

A sheet has no brackets, so punctuation shows what belongs together: a comma parts more strongly
than a space, and a semicolon more strongly still. Each phrase knows the strongest that it holds.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")


class Precedence(IntEnum):
    """How loosely a phrase holds together."""

    TIGHT = 0
    OPEN = 1  # words that follow it could be taken as part of it
    COMMAS = 2
    SEMICOLONS = 3


@dataclass(frozen=True)
class Phrase:
    text: str
    precedence: Precedence = Precedence.TIGHT

    def __str__(self) -> str:
        return self.text


def joined(parts: Sequence[Phrase], links: Sequence[str]) -> Phrase:
    """The parts with a link between each two, parted more strongly than anything within them."""
    precedence = Precedence(max(part.precedence for part in parts) + 1)
    mark = {Precedence.OPEN: "", Precedence.COMMAS: ",", Precedence.SEMICOLONS: ";"}[precedence]
    rest = (f"{mark} {link} {part}" for link, part in zip(links, parts[1:], strict=True))
    return Phrase(parts[0].text + "".join(rest), precedence)


def in_words(count: int) -> str:
    return _NUMBERS[count] if 0 <= count < len(_NUMBERS) else f"{count:,}"


def ordinal(place: int) -> str:
    """Counted from 0."""
    return _ORDINALS[place] if place < len(_ORDINALS) else f"number {place + 1}"


def times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{in_words(count)} times")


def is_plural(noun: str) -> bool:
    """A guess from its spelling, which can only cost a verb its agreement."""
    words = [word for word in noun.lower().split() if not word.endswith("'s")]
    if not words or "of" in words[1:2]:
        return False
    return any(w == "dice" or (w.endswith("s") and w[-2:] not in ("ss", "us", "is")) for w in words)


def plural(noun: str) -> str:
    if noun == "die":
        return "dice"
    if noun[-2:-1] == " ":  # a noun with a letter to tell it apart
        return plural(noun[:-2]) + noun[-2:]
    return noun + ("es" if noun.endswith(("s", "x", "ch", "sh")) else "s")


def singular(noun: str) -> str:
    """Of a noun of one word; anything longer is left as it is."""
    irregular = {"dice": "die", "lives": "life"}
    if " " in noun or not is_plural(noun) or noun.endswith(("ies", "xes", "hes")):
        return noun
    return irregular.get(noun, noun[:-1])


def a(noun: str) -> str:
    vowel = noun[:1].lower() in "aeio8" or noun in ("11", "18", "A")
    return f"{'an' if vowel else 'a'} {noun}"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def sentence(text: str) -> str:
    text = capital(text.strip())
    return text if not text or text.rstrip("”").endswith((".", "!", "?", ":", "…")) else f"{text}."


def quoted(name: str) -> str:
    return f"“{name.replace('_', ' ')}”"
