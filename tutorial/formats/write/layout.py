"""A JSON value as source text: on one line where it fits, otherwise an item a line."""

import json
import re
from collections.abc import Callable
from typing import Any, NamedTuple

WIDTH = 80
_NARROWEST_PIECE = 40
# Escaped although JSON allows them: they end a line, steer a terminal, reorder text or cannot be encoded.
_INVISIBLE = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff]")
_encode = json.JSONEncoder(ensure_ascii=False).encode


def quote(text: str) -> str:
    """A string literal that means the same in JSON, Python and TypeScript."""
    return _INVISIBLE.sub(lambda found: f"\\u{ord(found[0]):04x}", _encode(text))


def _typescript_key(key: str) -> str:
    if key == "__proto__":  # any other spelling would set the prototype
        return '["__proto__"]'
    return key if key.isascii() and key.isidentifier() else quote(key)


class Style(NamedTuple):
    indent: str
    constant: Callable[[Any], str]
    key: Callable[[str], str] = quote
    last_comma: str = ","
    brace_padding: str = ""
    long_text: tuple[str, str, str] | None = None  # before, between and after the pieces of a wrapped string


JSON = Style("  ", _encode, last_comma="")
PYTHON = Style("    ", repr, long_text=("(", "", ")"))
TYPESCRIPT = Style("  ", _encode, _typescript_key, brace_padding=" ", long_text=("", " +", ""))


def lay_out(value: Any, style: Style, lead: str = "", margin: str = "") -> str:
    """`value` after `lead` (such as `messages=`), every line starting with `margin`."""
    flat = _flat(value, style, WIDTH - len(margin) - len(lead) - 1)
    if flat is not None:
        return margin + lead + flat
    inner = margin + style.indent
    if isinstance(value, str):
        return _long_text(value, style, lead, margin)
    if not value or not isinstance(value, dict | list):
        return margin + lead + style.constant(value)
    opener, closer = "{}" if isinstance(value, dict) else "[]"
    if isinstance(value, dict):
        lines = [lay_out(item, style, f"{style.key(key)}: ", inner) for key, item in value.items()]
    else:
        lines = [lay_out(item, style, "", inner) for item in value]
    return f"{margin}{lead}{opener}\n" + ",\n".join(lines) + f"{style.last_comma}\n{margin}{closer}"


def _flat(value: Any, style: Style, room: int) -> str | None:
    """The one-line spelling, or None as soon as it outgrows `room`."""
    if isinstance(value, str | dict | list) and len(value) >= room:
        return None
    if isinstance(value, dict | list):
        parts, left = [], room
        for item in value:
            key = f"{style.key(item)}: " if isinstance(value, dict) else ""
            part = _flat(value[item] if key else item, style, left - len(key) - 2)
            if part is None:
                return None
            parts.append(key + part)
            left -= len(parts[-1]) + 2
        pad = style.brace_padding if parts else ""
        text = f"{{{pad}{', '.join(parts)}{pad}}}" if isinstance(value, dict) else f"[{', '.join(parts)}]"
    else:
        text = quote(value) if isinstance(value, str) else style.constant(value)
    return text if len(text) <= room else None


def _long_text(text: str, style: Style, lead: str, margin: str) -> str:
    if style.long_text is None or not lead or " " not in text:
        return margin + lead + quote(text)
    before, between, after = style.long_text
    inner = margin + style.indent
    room = max(WIDTH - len(inner) - 6, _NARROWEST_PIECE)
    pieces = re.findall(rf"[^\n]{{0,{room}}}(?:\n+|\Z)|[^\n]{{0,{room}}} |[^ \n]+", text)
    lines = f"{between}\n".join(inner + quote(piece) for piece in pieces if piece)
    return f"{margin}{(lead + before).rstrip()}\n{lines}" + (f"\n{margin}{after}" if after else "")
