"""How soon a playable file can be played, and how long its bot thinks.

PYODIDE=FOLDER PYTHONPATH=tests python tests/benchmarks/sharing.py
"""

import os
import statistics
import tempfile
import time
from pathlib import Path

from dicelang import load
from dicelang.repl.studio.packing import playable_page
from dicelang.repl.web.room import BOT_PAUSE
from support.browsing import chromium

_TIME_THE_NEWS = """() => {
  window.times = [];
  const note = () => times.push(performance.now());
  new MutationObserver(note).observe(document.getElementById("spoken"), { childList: true });
}"""


def main():
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        path, starts = Path(folder, "zilch.html"), []
        path.write_text(playable_page(load("zilch"), Path(os.environ["PYODIDE"]), seed=1))
        for _ in range(3):
            page, start = browser.new_context().new_page(), time.perf_counter()
            page.goto(path.as_uri())
            table = page.frame_locator("#table")
            table.get_by_role("button", name="Start the game").wait_for()
            starts.append(time.perf_counter() - start)
        for name in ("Add a bot", "Remove Player", "Start the game"):
            table.get_by_role("button", name=name).click(delay=500)
        page.frames[1].evaluate(_TIME_THE_NEWS)
        page.wait_for_timeout(30_000)
        times = page.frames[1].evaluate("times")
    gaps = [(later - earlier) / 1000 for earlier, later in zip(times, times[1:], strict=False)]
    print(f"Playable after {statistics.median(starts):.1f} s.")
    print(f"A bot's move takes {statistics.median(gaps):.2f} s, with its pause of {BOT_PAUSE} s.")


if __name__ == "__main__":
    main()
