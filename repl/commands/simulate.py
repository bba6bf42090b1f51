"""`simulate` and `compare`."""

import csv
import multiprocessing
import signal
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from typing import Any

import click

from dicelang.dsl import Ruleset, load
from dicelang.dsl.source import printable
from dicelang.repl.commands import (
    complete_ruleset,
    json_option,
    names_in,
    ruleset_argument,
    seed_option,
    set_option,
)
from dicelang.repl.commands.sweep import sweep_option
from dicelang.repl.style import emit, show, working

_WINDOWS_WORKERS = 61  # the most that a process pool may have there


def _study_options(command: Callable[..., Any]) -> Callable[..., Any]:
    count = click.IntRange(min=1)
    options = [
        click.option("--games", type=count, metavar="N", help="How many [10000; 500 with bots]."),
        click.option(
            "--bots", metavar="A,B", help="A level or strategy a seat, in order [all random]."
        ),
        set_option,
        seed_option,
        click.option(
            "--jobs", type=click.IntRange(1, 1024), metavar="N", help="Cores to use [all]."
        ),
        click.option(
            "--step-limit",
            type=click.IntRange(1, 10**9),
            default=100_000,
            metavar="N",
            help="Cut a game off after this many moves and throws [100000].",
        ),
        click.option(
            "--skill-games",
            type=click.IntRange(min=0),
            default=60,
            metavar="N",
            help="Further games of casual against random [60].",
        ),
        json_option,
        click.option("--csv", "as_csv", is_flag=True, help="Write CSV."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


@contextmanager
def _workers(bots: list[str], games: int, jobs: int) -> Iterator[Executor | None]:
    """Threads will do for machine code, but bots that think spend time in Python."""
    if set(bots) == {"random"} or jobs == 1 or games < 100:
        yield None
        return
    from concurrent.futures import ProcessPoolExecutor

    if sys.platform == "win32":
        jobs = min(jobs, _WINDOWS_WORKERS)
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"))
    usual = signal.signal(signal.SIGINT, signal.SIG_IGN)  # which the workers inherit
    for _ in range(jobs):
        pool.submit(int)
    signal.signal(signal.SIGINT, usual)
    try:
        yield pool
    finally:
        for worker in multiprocessing.active_children():
            worker.terminate()
        pool.shutdown()


def _studies(variants: list[Ruleset], given: dict[str, Any]) -> list[dict[str, Any]]:
    if given["as_json"] and given["as_csv"]:
        raise click.UsageError("choose one of --json and --csv")
    usual = ["random"] * next((size for size in variants[0].seating.sizes if size > 1), 1)
    bots = usual if given["bots"] is None else [level.lower() for level in names_in(given["bots"])]
    games = given["games"] or (10_000 if set(bots) == {"random"} else 500)
    settings = {name: given[name] for name in ("seed", "jobs", "step_limit", "skill_games")}
    found: list[dict[str, Any]] = []
    with working() as progress:
        from dicelang.interpreter.analysis import simulate
        from dicelang.interpreter.progress import cores

        with _workers(bots, games, given["jobs"] or cores()) as pool:
            for rules in variants:
                found.append(
                    simulate(rules, games, bots, executor=pool, progress=progress, **settings)
                )
                settings["seed"] = found[-1]["seed"]
                if found[-1]["interrupted"]:
                    break
    return found


def _write_csv(labels: list[str], studies: list[dict[str, Any]]) -> None:
    from dicelang.repl.reports.studies import rows

    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(["ruleset", "measure", "value", "margin"])
    for label, study in zip(labels, studies, strict=False):
        text = "'" * label.startswith(tuple("=+-@")) + printable(label)  # never a formula
        writer.writerows([text, *row] for row in rows(study))


@click.command(short_help="Play many games, and report on them.")
@ruleset_argument
@_study_options
def simulate(ruleset: str, settings: dict[str, str], **given: Any) -> int:
    """Play many games of RULESET between bots. Ctrl-C reports on those played so far."""
    (study,) = _studies([load(ruleset, settings)], given)
    from dicelang.repl.reports import studies

    if given["as_json"]:
        emit(study)
    elif given["as_csv"]:
        _write_csv([ruleset], [study])
    else:
        show(*studies.report(study))
    return 130 if study["interrupted"] else 0


@click.command(short_help="Set variants side by side.")
@click.argument(
    "rulesets",
    nargs=-1,
    required=True,
    metavar="RULESET [RULESET]...",
    shell_complete=complete_ruleset,
)
@sweep_option
@_study_options
def compare(
    rulesets: tuple[str, ...], changes: list[dict[str, str]], settings: dict[str, str], **given: Any
) -> int:
    """Simulate each RULESET, and mark where it differs from the first by more than noise."""
    changes = changes or [{}]
    if len(rulesets) * len(changes) < 2:
        raise click.UsageError("name two rulesets, or one with --sweep NAME=A,B")
    labels, variants = [], []
    for ruleset, change in ((each, change) for each in rulesets for change in changes):
        variants.append(load(ruleset, settings | change))
        words = [ruleset] * (len(rulesets) > 1) + [f"{n}={value}" for n, value in change.items()]
        labels.append(" ".join(words))
    found = _studies(variants, given)
    from dicelang.interpreter.analysis.study import differences
    from dicelang.repl.reports import studies

    marked = [
        {"label": label, "differs": differs} | study
        for label, differs, study in zip(labels, differences(found), found, strict=False)
    ]
    if given["as_json"]:
        emit({"variants": marked})
    elif given["as_csv"]:
        _write_csv(labels, found)
    else:
        show(*studies.comparison(marked))
    return 130 if found[-1]["interrupted"] else 0


COMMANDS = (simulate, compare)
