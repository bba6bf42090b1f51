"""Pin a release: `python tests/released/record.py v3` records what the installed dicelang does.

It keeps the bundled rulesets, a seeded game and a save of each, the files that show each construct
of the language, every command's flags, and the JSON of the commands in that folder's `asked.txt`.

Run it once, as a release is made. What it writes is never made again: later code must fit it.
"""

import json
import random
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from dicelang.dsl import bundled, load
from dicelang.dsl.loader import bundled_path

COMMAND = [sys.executable, "-m", "dicelang"]
PLAYERS = ["Ann", "Zoë", "Cy", "Di"]
MOVES = 120
WHOLE = 6  # answers that are kept whole, besides the last; of the others only the scores are


def record(folder, name):
    ruleset = folder / "rulesets" / f"{name}.dice"
    players = PLAYERS[: max(2, load(ruleset).seating.fewest)]
    flags = ["--players", ",".join(players), "--seed", "5", "--json"]
    command = [*COMMAND, "run", f"rulesets/{name}.dice", *flags]
    command += ["--save", f"saves/{name}.yaml"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=folder, text=True, **pipes) as table:
        answers, lines, rng = [json.loads(table.stdout.readline())], [], random.Random(1)
        while answers[-1]["moves"] and len(lines) < MOVES:
            moves = answers[-1]["moves"]
            verb = rng.choice(sorted({move.split()[0] for move in moves}))
            lines.append(rng.choice([move for move in moves if move.split()[0] == verb]))
            print(lines[-1], file=table.stdin, flush=True)
            answers.append(json.loads(table.stdout.readline()))
    brief = [{"player": each["player"], "scores": each["scores"]} for each in answers]
    kept = answers[:WHOLE] + brief[WHOLE:-1] + answers[WHOLE:][-1:]
    rows = [{"flags": flags, "lines": lines}, *kept]
    text = "".join(json.dumps(row, separators=(",", ":")) + "\n" for row in rows)
    (folder / "games" / f"{name}.jsonl").write_text(text)


def output(folder, *words):
    return subprocess.check_output([*COMMAND, *words], cwd=folder, text=True)


def record_commands(folder):
    names = re.findall(r"(?m)^  ([a-z]+)  ", output(folder, "--help"))
    flags = {
        name: re.findall(r"(?m)^  (--[a-z-]+)", output(folder, name, "--help")) for name in names
    }
    asked = (folder / "asked.txt").read_text().splitlines()
    answers = {line: json.loads(output(folder, *shlex.split(line), "--json")) for line in asked}
    (folder / "commands.json").write_text(json.dumps({"flags": flags, "answers": answers}) + "\n")


if __name__ == "__main__":
    release = Path(__file__).resolve().parent / sys.argv[1]
    for part in ("rulesets", "saves", "games", "language"):
        (release / part).mkdir(parents=True, exist_ok=True)
    for game in bundled():
        shutil.copy(bundled_path(game), release / "rulesets")
    for game in bundled():
        record(release, game)
    for path in (release.parents[1] / "dsl" / "language").glob("*.dice"):
        if not re.search("# (error|warning):|based on", path.read_text()):
            shutil.copy(path, release / "language")
    record_commands(release)
