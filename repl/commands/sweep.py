"""`--sweep NAME=A,B,C`: the same ruleset with each of several values of one option."""

import re

import click

from dicelang.repl.commands import names_in


def _changes(_: click.Context, __: click.Parameter, sweep: str | None) -> list[dict[str, str]]:
    if sweep is None:
        return []
    name, _equals, values = sweep.partition("=")
    if not name.strip() or not names_in(values):
        raise click.BadParameter("write NAME=A,B,C")
    if re.search(r",0\d\d\b", values):
        raise click.BadParameter("commas part the values: write 5000, not 5,000")
    return [{name.strip(): value} for value in names_in(values)]


sweep_option = click.option(
    "--sweep",
    "changes",
    metavar="NAME=A,B,C",
    callback=_changes,
    help="Compare values of one option.",
)
