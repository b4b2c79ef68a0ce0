"""How a request differs from the one before it, part by part, with the edit that puts each part back."""

import json
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher, unified_diff
from itertools import dropwhile, islice
from typing import Any

from tutorial.builder.editing.controls import ABSENT, as_json
from tutorial.builder.text import excerpt
from tutorial.rules.values import as_list, as_object, as_text, shared_length

MOST_DIFFERENCES = 30
MOST_ALIGNED = 300  # messages after the shared opening; aligning takes quadratic time at worst
MOST_LINES = 400
SHOWN_LINES = 24
LINE_LENGTH = 240

_Pair = tuple[Any, Any, int, int]  # an old and a new message, its place among the new, and how many old lie before it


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
    old, new = before[start:], after[start:]
    if max(len(old), len(new)) > MOST_ALIGNED:  # cut unevenly, their ends would seem to differ
        end = shared_length(old[::-1], new[::-1])
        old, new = old[: min(len(old) - end, MOST_ALIGNED)], new[: min(len(new) - end, MOST_ALIGNED)]
    for earlier, later, place, old_passed in _align(old, new):
        yield _difference(f"messages.{start + place}", earlier, later, at_end=start + old_passed == len(before))


def _align(old: list[Any], new: list[Any]) -> Iterator[_Pair]:
    """System messages that closed `old` are sought only before the reply: the same reminder after it is a new one."""
    closing = len(list(dropwhile(lambda message: _role(message) == "system", reversed(old))))
    rest = len(new)
    for earlier, later, place, old_passed in _pairs(old[:closing], new):
        if earlier is ABSENT and old_passed == closing:
            rest = min(rest, place)
        else:
            yield earlier, later, place, old_passed
    reply = next((place for place in range(rest, len(new)) if _role(new[place]) == "assistant"), len(new))
    for earlier, later, place, old_passed in _pairs(old[closing:], new[rest:reply]):
        yield earlier, later, rest + place, closing + old_passed
    yield from ((ABSENT, new[place], place, len(old)) for place in range(reply, len(new)))


def _pairs(old: list[Any], new: list[Any]) -> Iterator[_Pair]:
    """Between the messages that are equal, two with the same role count as one message that was edited."""
    # Where a system message and a turn swap places, it is the system message that has moved.
    roving = {json.dumps(message) for message in new if _role(message) == "system"}
    for tag, old_from, old_to, new_from, new_to in _opcodes(old, new, json.dumps, roving):
        if tag == "equal":
            continue
        for kind, *span in _opcodes(old[old_from:old_to], new[new_from:new_to], _role):
            olds, news = range(old_from + span[0], old_from + span[1]), range(new_from + span[2], new_from + span[3])
            if kind == "equal":
                places = zip(olds, news, strict=True)
                yield from ((old[was], new[now], now, was) for was, now in places if old[was] != new[now])
            else:
                yield from ((old[was], ABSENT, news.start, was) for was in olds)
                yield from ((ABSENT, new[now], now, olds.stop) for now in news)


def _opcodes(
    old: list[Any], new: list[Any], key: Callable[[Any], str], junk: Container[str] = ()
) -> Sequence[tuple[str, int, int, int, int]]:
    return SequenceMatcher(junk.__contains__, list(map(key, old)), list(map(key, new)), autojunk=False).get_opcodes()


def _role(message: Any) -> str:
    return as_text(as_object(message).get("role"))


def _difference(path: str, before: Any, after: Any, *, at_end: bool = False) -> Difference:
    kind = "removed" if after is ABSENT else "changed"
    if before is ABSENT:
        if at_end and _role(after) != "system":  # the conversation going on, which needs no close reading
            return Difference(path, "appended", [("+", excerpt(after, LINE_LENGTH))], "")
        kind = "appended" if at_end else "inserted"
    old, new = (_lines(value, may_be_whole=kind != "changed") for value in (before, after))
    if isinstance(before, list) and isinstance(after, list) and len(before) != len(after):
        # Line by line, a tool that came or went would be cut across its neighbours' brackets.
        old, new = ([as_json(item) for item in items] for items in (before, after))
    window = slice(start := max(shared_length(old, new) - 1, 0), start + MOST_LINES)
    lines = islice(unified_diff(old[window], new[window], n=1, lineterm=""), 2, 2 + SHOWN_LINES)
    shown = [(line[0], excerpt(line[1:], LINE_LENGTH)) for line in lines if not line.startswith("@@")]
    return Difference(path, kind, shown, "" if before is ABSENT else as_json(before))


def _lines(value: Any, *, may_be_whole: bool) -> list[str]:
    """A long text gets a line for each sentence, so that the one that changed stands out."""
    if value is ABSENT:
        return []
    if may_be_whole and len(whole := as_json(value)) <= LINE_LENGTH:
        return [whole]
    return as_json(value, indent=1).replace(". ", ".\n").replace("\\n", "\\n\n").split("\n")
