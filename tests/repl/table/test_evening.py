"""Who comes and goes, slips that are taken back, rematches, and what the save keeps of them."""

import random
from contextlib import suppress
from pathlib import Path

import pytest

from dicelang.interpreter import DicelangError, IllegalMove
from dicelang.interpreter.saves import savefile
from dicelang.interpreter.saves.savefile import SaveFile
from dicelang.repl.table.host import Host
from support import rules_of

SAVE = Path("game.yaml")
TURN = "roll; 6; hold"


def hosted(name, players="Ann Bo Cy", real=True, bots=None, **options):
    rules, file = rules_of(name, **options), SaveFile.create(SAVE)
    flags = {"first": "Ann", "seed": 1, "manual_dice": real}
    return Host.start(rules, players.split(), bots or {}, file, **flags)


def resumed(host):
    host.close()
    again = Host.resume(SAVE)
    assert again.view.as_dict() == host.view.as_dict()
    assert (again.bots, again.notes, again.story()) == (host.bots, host.notes, host.story())
    return again


def version():
    return SAVE.read_text().splitlines()[0]


def test_one_who_leaves_is_out_from_the_next_round():
    host = hosted("pig")
    host.play(TURN)
    assert version() == "dicelang_save: 1"
    host.leave("ann")
    host.play(f"{TURN}; {TURN}")
    assert host.view.player == "Bo" and "Ann is out." in [event.text for event in host.story()]
    host = resumed(host)
    host.play(f"{TURN}; {TURN}")
    assert (host.view.player, version()) == ("Bo", "dicelang_save: 2")
    with pytest.raises(DicelangError, match="has left"):
        host.take_seat("Ann")


def test_a_seat_goes_to_a_bot_and_comes_back():
    host = hosted("zombies", real=False)
    host.hand_to_bot("Ann", "careful")
    host = resumed(host)
    assert host.bot_turn().level == "careful"
    host.take_seat("Ann")
    assert resumed(host).people == ["Ann", "Bo", "Cy"]


@pytest.mark.parametrize(
    ("name", "players", "why"), [("mia", "Ann Bo", "too few"), ("bunco", "Ann Bo Cy Di", "teams")]
)
def test_a_game_may_not_be_able_to_spare_a_player(name, players, why):
    with pytest.raises(DicelangError, match=why):
        hosted(name, players).leave("Ann")


def test_a_latecomer_joins_a_race_with_the_next_round():
    host = hosted("pig", "Ann Bo")
    host.play(f"{TURN}; {TURN}; {TURN}")
    host.join("Cy")
    host, turns = resumed(host), []
    for _ in range(4):
        turns.append(host.view.player)
        host.play(TURN)
    assert turns == ["Bo", "Ann", "Bo", "Cy"]
    assert resumed(host).view.scores == {"Ann": 18, "Bo": 18, "Cy": 6}


def test_a_card_game_can_be_joined_only_before_a_turn_is_missed():
    host, turn = hosted("yacht", "Ann Bo"), "11111; score aces"
    host.play(turn)
    host.join("Cy")
    host.play(turn)
    assert host.view.player == "Cy"
    host.play(turn)
    with pytest.raises(DicelangError, match="every round counts"):
        host.join("Di")


def test_nobody_joins_with_fresh_lives():
    host = hosted("six-six-six")
    host.play("111; call 666; challenge")
    with pytest.raises(DicelangError, match="go out"):
        host.join("Di")


def test_a_wrong_box_is_taken_back_by_agreement_and_the_same_dice_come():
    host = hosted("yacht", real=False)
    host.play("score yacht")
    next_throw = host.view.as_dict()["table"]
    with pytest.raises(IllegalMove):
        host.undo()
    assert host.last_move() == ("Ann", "`score yacht`", False)
    host.take_back()
    host = resumed(host)
    assert "score yacht" in host.notes[0]
    host.play("score chance")
    assert host.view.as_dict()["table"] == next_throw


def test_no_agreement_takes_back_a_look_at_hidden_dice():
    host = hosted("six-six-six", real=False)
    host.play("call 111")
    host.play("accept")
    with pytest.raises(IllegalMove, match="cannot be unseen"):
        host.take_back()


def test_a_rematch_carries_the_tally_and_passes_the_start_on():
    host = hosted("pig", "Ann Bo", target=5)
    for starter in ("Ann", "Bo", "Ann"):
        assert host.view.player == starter
        host.play(TURN)
        host = host.rematch()
    assert (host.games, host.tally) == (3, {"Ann": 2, "Bo": 1})
    assert savefile.read(SAVE).game.winners == ["Ann"]


def test_a_sealed_move_made_early_is_held_until_it_is_due():
    host = hosted("four-rows", real=False)
    host.seat("Cy").play("pass")
    host.seat("Bo").play("pass")
    assert (host.view.sealing, host.version) == (["Ann", "Bo", "Cy"], 2)
    host.seat("Ann").play("pass")
    assert (host.view.sealing, host.held) == ([], {})


@pytest.mark.parametrize("name", ["pig", "yacht", "perudo", "four-rows", "zombies", "mexico"])
def test_whatever_a_table_does_its_save_opens_as_the_same_game(name):
    host, rng = hosted(name, "Ann Bo Cy Di", real=False), random.Random(name)
    for number in range(60):
        if not host.view.awaiting:
            break
        who = rng.choice(host.view.players)
        changes = [(host.leave, who), (host.hand_to_bot, who), (host.take_seat, who)]
        change, *given = rng.choice([*changes, (host.join, f"P{number}"), (host.take_back,)])
        if rng.random() < 0.3:
            with suppress(DicelangError):
                change(*given)
        seat = host.seat(host.view.player)
        seat.play(rng.choice(seat.view.moves[-3:]))
        if number % 20 == 19:
            host = resumed(host)
    assert resumed(host).notes
