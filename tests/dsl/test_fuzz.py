"""Whatever is read, the only outcomes are success or our own error."""

import random
import re
from contextlib import suppress

import pytest
from hypothesis import given, note
from hypothesis import strategies as st

from dicelang.dsl import DicelangError, RulesError, loads
from dicelang.dsl.source import Source
from dicelang.dsl.syntax.formatter import format_source
from dicelang.dsl.syntax.parser import keywords
from dicelang.interpreter import Game, MoveError
from dicelang.interpreter.check.filetests import run_tests
from dicelang.interpreter.check.lint import lint
from dicelang.interpreter.saves import savetext
from dicelang.interpreter.text.moves import guess_move
from dicelang.repl.table.screen import screen_of
from dicelang.repl.terminal import board
from support import GAMES, TESTS, decisions, more, new_game, seeds, table_of, text_of

SOURCES = [
    *map(text_of, GAMES),
    *(p.read_text() for p in sorted(TESTS.glob("dsl/language/*.dice"))),
]
SAVED = [*TESTS.glob("released/v1/saves/*-v1.yaml"), *TESTS.glob("released/v*/*.yaml")]
SAVES = [path.read_text("utf-8") for path in sorted(SAVED)]
ODD = ["0", "-1", "63", "1000000000", "0d6", "d1", "empty", "nobody", "everyone", "{}", "²", "\t"]
PIECES = re.compile(r'"[^"\n]*"|\w+|\s+|.')


def mutated(text, rng):
    """One or two slips. Most swap a word for another, so that the text still gets far."""
    for _ in range(rng.choice((1, 1, 2))):
        parts = PIECES.findall(text) if rng.random() < 0.75 else text.splitlines(keepends=True)
        at = rng.choice([at for at, part in enumerate(parts) if part.strip()] or [None])
        if at is None:
            break
        alike = [part for part in parts if part[0].isalpha() == parts[at][0].isalpha()]
        other = rng.choice(rng.choice([alike, alike, alike, ODD, sorted(keywords())]))
        parts[at] = rng.choice([other, other, other, "", parts[at] + other])
        text = "".join(parts)
    return text


def exercise(text, rng):
    note(text)
    try:
        format_source(Source("", text))
        rules = loads(text)
        told = [*run_tests(rules), *(each.diagnostic for each in lint(rules))]
        assert all(map(str, told))
        game = Game(rules, table_of(rules, 2), seed=1)
        for _ in decisions(game, rng, 12):
            board.draw(screen_of(game.view(game.player)), True)
        game.events(), game.view().as_dict()
    except RulesError as error:
        assert re.match(r".*:\d+:\d+: error: ", str(error))
    except DicelangError as error:
        assert not isinstance(error, MoveError), "a listed move was refused"


@pytest.mark.thorough
@more(100)
@given(seeds)
def test_mutated_rulesets(seed):
    rng = random.Random(seed)
    exercise(mutated(rng.choice(SOURCES), rng), rng)


@more(50)
@given(st.sampled_from(["", 'game "G"\n', 'game "G"\naction go\n  ']), st.data())
def test_any_text_as_a_ruleset(start, data):
    words = st.lists(st.sampled_from([*keywords(), *ODD, "x", "\n", '"{x}"'])).map(" ".join)
    exercise(start + data.draw(st.text() | words), random.Random(0))


@pytest.mark.thorough
@more(40)
@given(st.sampled_from(GAMES), seeds, st.booleans(), st.lists(st.text(max_size=9), max_size=8))
def test_any_text_as_a_move_or_throw(name, seed, manual, texts):
    game, rng = new_game(name, seed)
    list(decisions(game, rng, rng.randint(0, 5)))
    game.manual_dice = manual
    for text in [*texts, *ODD]:
        move = rng.choice([*game.legal_moves(), "1 2 3"])
        for line in (text, f"{move.split()[0]} {text}", mutated(move + " 1", rng)):
            with suppress(MoveError):
                if game.awaiting == "move":
                    assert (
                        guess_move(game.view(game.player), line) in game.view(game.player).choices
                    )
            with suppress(MoveError):
                game.play(line)


@more(60)
@given(seeds, st.binary(max_size=6))
def test_mutated_saves(seed, noise):
    rng = random.Random(seed)
    data = mutated(rng.choice(SAVES), rng).encode()
    at = rng.randrange(len(data))
    for damaged in (data, data[:at] + noise + data[at:], data[:at], noise):
        try:
            assert savetext.read(damaged, "save").game.players
        except DicelangError as error:
            assert re.match(r"save:\d+: error: ", str(error))
