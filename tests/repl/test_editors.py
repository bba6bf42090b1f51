"""What the editors colour as keywords is what the grammar has."""

import json
import re

from dicelang.dsl.syntax.parser import keywords
from support import ROOT

EDITORS = ROOT / "repl" / "editors"
KEYWORDS = sorted(word for word in keywords() if word.isalpha())


def test_vs_code_knows_the_keywords():
    patterns = json.loads((EDITORS / "vscode" / "colours.json").read_text("utf-8"))["patterns"]
    (match,) = (each["match"] for each in patterns if each["name"] == "keyword.control.dice")
    assert match == rf"(?i)\b({'|'.join(KEYWORDS)})\b"


def test_helix_knows_the_keywords():
    assert re.findall(r'"(\w+)"', (EDITORS / "helix" / "highlights.scm").read_text()) == KEYWORDS


def test_the_extension_names_files_that_exist():
    manifest = json.loads((EDITORS / "vscode" / "package.json").read_text("utf-8"))
    (language,), (grammar,) = (manifest["contributes"][each] for each in ("languages", "grammars"))
    for name in (manifest["main"], language["configuration"], grammar["path"]):
        assert (EDITORS / "vscode" / name).is_file()
