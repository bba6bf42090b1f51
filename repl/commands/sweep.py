"""`--sweep NAME=A,B,C`: the same ruleset with each of several values of an option."""

import re
from itertools import product
from math import prod

import click

from dicelang.dsl.source import fold
from dicelang.repl.commands import names_in

_MOST = 200


def _changes(_: object, __: object, sweeps: tuple[str, ...]) -> list[dict[str, str]]:
    """Return every way to take one value from each sweep. The last sweep changes fastest."""
    values: dict[str, list[str]] = {}
    for sweep in sweeps:
        name, _equals, listing = (part.strip() for part in sweep.partition("="))
        if not name or not names_in(listing):
            raise click.BadParameter("write NAME=A,B,C")
        if re.search(r",0\d\d\b", listing):
            raise click.BadParameter("commas part the values: write 5000, not 5,000")
        if fold(name) in map(fold, values):
            raise click.BadParameter(f"`{name}` is swept twice: give all its values at once")
        values[name] = names_in(listing)
    if (count := prod(map(len, values.values()))) > _MOST:
        raise click.BadParameter(f"these make {count:,} variants, and the limit is {_MOST}")
    ways = product(*values.values()) if values else ()
    return [dict(zip(values, way, strict=True)) for way in ways]


def label_of(change: dict[str, str]) -> str:
    return " ".join(f"{name}={value}" for name, value in change.items())


sweep_option = click.option(
    "--sweep",
    "changes",
    multiple=True,
    metavar="NAME=A,B,C",
    callback=_changes,
    help="Compare values of an option. Repeatable.",
)
