"""The process behind a `Background` bot.

It reads (level, recipe, seats), makes that bot, and writes its aim. Then it answers each (method,
the fields of a view, further arguments). It stops at once when its input ends, even in the middle
of a solve, so that it cannot outlive a game that was killed.
"""

import os
import pickle
import sys
import threading
from contextlib import suppress
from queue import SimpleQueue
from typing import Any

from dicelang.dsl.diagnostics import DicelangError
from dicelang.dsl.loader import build
from dicelang.interpreter.bots.making import make_bot
from dicelang.interpreter.engine.view import View


def _listen(questions: SimpleQueue[Any]) -> None:
    with suppress(OSError, EOFError, pickle.UnpicklingError):
        while True:
            questions.put(pickle.load(sys.stdin.buffer))
    os._exit(0)


def serve() -> None:
    questions: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(target=_listen, args=[questions], daemon=True).start()
    output, sys.stdout = sys.stdout.buffer, sys.stderr
    level, recipe, seats = questions.get()
    rules = build(recipe)
    bot = make_bot(level, rules, seats)
    answer: object = bot.aim
    while True:
        pickle.dump(answer, output)
        output.flush()
        method, seen, *more = questions.get()
        try:
            answer = getattr(bot, method)(View(rules, **seen), *more)
        except DicelangError:  # a fault in the rules, which the game itself will report
            answer = None


if __name__ == "__main__":
    try:
        serve()
    finally:
        os._exit(1)  # without waiting for the thread that reads
