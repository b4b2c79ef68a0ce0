"""Helpers for JSON values that nobody has validated."""

import json
import re
from collections.abc import Mapping, Sequence
from itertools import compress, count
from operator import ne
from typing import Any

Json = Any
JsonObject = dict[str, Any]

TOO_DEEP = "[nested too deeply to be checked]"
_MAX_DEPTH = 120
_SEQUENCES = (list, tuple)
_MAX_INTEGER = 10**4299  # Python refuses to print a longer one

# Two halves side by side are written out as a pair.
LONE_SURROGATE = r"[\ud800-\udbff](?![\udc00-\udfff])|(?<![\ud800-\udbff])[\udc00-\udfff]"

compact_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode


def plain(value: object, depth: int = 0) -> Json:
    """A private copy made of JSON types only, which can be printed and compared without an exception."""
    if type(value) is str:
        return value
    if depth > _MAX_DEPTH:
        return TOO_DEEP
    depth += 1
    if type(value) is dict:
        copy, has_other_keys = value.copy(), False
        for key in value:
            if type(key) is not str:
                has_other_keys = True
            if type(value[key]) is not str:
                copy[key] = plain(value[key], depth)
        return {str(key): item for key, item in copy.items()} if has_other_keys else copy
    if isinstance(value, _SEQUENCES):
        items = []
        for item in value:
            items.append(plain(item, depth))
        return items
    if value is None or isinstance(value, bool | float):
        return value
    if isinstance(value, int):
        return max(-_MAX_INTEGER, min(int(value), _MAX_INTEGER))
    return _plain_object(value, depth)


def _plain_object(value: object, depth: int) -> Json:
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, Mapping):
        return plain(dict(value), depth - 1)
    if hasattr(value, "model_dump"):  # the SDK's response blocks, appended to a history as they came
        unsent = getattr(value, "__api_exclude__", None)
        return plain(value.model_dump(exclude_unset=True, by_alias=True, exclude=unsent), depth)
    return str(value)


def json_size(value: Json) -> int:
    """In bytes, as compact JSON."""
    return len(compact_json(value).encode(errors="replace"))


def has_lone_surrogate(text: str) -> bool:
    return not text.isascii() and re.search(LONE_SURROGATE, text) is not None


def shared_length(first: Sequence[object], second: Sequence[object]) -> int:
    """How many leading items two sequences have in common."""
    return next(compress(count(), map(ne, first, second)), min(len(first), len(second)))


def as_object(value: Json) -> JsonObject:
    return value if isinstance(value, dict) else {}


def as_list(value: Json) -> list[Json]:
    return value if isinstance(value, list) else []


def as_text(value: Json) -> str:
    return value if isinstance(value, str) else ""


def dig(value: Json, *keys: str) -> Json:
    """The value at a path of object keys, or None."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def is_nested_deeper(value: Json, limit: int) -> bool:
    """Whether more than `limit` objects and arrays lie inside one another."""
    level = [value]
    for _ in range(limit):
        groups = [each.values() if type(each) is dict else each for each in level if type(each) in (dict, list)]
        level = [item for group in groups for item in group if type(item) is not str]
        if not level:
            return False
    return any(type(each) in (dict, list) for each in level)
