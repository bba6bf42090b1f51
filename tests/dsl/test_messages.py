"""Snapshots of what `check` tells an author: a title, a ruleset, and the message, in
`messages.txt`. `UPDATE_SNAPSHOTS=1 pytest -k test_message` rewrites them; read the diff."""

import os
import re

import pytest

from support import TESTS, dicelang, write

SNAPSHOTS = TESTS / "dsl" / "messages.txt"
CASES = re.findall(r"^=== (.*?)\n(.*?)^---\n(.*?)(?=^=== |\Z)", SNAPSHOTS.read_text(), re.M | re.S)


@pytest.mark.parametrize(("title", "source", "message"), CASES, ids=[case[0] for case in CASES])
def test_message(title, source, message):
    result = dicelang("check", "--strict", "--seconds=600", write("mine.dice", source))
    result = result._replace(err=re.sub(r"(?m)^[A-Z].* \.\.\.\n", "", result.err))  # progress
    if os.environ.get("UPDATE_SNAPSHOTS"):
        case = f"=== {title}\n{source}---\n"
        SNAPSHOTS.write_text(SNAPSHOTS.read_text().replace(case + message, case + result.err))
        message = result.err
    assert result.code == 1
    assert re.match(r"mine\.dice:\d+:\d+: (error|warning): .*\n  .*\n +\^+\n  \S", result.err)
    assert result.err == message
