"""Lark's parser for `grammar.lark`, and the keywords and examples that the grammar holds."""

import hashlib
import re
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

import lark

from dicelang.dsl.cache import cache_folder

_HERE = Path(__file__).parent
GRAMMAR = (_HERE.parent / "grammar.lark").read_text("utf-8")
TABLES = "parser.tables"  # A playable file has them beside this module, as a browser has no cache.
# The rules at which parsing can start: one for each kind of line, a lone value and a question.
STARTS = ["declaration", "statement", "box", "combo", "habit", "step", "explanation"]
STARTS += ["hand", "card", "value", "question"]
_CHECKSUM_BYTES = hashlib.sha256().digest_size


@cache
def lark_parser() -> lark.Lark:
    """Return the LALR parser, whose tables Lark keeps in the user's cache folder.

    Lark would load a file in which a number had changed, and then misread rules. So the file ends
    in a checksum, and one that fails it is made again.
    """
    if (ready_made := _HERE / TABLES).exists():
        with ready_made.open("rb") as tables:
            return lark.Lark.load(tables)
    name = hashlib.sha256(f"{GRAMMAR}{lark.__version__}{sys.version}".encode()).hexdigest()[:32]
    path = cache_folder() / f"{name}.lark"
    if _is_intact(path):
        return _make_parser(cache_file=str(path))
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
    except OSError:
        return _make_parser(cache_file=False)
    parser = _make_parser(cache_file=str(path))
    with suppress(OSError), path.open("r+b") as file:
        file.write(hashlib.sha256(file.read()).digest())
    return parser


def _make_parser(cache_file: str | bool) -> lark.Lark:
    # Lark's own lexer is never run, since `parser.py` feeds it the tokens of `tokens.py`.
    return lark.Lark(
        GRAMMAR,
        parser="lalr",
        lexer="basic",
        start=STARTS,
        propagate_positions=True,
        cache=cache_file,
    )


def _is_intact(path: Path) -> bool:
    try:
        data = path.read_bytes()
    except OSError:
        return False
    return hashlib.sha256(data[:-_CHECKSUM_BYTES]).digest() == data[-_CHECKSUM_BYTES:]


@cache
def keywords() -> dict[str, str]:
    """Return each keyword and sign, with the name of its terminal in the grammar."""
    return dict(sorted((word.pattern.value, word.name) for word in lark_parser().terminals))


def examples(rule: str) -> list[str]:
    """Return the lines that the grammar gives after `// Example:` within one of its rules."""
    paragraph = re.search(rf"^[?!]?{rule}:.*(\n .*)*", GRAMMAR, re.MULTILINE)
    return re.findall(r"// Example: (.*)", paragraph[0]) if paragraph else []
