"""The secrets that let devices in, and the files that keep them for another day.

They are kept beside the save and not in it, so that a save can be passed around.
"""

import hashlib
import json
import os
import secrets
import tempfile
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from itertools import chain
from pathlib import Path

from dicelang.dsl import DicelangError
from dicelang.dsl.source import fold
from dicelang.interpreter.saves import savefile
from dicelang.repl.table.host import Host

_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that can be misread, as a link may be typed


def new_secret() -> str:
    """99 random bits."""
    return "".join(secrets.choice(_LETTERS) for _ in range(20))


def matches(given: str, secret: str | None) -> bool:
    """In a time that does not tell how much of it was right."""
    return bool(secret) and secrets.compare_digest(given.encode(), str(secret).encode())


@dataclass
class Keys:
    """All that a hosted game needs to go on, besides its save."""

    code: str = field(default_factory=new_secret)  # in the link
    host_key: str = field(default_factory=new_secret)
    bind: str = ""
    port: int = 0
    url: str = ""  # of a proxy
    open_to_all: bool = False  # or only to the players who were named at the start
    tokens: dict[str, str] = field(default_factory=dict)  # by player; empty for a freed seat
    held: dict[str, str] = field(default_factory=dict)  # sealed moves that are not due yet
    held_until: int = 0  # the game's clock when the last of those will have been made
    earlier: list[list[str]] = field(default_factory=list)  # the winners of the games before
    sequel: str = ""  # the save of the rematch, if there was one

    def note(self, host: Host) -> None:
        """Take from a game what its save leaves out."""
        self.held, self.earlier = host.held, host.earlier
        self.held_until = _end_of_sealing(host) if self.held else 0

    def restore(self, host: Host) -> None:
        """Give that back to the resumed game, which may be a move ahead of this file."""
        host.earlier = self.earlier
        if self.held_until == _end_of_sealing(host):
            for name, move in self.held.items():
                if name in host.view.sealing:
                    host.seat(name).play(move)

    def write(self, save: Path) -> None:
        _write_privately(_beside(save), json.dumps(asdict(self)))

    @classmethod
    def read(cls, save: Path) -> "Keys":
        """New ones, if that game has not been hosted before."""
        path, fresh = _beside(save), cls()
        try:
            keys = cls(**json.loads(path.read_bytes()))
            sound = all(type(value) is type(getattr(fresh, n)) for n, value in vars(keys).items())
            sound = sound and keys._is_sound()
        except FileNotFoundError:
            return fresh
        except OSError as error:
            raise DicelangError(f"cannot read `{path}`: {error.strerror}") from None
        except (ValueError, TypeError, RecursionError):
            sound = False
        if not sound:
            raise DicelangError(f"`{path}` is damaged. Delete it to go on with a new link")
        return keys

    def _is_sound(self) -> bool:
        texts = [*self.tokens.values(), *self.held.values(), *chain(*self.earlier)]
        return (
            self.code.isalnum()
            and self.port in range(2**16)
            and all(isinstance(text, str) for text in texts)
            and all(isinstance(winners, list) for winners in self.earlier)
        )


def latest(save: Path) -> Path:
    """The last of the rematches that began with this game."""
    seen = {save}
    while (sequel := Path(Keys.read(save).sequel)).is_file() and sequel not in seen:
        save = sequel
        seen.add(save)
    return save


def _end_of_sealing(host: Host) -> int:
    return host.seat().clock + len(host.view.sealing)


def _beside(save: Path) -> Path:
    return Path(f"{save}.keys")


# ---- At a guest's terminal


def recall_token(code: str, name: str) -> str:
    with suppress(OSError, ValueError):
        return _token_file(code, name).read_text("ascii")[:100]
    return ""


def keep_token(code: str, name: str, token: str) -> None:
    """Raises OSError."""
    _write_privately(_token_file(code, name), token)


def _token_file(code: str, name: str) -> Path:
    digest = hashlib.sha256(ascii((code, fold(" ".join(name.split())))).encode()).hexdigest()
    return savefile.folder().parent / "seats" / digest[:32]


def _write_privately(path: Path, text: str) -> None:
    """Whole or not at all, and readable by its owner alone."""
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=".dicelang-")
    try:
        with os.fdopen(descriptor, "w", encoding="ascii") as file:
            file.write(text)
            file.flush()
            os.fsync(descriptor)
        os.replace(name, path)
    except OSError:
        os.unlink(name)
        raise
