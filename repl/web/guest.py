"""The other end of the line, for `join`: taking a seat, and the line protocol for that seat.

A seat's token is kept in the user's data folder, so the same command takes the same seat again.
"""

import json
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import urlsplit

from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException
from websockets.sync.client import ClientConnection, connect

from dicelang.dsl import DicelangError
from dicelang.repl.style import emit, note
from dicelang.repl.web import keys, limits

_SCHEMES = {"http": "ws", "https": "wss"}


class Line:
    """One thread may `listen` while another makes requests."""

    def __init__(self, socket: ClientConnection, code: str, name: str) -> None:
        self._socket, self._code, self._name = socket, code, name
        self._token = keys.recall_token(code, name) if name else ""
        self._answered = threading.Event()
        self._closing = self._gone = False

    def greet(self, client: str, key: str) -> None:
        self._send("hello", client=client, name=self._name, token=self._token, key=key)

    def listen(self) -> Iterator[dict[str, Any]]:
        """Until `close`. Raises DicelangError if the table ends it."""
        try:
            while True:
                message = json.loads(self._socket.recv())
                self._keep(message.get("you", message).get("token"))
                yield message
                if message["type"] == "done":
                    if message["error"]:  # which counts against the table's limit
                        time.sleep(1 / limits.RATE)
                    self._answered.set()
        except ConnectionClosed as closed:
            if not self._closing:
                raise DicelangError(_why(closed)) from None
        except (ValueError, KeyError, AttributeError):
            raise DicelangError("what answers at that link is not a dicelang table") from None
        finally:
            self._gone = True
            self._answered.set()

    def request(self, kind: str, **fields: object) -> None:
        """Returns when all that it causes has been heard. Raises DicelangError if too long."""
        self._answered.clear()
        if not self._gone:
            self._send(kind, **fields)
            self._answered.wait()

    def close(self) -> None:
        self._closing = True
        self._socket.close()

    def _send(self, kind: str, **fields: object) -> None:
        text = json.dumps({"type": kind, **fields}, ensure_ascii=False).encode(errors="replace")
        if len(text) > limits.MESSAGE_BYTES:
            raise DicelangError(f"that is too long: a table takes {limits.MESSAGE_BYTES:,} bytes")
        with suppress(ConnectionClosed):  # `listen` says why
            self._socket.send(text.decode())

    def _keep(self, token: str | None) -> None:
        if token and token != self._token:
            self._token = token
            try:
                keys.keep_token(self._code, self._name, token)
            except OSError as error:
                note(f"warning: this seat cannot be remembered: {error.strerror}")


def _why(closed: ConnectionClosed) -> str:
    if closed.rcvd and closed.rcvd.reason:
        return closed.rcvd.reason
    return "the table has gone, or the network. Later, the same command takes the same seat"


@contextmanager
def joined(url: str, name: str, client: str) -> Iterator[Line]:
    """With no name, as an onlooker."""
    try:
        parts = urlsplit(url.strip() if "://" in url else f"http://{url.strip()}")
        address = parts._replace(scheme=_SCHEMES[parts.scheme], fragment="").geturl()
        socket = connect(address, proxy=None, compression=None, max_size=2**26, close_timeout=1)
    except InvalidStatus:
        raise DicelangError("there is no table at that link; check the whole of it") from None
    except (OSError, EOFError) as error:
        why = getattr(error, "strerror", None) or "no answer"
        raise DicelangError(f"cannot reach {parts.netloc}: {why}") from None
    except (KeyError, ValueError, WebSocketException):
        raise DicelangError(f"`{url[:80]}` is not the link to a table") from None
    with socket:
        line = Line(socket, parts.path.rpartition("/")[2], name)
        line.greet(client, parts.fragment.removeprefix("host="))
        yield line


def speak_protocol(line: Line) -> None:
    """Until the input ends. No line is read before play starts."""
    latest: dict[str, Any] = {}
    writing = threading.Lock()

    def forward() -> None:
        # Unbuffered, since Python cannot exit while a thread waits on a buffered stream.
        with suppress(OSError), open(sys.stdin.fileno(), "rb", 0, closefd=False) as lines:
            for typed in lines:
                try:
                    line.request("move", text=typed.decode("utf-8-sig", "replace").strip())
                except DicelangError as error:
                    with writing:
                        emit(latest | {"ok": False, "error": str(error), "events": []})
        line.close()

    for message in line.listen():
        if message["type"] == "answer":
            first = not latest
            with writing:
                latest = message["answer"]
                emit(latest)
            if first:
                threading.Thread(target=forward, daemon=True).start()
