"""The command on a real pseudo-terminal of 80 by 24, read back by a terminal emulator."""

import os
import re
import time

import pexpect
import pyte
import pytest

from support import COMMAND


class Screen(pyte.Screen):
    """With an alternate screen, which pyte lacks."""

    def set_mode(self, *modes, **how):
        if 1049 in modes:
            self.put_by = {y: row.copy() for y, row in self.buffer.items()}, self.cursor.y
        super().set_mode(*modes, **how)

    def reset_mode(self, *modes, **how):
        if 1049 in modes:
            rows, self.cursor.y = self.put_by
            for y in range(self.lines):
                self.buffer[y].clear()
                self.buffer[y].update(rows.get(y, {}))
        super().reset_mode(*modes, **how)


class Window:
    def __init__(self, *args, **settings):
        env = (
            os.environ
            | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "0", "DICELANG_PACE": "0"}
            | settings
        )
        env.pop("COLUMNS", None)
        command = [*COMMAND, *map(str, args)]
        self.child = pexpect.spawn(
            command[0], command[1:], env=env, dimensions=(24, 80), encoding="utf-8"
        )
        self.screen, self.written = Screen(80, 24), ""
        self.screen.write_process_input = self.child.send
        self.stream = pyte.Stream(self.screen)

    @property
    def text(self):
        return "\n".join(row.rstrip() for row in self.screen.display)

    def sees(self, pattern):
        """Waits until the screen shows it, and returns the screen."""
        patience = time.monotonic() + 40
        while not re.search(pattern, self.text):
            assert time.monotonic() < patience, self.text
            try:
                data = self.child.read_nonblocking(65536, 1)
            except pexpect.TIMEOUT:
                continue
            except pexpect.EOF:
                pytest.fail(f"it ended without showing {pattern}:\n{self.text}")
            self.written += data
            self.stream.feed(data)
        return self.text

    def types(self, keys, pattern):
        self.child.send(keys)
        return self.sees(pattern)

    def resize(self, rows, columns):
        self.screen.resize(rows, columns)
        self.child.setwinsize(rows, columns)

    def ends(self):
        self.written += self.child.read()
        self.child.close()
        return self.child.exitstatus
