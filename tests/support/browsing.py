"""Chromium, and a player who uses the page as a person does: by what is on it."""

import os
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

PHONE = {"viewport": {"width": 390, "height": 780}, "has_touch": True, "is_mobile": True}
LAPTOP = {"viewport": {"width": 1280, "height": 760}}
_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
_FLAGS += ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]  # No test leaves loopback.
_CATCH_UP = """async (stamp) => {
  const { store } = await import("./page/store.js");
  for (let tries = 0; store.table?.stamp !== stamp || store.moving; tries++) {
    if (tries > 3000) throw new Error("the page never caught up");
    await new Promise((done) => setTimeout(done, 10));
  }
}"""
# A script taps faster than a person, so the page is told that a second passes between its taps.
_UNHURRIED = """{
  let clock = 0;
  Object.defineProperty(Event.prototype, "timeStamp", { get: () => (clock += 1000) });
}"""


@contextmanager
def chromium():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=_FLAGS)


class Visitor:
    """A device of its own. `faults` gathers script errors, and breaches of the content policy."""

    def __init__(self, browser, room, device=PHONE, suffix="", hasty=False, **settings):
        self.room, self.faults = room, []
        self.context = browser.new_context(**device, **{"reduced_motion": "reduce"} | settings)
        if not hasty:
            self.context.add_init_script(_UNHURRIED)
        self.page = page = self.context.new_page()
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("console", lambda said: said.type == "error" and self.faults.append(said.text))
        page.goto(room.link + suffix)

    def button(self, name, **how):
        return self.page.get_by_role("button", name=name, **how)

    def sit(self, name):
        if self.room.keys.open_to_all:
            self.page.get_by_label("Your name").fill(name)
            self.page.keyboard.press("Enter")
        else:
            self.button(f"I am {name}").click()
        self.page.locator(".who small", has_text="you").first.wait_for(state="attached")
        return self

    def catch_up(self):
        self.page.evaluate(_CATCH_UP, self.room.match.stamp)
        return self

    def press(self, move):
        """Taps a move's button, confirms it if asked, and waits until it has been played."""
        version = self.room.match.host.version
        move.click()
        if self.page.locator("dialog[open]").count():
            self.page.locator("dialog .main").click()
        for _ in range(3000):
            if self.room.match.host.version != version:
                break
            self.page.wait_for_timeout(10)
        else:
            pytest.fail("the move was not played")
        self.page.wait_for_timeout(10)

    def play_anything(self, rng):
        """Taps dice or a cell until some move's button is ready, and presses one."""
        page = self.catch_up().page
        unpicked = page.locator("#game [aria-pressed=false]:enabled")
        ready = page.locator("#controls .play[data-move]")
        if cells := page.locator(".offer").all():
            rng.choice(cells).click()
        while not ready.count():
            unpicked.first.click()
        self.press(rng.choice(ready.all()))
