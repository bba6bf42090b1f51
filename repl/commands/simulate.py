"""`simulate` and `compare`."""

import csv
import multiprocessing
import os
import re
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, TextIO

import click

from dicelang.dsl import Ruleset, load
from dicelang.interpreter.play.levels import check_level
from dicelang.interpreter.play.players import check_seats
from dicelang.interpreter.progress import Progress
from dicelang.repl.commands import (
    complete_ruleset,
    html_option,
    json_option,
    names_in,
    output_path,
    ruleset_argument,
    seed_option,
    set_option,
)
from dicelang.repl.commands.sweep import sweep_option
from dicelang.repl.reports.document import Report, as_lines, as_page
from dicelang.repl.reports.figures import csv_text
from dicelang.repl.style import emit, show, working

_WINDOWS_WORKERS = 61  # the most that a process pool may have there


def _measures(_: click.Context, __: click.Parameter, given: Sequence[str]) -> dict[str, str]:
    found = {}
    for each in given:
        if not (parts := re.fullmatch(r"\s*(\w[\w -]*?)\s*=(?!=)(.*\S.*)", each, re.DOTALL)):
            raise click.BadParameter(f"write NAME=EXPRESSION, not {each!r}")
        if parts[1] in found:
            raise click.BadParameter(f"two measures are called {parts[1]!r}")
        found[parts[1]] = parts[2]
    return found


def _seconds(text: str) -> float:
    if not 0 <= float(text) <= 3600:
        raise ValueError(f"{text} is not from 0 to 3600")
    return float(text)


def _study_options(command: Callable[..., Any]) -> Callable[..., Any]:
    count = click.IntRange(min=1)
    options = [
        click.option("--games", type=count, metavar="N", help="How many [as time allows]."),
        click.option(
            "--bots", metavar="A,B", help="A level or strategy a seat, in order [sensible play]."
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
            metavar="N",
            help="Further games of casual against random [up to 60].",
        ),
        click.option("--rotate", is_flag=True, help="Give each bot each seat equally often."),
        click.option(
            "--measure",
            "measures",
            multiple=True,
            metavar="NAME=EXPRESSION",
            callback=_measures,
            help="Work this out as each game ends. Repeatable.",
        ),
        click.option("--throw-seconds", type=_seconds, default=3, help="Time for a throw [3]."),
        click.option("--decision-seconds", type=_seconds, default=4, help="And for a move [4]."),
        click.option(
            "--games-csv",
            type=click.Path(dir_okay=False, writable=True, path_type=Path),
            metavar="FILE",
            callback=lambda _, __, path: output_path(path),
            help="Also write a row for each game.",
        ),
        html_option,
        json_option,
        click.option("--csv", "as_csv", is_flag=True, help="Write CSV."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def _end_with_the_command() -> None:
    """A worker must not live on if the command is killed."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _workers(bots: list[str], games: int, jobs: int) -> Iterator[Executor | None]:
    """Threads will do for machine code, but bots that think spend time in Python."""
    if set(bots) == {"random"} or jobs == 1 or games < 100:
        yield None
        return
    from concurrent.futures import ProcessPoolExecutor

    if sys.platform == "win32":
        jobs = min(jobs, _WINDOWS_WORKERS)
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _end_with_the_command)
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


def _studies(variants: list[tuple[str, Ruleset]], given: dict[str, Any]) -> list[dict[str, Any]]:
    """Each variant has its label."""
    if given["as_json"] and given["as_csv"]:
        raise click.UsageError("choose one of --json and --csv")
    found: list[dict[str, Any]] = []
    with working() as progress, ExitStack() as stack:
        from dicelang.interpreter.analysis import planning, simulate
        from dicelang.interpreter.analysis.batch import Pace
        from dicelang.interpreter.progress import cores

        bots, games, skill = _plan([rules for _, rules in variants], given, progress)
        settings = {key: given[key] for key in ("seed", "jobs", "step_limit", "rotate", "measures")}
        settings["pace"] = Pace(given["throw_seconds"], given["decision_seconds"])
        settings |= {"skill_games": skill, "progress": progress}
        pool = stack.enter_context(_workers(bots, games, given["jobs"] or cores()))
        path = given["games_csv"]
        file = path and stack.enter_context(path.open("w", encoding="utf-8", newline=""))
        for label, rules in variants:
            write = file and partial(_write_game, file, label if len(variants) > 1 else None)
            study = simulate(rules, games, bots, executor=pool, each_game=write, **settings)
            found.append(study)
            settings["seed"] = study["seed"]
            if study["interrupted"]:
                break
            is_duel = len(bots) == 2 and (given["bots"] is None or set(bots) == {"best"})
            if is_duel and len(variants) == 1:
                with suppress(KeyboardInterrupt):
                    study["exact_share"] = planning.exact_share(rules, progress)
    return found


def _plan(
    variants: list[Ruleset], given: dict[str, Any], progress: Progress
) -> tuple[list[str], int, int]:
    """Return the bots, the number of games and that of skill games. The first variant decides."""
    from dicelang.interpreter.analysis import planning
    from dicelang.interpreter.analysis.measures import lowered

    first, games = variants[0], given["games"]
    fewest = first.seating.usual
    bots = [level.lower() for level in names_in(given["bots"] or "")]
    for rules in variants:  # so that a mistake is found before any game is played
        seats = fewest if given["bots"] is None else len(bots)
        check_seats(rules, seats)
        for level in bots:
            check_level(level, rules)
        for measure in given["measures"].items():
            lowered(rules, seats, *measure)
    if given["bots"] is None:
        level, games = planning.plan(first, fewest, games, progress)
        bots = [level] * fewest
    skill = given["skill_games"]
    skill = planning.skill_games(first, fewest, progress) if skill is None else skill
    return bots, games or (10_000 if set(bots) == {"random"} else 500), skill


def _write_game(file: TextIO, label: str | None, game: dict[str, Any]) -> None:
    row = ({} if label is None else {"ruleset": csv_text(label)}) | game
    writer = csv.writer(file, lineterminator="\n")
    if game["game"] == 1 and not file.tell():
        writer.writerow(row.keys())
    writer.writerow(row.values())


def _deliver(report: Report, given: dict[str, Any]) -> None:
    if given["html"]:
        given["html"].write_text(as_page(report), "ascii")
    if not (given["as_json"] or given["as_csv"]):
        show(*as_lines(report))


def _write_csv(labels: list[str], studies: list[dict[str, Any]]) -> None:
    from dicelang.repl.reports.studies import rows

    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(["ruleset", "measure", "value", "margin"])
    for label, study in zip(labels, studies, strict=False):
        writer.writerows([csv_text(label), *row] for row in rows(study))


@click.command(short_help="Play many games, and report on them.")
@ruleset_argument
@_study_options
def simulate(ruleset: str, settings: dict[str, str], **given: Any) -> int:
    """Play many games of RULESET between bots. Ctrl-C reports on those played so far."""
    (study,) = _studies([(ruleset, load(ruleset, settings))], given)
    from dicelang.repl.reports import studies

    if given["as_json"]:
        emit(study)
    elif given["as_csv"]:
        _write_csv([ruleset], [study])
    _deliver(studies.report(study), given)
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
    found = _studies(list(zip(labels, variants, strict=True)), given)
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
    _deliver(studies.comparison(marked), given)
    return 130 if found[-1]["interrupted"] else 0


COMMANDS = (simulate, compare)
