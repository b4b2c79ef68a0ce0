"""Turn arbitrary JSON values into short text that is safe to put on a page."""

import json
from typing import Any

_compact = json.JSONEncoder(ensure_ascii=False).encode


def printable(text: str) -> str:
    """JSON may hold half of a surrogate pair, which no response can encode."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def excerpt(value: Any, limit: int) -> str:
    """A string as it is, anything else as JSON, cut at `limit` characters."""
    try:
        text = value if isinstance(value, str) else _compact(value)
    except RecursionError:
        text = "…"
    return printable(text if len(text) <= limit else text[:limit] + "…")
