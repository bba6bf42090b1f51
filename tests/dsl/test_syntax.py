"""The grammar, its examples, and the cache in which Lark keeps its tables."""

import os
import subprocess
from pathlib import Path

import lark
import pytest

from dicelang.dsl import RulesError, loads
from dicelang.dsl.source import Source
from dicelang.dsl.syntax import grammar, typos
from dicelang.dsl.syntax.parser import parse
from support import COMMAND

# Lines under which a line of each kind can stand.
PARENTS = {
    "declaration": "",
    "statement": "action go\n  ",
    "box": "categories card\n  ",
    "combo": "combos points\n  ",
    "habit": "strategy mine\n  ",
    "step": 'test "it"\n  ',
}
EXAMPLES = [(rule, line) for rule in PARENTS for line in grammar.examples(rule)]


class NoLexer(lark.lexer.Lexer):
    def __init__(self, _): ...

    def lex(self, *_): ...


def test_the_grammar_has_no_conflict():
    """Only in its strict mode does Lark raise on a choice between shifting and reducing."""
    strict = lark.Lark(
        grammar.GRAMMAR, parser="lalr", lexer=NoLexer, start=grammar.STARTS, strict=True
    )
    assert len(strict.rules) == len(grammar.lark_parser().rules)


def mistakes(text):
    try:
        parse(Source("mine.dice", text))
    except RulesError as error:
        return [(slip.message, slip.hint) for slip in error.diagnostics]
    return []


@pytest.mark.parametrize(("rule", "line"), EXAMPLES)
def test_each_example_can_be_read(rule, line):
    messages = {message for message, _ in mistakes(PARENTS[rule] + line)}
    assert messages <= {"nothing belongs to this line"}


@pytest.mark.parametrize("rule", ["declaration", "statement", "step"])
def test_each_word_that_starts_a_line_has_an_example(rule):
    terminals = grammar.lark_parser().parse_interactive("", rule).accepts()
    words = {word for word, terminal in grammar.keywords().items() if terminal in terminals}
    assert words == {line.split()[0].removesuffix(":") for line in grammar.examples(rule)}


@pytest.mark.parametrize("rule", PARENTS)
def test_a_misspelt_explain_is_corrected_wherever_it_stands(rule):
    ((_, hint),) = mistakes(PARENTS[rule] + 'expqlain "Why."')
    assert hint == "Did you mean `explain`?"


@pytest.mark.parametrize("word", [word for word in typos.STATEMENTS if len(word) > 4])
def test_a_misspelt_statement_is_corrected(word):
    line = typos.STATEMENTS[word].replace(word, word + word[-1], 1)
    assert mistakes(PARENTS["statement"] + line)[0][1] == f"Did you mean `{word}`?"


@pytest.mark.parametrize("faces", ["[a + 1 a]", "[1 (2)]", "[who's face]"])
@pytest.mark.parametrize("line", ["define row = {}", "action go: if hand is {}: end turn"])
def test_a_calculation_among_faces_is_named(line, faces):
    ((message, _),) = mistakes(line.format(faces))
    assert message == "only faces go in square brackets"


def test_a_value_takes_in_the_brackets_of_its_parts():
    (line,) = parse(Source("", "define x = (a) * ((b + 1))"))
    assert line.value.wording == "(a) * ((b + 1))"
    assert line.value.first.wording == "a"
    assert loads(f'game "G"\naction go: add {"(" * 300}1{")" * 300} to score').title == "G"


def parser_cached_in(folder, monkeypatch):
    """Make the parser as a new process would."""
    monkeypatch.setenv("DICELANG_CACHE", str(folder))
    return grammar.lark_parser.__wrapped__()


def test_a_damaged_cache_is_made_again_and_a_sound_one_is_left_alone(monkeypatch):
    parser_cached_in("cache", monkeypatch)
    (path,) = Path("cache").iterdir()
    # This file still unpickles, but as a parser of another language.
    path.write_bytes(path.read_bytes().replace(b"eliminate", b"illuminat"))
    for is_sound in (False, True):
        os.utime(path, (0, 0))
        terminals = parser_cached_in("cache", monkeypatch).terminals
        assert "eliminate" in {terminal.pattern.value for terminal in terminals}
        assert (path.stat().st_mtime == 0) == is_sound


@pytest.mark.subprocess
def test_a_cache_that_cannot_be_written_does_no_harm_and_the_temporary_folder_is_not_used():
    Path("file").touch()
    Path("temporary").mkdir()
    changed = {"DICELANG_CACHE": "file/cache", "TMPDIR": str(Path("temporary").resolve())}
    line = [*COMMAND, "explain", "pig"]
    done = subprocess.run(line, env=os.environ | changed, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "") and "Pig" in done.stdout
    assert not list(Path("temporary").iterdir())
