"""Who says what in a request, and how an exercise compares texts."""

import re
import unicodedata
from collections.abc import Iterator

from tutorial.rules.blocks import Block
from tutorial.rules.request import Request
from tutorial.rules.values import Json, JsonObject, as_object, is_nested_deeper

Words = tuple[str, ...]
_MAX_DEPTH = 64


def as_envelope(request: Json) -> JsonObject:
    """Headers always count as known, or leaving them out would excuse a missing beta."""
    if not isinstance(request, dict) or is_nested_deeper(request, _MAX_DEPTH):
        return {"headers": {}, "body": {}}
    if "body" not in request:
        return {"headers": {}, "body": request}
    return {"headers": as_object(request.get("headers")), "body": as_object(request["body"])}


def by_channel(request: Request) -> Iterator[tuple[str, Block]]:
    """Each block with its channel: "prompt" (the top-level field), its message's role, or "result" inside one."""
    for block in request.blocks():
        yield "prompt" if block.message < 0 else request.messages[block.message].role, block
        yield from (("result", part) for part in block.parts)


def text_of(block: Block) -> str:
    return block.string("content") if block.type == "compaction" else block.text * (block.type == "text")


def comparable(value: Json) -> Json:
    """Drop what makes no difference to the model: cache markers, and a string against one text block."""
    if isinstance(value, list):
        return [comparable(item) for item in value]
    if not isinstance(value, dict):
        return value
    return {
        key: [{"type": "text", "text": item}]
        if key in ("content", "system") and isinstance(item, str)
        else comparable(item)
        for key, item in value.items()
        if key != "cache_control"
    }


def fold(text: str) -> str:
    """Lower case, no accents, single spaces."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return " ".join(re.sub("[\u0300-\u036f]", "", letters).split())


def words(text: str) -> Words:
    """A text without what varies when someone retypes it: case, accents, spacing, full stops, a phone's apostrophe."""
    bare = (word.rstrip(".") for word in fold(text.replace("\u2019", "'")).split())
    return tuple(word for word in bare if word)
