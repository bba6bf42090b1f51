"""Nothing that a user gives or could want is left out in silence."""

from support import dicelang, write

SUMS = """game "Sums"
option a = 1
option b = 1
action go
  add a + b to score
  end turn
game ends after 1 round
"""
SWEEPS = "--sweep", "a=10,20", "--sweep", "b=1,2", "--json"


def test_two_sweeps_give_every_pair_of_values():
    name = write("sums.dice", SUMS)
    solved = dicelang("solve", name, "--goal", "score", *SWEEPS).json["variants"]
    right = {"a=10 b=1": 11, "a=10 b=2": 12, "a=20 b=1": 21, "a=20 b=2": 22}
    assert {each["label"]: each["value"] for each in solved} == right
    flags = "--games", "4", "--skill-games", "0", "--bots", "random"
    compared = dicelang("compare", name, *flags, *SWEEPS).json["variants"]
    assert {each["label"]: each["seats"][0]["mean"] for each in compared} == right


def test_an_advantage_of_any_seat_is_reported():
    name = write(
        "seats.dice",
        'game "Last seat"\nplayers 3\ngame has n = 0\nturn has hand = 1d6\non turn start\n'
        "  add 1 to n\n  throw hand\n"
        "  if n is 3 or (n is 1 and total(hand) <= 2): end game, me wins",
    )
    report = dicelang("simulate", name, "--seed", "1", "--skill-games", "0").out
    assert "seat 3 wins more than an equal share, and seat 2 wins less" in " ".join(report.split())


def test_a_die_that_only_lends_its_faces_is_in_use():
    rules = (
        'game "Sums"\ndie sum: 2 to 12\nturn has hand = 2d6\naction roll\n  throw hand\n'
        "  let n = total(hand)\n  add {} to score\n  end turn\ngame ends after 1 round"
    )
    for used, is_idle in ("total([n])", False), ("total([12]) + n", False), ("n", True):
        result = dicelang("check", write("sums.dice", rules.format(used)))
        assert ("never used" in result.out + result.err) == is_idle, used


def test_every_player_s_table_of_dice_is_shown_with_its_keys():
    name = write(
        "boards.dice",
        'game "Boards"\nplayers 2\nplayer has column = 0d6 for each n in 1 to 2\n'
        "turn has hand = 1d6\non turn start: throw hand\n"
        "action place n from 1 to 2\n  move hand from hand to column(n)\n  end turn",
    )
    flags = "--players", "Ann,Bo", "--first", "Ann", "--manual-dice"
    out = dicelang("run", name, *flags, typed="5\nplace 1\n6\nplace 2\n4\nplace 2\nscores\n").out
    rows = [line.split() for line in out.splitlines()]
    at = len(rows) - 1 - rows[::-1].index(["column", "Ann", "Bo"])
    assert [[word for word in row if word.isdigit()] for row in rows[at + 1 : at + 3]] == [
        ["1", "5"],
        ["2", "4", "6"],
    ]
