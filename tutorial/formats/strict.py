"""Strict JSON, held to the limits that every reader shares."""

import gc
import json
import math
from typing import Any

from tutorial.formats.errors import DEPTH_LIMIT, ParseError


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
    level = [value]
    for _ in range(DEPTH_LIMIT + 1):
        # The children of a whole level in one C call: a walk in Python costs more than the parse.
        level = gc.get_referents(*level)
        if not level:
            return value, end
    raise ParseError("too-deep", start)


def whole_json(text: str) -> Any:
    """The one value that is all of `text`. Raises ValueError otherwise."""
    value, end = json_at(text, json.decoder.WHITESPACE.match(text).end())  # type: ignore[attr-defined]
    if text[end:].strip():
        raise json.JSONDecodeError("Extra data", text, end)
    return value
