"""Time the practice endpoint as a conversation grows: python -m benchmarks.practice"""

import json
import tempfile
import timeit
from functools import partial
from pathlib import Path
from typing import Any

from tests.server import open_url, running_server
from tutorial.rules import check

TIMED_CALLS = (1, 10, 100)


def post(url: str, data: bytes) -> Any:
    with open_url(url, data) as response:
        return json.load(response)


def check_alone(data: bytes) -> None:
    check([json.loads(data)])


def converse(site: str, words: str) -> None:
    url = post(f"{site}/api/practice", b"")["base_url"] + "/v1/messages"
    messages: list[object] = []
    body = {"model": "claude-opus-5-6", "max_tokens": 1024, "cache_control": {"type": "ephemeral"}}
    for number in range(1, max(TIMED_CALLS) + 1):
        messages.append({"role": "user", "content": f"{number}. {words}"})
        data = json.dumps(body | {"messages": messages}).encode()
        if number in TIMED_CALLS:
            jobs = partial(post, url, data), partial(check_alone, data)
            call, alone = (min(timeit.repeat(job, number=1, repeat=9)) * 1000 for job in jobs)
            print(f"call {number:3}, {len(data) / 1000:5.0f} kB: {call:5.1f} ms; checking it alone {alone:5.1f} ms")
        messages.append({"role": "assistant", "content": post(url, data)["content"]})


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, running_server(Path(folder)) as server:
        converse(server.url, "Go on.")
        converse(server.url, "A long line of tool output. " * 400)
