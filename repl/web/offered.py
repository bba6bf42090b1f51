"""The games that a table may choose among. A device names one by its key, and never by a path."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

from dicelang.dsl import DicelangError, Ruleset, bundled, load
from dicelang.dsl.compile.options import spell
from dicelang.dsl.loader import locate
from dicelang.interpreter.saves import shelf
from dicelang.interpreter.sheet.setup import seats
from dicelang.repl.web.messages import Refused


def own_rulesets(named: str | None) -> dict[str, str]:
    """Return the path of each `.dice` file in this folder, and of the named one, by its key."""
    paths = sorted(Path().glob("*.dice"))
    paths += [locate(named)] if named and named not in bundled() else []
    return {path.name: str(path.resolve()) for path in paths}


def usual() -> str:
    """Return the game that stands in the lobby until someone chooses."""
    last = shelf.last_table()
    return last.ruleset if last and last.ruleset in bundled() else bundled()[0]


def key_of(named: str) -> str:
    return named if named in bundled() else locate(named).name


def rules_for(own: Mapping[str, str], key: str, settings: Mapping[str, str]) -> Ruleset:
    """Raises Refused. What is wrong with a file is not told, since it may name the host's paths."""
    if key not in (*own, *bundled()):
        raise Refused("that game is not on offer at this table")
    try:
        return load(own.get(key, key), settings)
    except DicelangError as error:
        if (
            not settings
            or "\n" in str(error)
            or str(locate(own.get(key, key)).parent) in str(error)
        ):
            raise Refused(f"{key} cannot be played like that; `dicelang check` says why") from None
        raise Refused(str(error)) from None


@lru_cache(maxsize=4)
def listing(own: tuple[tuple[str, str], ...]) -> list[dict[str, str]]:
    """Describe each game that can be played, the host's own first."""
    found = []
    for key in (*dict(own), *bundled()):
        try:
            rules = rules_for(dict(own), key, {})
        except DicelangError:
            continue
        found.append(
            {"key": key, "title": rules.title, "about": rules.about, "seats": seats(rules)}
        )
    return found


def options_of(rules: Ruleset) -> list[dict[str, object]]:
    return [
        {
            "name": each.name,
            "value": spell(each.value),
            "about": each.about,
            "choices": each.choices,
        }
        for each in rules.options.values()
    ]
