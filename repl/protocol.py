"""The line protocol: one JSON object at the start, and one for each line of input."""

import sys
from dataclasses import asdict
from typing import Any

from dicelang.dsl import DicelangError
from dicelang.interpreter.engine.view import View
from dicelang.interpreter.play.seat import Seat
from dicelang.repl.bots import Bots
from dicelang.repl.style import emit, note
from dicelang.repl.table.host import Host


def answer(seat: Seat, since: int, error: str | None = None) -> dict[str, Any]:
    view = seat.view
    return {
        "ok": error is None,
        "error": error,
        "player": view.player,
        "awaiting": view.awaiting,
        "dice": view.dice,
        "moves": view.moves,
        "scores": view.scores,
        "winners": view.winners,
        "view": view.as_dict(),
        "events": [asdict(event) for event in seat.news(since)],
        **({"due": _due(view)} if view.awaiting == "dice" else {}),
        **({"stopped": view.stopped} if view.stopped else {}),
    }


def _due(view: View) -> dict[str, Any]:
    place = view.due_place and view.due_place.name
    return {"place": place, "drawn": view.drawing, "kinds": list(view.due_kinds)}


def serve(host: Host, only: str | None) -> None:
    """With `only`, every answer is what that player may know."""
    bots, error = Bots(), None
    heard: dict[str | None, int] = {}  # each listener gets all of their news, once
    while True:
        heard = {name: min(clock, host.seat().clock) for name, clock in heard.items()}  # undo
        while bots.move(host):
            pass
        note(*host.take_notices())
        seat = host.seat(only or host.view.player)
        listener = seat.name if host.view.rules.hidden else None
        emit(answer(seat, heard.get(listener, 0), error))
        heard[listener] = heard[None] = seat.clock
        line = sys.stdin.readline()
        if not line:
            return
        error = _take(host, line.strip().lstrip("\ufeff"), only)


def _take(host: Host, line: str, only: str | None) -> str | None:
    try:
        if line.lower() == "undo" and all(
            a.name.lower() != "undo" for a in host.view.rules.actions
        ):
            host.undo()
        else:
            host.play(line, only)
    except DicelangError as error:
        return str(error)
    return None
