"""A move as a person types it, and a refusal as a person would be told it."""

from dicelang.interpreter.engine.view import View
from dicelang.interpreter.sheet import brief
from dicelang.interpreter.text.errors import BarredMove
from dicelang.interpreter.text.moves import guess_move


def spelt_out(view: View, text: str, guess: bool) -> str:
    """Nothing is the only move, and a verb may be guessed. Raises MoveError.

    Without `guess` it is not guessed before a number, which may be real dice typed too soon.
    """
    if not text and len(view.moves) == 1:
        return view.moves[0]
    if not guess and text[:1].isdigit():
        return text
    try:
        return view.speller.move(guess_move(view, text))
    except BarredMove as barred:
        if barred.rule and (reason := brief.unexplained_rule(view.rules, barred.rule)):
            raise BarredMove(reason, barred.rule, barred.advice) from None
        raise
