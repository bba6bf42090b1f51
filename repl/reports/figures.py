"""Chances as people read them."""

from fractions import Fraction

from dicelang.repl.style import has_unicode


def percent(chance: float | Fraction) -> str:
    value = 100 * float(chance)
    if 0 < value < 0.001:
        return "<0.001%"
    if value >= 99.995 and chance < 1:
        return ">99.99%"
    return f"{value:.2g}%" if 0 < value < 0.1 else f"{value:.2f}%"


def exactly(chance: Fraction) -> str:
    return str(chance) if fits(chance, 26) else "(too long)"


def fits(fraction: Fraction, size: int) -> bool:
    """Whether it can be written in so many characters. Python will not write the very longest."""
    return fraction.denominator < 10**size and len(str(fraction)) <= size


def bar(share: float, size: int = 30) -> str:
    full = round(share * size)
    return ("█" if has_unicode() else "#") * full + " " * (size - full)
