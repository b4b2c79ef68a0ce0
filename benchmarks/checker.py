"""The rule module beside turnsafe and cachecanary, and beside `json.loads` on a long log.

Run: pip install turnsafe cachecanary && python -m benchmarks.checker
"""

import argparse
import inspect
import json
import random
import sys
import time
import tracemalloc
from collections.abc import Callable, Iterator
from copy import deepcopy
from functools import partial
from importlib import import_module
from itertools import chain, islice
from typing import Any

from tutorial.rules import check

Body = dict[str, Any]
Edit = Callable[[Body, int], Body]

WORDS = ("the", "order", "ships", "from", "depot", "when", "stock", "allows", "and", "refund", "after", "review")


def as_it_is(body: Body, turn: int) -> Body:
    return body


def with_clock_in_system(body: Body, turn: int) -> Body:
    (prompt,) = body["system"]
    return body | {"system": [prompt | {"text": f"{prompt['text']}\nThe time is 09:{turn:03}."}]}


def with_clock_in_opening(body: Body, turn: int) -> Body:
    return body | {"messages": [{"role": "user", "content": f"The time is 09:{turn:03}."}, *body["messages"][1:]]}


def with_sliding_window(body: Body, turn: int) -> Body:
    """Keeps the task and the last 50 rounds."""
    first, *rest = body["messages"]
    return body | {"messages": [first, *rest[-100:]]}


def with_code_in_results(body: Body) -> Body:
    """As a coding agent sends it: each result is about 1 kB of Python, in a list of blocks."""
    source, messages = inspect.getsource(argparse), deepcopy(body["messages"])
    for number, message in enumerate(messages[2::2]):
        code = source[number * 900 : (number + 1) * 900]
        message["content"][0] |= {"content": [{"type": "text", "text": code}], "is_error": False}
    return body | {"messages": messages}


def agent_log(requests: int, scale: float = 1, edit: Edit = as_it_is, seed: int = 1) -> Iterator[str]:
    """An agent loop's request bodies as JSON: two more messages each time, and a marker that moves to the newest."""
    rng = random.Random(seed)

    def prose(words: int) -> str:
        return "\n".join(" ".join(rng.choices(WORDS, k=10)) for _ in range(max(1, int(words * scale / 10))))

    schema = {"type": "object", "properties": {"path": {"type": "string"}}, "required": ["path"]}
    marker = {"cache_control": {"type": "ephemeral"}}
    body: Body = {
        "model": "claude-opus-5-5",
        "max_tokens": 4096,
        "system": [{"type": "text", "text": prose(800), **marker}],
        "tools": [{"name": f"tool_{n}", "description": prose(30), "input_schema": schema} for n in range(10)],
    }
    messages: list[Body] = []
    newest: Body = {"type": "text", "text": prose(30)}
    for turn in range(requests):
        yield json.dumps(edit(body | {"messages": [*messages, {"role": "user", "content": [newest | marker]}]}, turn))
        reply = [
            {"type": "thinking", "thinking": "", "signature": rng.randbytes(int(150 * scale)).hex()},
            {"type": "text", "text": prose(20)},
            {"type": "tool_use", "id": f"toolu_{turn}", "name": "tool_1", "input": {"path": f"notes/{turn}.md"}},
        ]
        messages += [{"role": "user", "content": [newest]}, {"role": "assistant", "content": reply}]
        newest = {"type": "tool_result", "tool_use_id": f"toolu_{turn}", "content": prose(120)}


def mixed_log(conversations: int, requests: int, scale: float = 1) -> Iterator[str]:
    """Conversations that take turns, under one prompt and with one set of tools."""
    shared = json.loads(next(agent_log(1, scale=2 * scale)))

    def with_shared_setup(body: Body, turn: int) -> Body:
        return body | {"system": shared["system"], "tools": shared["tools"]}

    logs = [agent_log(requests, scale, with_shared_setup, seed) for seed in range(conversations)]
    return chain.from_iterable(zip(*logs, strict=True))


def best_ms(*jobs: Callable[[], object], runs: int) -> list[float]:
    """The least CPU time of each job. They take turns, so that a busy spell slows them all."""
    times = [[_cpu_ms(job) for job in jobs] for _ in range(runs)]
    return [min(column) for column in zip(*times, strict=True)]


def _cpu_ms(job: Callable[[], object]) -> float:
    start = time.process_time()
    job()
    return (time.process_time() - start) * 1000


def peak_mb(job: Callable[[], object]) -> float:
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def ours(bodies: list[Body], *, edited: bool = False) -> None:
    final = check(bodies).requests[-1]
    expected = ("uncertain", "lost", "invalid") if edited else ("accepted", "kept", "valid")
    if (final.verdict, final.cache_state, final.thinking[-1].state) != expected:
        sys.exit(f"The benchmark's conversation should end as {expected}: {final.findings}")


def beside_peers() -> None:
    try:
        turnsafe = import_module("turnsafe")
        request, lint, diff = (import_module(f"cachecanary.{name}") for name in ("request", "lint", "diff"))
    except ImportError:
        print("Two requests: skipped. Install the peers with `pip install turnsafe cachecanary`.")
        return
    earlier, later = (json.loads(line) for line in list(agent_log(101))[-2:])

    def peers(bodies: list[Body], *, lints: bool) -> None:
        # cachecanary reads Bedrock's form of a body, which names its version.
        pair = [request.normalize(body | {"anthropic_version": "bedrock-2023-05-31"}, body["model"]) for body in bodies]
        for body in bodies if lints else bodies[1:]:
            turnsafe.validate(body["messages"], "anthropic")
        for normalized in pair if lints else ():
            lint.lint(normalized)
        diff.explain(*pair)

    edits = {"appended": as_it_is, "`system` edited": with_clock_in_system, "opening edited": with_clock_in_opening}
    pairs = {label: [earlier, edit(later, 1)] for label, edit in edits.items()}
    pairs |= {f"{label}, with code": list(map(with_code_in_results, pair)) for label, pair in pairs.items()}
    pairs["appended, 20 messages"] = [json.loads(line) for line in list(agent_log(11))[-2:]]
    jobs: list[Callable[[], object]] = []
    for label, bodies in pairs.items():
        jobs.append(partial(ours, bodies, edited="edited" in label))
        jobs += [partial(peers, bodies, lints=lints) for lints in (False, True)]
    times = iter(best_ms(*jobs, runs=200))  # all in one go, since a busy spell can outlast the runs of one pair
    for label in pairs:
        own, least, linted = islice(times, 3)
        print(
            f"Two requests, {label}: {own:.1f} ms; the least that the peers need {least:.1f} ms "
            f"({least / own:.2f}x); with their linters on both {linted:.1f} ms ({linted / own:.1f}x)"
        )


def beside_parsing(label: str, log: Iterator[str], *, edited: bool = False) -> None:
    lines = list(log)
    bodies = [json.loads(line) for line in lines]
    # Each body is dropped at once, so that the parser is not charged for collecting garbage.
    own, parsing = best_ms(lambda: ours(bodies, edited=edited), lambda: all(map(json.loads, lines)), runs=5)
    memory = peak_mb(lambda: check(map(json.loads, lines)))
    size = sum(map(len, lines)) / 1e6
    print(
        f"{label}, {size:.0f} MB: {own:.0f} ms; json.loads {parsing:.0f} ms ({own / parsing:.2f} of it); "
        f"{memory:.1f} MB at most when streamed"
    )


def main() -> None:
    beside_peers()
    beside_parsing("Log of 200 requests", agent_log(200))
    beside_parsing("Ten times the text", agent_log(200, scale=10))
    beside_parsing("Ten times the bytes in more requests", agent_log(640))
    beside_parsing("Very short messages", agent_log(200, scale=0.1))
    beside_parsing("Two conversations in one log", mixed_log(2, 100))
    beside_parsing("200 conversations of 10 requests", mixed_log(200, 10, scale=2.5))
    beside_parsing("2,000 conversations of 10 requests", mixed_log(2000, 10, scale=2.5))
    beside_parsing("200 conversations with shorter texts", mixed_log(200, 10))
    beside_parsing("`system` edited in every request", agent_log(200, edit=with_clock_in_system), edited=True)
    beside_parsing("First message edited in every request", agent_log(200, edit=with_clock_in_opening), edited=True)
    beside_parsing("Sliding window of 100 messages", agent_log(200, edit=with_sliding_window), edited=True)


if __name__ == "__main__":
    main()
