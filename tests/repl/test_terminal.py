"""The REPL through a real pseudo-terminal of 80 by 24, read back by a terminal emulator."""

import re
import signal

import pytest

from dicelang.interpreter import Game
from dicelang.repl.terminal.setup import read_seats
from support import dicelang, rules_of
from support.window import Window

TABLE = "--players", "Ann,Bo", "--first", "Ann", "--seed", 3  # with a seed, no bot is got ready
PRIVATE = re.compile(r"\x1b\[\?1049h.*?\x1b\[\?1049l", re.S)


@pytest.fixture
def window():
    opened = []
    yield lambda *args, **settings: opened.append(Window(*args, **settings)) or opened[-1]
    for each in opened:
        each.child.close(force=True)


def test_with_no_flags_it_shows_the_rules_asks_who_plays_and_throws_for_the_start(window):
    zilch = window("run", "rulesets/zilch.dice", "--seed", 1)
    assert "keep DICE" in zilch.sees("Names")
    zilch.types("Ann, ann\r", "two players are called")
    zilch.types("Ann, Bo\r", "help, hint")
    assert re.search("(Ann|Bo) starts", zilch.written)
    zilch.child.send("quit\r")
    assert zilch.ends() == 0 and "dicelang resume" in zilch.written


@pytest.mark.parametrize("bot", [", bot", " computer", " and Bot", " and a bot", ", the computer"])
def test_ways_to_ask_for_a_bot(bot):
    assert read_seats(rules_of("pig"), f"Ann{bot}=random") == (["Ann", "Bot"], {"Bot": "random"})


def test_completion_history_toolbar_and_enter(window):
    zilch = window("run", "zilch", *TABLE, "--manual-dice")
    zilch.sees("help, hint")
    screen = zilch.types("1 5 2 3 3 6\r", r"Ann: keep.*help, hint")
    assert screen.count("●") == 1 + 5 + 2 + 3 + 3 + 6 and re.search(r"keep 1 5 +150", screen)
    zilch.types("ke", "set scoring dice aside")
    zilch.types("\t", "Ann> keep")
    zilch.types("5\r", r"Ann: roll \(Enter\)")
    zilch.types("\x1b[A", r"(?s)Ann> keep 5.*Ann> keep 5")
    zilch.types("\x15\r", "Ann: roll\n")


def test_ascii_and_no_colour(window):
    plain = window(
        "run", "yacht", "--players", "Ann", "--seed", 1, DICELANG_ASCII="1", NO_COLOR="1"
    )
    plain.sees("help, hint")
    assert plain.written.isascii() and "+-------+" in plain.text
    assert not re.search(r"\x1b\[[\d;]*\b(3\d|4\d|10\d)\b[\d;]*m", plain.written)
    usual = window("run", "yacht", "--players", "Ann", "--seed", 1)
    usual.sees("help, hint")
    assert "\x1b[30;107m" in usual.written


def test_no_secret_outlives_a_hand_over(window):
    twin = Game(rules_of("six-six-six"), ["Ann", "Bo"], seed=3, first="Ann")
    dice = " ".join(sorted(twin.steps[0].text.split(), reverse=True))
    cup = window("run", "six-six-six", *TABLE)
    assert "●" not in cup.sees("Ann, press Enter")
    assert dice in cup.types("\r", "Ann: call.*help, hint")
    screen = cup.types("call 111\r", "Bo: accept.*help, hint")  # he knows no more than the table
    assert dice not in screen and "●" not in screen and "Ann's call: 111" in screen
    assert dice not in cup.types("accept\r", "Bo, press Enter")
    assert dice in cup.types("\r", "Bo: call.*help, hint")
    cup.types(f"reroll {dice[0]}\r", r"Bo: call  \|")
    cup.types("call 211\r", "Ann: accept.*help, hint")
    cup.types("odds total(cup)\r", "Ann, press Enter")  # she remembers what she saw
    cup.types("\r", "put this away")
    cup.types("\r", "Ann: accept.*help, hint")
    screen = cup.types("\x1b[A\x1b[A\x1b[A!", r"Ann> odds total\(cup\)!")  # and no private line
    assert f"reroll {dice[0]} " not in screen.replace("reroll 1 die", "") and "●" not in screen
    cup.child.send("\x03")
    assert cup.ends() == 130
    lasting = PRIVATE.sub("", cup.written)  # all that can be scrolled back to
    assert "Ann, press Enter" in lasting and dice not in lasting and "●" not in lasting


def test_a_word_typed_at_a_hand_over_shows_nobodys_dice(window):
    perudo = window("run", "perudo", *TABLE)
    perudo.sees("Ann, press Enter")
    perudo.types("\r", "Ann: bid.*help, hint")
    perudo.types("bid 9 6\r", "Bo, press Enter")
    perudo.types("oops\r", "Bo, press just Enter")
    assert "Took back" in perudo.types("undo\r", "Ann, press Enter")
    assert "Bo's cup" not in perudo.written
    perudo.types("\r", "Ann: bid.*help, hint")
    perudo.types("undo\r", "Ann, press Enter")  # there is nothing more to take back
    assert "●" in perudo.types("\r", "Ann: bid.*help, hint")


@pytest.mark.parametrize("stop", ["\x03", "\x04", signal.SIGHUP, signal.SIGKILL])
def test_a_game_goes_on_however_it_was_stopped(window, stop):
    pig = window("run", "pig", *TABLE, "--manual-dice")
    pig.sees("help, hint")
    pig.types("roll; 6; hold\r", "Bo> ?\n")
    pig.child.send(stop) if isinstance(stop, str) else pig.child.kill(stop)
    pig.ends()
    assert "Traceback" not in pig.written
    assert dicelang("resume", "--json").answers[0]["scores"] == {"Ann": 6, "Bo": 0}


def test_a_game_with_no_decisions_waits_for_people(window):
    game = window("run", "drop-dead", "--players", "Ann", "--seed", 1)
    assert "Ann throws" not in game.sees("Ann, press Enter to throw")
    game.types("\r", "●")


def test_a_game_against_a_bot_ends_with_a_review(window):
    pig = window("run", "pig", *TABLE, "--bot", "Bo=best", "--manual-dice", "--set", "target=10")
    pig.sees("help, hint")
    pig.types("roll; 6; hold\r", "Bo throws 1 die> ?\n")
    pig.types("1\r", r"(?s)Bo scores nothing.*Ann> ?\n")
    pig.types("roll; 5; hold\r", r"(?s)Ann wins!.*who was lucky")
    pig.types("v\r", r"(?s)who was lucky.*hold.*q quit")
    pig.child.send("q\r")
    assert pig.ends() == 0


def test_a_reveal_has_the_public_screen_to_itself(window):
    twin = Game(rules_of("liars-dice"), ["Ann", "Bo"], seed=3, first="Ann")
    twin.play("bid 10 6")
    twin.play("challenge")
    old, new = [step.text for step in twin.steps[:2]], [step.text for step in twin.steps[-2:]]
    cups = window("run", "liars-dice", *TABLE)
    cups.sees("Ann, press Enter")
    cups.types("\r", "Ann: bid.*help, hint")
    cups.types("bid ten sixes\r", "Bo, press Enter")
    assert "Ann's bid: ten 6s" in cups.types("\r", "Bo: challenge.*help, hint")
    screen = cups.types("\r", r"(?s)the cups hold.*Ann, press Enter")
    assert all(dice in screen for dice in old) and not any(dice in screen for dice in new)


def test_sealed_moves_are_typed_in_private_and_shown_together(window):
    rows = window("run", "four-rows", *TABLE)
    assert "●" in rows.sees("Ann, press Enter")  # the throw itself is everyone's
    rows.types("\r", "Ann: cross.*help, hint")
    assert "cross red" not in rows.types("cross red\r", "Bo, press Enter")
    assert "Ann: cross" not in rows.types("\r", "Bo: cross.*help, hint")
    rows.types("pass\r", "Ann: combine.*help, hint")
    assert re.search(r"Ann: cross red\s+Bo: pass", PRIVATE.sub("", rows.written))


SIX_AT_YACHT = """\
Alexandra throws 3 3 3 5 5.
                Alexandra  Bartholomew   Cy   Di   Ed  Flo
aces                   (0)           .    .    .    .    .
twos                   (0)           .    .    .    .    .
threes                 (9)           .    .    .    .    .
fours                  (0)           .    .    .    .    .
fives                 (10)           .    .    .    .    .
sixes                  (0)           .    .    .    .    .
chance                (19)           .    .    .    .    .
four of a kind         (0)           .    .    .    .    .
full house            (25)           .    .    .    .    .
little straight        (0)           .    .    .    .    .
big straight           (0)           .    .    .    .    .
yacht                  (0)           .    .    .    .    .
total                   0            0    0    0    0    0
╭───────╮ ╭───────╮ ╭───────╮ ╭───────╮ ╭───────╮
│     ● │ │     ● │ │     ● │ │ ●   ● │ │ ●   ● │
│   ●   │ │   ●   │ │   ●   │ │   ●   │ │   ●   │
│ ●     │ │ ●     │ │ ●     │ │ ●   ● │ │ ●   ● │
╰───────╯ ╰───────╯ ╰───────╯ ╰───────╯ ╰───────╯
Reroll: 2 left
Alexandra>
 Alexandra  |  Alexandra 0, Bartholomew 0, Cy 0, Di 0, Ed 0, Flo 0"""
SIX_IN_A_SMALL_WINDOW = """\
       Alexandra                    Alexandra
aces          (0)   four of a kind         (0)
twos          (0)   full house            (25)
threes        (9)   little straight        (0)
fours         (0)   big straight           (0)
fives        (10)   yacht                  (0)
sixes         (0)   total                   0
chance       (19)
Alexandra 0   Bartholomew 0   Cy 0   Di 0   Ed 0
Flo 0
hand: 3 3 3 5 5
Reroll: 2 left
Alexandra> sc
"""


def test_six_players_fit_and_a_smaller_window_is_drawn_again(window):
    six = "--players", "Alexandra,Bartholomew,Cy,Di,Ed,Flo", "--first", "Alexandra"
    yacht = window("run", "yacht", *six, "--manual-dice", "--seed", 1)
    yacht.sees("Alexandra throws 5 dice>")
    assert yacht.types("33355\r", "(?s)Reroll: 2 left.*Flo 0").endswith(SIX_AT_YACHT)
    yacht.types("sc", "Alexandra> sc")
    yacht.resize(16, 50)
    assert SIX_IN_A_SMALL_WINDOW in yacht.sees(r"(?s)hand: 3.*Alexandra> sc")


def test_a_slip_is_questioned_and_can_be_taken_back_by_agreement(window):
    yacht = window("run", "yacht", *TABLE)
    yacht.sees("help, hint")
    yacht.types("score yacht\r", r"0 in yacht, and you can still throw.\n.*y/N")
    yacht.types("\r", r"y/N\) *\nAnn>")
    yacht.types("yacht\r", r"Ann> yacht\n.*\n.*y/N")
    yacht.types("y\r", "Bo: reroll.*help, hint")
    yacht.types("undo\r", "Does the table agree")
    assert re.search(r"yacht +\(0\)", yacht.types("y\r", "Ann: reroll.*help, hint"))
    assert "agreed to take back Ann's `score yacht`" in dicelang("replay", "yacht").out


def test_a_key_skips_a_bots_pause_and_is_no_move(window):
    yacht = window("run", "yacht", *TABLE, "--bot", "Bo=random", DICELANG_PACE="600")
    yacht.sees("help, hint")
    assert "Bo: " not in yacht.types("score chance\r", r"(?s)Bo throws.*any key skips")
    yacht.types("reroll all\r", r"(?s)Bo scores.*Ann: reroll.*help, hint")
    yacht.child.send("quit\r")
    assert yacht.ends() == 0 and "Ann: reroll " not in dicelang("replay", "yacht").out


def test_a_rematch_is_asked_for_and_keeps_a_tally(window):
    pig = window("run", "pig", *TABLE, "--manual-dice", "--set", "target=5")
    pig.sees("help, hint")
    pig.types("6; hold\r", r"(?s)Ann wins.*r rematch")
    pig.types("roll\r", "The game is over")
    pig.types("r\r", r"(?s)Game 2.*Bo: roll.*help, hint")
    pig.types("5; hold\r", r"(?s)Wins after 2 games: Ann 1, Bo 1.*q quit")
    pig.types("u\r", r"(?s)Took back `hold`.*Bo: roll, hold")
    pig.types("hold\r", r"(?s)Bo> hold.*Wins after 2 games: Ann 1, Bo 1.*q quit")
    pig.child.send("\x04")
    assert pig.ends() == 0


def test_the_menu_sets_up_a_game_remembers_the_table_and_goes_on(window):
    menu = window()
    menu.sees("balut")
    menu.types("bluffing-is-no-game\r", "not a file|no file|no such|No such|bundled")
    menu.types("pig\r", "Enter to go on")
    menu.types("back\r", "Arrows choose")
    menu.types("drop\r", "Enter to go on")
    menu.types("real\r", "real dice are ON")
    menu.types("\r", "Names")
    menu.types("Ann, Bo\r", "Ann throws 1 die for who starts>")
    menu.child.send("quit\r")
    assert menu.ends() == 0
    menu = window()
    screen = menu.sees("Enter to go on with the latest")
    assert re.search(r"1 +Drop Dead, round 1: Ann 0, Bo 0", screen) and "with Ann, Bo" in screen
    menu.types("\r", "Ann throws 1 die for who starts>")
