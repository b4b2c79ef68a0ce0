"""`fix` must take linear time in the number of edited or faulty blocks. Exits 1 when it does not.

Run: python -m benchmarks.repairs
"""

import sys
from collections.abc import Callable, Iterable
from functools import partial

from benchmarks.checker import Body, best_ms
from tutorial.rules import fix

FEW, MANY = 10_000, 100_000  # blocks
TARGET = 25  # times as long; linear is 10, and quadratic 100
QUESTION = {"role": "user", "content": "Go on."}
REPLY = {
    "role": "assistant",
    "content": [{"type": "thinking", "thinking": "", "signature": "sig"}, {"type": "text", "text": "Done."}],
}


def request(*messages: Body) -> Body:
    return {"model": "claude-opus-5-5", "max_tokens": 1024, "messages": list(messages)}


def saying(texts: Iterable[str]) -> Body:
    return {"role": "user", "content": [{"type": "text", "text": text} for text in texts]}


def edit(old: Iterable[str], new: Iterable[str]) -> list[Body]:
    return [request(saying(old)), request(saying(new), REPLY, QUESTION)]


def unanswered(count: int) -> list[Body]:
    calls = ({"type": "tool_use", "id": f"toolu_{n}", "name": "look", "input": {}} for n in range(count // 2))
    return [
        request(QUESTION, *(each for call in calls for each in ({"role": "assistant", "content": [call]}, QUESTION)))
    ]


LOGS: dict[str, Callable[[int], list[Body]]] = {
    "Every block edited": lambda count: edit((f"Old {n}" for n in range(count)), (f"New {n}" for n in range(count))),
    "A few texts, repeated": lambda count: edit(
        (f"Line {n % 5}" for n in range(400)), (f"Line {n % 7}" for n in range(count))
    ),
    "Every other block empty": lambda count: [request(saying("Line" * (n % 2) for n in range(count)))],
    "No call answered": unanswered,
}


def repair(log: list[Body]) -> None:
    if not fix(log, unsafe_fixes=True, one_conversation=True).applied:
        sys.exit("Nothing was repaired, so nothing was measured")


def is_linear(label: str, make: Callable[[int], list[Body]]) -> bool:
    few, many = best_ms(*(partial(repair, make(count)) for count in (FEW, MANY)), runs=2)
    print(f"{label}: {few / 1000:.2f} s and {many / 1000:.1f} s, {many / few:.0f} times as long (target {TARGET})")
    return many / few <= TARGET


if __name__ == "__main__":
    met = [is_linear(*each) for each in LOGS.items()]
    sys.exit(0 if all(met) else 1)
