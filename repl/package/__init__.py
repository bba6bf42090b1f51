"""Dice games that are written as plain text: `from dicelang import Game, load`.

This folder is installed as `dicelang` itself (see `package-dir` in pyproject.toml). Its names are
those of `dicelang.interpreter`, loaded when first used, since every command starts by coming here.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from dicelang.interpreter import (
        AmbiguousMove,
        DicelangError,
        Event,
        Game,
        IllegalMove,
        MoveError,
        RulesError,
        Ruleset,
        UnreadableMove,
        View,
        load,
        loads,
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
    if name not in __all__:
        raise AttributeError(f"module 'dicelang' has no attribute {name!r}")
    return getattr(import_module("dicelang.interpreter"), name)
