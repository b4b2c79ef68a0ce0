"""What other people may do to the server while a room votes. Each load goes on until it is cancelled."""

import asyncio
import json
from collections import Counter
from collections.abc import Callable, Coroutine
from contextlib import closing
from functools import partial

from benchmarks.checker import Body, agent_log
from benchmarks.crowd import HOST, Browser, Reply, Upload, multipart

SIZE = 1_900_000  # bytes; just under what a server that others can reach takes
PEOPLE = 4
TRICKLE = 50_000  # bytes a second

Statuses = Counter[int]
Load = Callable[[int, Statuses], Coroutine[None, None, None]]


def filled(round_of: Callable[[int], list[Body]]) -> str:
    """A request of as many rounds of messages as fit."""
    rounds = range(SIZE // len(json.dumps(round_of(9999), separators=(",", ":"))))
    messages = [message for number in rounds for message in round_of(number)]
    return json.dumps({"model": "claude-opus-5-5", "max_tokens": 1024, "messages": messages}, separators=(",", ":"))


def five_faults(number: int) -> list[Body]:
    question = {"type": "text", "text": f"Where is order {number}?", "cache_control": {"type": "ephemeral"}}
    call = {"type": "tool_use", "id": f"toolu_{number}", "name": "get_order", "input": {}}
    result = {"type": "tool_result", "tool_use_id": call["id"], "content": "Shipped."}
    return [
        {"role": "user", "content": [{"type": "text", "text": ""}, question]},
        {"role": "assistant", "content": [{"type": "thinking", "thinking": "Look it up."}, call]},
        {"role": "system", "content": f"Reminder {number}."},
        {"role": "user", "content": [{"type": "text", "text": "Here it is."}, result]},
        {"role": "assistant", "content": "It has shipped."},
    ]


async def upload(port: int, statuses: Statuses, *, stalls: bool) -> None:
    """Post a megabyte over a bad connection."""
    length = 1_000_000
    while True:
        reader, writer = await asyncio.open_connection(HOST, port)
        with closing(writer):
            writer.write(f"POST /api/check HTTP/1.1\r\nHost: {HOST}\r\nContent-Length: {length}\r\n\r\n".encode())
            for _ in range(1 if stalls else length // TRICKLE):
                writer.write(b" " * TRICKLE)
                await asyncio.sleep(1)
            statuses[int((await reader.readline())[9:12])] += 1


async def paste(port: int, statuses: Statuses, *, text: str) -> None:
    """Paste into the sandbox, which reads the text, checks it and then asks for its repairs."""

    async def post(step: str, form: Upload) -> Reply:
        reply = await browser.ask(port, f"/en/sandbox/{step}/", form, script=True)
        statuses[reply.status] += 1
        await asyncio.sleep(float(reply.header("retry-after") or 0))
        return reply

    with closing(Browser(patience=None)) as browser:
        while True:
            read = await post("read", multipart({}, files={"text": text}))
            for step in ("check", "repair") if read.status == 200 else ():
                await post(step, multipart({"draft": read.text, "request": "999"}))


async def call_api(port: int, statuses: Statuses, *, text: str) -> None:
    with closing(Browser(patience=None)) as browser:
        while True:
            reply = await browser.ask(port, "/api/check", Upload("application/json", text.encode()))
            statuses[reply.status] += 1
            await asyncio.sleep(float(reply.header("retry-after") or 0))


def by_several(load: Load) -> Load:
    async def together(port: int, statuses: Statuses) -> None:
        await asyncio.gather(*(load(port, statuses) for _ in range(PEOPLE)))

    return together


def _dense_log() -> str:
    """Two requests of an agent that works in short steps."""
    *_, earlier, later = agent_log(1480, scale=0.17)
    return f"{earlier}\n{later}"


# Made when asked for, since some take a while to generate.
LOADS: dict[str, Callable[[], Load]] = {
    "stalled": lambda: by_several(partial(upload, stalls=True)),
    "slow": lambda: by_several(partial(upload, stalls=False)),
    "logs": lambda: by_several(partial(paste, text=_dense_log())),
    "faults": lambda: partial(paste, text=filled(five_faults)),
    "junk": lambda: partial(call_api, text=filled(lambda _: [{"text": "x"}])),
}
