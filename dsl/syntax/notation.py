"""Dice as role-players write them, such as `4d6kh3`, put into the language's own spelling.

This is for questions only. What it gives is an ordinary question, which the answer shows.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from dicelang.dsl.diagnostics import mistake
from dicelang.dsl.source import Source, Span

_TEST = r"(?:<=|>=|<|>|=)?\d{1,4}"
_MODIFIER = re.compile(rf"(k[hl]?|d[hl])(\d{{0,4}})|(ro|r|cs)({_TEST})|(!)", re.IGNORECASE)
_NOTATION = re.compile(
    rf"""(?<![\w'])(?P<count>\d{{0,4}})d(?P<sides>\d{{1,4}}|f|%)
    (?P<modifiers>(?:(?:k[hl]?|d[hl])\d{{0,4}}|(?:ro|r|cs){_TEST}|!)*)(?P<rest>[\w!]*)""",
    re.IGNORECASE | re.VERBOSE,
)
_ANYDICE = re.compile(r"\[\s*(highest|lowest)\s+(\d+)\s+of\s+(\d*d\d+)\s*\]", re.IGNORECASE)
_KNOWN = (
    "After dice, write `kh3` or `kl1` to keep some, `dl1` or `dh1` to drop some, `!` to explode, "
    "`r1` or `ro<3` to reroll, or `cs>=7` to count successes."
)


def looks_like_dice(text: str) -> bool:
    return any(
        not dice["rest"] or dice["modifiers"] or dice["count"] for dice in _NOTATION.finditer(text)
    )


def spelt_out(source: Source, names: Sequence[str] = ()) -> str:
    """Return the question without notation. The ruleset's own `names` are left alone."""
    _refuse_anydice(source)

    def spell(dice: re.Match[str]) -> str:
        span = Span(source, *dice.span())
        is_plain = dice["sides"].isdigit() and not dice["modifiers"] and not dice["rest"]
        is_word = dice["rest"] and not dice["count"] and not dice["modifiers"]
        if is_plain or is_word or dice[0].lower() in names:
            return dice[0]
        if dice["rest"]:
            raise mistake(span, f"`{dice[0]}` is notation that is not read here", _KNOWN)
        return _Dice.read(span, dice).spelt()

    return _NOTATION.sub(spell, source.text)


def _refuse_anydice(source: Source) -> None:
    """Raise RulesError, with our spelling, if the text is a program for AnyDice."""
    text = re.sub(
        r"^\s*output\s+(?=[\d\[(d])|\s+named\s+\".*", "", source.text, flags=re.IGNORECASE
    )
    ends = {"highest": "top", "lowest": "bottom"}
    text = _ANYDICE.sub(lambda each: f"{ends[each[1].lower()]}({each[3]}, {each[2]})", text)
    text = re.sub(r"\[\s*explode\s+(\d*d\d+)\s*\]", r"\1!", text, flags=re.IGNORECASE)
    if text != source.text:
        span = Span(source, 0, len(source.text))
        raise mistake(span, "this is AnyDice's way to write it", f"Write `{text.strip()}`.")


@dataclass
class _Dice:
    """`count` dice with `sides`, of which one that shows `f` stands for the number `face`."""

    span: Span
    count: int
    sides: int
    face: str = "f"
    again: bool = False
    kept: tuple[str, int] | None = None  # `top` or `bottom`, and how many
    rerolled_once: str | None = None  # a test of a face, such as `< 3`
    success: str | None = None

    @classmethod
    def read(cls, span: Span, written: re.Match[str]) -> "_Dice":
        sides = written["sides"].lower()
        dice = cls(span, int(written["count"] or 1), int({"f": 3, "%": 100}.get(sides, sides)))
        if sides == "f":
            dice.face = "f - 2"
        for end, number, verb, test, _ in _MODIFIER.findall(written["modifiers"].lower()):
            if end:
                dice._keep(end, int(number or 1))
            elif verb == "cs":
                dice._need(not dice.success)
                dice.success = _spaced(test)
            else:
                dice._throw_again(verb, test)
        return dice

    def _keep(self, how: str, number: int) -> None:
        self._need(not (self.kept or self.success))
        if self.rerolled_once or (self.again and how[0] == "d"):
            hint = "Declare a die with the faces that you mean, by `--die`, and ask about that."
            raise mistake(self.span, "keeping only some of these dice is not read here", hint)
        if number > self.count and not self.again:
            raise mistake(self.span, f"there are not {number} dice here, but {self.count}")
        end = "bottom" if how in ("kl", "dh") else "top"
        self.kept = end, number if how[0] == "k" else self.count - number

    def _throw_again(self, verb: str, test: str) -> None:
        self._need(self.face == "f" and not (self.kept or self.success or self.again))
        self._need(not self.rerolled_once)
        if verb == "ro":
            self.rerolled_once = _spaced(test)
        elif verb == "r":
            self._bar([face for face in range(1, self.sides + 1) if _holds(face, test)])
        else:
            self.again = True

    def _bar(self, faces: list[int]) -> None:
        """Rerolling these adjacent faces until none shows is throwing a die that lacks them."""
        if len(faces) == self.sides:
            raise mistake(self.span, "these dice would be thrown again for ever")
        if faces and faces[0] == 1:
            self.face = f"f + {len(faces)}"
        elif faces and faces[-1] < self.sides:
            self.face = f"(f if f < {faces[0]} else f + {len(faces)})"
        self.sides -= len(faces)

    def _need(self, holds: bool) -> None:
        if not holds:
            hint = "Reroll or explode first, then keep or drop, and then count, each at most once."
            raise mistake(self.span, "these ways to treat dice cannot be put together", hint)

    def spelt(self) -> str:
        dice, face = f"{self.count}d{self.sides}", self.face
        if self.again:
            dice += f" again on {self.sides}"
        if self.kept:
            dice = f"{self.kept[0]}({dice}, {self.kept[1]})"
        if self.rerolled_once:
            face = f"(total(d{self.sides}) if f {self.rerolled_once} else f)"
        if self.success:
            return f"count({face} {self.success} for f in {dice})"
        if face != "f":
            return f"total({face[1:-1] if face[0] == '(' else face} for f in {dice})"
        return dice


def _parts(test: str) -> tuple[str, int]:
    sign = test.rstrip("0123456789")
    return sign or "=", int(test[len(sign) :])


def _spaced(test: str) -> str:
    sign, number = _parts(test)
    return f"{'is' if sign == '=' else sign} {number}"


def _holds(face: int, test: str) -> bool:
    sign, number = _parts(test)
    return ("<" if face < number else ">" if face > number else "=") in sign
