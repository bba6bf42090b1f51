"""The host, its seats and the model of the screen, as a table of several devices uses them."""

import pytest

from dicelang.interpreter import IllegalMove, loads
from dicelang.repl.table.host import Host
from dicelang.repl.table.model import Cell
from dicelang.repl.table.screen import screen_of
from support import rules_of, typed_game


def hosted(name, bots=None, **flags):
    return Host.start(rules_of(name), ["Ann", "Bo"], bots or {}, first="Ann", seed=1, **flags)


def test_a_seat_makes_and_takes_back_only_its_own_moves():
    host = hosted("liars-dice")
    ann, bo, onlooker = host.seat("ann"), host.seat("Bo"), host.seat()
    for seat, line in ((bo, "bid 1 2"), (onlooker, "bid 1 2"), (ann, "bid 1 2; bid 2 2")):
        with pytest.raises(IllegalMove):
            seat.play(line)
    assert host.version == 0
    ann.play("bid 1 2")
    with pytest.raises(IllegalMove, match="Ann's"):
        bo.undo()
    assert (ann.undo(), host.view.player, host.version) == ("Ann's move", "Ann", 2)


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("hold", "Allowed only if the running total is at least 10."),
        ("3", "Allowed only if the chosen amount is more than 4; the lowest that would do is "),
        ("grow 9; grow", "You may do this at most once in a turn."),
        ("cash", "Your first “cash” of the game is allowed only if the running total is 7."),
        ("boast", "not yet"),
    ],
)
def test_a_rule_with_no_reason_of_its_own_is_told_in_the_sheets_words(typed, why):
    rules = loads("""
game "Terse"
turn has running_total = 0
threshold opened: running_total is 7 unlocks cash
action grow amount from 1 to 9
  at most 1 per turn
  only if amount > 4
  add amount to running_total
action hold
  only if running_total >= 10
  end turn
action boast
  only if score > 0 else "not yet"
  end turn
action cash: end turn
action wait: end turn
""")
    host, (*before, last) = Host.start(rules, ["Ann"], {}), typed.split("; ")
    for line in before:
        host.play(line)
    with pytest.raises(IllegalMove) as refused:
        host.play(last, loosely=True)
    assert str(refused.value).startswith(why)


def test_nobody_moves_for_a_bot():
    with pytest.raises(IllegalMove, match="for Bo to play"):
        hosted("liars-dice", {"Bo": "random"}).play("bid 1 2; challenge")


def test_a_bot_thinks_elsewhere_and_a_stale_answer_is_dropped():
    host = hosted("liars-dice", {"Bo": "random"})
    assert host.bot_turn() is None
    host.play("bid 1 2")
    stale = host.bot_turn()
    assert stale.view == host.seat("Bo").view
    host.undo()
    host.play("bid 1 3")
    assert not host.play_for_bot(stale, "challenge")
    assert host.play_for_bot(host.bot_turn(), "bid 2 3")
    assert "Bo: bid 2 3" in [event.text for event in host.seat().news()]


def test_a_dice_picker_knows_its_panel_and_what_each_pick_is_worth():
    screen = screen_of(typed_game("zilch", "1 5 2 3 3 6").view("Ann"))
    (keep,) = screen.offers
    assert keep.pickers[0].options == ["1", "5"]
    assert [die.pips for die in screen.panels[keep.pickers[0].panel].dice] == [1, 2, 3, 3, 5, 6]
    worth = {tuple(move.picks[0]): move.points for move in keep.moves}
    assert worth == {("1",): 100, ("5",): 50, ("1", "5"): 150}


def test_a_card_offers_its_open_boxes_to_the_mover_alone():
    game = typed_game("yacht", "3 3 3 5 5")
    rows = [{r.title: r.cells for r in screen_of(game.view(n)).grids[0].rows} for n in game.players]
    assert rows[0]["threes"] == [Cell("offer", "9", "score threes"), Cell("open")]
    assert rows[1]["threes"] == [Cell("open")] * 2


def test_a_bid_picker_offers_only_legal_bids():
    game = typed_game("liars-dice", "1 1 2 3 4; 5 5 6 6 6; bid 10 4")
    bid, challenge = screen_of(game.view("Bo")).offers
    assert [(each.kind, each.options) for each in bid.pickers] == [
        ("one", ["10"]),
        ("one", ["5", "6"]),
    ]
    assert [move.text for move in challenge.moves] == ["challenge"]
