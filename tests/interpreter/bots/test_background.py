"""Bots that get ready in another process: they answer meanwhile, and leave nothing behind."""

import gc
import subprocess
import sys

from dicelang.interpreter.bots import background, make_bot
from support import rules_of, typed_game

COLD_START = """
import sys
from dicelang.interpreter import Game, load
from dicelang.interpreter.bots import make_bot
game = Game(load("zilch"), ["Ann", "Bo"], seed=1)
bot, view = make_bot("best", game.rules, 2, wait=False), game.view(game.player)
print(bot.move(view) in view.moves, bot.ready, "numba" in sys.modules, bot.advise(view, 0).note)
"""


def test_with_an_empty_cache_it_answers_without_the_compiler_and_says_so(folder, monkeypatch):
    monkeypatch.setenv("DICELANG_CACHE", str(folder / "empty"))
    done = subprocess.run([sys.executable, "-c", COLD_START], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith("True False False This is a quick guess")


def test_once_ready_it_is_the_real_bot_until_its_process_is_lost(monkeypatch):
    monkeypatch.setattr(background, "_PATIENCE", 60)
    rules = rules_of("zilch", target=2000)
    view = typed_game(rules, "1 1 5 2 3 4").view("Ann")
    real, bot = make_bot("casual", rules, 2), make_bot("casual", rules, 2, wait=False)
    assert bot.wait() and bot.aim == real.aim
    assert bot.advise(view, 3) == real.advise(view, 3) and bot.move(view, 3) == real.move(view, 3)

    monkeypatch.setattr(background, "_PATIENCE", 0)
    assert "needs longer" in bot.advise(view, 4).note
    monkeypatch.setattr(background, "_PATIENCE", 60)
    later = next(advice for advice in iter(lambda: bot.advise(view, 5), None) if not advice.note)
    assert later == real.advise(view, 5) != real.advise(view, 4)

    monkeypatch.setattr(background, "_PATIENCE", 0.1)
    bot._child.end()
    assert bot.move(view, 3) in view.moves and bot.advise(view, 3).note


def test_its_processes_end_when_it_is_dropped():
    bot = make_bot("best", rules_of("pig"), 2, wait=False)
    processes = [bot._child._process, bot._casual._child._process]
    assert [process.poll() for process in processes] == [None, None]
    del bot
    gc.collect()
    assert None not in [process.poll() for process in processes]
