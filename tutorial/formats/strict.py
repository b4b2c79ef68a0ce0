"""Strict JSON, held to the limits that every reader shares."""

import json
import math
from typing import Any

from tutorial.formats.errors import DEPTH_LIMIT, ParseError
from tutorial.rules.values import is_nested_deeper


def finite(spelling: str) -> float:
    number = float(spelling)
    if not math.isfinite(number):
        raise ValueError("not a JSON number")
    return number


_DECODER = json.JSONDecoder(parse_float=finite, parse_constant=finite)


def json_at(text: str, start: int) -> tuple[Any, int]:
    """The value at `start`, and its end. Raises ValueError if that is not JSON."""
    try:
        value, end = _DECODER.raw_decode(text, start)
    except RecursionError:
        raise ParseError("too-deep", start) from None
    brackets = text.count("{", start, end) + text.count("[", start, end)
    if brackets > DEPTH_LIMIT and is_nested_deeper(value, DEPTH_LIMIT):
        raise ParseError("too-deep", start)
    return value, end


def whole_json(text: str) -> Any:
    """The one value that is all of `text`. Raises ValueError otherwise."""
    value, end = json_at(text, json.decoder.WHITESPACE.match(text).end())  # type: ignore[attr-defined]
    if text[end:].strip():
        raise json.JSONDecodeError("Extra data", text, end)
    return value
