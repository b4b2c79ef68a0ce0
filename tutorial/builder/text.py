"""Turn arbitrary JSON values into short text that is safe to put on a page."""

import json
from collections.abc import Callable
from functools import cache, wraps
from typing import Any, TypeVar

from django.utils.translation import get_language

from tutorial.words import known_language

T = TypeVar("T")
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


def language() -> str:
    return known_language(get_language())


def per_language(build: Callable[[], T]) -> Callable[[], T]:
    """Build translated constants once for each language instead of once for each row."""
    built = cache(lambda language: build())

    @wraps(build)
    def current() -> T:
        return built(get_language())

    return current
