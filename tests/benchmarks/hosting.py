"""From a move to the last screen: a full room against two seats, over loopback.

The host is a process of its own and saves each move. All the devices share this process, and a
screen counts as reached when its message has arrived.
"""

import asyncio
import json
import random
import subprocess
import time
from contextlib import AsyncExitStack
from statistics import median

from clock import DICELANG
from websockets.asyncio.client import connect

HEADING = "From a move to the last screen", "2 seats", "20 seats, 30 onlookers", "Ratio"
GAMES = "zilch", "yacht", "six-six-six", "perudo"
MOVES = 22


async def next_state(device):
    while not (text := await device.recv()).startswith('{"type":"state"'):
        pass
    return text


async def play(url, names, onlookers):
    async with AsyncExitStack() as stack:
        devices = []
        for name in names + [""] * onlookers:
            opening = connect(url.replace("http", "ws"), proxy=None, max_queue=None)
            devices.append(await stack.enter_async_context(opening))
            await devices[-1].send(json.dumps({"type": "hello", "name": name}))
        states = [json.loads(await next_state(device)) for device in devices]
        for at, device in enumerate(devices):
            while states[at]["screen"] is None:
                states[at] = json.loads(await next_state(device))

        times, rng = [], random.Random(1)
        for _ in range(MOVES):
            if states[0]["screen"]["awaiting"] is None:
                break
            mover = names.index(states[0]["screen"]["player"])
            move = rng.choice(rng.choice(states[mover]["screen"]["offers"])["moves"])
            start = time.perf_counter()
            await devices[mover].send(json.dumps({"type": "move", "text": move["text"]}))
            texts = [await next_state(device) for device in devices]
            times.append(time.perf_counter() - start)
            states = list(map(json.loads, texts))
        return times


def timed(game, seats, onlookers):
    names = [f"P{seat}" for seat in range(seats)]
    table = ["--players", ",".join(names), "--seed", "1"]
    command = [DICELANG, "host", game, *table, "--bind", "127.0.0.1", "--port", "0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as host:
        try:
            return asyncio.run(play(json.loads(host.stdout.readline())["url"], names, onlookers))
        finally:
            host.terminate()


def rows():
    for game in GAMES:
        few, many = [], []
        for _ in range(3):
            few += timed(game, 2, 0)
            many += timed(game, 20, 30)
        few, many = median(few), median(many)
        yield f"`{game}`", f"{1000 * few:.1f} ms", f"{1000 * many:.1f} ms", f"{many / few:.1f}"
