"""One table and the devices around it: who may do what, and who is told. It has no sockets.

Whoever `leads` arranges the lobby and starts games. Only whoever `hosts` may touch another's seat
once there is a game, since a seat holds secrets.
"""

import asyncio
from collections.abc import Callable
from typing import NamedTuple

from dicelang.dsl import DicelangError, Ruleset
from dicelang.repl.table.host import Host
from dicelang.repl.web import updates
from dicelang.repl.web.advice import Advice, BotPool, excuse
from dicelang.repl.web.keys import Keys
from dicelang.repl.web.match import Match
from dicelang.repl.web.messages import Dismissed, Message, Refused
from dicelang.repl.web.roster import Device, Roster
from dicelang.repl.web.updates import Bulletin

BOT_PAUSE, REVEAL_PAUSE = 1.1, 4.0  # seconds before a bot's move, so that people can follow


class Plan(NamedTuple):
    """A game that is yet to start: `start` makes it from the names and the bots' levels."""

    rules: Ruleset
    names: list[str]
    bots: dict[str, str]
    start: Callable[[list[str], dict[str, str]], Host]


class Room:
    """`tell` is given what whoever runs the server should hear, which is never a secret."""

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
        self._rules = game.rules if isinstance(game, Plan) else game.view.rules
        self._roster = Roster(self._rules, keys, [], {})
        self._welcome = updates.welcome(self._rules, link)
        self._thinkers = BotPool(repeatable)
        self._changed = asyncio.Event()
        self._kept = ""
        if isinstance(game, Plan):
            self._plan = game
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
            await self._changed.wait()
            self._changed.clear()
            try:
                if self.match:
                    await self._bot_move(self.match)
            except Exception as error:  # the table stays open, and the next change tries again
                why = "" if self._rules.hidden else f": {excuse(error)}"  # it may tell of its dice
                self._tell(said := f"A bot cannot move{why}.")
                self._announce(said)
                self._changed.clear()

    # ---- Requests. Each returns what the table is to be told, if anything.

    def _obey(self, device: Device, message: Message) -> str:
        if message.type == "sit":
            return self._sit(device, message)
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
            raise Refused(f"{name}'s seat is taken; whoever hosts can free it")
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
        elif message.type not in ("add_bot", "remove", "reseat", "start"):
            raise Refused("the game has not started")
        elif not self.keys.open_to_all:
            raise Refused("the seats are fixed, and play starts when they are taken")
        elif not roster.leads(device):
            raise Refused("that is for whoever runs the table")
        elif message.type == "add_bot":
            roster.add_bot(message.text)
        elif message.type == "remove":
            roster.remove(roster.named(message.name))
        elif message.type == "reseat":
            roster.reseat(roster.named(message.name), message.place)
        else:
            self._begin(self._plan.start(roster.names, roster.bots))

    def _in_game(self, match: Match, device: Device, message: Message) -> str:
        host, name = match.host, device.name
        match message.type:
            case "rematch" if self._roster.leads(device):
                self._rematch(host)
                return "A rematch!"
            case "free" if device.hosts:
                freed = self._away(message.name)
                self._roster.free(freed)
                return f"{freed}'s seat is free for another device."
            case "to_bot" if name and self._roster.find(message.name) == name:
                return host.hand_to_bot(name)
            case "to_bot" if device.hosts:
                return host.hand_to_bot(self._away(message.name))
            case "rematch" | "free" | "to_bot":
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
        roster = self._roster
        if not (self.match or self.keys.open_to_all or any(map(roster.is_free, roster.names))):
            self._begin(self._plan.start(roster.names, roster.bots))

    def _begin(self, host: Host) -> None:
        self.match, self._kept = Match(host), ""
        for device in self._roster.devices:
            device.heard = None
        host.save()

    def _rematch(self, host: Host) -> None:
        if host.view.awaiting and not host.view.stopped:
            raise Refused("this game is not over")
        waiting = self._roster.waiting()
        try:
            sequel = host.rematch(list(waiting))
        except DicelangError:  # as when the teams would be uneven; they go on waiting
            sequel, waiting = host.rematch(), {}
        for name, device in waiting.items():
            self._roster.give(name, device)
        self._begin(sequel)
        if sequel.path:  # in this order, so that a kill leaves no pointer to a game without keys
            self._keep(sequel)
            self._keep(host, sequel=str(sequel.path.absolute()))

    async def _bot_move(self, match: Match) -> None:
        await self._thinkers.prepare(match.host)
        turn = match.host.bot_turn()
        if turn is None or match.vote or match is not self.match:
            return
        move, _ = await asyncio.gather(self._thinkers.move(turn), asyncio.sleep(self._pause(match)))
        if match is self.match and not match.vote and match.play_for_bot(turn, move):
            self._announce(moved=True)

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
            self._keep(match.host)
            for notice in match.host.take_notices():
                self._tell(notice)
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

    def _keep(self, host: Host, sequel: str = "") -> None:
        """Write the keys beside the save, if they have changed."""
        keys = self.keys
        keys.note(host)
        keys.sequel = sequel
        if host.path and self._kept != (now := repr(keys)):
            self._kept = now
            try:
                keys.write(host.path)
            except OSError as error:
                self._tell(f"warning: the link and seats cannot be saved: {error.strerror}")
