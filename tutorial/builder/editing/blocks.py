"""The controls for each kind of block, and for a tool's definition."""

from collections.abc import Callable
from typing import Any

from tutorial.builder.blocks import BlockView
from tutorial.builder.editing.controls import Control, Fields, whole
from tutorial.builder.editing.starters import nearby_calls

PLAIN_FIELDS: dict[str, dict[str, Callable[[Fields, str], None]]] = {
    "text": {"text": Fields.text},
    "thinking": {"thinking": Fields.text, "signature": Fields.line},
    "redacted_thinking": {"data": Fields.line},
    "tool_use": {"name": Fields.line, "id": Fields.line, "input": Fields.json},
    "compaction": {"content": Fields.text, "signature": Fields.line},
}


def block_controls(at: str, block: BlockView, body: dict[str, Any], message_index: int) -> list[Control]:
    # The browser keeps string content a string for as long as only its text is edited.
    value = {"text": block.value} if block.kind == "text" and isinstance(block.value, str) else block.value
    if not isinstance(value, dict):
        return [whole(at, value)]
    fields = Fields(at, value)
    for key, add in PLAIN_FIELDS.get(block.kind, {}).items():
        add(fields, key)
    if block.path.startswith("tools"):
        _definition(fields, "")
        fields.choice("defer_loading", [True, False])
    elif block.kind == "tool_result":
        fields.text("content", optional=True)
        fields.choice("tool_use_id", nearby_calls(body, message_index), unset=None)
        fields.choice("is_error", [True, False])
    elif block.kind in ("image", "document"):
        _source(fields)
    elif block.kind in ("tool_addition", "tool_removal"):
        _tool_change(fields)
    if not block.kind.endswith("thinking"):
        fields.marker()
    return fields.finish() if block.kind in ("?", "tool") else fields.finish("type")


def _definition(fields: Fields, prefix: str) -> None:
    fields.line(f"{prefix}name", optional=True)
    if not isinstance(kind := fields.get(f"{prefix}type"), str) or kind == "custom":
        fields.text(f"{prefix}description", optional=True)
        fields.json(f"{prefix}input_schema")


def _source(fields: Fields) -> None:
    kind = fields.get("source.type")
    if kind == "url":
        fields.line("source.url")
    elif kind == "text":
        fields.text("source.data")
    else:
        fields.json("source")


def _tool_change(fields: Fields) -> None:
    kind = fields.get("tool.type")
    if kind == "tool_reference":
        fields.line("tool.name")
    elif kind == "tool_definition":
        _definition(fields, "tool.definition.")
    else:
        fields.json("tool")
