"""Paths into a request's body, written as the API writes them: `messages.2.content.0`."""

from tutorial.rules.values import Json, as_object

MISSING = object()
HELD = "thread."  # begins a path into what the API holds of a thread
_LONGEST_INDEX = 8  # digits; a path may come from a user


def message_index(path: str | None) -> int | None:
    """Of the message that a path lies in."""
    head, index, *_ = f"{path}..".split(".", 2)
    return int(index) if head == "messages" and index.isdecimal() and len(index) <= _LONGEST_INDEX else None


def section_of(path: str) -> str:
    """`messages.N`, or else the top-level field."""
    index = message_index(path)
    return path.partition(".")[0] if index is None else f"messages.{index}"


def prompt_order(path: str | None) -> int:
    """Where a path comes in the prompt: settings, then `tools`, `system` and each message."""
    index = message_index(path)
    return index if index is not None else {"system": -1, "tools": -2}.get(section_of(path or ""), -3)


def is_under(path: str | None, parent: str) -> bool:
    return f"{path}.".startswith(f"{parent}.")


def value_at(value: Json, path: str) -> Json:
    """MISSING where there is none."""
    for step in path.split("."):
        try:
            value = value[int(step)] if isinstance(value, list) else as_object(value)[step]
        except (LookupError, ValueError):
            return MISSING
    return value
