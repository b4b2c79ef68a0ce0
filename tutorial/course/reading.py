"""What the model would read in a request. Every function accepts any JSON, however malformed."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from tutorial.course.scenario import Envelope, Json
from tutorial.rules.envelope import open_envelope
from tutorial.rules.values import as_list, as_object

MISSING = object()

Words = tuple[str, ...]

_MAX_DEPTH = 64


@dataclass(frozen=True)
class Block:
    channel: str  # "prompt" (the top-level field), "system", "user", "assistant" or "result"
    index: int  # of its message; -1 in the prompt
    fields: dict[str, Json]
    in_effect: bool = True
    call: str | None = None  # of a result's content, the id of the call that it answers

    @property
    def type(self) -> str:
        return str(self.fields.get("type"))

    @property
    def text(self) -> str:
        text = self.fields.get({"text": "text", "compaction": "content"}.get(self.type, ""))
        return text if isinstance(text, str) else ""


def as_envelope(request: Json) -> Envelope:
    """Headers always count as known, or leaving them out would excuse a missing beta."""
    if not isinstance(request, dict) or _too_deep(request):
        return {"headers": {}, "body": {}}
    if "body" not in request:
        return {"headers": {}, "body": request}
    return {"headers": as_object(request.get("headers")), "body": as_object(request["body"])}


def objects(value: Json) -> list[dict[str, Json]]:
    return [as_object(item) for item in as_list(value)]


def at(value: Json, path: str) -> Json:
    for step in path.split("."):
        try:
            value = value[int(step)] if isinstance(value, list) else as_object(value)[step]
        except (LookupError, ValueError):
            return MISSING
    return value


def content(value: Json) -> list[dict[str, Json]]:
    return [{"type": "text", "text": value}] if isinstance(value, str) else objects(value)


def blocks(request: Envelope) -> Iterator[Block]:
    for fields in content(request["body"].get("system")):
        yield Block("prompt", -1, fields)
    messages = objects(request["body"].get("messages"))
    last_user = max((index for index, message in enumerate(messages) if message.get("role") == "user"), default=-1)
    for index, message in enumerate(messages):
        cleared = message.get("clear_at") == "next_user_message" and index < last_user
        for fields in content(message.get("content")):
            yield Block(str(message.get("role")), index, fields, not cleared)
            if fields.get("type") == "tool_result":
                call = str(fields.get("tool_use_id"))
                yield from (Block("result", index, inner, call=call) for inner in content(fields.get("content")))


def available_tools(request: Envelope) -> set[str]:
    """Names of the tools and MCP servers on offer at the end of the conversation."""
    names = {tool_name(tool) for tool in objects(request["body"].get("tools")) if not tool.get("defer_loading")}
    for block in blocks(request):
        tool = as_object(block.fields.get("tool"))
        name = tool_name(as_object(tool.get("definition")) or tool)
        if block.type == "tool_addition":
            names.add(name)
        elif block.type == "tool_removal":
            names.discard(name)
    return names


def tool_name(tool: dict[str, Json]) -> str:
    return str(tool.get("name") or tool.get("mcp_server_name") or tool.get("server_name"))


def betas(request: Envelope) -> set[str]:
    return set(open_envelope(request).betas or ())


def comparable(value: Json) -> Json:
    """Drop what makes no difference to the model: cache markers, and a string against one text block."""
    if isinstance(value, list):
        return [comparable(item) for item in value]
    if not isinstance(value, dict):
        return value
    return {
        key: comparable(content(item) if key in ("content", "system") and isinstance(item, str) else item)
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


def _too_deep(value: Json) -> bool:
    level = [value]
    for _ in range(_MAX_DEPTH):
        nested = (item.values() if isinstance(item, dict) else item for item in level if isinstance(item, dict | list))
        level = [child for children in nested for child in children]
    return bool(level)
