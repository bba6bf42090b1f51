"""The `.dice` language: text in, a checked `Ruleset` out."""

from dicelang.dsl.core.ruleset import Ruleset
from dicelang.dsl.diagnostics import DicelangError, RulesError
from dicelang.dsl.loader import bundled, load, loads

__all__ = ["DicelangError", "RulesError", "Ruleset", "bundled", "load", "loads"]
