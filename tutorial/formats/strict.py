"""Strict JSON, held to the limits that every reader shares."""

import codecs
import json
import math
from typing import Any

from tutorial.formats.errors import DEPTH_LIMIT, ParseError
from tutorial.rules.values import is_nested_deeper

STAND_IN = "midturn-stand-in"  # the name of an error handler for decoding
_UNDECODED = "\udcff"


def _stand_in(error: Any) -> tuple[str, int]:
    """Bytes that do not decode spoil only their own record. Half a character at the end is just where the cut fell."""
    return "" if error.reason in ("truncated data", "unexpected end of data") else _UNDECODED, error.end


codecs.register_error(STAND_IN, _stand_in)


def is_undecoded(text: object) -> bool:
    return isinstance(text, str) and _UNDECODED in text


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


def joined_json(text: str) -> list[Any]:
    """The values that are all of `text`, with nothing between them. Raises ValueError otherwise."""
    values, end, text = [], 0, text.strip()
    while end < len(text):
        value, end = json_at(text, end)
        values.append(value)
    return values


def is_malformed(text: object) -> bool:
    """Whether this is a whole object that is not JSON, rather than one that was cut short."""
    if not isinstance(text, str) or (text := text.strip())[:1] + text[-1:] != "{}":
        return False
    try:
        whole_json(text)
    except json.JSONDecodeError as error:
        return error.pos < len(text) and not error.msg.startswith("Unterminated")
    except (ValueError, ParseError) as error:
        return isinstance(error, ValueError)  # such as NaN; too deep a value is still JSON
    return False
