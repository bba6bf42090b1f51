"""The commands as scripts use them: exit codes, streams, pipes and the line protocol."""

import os
import re
import signal
import subprocess
from pathlib import Path

import pytest

from dicelang.repl import cli
from dicelang.repl.cli import dicelang as group
from support import COMMAND, GAMES, dicelang, each_game, rules_of, table_of, text_of, write

TABLE = "--players", "Ann,Bo", "--first", "Ann"


def seated(name):
    return "--players", ",".join(table_of(rules_of(name), 2)), "--first", "Ann"


@pytest.mark.parametrize(
    ("args", "code", "words"),
    [
        (["run", "zlich"], 1, "Did you mean `zilch`?"),
        (["run", "."], 1, "is a folder"),
        (["run", "zilch", "--set", "traget=5"], 1, "Did you mean `target`?"),
        (["run", "zilch", "--set", "target=rng"], 1, "takes a whole number"),
        (["run", "zilch", "--set", "target"], 2, "NAME=VALUE"),
        (["run", "zilch", "--players", "Ann", "--first", "Bo"], 1, "`Bo` is not playing"),
        (["run", "zilch", "--bot", "R=bset"], 1, "Did you mean `best`?"),
        (["run", "zilch", "--nonsense"], 2, "No such option"),
        (["score", "yacht", "1", "2"], 1, "type 5 dice, not 2"),
        (["score", "pig", "1"], 1, "no categories or combos"),
        (["solve", "pig"], 2, "--goal"),
        (["solve", "mia", "--goal", "score"], 1, "solved only for who wins"),
        (["simulate", "mia", "--bots", "random"], 1, "2 to 20 players"),
        (["compare", "pig"], 2, "--sweep"),
        (["odds", "yacht", "rnu(hand)"], 1, "Did you mean `run`?"),
        (["compare", "pig", "--sweep", "target=5,000,10,000"], 2, "write 5000"),
        (["compare", "pig", "yacht", "--set", "target=5"], 1, "yacht.dice` has no option"),
        (["play", "pig"], 2, "Did you mean 'run'?"),
        (["resume"], 1, "no unfinished game"),
        (["replay", "missing.yaml"], 1, "cannot read `missing.yaml`"),
    ],
)
def test_errors_go_to_stderr_with_their_code(args, code, words):
    result = dicelang(*args)
    assert (result.code, result.out) == (code, "")
    assert words in result.err


@pytest.mark.parametrize("name", group.list_commands(None))
def test_flags_agree_across_commands(name):
    command = group.get_command(None, name)
    assert dicelang(command.name, "--help").code == 0
    flags = {flag for param in command.params for flag in param.opts}
    assert ("--set" in flags) == bool(flags & {"ruleset", "rulesets", "words"})
    assert all(param.help or param.hidden for param in command.params if param.opts[0][0] == "-")


def test_version_and_list():
    assert re.fullmatch(r"dicelang \d+\.\d+\.\d+\n", dicelang("--version").out)
    assert [game["name"] for game in dicelang("list", "--json").json["games"]] == GAMES
    assert len(GAMES) >= 31 and set(GAMES) <= set(dicelang("list").out.split())


def test_the_headline_path_means_the_bundled_game_unless_a_file_is_there():
    assert dicelang("score", "rulesets/zilch.dice", "1", "--json").json["best"] == 100
    Path("rulesets").mkdir()
    write("rulesets/zilch.dice", text_of("zilch").replace("scores 100\n", "scores 7\n"))
    assert dicelang("score", "rulesets/zilch.dice", "1", "--json").json["best"] == 7


def test_score_goes_on_after_a_bad_line():
    result = dicelang("score", "zilch", "--json", typed="1 5\nnonsense\n\n2 3")
    assert [answer.get("best") for answer in result.answers] == [150, None, 0]
    assert result.code == 1 and "line 2" in result.err


def test_the_line_protocol():
    lines = "1 5 2 3 3 6\nbank\nkeep 15\nundo\n\n"
    result = dicelang("run", "zilch", *TABLE, "--manual-dice", "--json", typed=lines)
    start, thrown, refused, kept, undone, blank = result.answers
    assert (start["awaiting"], start["dice"], start["moves"]) == ("dice", 6, [])
    assert {key: thrown[key] for key in thrown.keys() - {"view", "events"}} == {
        "ok": True,
        "error": None,
        "player": "Ann",
        "awaiting": "move",
        "dice": 0,
        "moves": ["keep 1", "keep 1 5", "keep 5"],
        "scores": {"Ann": 0, "Bo": 0},
        "winners": [],
    }
    assert not refused["ok"] and refused["error"] and refused["view"] == thrown["view"]
    assert kept["moves"] == ["roll"] and kept["view"]["table"] == {"hand": [2, 3, 3, 6], "pot": 150}
    assert undone["view"] == thrown["view"] and not blank["ok"] and result.code == 0


def test_the_protocol_at_the_end_of_a_game():
    flags = *TABLE, "--manual-dice", "--json", "--set", "target=2"
    *_, over, late = dicelang("run", "pig", *flags, typed="roll\n4\nhold\nroll").answers
    assert (over["player"], over["awaiting"], over["winners"]) == (None, None, ["Ann"])
    assert late["error"] == "the game is over"


@each_game()
def test_random_bots_play_any_game_to_its_end_on_a_pipe(name):
    bots = [f"--bot={each}=random" for each in table_of(rules_of(name), 2)]
    result = dicelang("run", name, *seated(name), *bots, "--seed", 1)
    assert result.code == 0 and re.search("wins?!|share the win!", result.out)
    assert "\x1b" not in result.out and not Path("home").exists()  # plain, and nothing saved


def test_a_game_with_real_dice_on_a_pipe():
    lines = "111555\nkeep\n\n5 2 2 3 3 4\nk; bank\n2 2 3 3 4 6"
    result = dicelang("run", "zilch", *TABLE, "--manual-dice", "--set=target=1000", typed=lines)
    wanted = ["alike 1000 + alike 500 = 1500", "Ann has 1550", "Last round!", "Zilch!", "Ann wins!"]
    assert re.search(".*".join(map(re.escape, wanted)), result.out, re.S), result.out


def test_a_refusal_follows_the_news_of_what_was_played_before_it():
    result = dicelang("run", "zilch", *TABLE, "--manual-dice", typed="111555\nkeep; bank")
    assert re.search("Ann: keep 1 1 1 5 5 5.*You cannot bank now", result.out, re.S), result.out


def test_a_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, "explain", "yacht"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_ctrl_c_ends_quietly():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*COMMAND, "run", "pig", "--json"], **pipes) as child:
        child.stdout.readline()
        child.send_signal(signal.SIGINT)
        assert child.wait(60) == 130 and b"Traceback" not in child.stderr.read()


@pytest.mark.parametrize("base", [None, *GAMES])
def test_new_writes_a_clean_playable_file(base):
    assert dicelang("new", "our game", *(["--from", base] if base else [])).code == 0
    assert dicelang("fmt", "--check", "our game.dice").code == 0
    assert dicelang("run", "our game.dice", *seated(base or "pig"), "--json").answers[0]["ok"]
    if base in (None, "zilch", "yacht", "perudo"):
        assert dicelang("check", "--strict", "our game.dice").code == 0
    if base:  # and its commented rules are sound once the marks are taken away
        text = Path("our game.dice").read_text().partition('\ngame "')[2]
        write("live.dice", 'game "' + re.sub(r"(?m)^#(?! To )", "", text))
        assert dicelang("explain", "live.dice").code == 0


def test_new_never_overwrites():
    write("mine.dice", "precious")
    result = dicelang("new", "mine")
    assert result.code == 1 and Path("mine.dice").read_text() == "precious"


def test_explain_shows_the_options_in_force_and_the_maxima():
    sheet = dicelang("explain", "zilch", "--set", "opening=300").out
    assert "at least 300" in sheet and re.search(r"Six of them +1,300 +500", sheet)
    markdown = dicelang("explain", "yacht-classic", "--markdown").out
    assert re.search(r"^\| Full house \|.*\| 28 \|$", markdown, re.M)


@each_game()
def test_the_rules_in_a_game_are_the_rule_sheet(name):
    sheet = dicelang("explain", name).out.partition("\nOptions\n")[0]
    assert sheet.startswith(rules_of(name).title)
    assert sheet in dicelang("run", name, *seated(name), "--manual-dice", typed="rules").out


@pytest.mark.parametrize(
    ("rule", "kind"),
    [
        ("before roll\n  only if pot < 9 \nbefore hold\n  only if pot < 9", "no legal move"),
        ("after roll: add 1 / (pot - 7) to score", "fault"),
    ],
)
def test_the_moves_of_a_finding_reproduce_it(rule, kind):
    result = dicelang("check", "--json", write("mine.dice", f'game "M" based on pig\n{rule}'))
    (finding,) = result.json["rulesets"][0]["findings"]
    assert (result.code, finding["kind"], finding["proved"]) == (1, kind, True)
    table = "--players", ",".join(finding["players"]), "--first", finding["players"][0]
    lines = "\n".join(finding["moves"])
    *before, last = dicelang(
        "run", "mine.dice", *table, "--manual-dice", "--json", typed=lines
    ).answers
    assert all(answer["ok"] for answer in before) and finding["message"] in last["error"]


def test_check_says_what_is_only_sampled():
    write("mine.dice", 'game "M" based on pig\nbefore hold: reset pot')
    (finding,) = dicelang("check", "--json", "mine.dice").json["rulesets"][0]["findings"]
    assert (finding["kind"], finding["proved"], finding["severity"]) == (
        "endless",
        False,
        "warning",
    )
    assert finding["moves"]


def test_an_unknown_option_for_a_file_with_no_title():
    result = dicelang("run", write("mine.dice", "players 2"), "--set", "target=5")
    assert result.code == 1 and "has no option `target`" in result.err


def test_the_help_has_every_command_under_whom_it_is_for():
    said = dicelang("--help").out.partition("To play:")[2]
    assert all(f"\n  {name} " in said for name in cli.dicelang.list_commands(None))
