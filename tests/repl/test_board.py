"""Every bundled game's position fits the window, with six players who have long names."""

import random

from dicelang.interpreter import Game
from dicelang.repl import style
from dicelang.repl.table.screen import screen_of
from dicelang.repl.terminal import board
from support import decisions, each_game, rules_of

NAMES = ["Alexandra", "Bartholomew", "Christopher", "Dominique", "Ed", "Florence"]


@each_game(lambda rules: rules.actions)
def test_a_position_fits_and_no_name_is_cut(name, monkeypatch):
    monkeypatch.setattr(style, "is_terminal", lambda _: True)
    monkeypatch.setenv("LINES", "24")
    rules = rules_of(name)
    game = Game(rules, NAMES[: rules.seating.most], seed=1)
    for move, _ in enumerate(decisions(game, random.Random(1), most=41)):
        for columns in () if move % 10 else (40, 80):
            monkeypatch.setenv("COLUMNS", str(columns))
            drawn = board.draw(screen_of(game.view(game.player)), pictures=True)
            lines = [style.render(line, colour=False) for line in drawn]
            assert max(map(style.width, lines)) < columns, "\n".join(lines)
            assert len(lines) <= 21 or columns < 80, "\n".join(lines)
            assert all(player in " ".join(lines) for player in game.players)
