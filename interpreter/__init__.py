"""Play any ruleset. Nothing here touches a terminal.

The names of a game in play are loaded when first used: `odds`, for one, has no need of them.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from dicelang.dsl import DicelangError, RulesError, Ruleset, load, loads

if TYPE_CHECKING:
    from dicelang.interpreter.engine.view import View
    from dicelang.interpreter.play.game import Game
    from dicelang.interpreter.text.errors import (
        AmbiguousMove,
        IllegalMove,
        MoveError,
        UnreadableMove,
    )
    from dicelang.interpreter.text.events import Event

_HOMES = {"View": "engine.view", "Game": "play.game", "Event": "text.events"}
_HOMES |= dict.fromkeys(
    ["AmbiguousMove", "IllegalMove", "MoveError", "UnreadableMove"], "text.errors"
)

__all__ = [
    "AmbiguousMove",
    "DicelangError",
    "Event",
    "Game",
    "IllegalMove",
    "MoveError",
    "RulesError",
    "Ruleset",
    "UnreadableMove",
    "View",
    "load",
    "loads",
]


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
