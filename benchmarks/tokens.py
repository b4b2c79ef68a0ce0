"""The token estimate beside the `usage` of recorded calls to the real API.

Run: python -m benchmarks.tokens FOLDER

FOLDER holds JSON Lines files. Each line has a request's `body`, the `usage` of its reply and a `source` that names its
conversation; it may have a `platform`, and a `url_model` where the body names no model.
"""

import argparse
import json
import sys
from collections import defaultdict
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from tutorial.rules import Replay, facts
from tutorial.rules.request import Request
from tutorial.rules.tokens import LEAST, MOST
from tutorial.rules.values import JsonObject

TARGET = 0.10  # for the median error of PLAIN requests from sources that the fit has not seen
PLAIN = "Text and custom tools"
_INPUT_COUNTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
_PLAIN_BLOCKS = frozenset({"text", "tool_use", "tool_result"})


class Measure(NamedTuple):
    group: str
    error: float  # as a share of the real count
    is_in_range: bool  # that `is_near` allows for
    is_held_out: bool


def is_held_out(source: str) -> bool:
    """The rates were fitted to the other half. A conversation's requests are alike, so they stay together."""
    return sha256(source.encode()).digest()[0] % 2 == 1


def measures_of(call: JsonObject) -> Iterator[Measure]:
    real = sum(call["usage"].get(name) or 0 for name in _INPUT_COUNTS)
    replay = Replay(platform=call.get("platform") or "claude-api", model=call.get("url_model"))
    checked = replay.try_out(call["body"])
    request, cache = checked.request, checked.report.cache
    estimate = cache.total_tokens
    if not request.model:
        groups = ["A model that Midturn does not know"]
    elif cache.unestimated:
        groups = ["With a part that cannot be estimated"]
    elif not _is_plain(request):
        groups = ["With images, documents, thinking or built-in tools"]
    else:
        groups = [PLAIN, "  with tools" if request.tools else "  without tools"]
        groups += ["  of 512 tokens or more"] * (real >= 512)
        groups += ["  on Opus 4.7 and later"] * (request.model.token_rate == facts.default_model().token_rate)
    for group in groups:
        yield Measure(group, abs(estimate - real) / real, LEAST <= real / estimate <= MOST, is_held_out(call["source"]))


def _is_plain(request: Request) -> bool:
    kinds = {part.type for block in request.blocks() for part in (block, *block.parts)}
    return kinds <= _PLAIN_BLOCKS and request.tool_types <= {"", "custom"}


def percentile(measures: list[Measure], share: float) -> float:
    return sorted(measure.error for measure in measures)[int(len(measures) * share)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    lines = [line for file in sorted(folder.glob("*.jsonl")) for line in file.read_bytes().splitlines() if line.strip()]
    measures: defaultdict[tuple[bool, str], list[Measure]] = defaultdict(list)
    for call in map(json.loads, lines):
        for measure in measures_of(call) if call.get("usage") else ():
            measures[measure.is_held_out, measure.group].append(measure)
    if (True, PLAIN) not in measures:
        sys.exit(f"{folder} holds no held-out call of text and custom tools with its usage.")
    for held_out, title in ((True, "Sources that the fit has not seen"), (False, "Sources of the fit")):
        print(f"{title:<52} calls  median  90th percentile    in range")
        groups = [group for side, group in measures if side == held_out]
        for group in sorted(groups, key=lambda name: (name != PLAIN, name)):
            found = measures[held_out, group]
            median, high = percentile(found, 0.5), percentile(found, 0.9)
            within = sum(measure.is_in_range for measure in found) / len(found)
            print(f"{group:<52} {len(found):5} {median:7.1%} {high:16.1%} {within:11.0%}")
        print()
    if percentile(measures[True, PLAIN], 0.5) > TARGET:
        sys.exit(f"The median error is over the target of {TARGET:.0%}.")


if __name__ == "__main__":
    main()
