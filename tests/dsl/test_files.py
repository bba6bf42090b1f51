"""Rulesets as people save them mean the same as clean ones, and `fmt` never changes a meaning."""

import random
import re
import unicodedata
from dataclasses import fields
from pathlib import Path

import pytest
from hypothesis import given
from wcwidth import wcswidth

from dicelang.dsl.source import Source
from dicelang.dsl.syntax import tree
from dicelang.dsl.syntax.formatter import format_source
from dicelang.dsl.syntax.parser import parse
from dicelang.interpreter import load, loads
from support import GAMES, dicelang, more, seeds, text_of, typed_game, write
from support.invent import invent


def outside_quotes(change):
    return lambda text: re.sub(
        r'"[^"\n]*"|#.*|([^"#]+)', lambda m: change(m[1] or "") or m[0], text
    )


def indented(unit):
    return lambda text: re.sub(r"(?m)^(  )+", lambda m: unit * (len(m[0]) // 2), text)


TYPED = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "tabs": indented("\t"),
    "one space": indented(" "),
    "four spaces": indented("    "),
    "no-break spaces": outside_quotes(lambda text: text.replace(" ", "\xa0")),
    "more blanks": outside_quotes(lambda text: re.sub(r"(?<=\S) ", "  ", text)),
    "curly quotes": lambda text: re.sub(r'"([^"\n]*)"', r"“\1”", text).replace("who's", "who’s"),
    "dashes": outside_quotes(lambda text: text.replace(" - ", " – ").replace("...", "…")),
    "no last newline": str.rstrip,
    "blank rows": lambda text: text.replace("\n", "\n \n"),
    "trailing blanks": lambda text: text.replace("\n", " \t\n"),
    "comments": lambda text: text.replace("\n", " # it's “so”\n"),
    "commas": lambda text: text.replace("10000", "10,000"),
    "underscores": lambda text: text.replace("10000", "10_000"),
    "capitals": outside_quotes(str.upper),
}


def meaning(text):
    """The syntax tree, without its places."""
    nodes = [node for line in parse(Source("", text)) for node in line.walk()]
    return [(type(node), [plain(part) for part in parts_of(node)]) for node in nodes]


def parts_of(node):
    return [getattr(node, field.name) for field in fields(node) if field.name != "span"]


def plain(part):
    """A node stands for itself further on in the walk."""
    if isinstance(part, tuple):
        return list(map(plain, part))
    return None if isinstance(part, tree.Node) else str(part).casefold()


@pytest.mark.parametrize("way", TYPED)
def test_however_it_is_typed(way):
    for name in GAMES:
        assert meaning(TYPED[way](text_of(name))) == meaning(text_of(name)), name
    game = typed_game(loads(TYPED[way](text_of("zilch"))), "2 2 2 2 1 6; keep 2 2 2 2 1; roll; 1")
    game.play("keep 1; roll; 5 5 5 2 3 4; keep 5 5 5; bank")
    assert game.scores == {"Ann": 300 + 100 + 100 + 500, "Bo": 0}


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_however_it_is_encoded(encoding):
    Path("our games").mkdir()
    write("our games/the base.dice", "game “Base” based on pig\noption target = 7".encode(encoding))
    write("our games/dés à Zoë.dice", "game “Dés” based on “the base”".encode(encoding))
    rules = load("our games/dés à Zoë.dice")
    assert (rules.title, rules.options["target"].value) == ("Dés", 7)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("title", ["€5", "½×÷", "ÅÄÖ åäö", "очки", "★ ☆", "coding: cp1252 é"])
def test_a_short_file_of_unusual_letters_is_not_taken_for_another_encoding(title, encoding):
    path = write("mine.dice", f'game "{title}" based on pig\n'.encode(encoding))
    assert load(path).title == title


@pytest.mark.parametrize("name", ["größe", "очки", "得分", "अंक", "café"])
def test_names_in_any_script(name):
    other = unicodedata.normalize("NFD", name).upper()
    rules = loads(f'game "G"\nturn has {name} = 4\naction {name}_x: add {other} to score')
    assert typed_game(rules, f"{other}_x").scores["Ann"] == 4


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"PK\x03\x04...", "word processor"),
        (b"{\\rtf1 game}", "rich text"),
        (b"\x81\x8d\x00", "UTF-8"),
    ],
)
def test_what_is_not_plain_text_is_named(data, words):
    result = dicelang("check", write("mine.dice", data))
    assert result.code == 1 and words in result.err


@pytest.mark.parametrize("name", ["yacht", "zilch"])
def test_tables_stay_aligned(name):
    out = dicelang("run", name, "--players", "Zoë,李雷,no", "--seed", 1, typed="scores").out
    table = out.splitlines()[-9:-1] if name == "yacht" else out.splitlines()[-4:-1]
    assert "李雷" in "".join(table) and len({wcswidth(row) for row in table[:6]}) == 1


def test_escapes_and_markup_are_shown_as_text():
    evil = "\x1b[2J\x9b\u202e<b>[red]"
    write("mine.dice", f'game "{evil}"\nabout "{evil}"\naction go "{evil}": say "{evil}"\n# {evil}')
    write("bad.dice", f'game "G"\nnonsense "{evil}"')
    for args in (["run", "mine.dice"], ["explain", "mine.dice"], ["check", "bad.dice"]):
        _, out, err = dicelang(*args, typed="go\nrules\nhelp\n\x1b[2J")
        assert r"\x1b[2J\x9b\u202e<b>[red]" in out + err
        assert not set(out + err) & set("\x1b\x9b\u202e")
    assert r"\<b\>\[red\]" in dicelang("explain", "mine.dice", "--markdown").out


@more(30)
@given(seeds)
def test_fmt_keeps_meaning_and_comments_and_is_idempotent(seed):
    rng = random.Random(seed)
    text = text_of(rng.choice(GAMES)) if seed % 2 else invent(seed, wild=True)[0]
    for way in rng.sample(sorted(TYPED.keys() - {"cr", "crlf"}), 3):
        text = TYPED[way](text)
    tidy = format_source(Source("", text))
    assert meaning(tidy) == meaning(text)
    assert re.findall(r"#.*\S", tidy) == re.findall(r"#.*\S", text)
    assert format_source(Source("", tidy)) == tidy


@pytest.mark.parametrize(
    "way", sorted(TYPED.keys() - {"blank rows", "comments", "commas", "underscores", "capitals"})
)
def test_fmt_gives_one_layout(way):
    write("mine.dice", TYPED[way](text_of("zilch")))
    assert dicelang("fmt", "--check", "mine.dice").code == 1
    assert dicelang("fmt", "mine.dice").code == 0
    assert Path("mine.dice").read_bytes() == text_of("zilch").encode()


def test_fmt_leaves_an_unreadable_file_alone():
    assert dicelang("fmt", write("mine.dice", 'game   "G"\nturn has')).code == 1
    assert Path("mine.dice").read_text() == 'game   "G"\nturn has'


def test_an_owner_that_ends_in_s_keeps_its_bare_apostrophe():
    text = 'game "G"\non turn start: subtract 1 from others\' score\n'
    assert format_source(Source("", text)) == text
