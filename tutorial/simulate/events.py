"""A reply as the events of a stream."""

import json
import re
from collections.abc import Iterator

from tutorial.rules.values import JsonObject

_STOP_FIELDS = ("stop_reason", "stop_sequence", "stop_details", "container")
_FIRST_ONLY = ("cache_creation", "service_tier", "inference_geo", "speed")  # of `usage`


def events_of(message: JsonObject) -> Iterator[JsonObject]:
    usage = message["usage"]
    so_far = usage | {"output_tokens": 0, "output_tokens_details": None, "iterations": None}
    unknown: JsonObject = dict.fromkeys((*_STOP_FIELDS, "context_management"))
    start: JsonObject = message | unknown | {"content": [], "usage": so_far}
    yield {"type": "message_start", "message": start}
    for index, block in enumerate(message["content"]):
        empty, deltas = _in_parts(block)
        yield {"type": "content_block_start", "index": index, "content_block": block | empty}
        for delta in deltas:
            yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    yield {
        "type": "message_delta",
        "delta": {name: message[name] for name in _STOP_FIELDS},
        "usage": {name: count for name, count in usage.items() if name not in _FIRST_ONLY},
        "context_management": message["context_management"],
    }
    yield {"type": "message_stop"}


def _in_parts(block: JsonObject) -> tuple[JsonObject, list[JsonObject]]:
    """The fields that start out empty, and the deltas that fill them."""
    match block["type"]:
        case "text":
            return {"text": ""}, _deltas("text_delta", "text", block["text"])
        case "thinking":
            signature = {"type": "signature_delta", "signature": block["signature"]}
            deltas = _deltas("thinking_delta", "thinking", block["thinking"])
            return {"thinking": "", "signature": ""}, [
                *(each | {"estimated_tokens": None} for each in deltas),
                signature,
            ]
        case "tool_use":
            return {"input": {}}, _deltas("input_json_delta", "partial_json", json.dumps(block["input"]))
        case "compaction" if "signature" not in block:
            delta = {"type": "compaction_delta", "content": block["content"], "encrypted_content": None}
            return {"content": None}, [delta]
    return {}, []


def _deltas(kind: str, field: str, text: str) -> list[JsonObject]:
    size = max(24, len(text) // 20)
    return [{"type": kind, field: piece} for piece in re.findall(f".{{1,{size}}}", text, re.DOTALL)]
