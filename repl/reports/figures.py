"""Fractions and bars, for a terminal."""

from fractions import Fraction

from dicelang.repl.style import has_unicode


def exactly(chance: Fraction) -> str:
    return str(chance) if fits(chance, 26) else "(too long)"


def fits(fraction: Fraction, size: int) -> bool:
    """Whether it can be written in so many characters. Python will not write the very longest."""
    return fraction.denominator < 10**size and len(str(fraction)) <= size


def bar(share: float, size: int = 30) -> str:
    full = round(share * size)
    return ("█" if has_unicode() else "#") * full + " " * (size - full)
