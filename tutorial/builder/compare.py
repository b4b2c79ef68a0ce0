"""How a request differs from the one before it, part by part, with the edit that puts each part back."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher, unified_diff
from itertools import islice, zip_longest
from typing import Any

from tutorial.builder.editing.controls import ABSENT, as_json
from tutorial.builder.text import excerpt
from tutorial.rules.values import as_list, shared_length

MOST_DIFFERENCES = 30
MOST_ALIGNED = 300  # messages after the shared opening; aligning takes quadratic time at worst
MOST_LINES = 400
SHOWN_LINES = 24
LINE_LENGTH = 240


@dataclass(frozen=True, slots=True)
class Difference:
    path: str
    kind: str  # "changed", "removed", "inserted" or "appended"
    lines: list[tuple[str, str]]  # a sign ("-", "+" or " ") and its text
    earlier: str  # as JSON; empty when the part is new


def compare(before: dict[str, Any], after: dict[str, Any]) -> list[Difference]:
    """The first differences between two bodies: their other fields, then their messages."""
    names = (name for name in {**before, **after} if name != "messages" and name.isidentifier())
    pairs = ((name, before.get(name, ABSENT), after.get(name, ABSENT)) for name in names)
    fields = [_difference(name, old, new) for name, old, new in pairs if old != new]
    messages = _message_differences(as_list(before.get("messages")), as_list(after.get("messages")))
    return [*fields[:MOST_DIFFERENCES], *islice(messages, MOST_DIFFERENCES)]


def _message_differences(before: list[Any], after: list[Any]) -> Iterator[Difference]:
    start = shared_length(before, after)
    old, new = before[start : start + MOST_ALIGNED], after[start : start + MOST_ALIGNED]
    matcher = SequenceMatcher(None, list(map(json.dumps, old)), list(map(json.dumps, new)), autojunk=False)
    for tag, old_from, old_to, new_from, new_to in matcher.get_opcodes():
        if tag == "equal":
            continue
        pairs = zip_longest(old[old_from:old_to], new[new_from:new_to], fillvalue=ABSENT)
        for offset, (earlier, later) in enumerate(pairs):
            path = f"messages.{start + min(new_from + offset, new_to)}"
            yield _difference(path, earlier, later, at_end=start + old_to == len(before))


def _difference(path: str, before: Any, after: Any, *, at_end: bool = False) -> Difference:
    kind = "removed" if after is ABSENT else "changed"
    if before is ABSENT:
        kind = "appended" if at_end else "inserted"
    lines = islice(unified_diff(_lines(before), _lines(after), n=1, lineterm=""), 2, 2 + SHOWN_LINES)
    shown = [(line[0], excerpt(line[1:], LINE_LENGTH)) for line in lines if not line.startswith("@@")]
    return Difference(path, kind, shown, "" if before is ABSENT else as_json(before))


def _lines(value: Any) -> list[str]:
    """A long text gets a line for each sentence, so that the one that changed stands out."""
    if value is ABSENT:
        return []
    return as_json(value, indent=1).replace(". ", ".\n").replace("\\n", "\\n\n").split("\n")[:MOST_LINES]
