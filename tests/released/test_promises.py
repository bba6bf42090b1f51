"""Each release's rulesets, seeded games and saves, as `record.py` pinned them."""

import json
import shlex
import shutil

import pytest

from dicelang import Game, load
from dicelang.interpreter import RulesError
from dicelang.interpreter.check.filetests import run_tests
from support import TESTS, dicelang, write

RELEASES = TESTS / "released"
WORDING = ("text", "method", "notes", "message", "hint", "unchecked")
GAMES = sorted(RELEASES.glob("v*/games/*.jsonl"))
STATE = ("ok", "player", "awaiting", "dice", "moves", "scores", "winners")
each_game = pytest.mark.parametrize("path", GAMES, ids=lambda p: f"{p.parts[-3]}-{p.stem}")


def kept(old, new, key=""):
    """Whether all that was said is still said. Wording may change, and more may be added."""
    if isinstance(old, dict) and isinstance(new, dict):
        return all(k in new and (k == "text" or kept(v, new[k], k)) for k, v in old.items())
    if key == "events":
        rest = iter(new)
        return all(any(kept(event, other) for other in rest) for event in old)
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(kept, old, new))
    return old == new


def recorded(path):
    heading, *answers = map(json.loads, path.read_text().splitlines())
    return heading["flags"], "".join(f"{line}\n" for line in heading["lines"]), answers


def beside(path, folder, suffix):
    return path.parent.parent / folder / f"{path.stem}{suffix}"


def state(answer):
    return {field: answer[field] for field in STATE if field in answer}


@each_game
def test_a_released_ruleset_plays_the_same_game(path):
    flags, typed, answers = recorded(path)
    again = dicelang("run", beside(path, "rulesets", ".dice"), *flags, typed=typed).answers
    for old, new in zip(answers, again, strict=True):
        assert kept(old, new), (old, new)


@each_game
def test_the_bundled_game_plays_as_released(path):
    flags, typed, answers = recorded(path)
    again = dicelang("run", path.stem, *flags, typed=typed).answers
    for old, new in zip(answers, again, strict=True):
        assert kept(state(old), new), (old, new)


@each_game
def test_a_variant_can_still_build_on_every_released_name(path):
    old = load(beside(path, "rulesets", ".dice"))
    new = load(write("mine.dice", f'game "Mine" based on "{path.stem}"'))
    assert {(n.kind, n.name) for n in old.names} <= {(n.kind, n.name) for n in new.names}
    defaults = {name: option.default for name, option in old.options.items()}
    assert defaults == {name: new.options[name].default for name in defaults}


@each_game
def test_a_released_save_opens_whole(path):
    last = recorded(path)[2][-1]
    shutil.copy(beside(path, "saves", ".yaml"), "game.yaml")
    replayed = dicelang("replay", "game.yaml", "--json").json
    assert (replayed["scores"], replayed["winners"]) == (last["scores"], last["winners"])
    assert kept(state(last), dicelang("resume", "game.yaml", "--json").json)


def test_a_variant_may_still_drop_what_only_a_new_option_uses():
    mine = 'game "Mine" based on perudo\ndrop to lose\naction challenge: end game, me wins'
    assert dicelang("check", "--seconds=0", write("mine.dice", mine)).code == 0


def names_gained():
    for path in sorted((RELEASES / "v1" / "rulesets").glob("*.dice")):
        values = ([n for n in load(each).names if n.kind == "option"] for each in (path, path.stem))
        old, new = ({name.name for name in names} for names in values)
        yield from ((path.stem, name) for name in sorted(new - old))


@pytest.mark.parametrize(("game", "name"), list(names_gained()))
def test_a_variant_whose_name_collides_with_a_new_one_is_told_so_at_its_own_line(game, name):
    for lines in (f"player has {name} = {{}}", f"choices mine: {name}, other"):
        with pytest.raises(RulesError, match="Rename") as refusal:
            load(write("mine.dice", f'game "Mine" based on "{game}"\n{lines}'))
        first = refusal.value.diagnostics[0].span
        assert (first.source.name, first.line) == ("mine.dice", 2)


def test_a_variant_can_set_and_read_an_option_that_the_game_has_gained():
    mine = 'game "Mine" based on six-six-six\noption endless = yes\non turn end: say "{endless}"'
    assert Game(load(write("mine.dice", mine)), ["Ann", "Bo"]).scores == {"Ann": 0, "Bo": 0}


def fields(data):
    """An answer without its wording, or its figures' last digits."""
    if isinstance(data, dict):
        return {key: None if key in WORDING else fields(value) for key, value in data.items()}
    if isinstance(data, list):
        return list(map(fields, data))
    return round(data, 6) if isinstance(data, float) else data


@pytest.mark.parametrize(
    "path", sorted(RELEASES.glob("v*/commands.json")), ids=lambda p: p.parts[-2]
)
def test_released_flags_and_json_fields_are_kept(path, monkeypatch):
    monkeypatch.chdir(path.parent)
    pinned = json.loads(path.read_text())
    for command, flags in pinned["flags"].items():
        assert set(flags) <= set(dicelang(command, "--help").out.split()), command
    for line, answer in pinned["answers"].items():
        assert kept(fields(answer), fields(dicelang(*shlex.split(line), "--json").json)), line


@pytest.mark.parametrize("path", sorted(RELEASES.glob("v*/language/*.dice")), ids=lambda p: p.stem)
def test_released_syntax_keeps_its_meaning(path):
    rules = load(path)
    assert rules.tests and list(run_tests(rules)) == []
