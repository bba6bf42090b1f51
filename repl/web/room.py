"""One table and the devices around it: who may do what, and who is told. It has no sockets.

Whoever `leads` arranges the lobby, starts games and can have a bot play for someone who is away.
Only whoever `hosts` may hand a seat to another device, since a seat holds secrets.
"""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from dicelang.dsl import DicelangError, Ruleset
from dicelang.dsl.source import fold
from dicelang.interpreter.saves.savefile import SaveFile, fresh_path
from dicelang.repl.table.host import Host
from dicelang.repl.web import offered, updates
from dicelang.repl.web.advice import Advice, BotPool, excuse
from dicelang.repl.web.keys import Keys
from dicelang.repl.web.match import Match
from dicelang.repl.web.messages import Dismissed, Message, Refused
from dicelang.repl.web.roster import Device, Roster
from dicelang.repl.web.updates import Bulletin

BOT_PAUSE, REVEAL_PAUSE = 1.1, 4.0  # seconds before a bot's move, so that people can follow
_SEATING = ("add_bot", "remove", "reseat")


class Plan(NamedTuple):
    """The first game, before it starts. `start` is as `Host.start`, with the rest filled in."""

    rules: Ruleset
    names: list[str]
    bots: dict[str, str]
    start: Callable[..., Host]


class Room:
    """`tell` is given what whoever runs the server should hear, which is never a secret."""

    _make_roster = Roster

    def __init__(
        self,
        game: Plan | Host,
        keys: Keys,
        link: str,
        tell: Callable[[str], None],
        repeatable: bool = False,
    ) -> None:
        self.keys, self.link, self._tell = keys, link, tell
        self.match: Match | None = None
        rules = game.rules if isinstance(game, Plan) else game.view.rules
        self._roster = self._make_roster(rules, keys, [], {})
        self._thinkers = BotPool(repeatable)
        self._changed = asyncio.Event()
        self._kept = self._welcome = ""
        self._start: Callable[..., Host] = (
            game.start if isinstance(game, Plan) else self._start_another
        )
        self._due = 0, 0.0  # the stamp of the position, and since when it has stood
        self._play_by(rules)
        if isinstance(game, Plan):
            self._roster.follow(game.names, game.bots)
            self._start_if_full()
        else:
            keys.restore(game)
            self._begin(game)
        self._announce()

    # ---- What the server calls

    def arrive(self, device: Device, hello: Message) -> None:
        """Raises Dismissed. With a name in its hello, a device wants that seat or nothing."""
        if hello.type != "hello":
            raise Dismissed("the first message must be `hello`")
        self._roster.admit(device, hello)
        if hello.name and device.name is None:
            try:
                self._sit(device, hello)
            except DicelangError as error:
                raise Dismissed(str(error)) from None
        if device.client != "script":
            device.send(self._welcome)
        elif device.name:
            device.send(updates.message("seat", token=self.keys.tokens[device.name]))
        self._announce(only=None if device.name or device.hosts else device)

    def depart(self, device: Device) -> None:
        if device in self._roster.devices:
            self._roster.devices.remove(device)
            if self.match:
                self.match.expect_votes_from(self._roster.present())
            if device.name or device.hosts:
                self._announce()

    def handle(self, device: Device, message: Message) -> bool:
        """Whether it was accepted. Each message gets one `done`, after all else that it causes."""
        version = self.match and self.match.host.version
        try:
            if message.type in ("hint", "odds", "review"):
                self._advise(device, message)
                return True
            if message.type != "ping":
                said = self._obey(device, message)
                self._announce(said, moved=message.type == "move")
        except DicelangError as error:
            if version != (self.match and self.match.host.version):  # by a fault, or half a line
                self._announce(but=device if device.client == "script" else None)
            if device.client == "script" and self.match:
                device.send(self._bulletin().answer(device, str(error)))
            device.send(updates.message("done", error=str(error)))
            return False
        device.send(updates.message("done", error=None))
        return True

    async def run_bots(self) -> None:
        """Until it is cancelled."""
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._changed.wait(), self._time_left())
            self._changed.clear()
            try:
                if self.match:
                    await self._bot_move(self.match)
            except Exception as error:  # the table stays open, and the next change tries again
                why = "" if self._roster.rules.hidden else f": {excuse(error)}"  # It may tell.
                self._tell(said := f"A bot cannot move{why}.")
                self._announce(said)
                self._changed.clear()
                self._due = 0, 0.0

    # ---- Requests. Each returns what the table is to be told, if anything.

    def _obey(self, device: Device, message: Message) -> str:
        if message.type == "sit":
            return self._sit(device, message)
        if message.type == "limit":
            return self._limit(device, message.seconds)
        if self.match:
            return self._in_game(self.match, device, message)
        self._in_lobby(device, message)
        return ""

    def _sit(self, device: Device, message: Message) -> str:
        roster, said = self._roster, ""
        if device.name:
            raise Refused(f"you have a seat already, as {device.name}")
        name = roster.find(message.name)
        if name and not roster.is_free(name):
            other = "choose another name, or " * self.keys.open_to_all
            raise Refused(f"{name}'s seat is taken; {other}ask whoever hosts to free it")
        if name is None:
            if not self.keys.open_to_all:
                raise Refused(f"there is no seat for `{message.name[:40]}` at this table")
            name = roster.new_name(message.name)
            if self.match:
                try:
                    said = self.match.host.join(name)
                except DicelangError as why:
                    if message.type == "hello":
                        raise
                    roster.wait(name, device)
                    return f"{why}. {name} will play in the next game."
                self.match.rewritten()
            roster.names.append(name)
        elif self.match and name in roster.bots:
            said = self.match.host.take_seat(name)
        roster.give(name, device)
        self._tell(f"{name} has taken a seat.")
        self._start_if_full()
        return said

    def _in_lobby(self, device: Device, message: Message) -> None:
        roster = self._roster
        if message.type == "leave" and device.name:
            (roster.remove if self.keys.open_to_all else roster.free)(device.name)
        elif message.type == "free" and device.hosts and not self.keys.open_to_all:
            roster.free(self._away(message.name))
        elif message.type not in (*_SEATING, "choose", "option", "real_dice", "start"):
            raise Refused("the game has not started")
        elif not self.keys.open_to_all and (message.type in _SEATING or not self.keys.earlier):
            raise Refused("the seats are fixed, and play starts when they are taken")
        elif not roster.leads(device):
            raise Refused("that is for whoever runs the table")
        elif message.type == "choose":
            self._choose(message.text, {})
        elif message.type == "option":
            self._choose(self.keys.chosen, self.keys.settings | {fold(message.name): message.text})
        elif message.type == "real_dice":
            self.keys.real_dice = message.yes
        elif message.type == "add_bot":
            roster.add_bot(message.text)
        elif message.type == "remove":
            roster.remove(roster.named(message.name))
        elif message.type == "reseat":
            roster.reseat(roster.named(message.name), message.place)
        else:
            self._begin_from_the_lobby()

    def _choose(self, key: str, settings: dict[str, str]) -> None:
        rules = offered.rules_for(self.keys.own, key, settings)
        self.keys.chosen, self.keys.settings = key, settings
        self._play_by(rules)

    def _play_by(self, rules: Ruleset) -> None:
        self._roster.play_by(rules)
        self._welcome = updates.welcome(rules, self.link, self.keys.chosen, self._games())
        for device in (each for each in self._roster.devices if each.client != "script"):
            device.send(self._welcome)

    def _games(self) -> list[dict[str, str]]:
        return offered.listing(tuple(self.keys.own.items())) if self.keys.chosen else []

    def _limit(self, device: Device, seconds: int) -> str:
        if not self._roster.leads(device):
            raise Refused("that is for whoever runs the table")
        if seconds not in range(3601):
            raise Refused("a limit is up to 3,600 seconds, or 0 for none")
        self.keys.move_seconds, self._due = int(seconds), (0, 0.0)
        if not seconds:
            return "There is no time limit."
        return f"A bot now moves for anyone who takes more than {seconds} seconds."

    def _in_game(self, match: Match, device: Device, message: Message) -> str:
        host, name = match.host, device.name
        match message.type:
            case "rematch" if self._roster.leads(device):
                self._rematch(host)
                return "A rematch!"
            case "lobby" if self._roster.leads(device):
                self._to_the_lobby(host)
                return ""
            case "free" if device.hosts:
                freed = self._away(message.name)
                self._roster.free(freed)
                return f"{freed}'s seat is free for another device."
            case "to_bot" if name and self._roster.find(message.name) == name:
                return host.hand_to_bot(name)
            case "to_bot" if self._roster.leads(device):
                return host.hand_to_bot(self._away(message.name))
            case "rematch" | "lobby" | "free" | "to_bot":
                raise Refused("that is for whoever runs the table")
            case _ if name is None:
                raise Refused("an onlooker cannot play")
            case "move":
                match.play(name, message.text, message.at, loosely=device.client == "terminal")
                return ""
            case "take_back":
                return match.take_back(name, message.at, self._roster.present())
            case "vote":
                return match.cast(name, message.yes, message.at)
            case "from_bot":
                return host.take_seat(name)
            case "leave":
                return host.leave(name)
        raise Refused("the game has started")

    def _away(self, name: str) -> str:
        name = self._roster.named(name)
        if name in self._roster.present():
            raise Refused(f"{name}'s seat is in use")
        return name

    def _advise(self, device: Device, question: Message) -> None:
        if not self.match:
            raise Refused("the game has not started")
        asked_at = self.match.stamp

        def deliver(advice: Advice) -> None:
            error = advice.exception()
            if self.match and self.match.stamp != asked_at:
                error = Refused("the game has moved on since you asked")
            if error is None:
                device.send(
                    updates.message("advice", topic=question.type, sections=advice.result())
                )
            device.send(updates.message("done", error=excuse(error) if error else None))

        self._thinkers.advise(self.match, device.name, question).add_done_callback(deliver)

    # ---- Games

    def _start_if_full(self) -> None:
        roster, keys = self._roster, self.keys
        is_waiting = not (self.match or keys.open_to_all or keys.earlier)
        if is_waiting and not any(map(roster.is_free, roster.names)):
            self._begin_from_the_lobby()

    def _begin_from_the_lobby(self) -> None:
        roster = self._roster
        if self.keys.real_dice and set(roster.names) == set(roster.bots):
            raise Refused("real dice need a person to enter them")
        host = self._start(roster.rules, roster.names, roster.bots, manual_dice=self.keys.real_dice)
        host.earlier, self._start = self.keys.earlier, self._start_another
        self._begin(host)

    def _start_another(self, rules: Ruleset, *seats: Any, manual_dice: bool) -> Host:
        file = SaveFile(fresh_path(rules.title)) if self.keys.evening else None
        start = partial(Host.start, file=file, manual_dice=manual_dice, practice=self.keys.practice)
        return start(rules, *seats)

    def _begin(self, host: Host) -> None:
        self.match = Match(host)
        self.keys.real_dice, self.keys.practice = host.manual_dice, host.practice
        for device in self._roster.devices:
            device.heard = None
        host.save()

    def _to_the_lobby(self, host: Host) -> None:
        """A game that is not over stays saved, and counts for nobody. Those who left it go."""
        roster, keys = self._roster, self.keys
        host.close()
        self.match, keys.held = None, {}
        keys.earlier = host.results + [[]] * bool(host.view.awaiting)
        for name in host.leavers if keys.open_to_all else ():
            roster.remove(name)
        for name in roster.present():  # They have their seats back from any bots.
            roster.bots.pop(name, None)
        roster.seat_the_waiting()

    def _rematch(self, host: Host) -> None:
        if host.view.awaiting and not host.view.stopped:
            raise Refused("this game is not over")
        try:
            sequel = host.rematch(list(self.keys.waiting))
            self._roster.seat_the_waiting()
        except DicelangError:  # as when the teams would be uneven; they go on waiting
            sequel = host.rematch()
        self._begin(sequel)

    def _time_left(self) -> float | None:
        """Return how long the person who is to move still has, if there is a limit."""
        match, view = self.match, self.match and self.match.host.view
        if not (match and view and self.keys.move_seconds) or match.vote or view.stopped:
            return None
        if self._due[0] != match.stamp:
            self._due = match.stamp, time.monotonic()
        if view.awaiting != "move" or view.player not in match.host.people:
            return None
        return max(0.0, self._due[1] + self.keys.move_seconds - time.monotonic())

    async def _bot_move(self, match: Match) -> None:
        await self._thinkers.prepare(match.host)
        is_late = self._time_left() == 0
        turn = match.host.bot_turn(standing_in=is_late)
        if turn is None or match.vote or match is not self.match:
            return
        pause = asyncio.sleep(0 if is_late else self._pause(match))
        move, _ = await asyncio.gather(self._thinkers.move(turn), pause)
        if match is self.match and not match.vote and match.play_for_bot(turn, move):
            late = f"Time is up, so a bot moved for {turn.view.name}."
            self._announce(late * is_late, moved=True)

    def _pause(self, match: Match) -> float:
        if match.host.view.sealing or {each.client for each in self._roster.devices} == {"script"}:
            return 0
        return REVEAL_PAUSE if match.reveal and match.reveal.id == match.stamp else BOT_PAUSE

    # ---- Telling

    def _announce(
        self,
        said: str = "",
        *,
        moved: bool = False,
        only: Device | None = None,
        but: Device | None = None,
    ) -> None:
        """A script hears only of the game itself. Nothing is sent before it is on the disk."""
        match = self.match
        if match:
            self._roster.follow(match.host.view.players, match.host.bots)
            for notice in match.host.take_notices():
                self._tell(notice)
        self._keep(match.host if match else None)
        bulletin, note = self._bulletin(), updates.message("note", text=said)
        for device in [only] if only else self._roster.devices:
            if device.client != "script":
                device.send(bulletin.state(device))
                if said:
                    device.send(note)
            elif match and device is not but and (moved or bulletin.is_news_to(device)):
                device.send(bulletin.answer(device))
        self._changed.set()

    def _bulletin(self) -> Bulletin:
        return Bulletin(self._roster, self.keys, self.match)

    def _keep(self, host: Host | None) -> None:
        """Write the keys, if they have changed."""
        keys, roster = self.keys, self._roster
        if host:
            keys.note(host)
        keys.save = str(host.path.absolute()) if host and host.path else ""
        keys.seats = {name: roster.bots.get(name, "") for name in roster.names}
        if self._kept != (now := repr(keys)):
            self._kept = now
            try:
                keys.write()
            except OSError as error:
                self._tell(f"warning: the link and seats cannot be saved: {error.strerror}")
