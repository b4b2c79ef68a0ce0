from typing import Any

from tutorial.formats.errors import ParseError


def values_in(text: str) -> list[Any]:
    raise ParseError("syntax", 0)
