"""Faults: what happens when a rule asks for something that has no answer.

A fault's message holds no value, since a value could tell of hidden dice.
"""

from dicelang.dsl import limits
from dicelang.dsl.source import Span

TOO_LARGE = f"this number has grown past {limits.NUMBER:,}"
BY_ZERO = "this divides by zero"
NO_PLAYER = "this is about a player, but it is `nobody` just now"
NO_MEMBER = f"a set holds numbers from 0 to {limits.MEMBER}, or players; this is neither"
FILLED = "this box has been filled already"
NOT_THERE = "the dice to be taken are not all there"
TOO_MANY = "this makes fewer than no dice, or more than fit in one place"
NO_ENTRY = "the table has no entry for this"


class Fault(Exception):
    """An operation has no answer. The innermost rule that has a place gives it its `span`."""

    def __init__(self, message: str, span: Span | None = None) -> None:
        super().__init__(message)
        self.span = span

    def at(self, span: Span | None) -> "Fault":
        self.span = self.span or span
        return self


def require(holds: object, message: str) -> None:
    """Raise a Fault with the message unless the condition holds."""
    if not holds:
        raise Fault(message)


def checked(number: int) -> int:
    """Return the number, or raise a Fault if it is too large for a rule to hold."""
    if abs(number) > limits.NUMBER:
        raise Fault(TOO_LARGE)
    return number
