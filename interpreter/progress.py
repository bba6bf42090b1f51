"""How slow work reports on itself, and how many cores it may use."""

import os
from collections.abc import Callable

# Told what is being worked on, and how far along it is (0 to 1) if that is known.
Progress = Callable[[str, float | None], None]


def silent(what: str, done: float | None) -> None:
    """A Progress that shows nothing."""


def cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1
