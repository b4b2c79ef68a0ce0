"""A recorded response as one message, whether it came whole, as server-sent events or as a list of them."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable

from tutorial.rules.values import Json, JsonObject, as_list, as_object, as_text, dig, plain

_MESSAGE_FIELDS = ("id", "type", "role", "model", "content", "stop_reason", "usage", "input_transformations")
# The field of each delta that holds a piece of text. The block's field has the same name, except for a call's input.
_PIECES = {
    "text_delta": "text",
    "thinking_delta": "thinking",
    "signature_delta": "signature",
    "input_json_delta": "partial_json",
}


def read_response(response: Json) -> tuple[JsonObject | None, JsonObject | None]:
    """The message and the error, each with only the API's own fields, so that no header or cookie comes along."""
    if isinstance(response, str):
        events = re.findall(r"(?<![^\r\n])data:([^\r\n]*)", response)
        response = list(map(_parsed, events)) if events else _parsed(response)
    if isinstance(response, list):
        response = _assembled(as_object(_parsed(each) if isinstance(each, str) else each) for each in response)
    if not isinstance(response, dict):
        return None, None
    is_message = response.get("type") == "message" or response.get("role") == "assistant" or "usage" in response
    message = {name: response[name] for name in _MESSAGE_FIELDS if name in response} if is_message else None
    return message, _error_in(response)


def _error_in(response: JsonObject) -> JsonObject | None:
    """Bedrock gives a bare `message`."""
    error = response.get("error") or (response if response.keys() == {"message"} else None)
    error = {"message": error} if isinstance(error, str) else as_object(error)
    kept: JsonObject = {name: error[name] for name in ("type", "message") if as_text(error.get(name))}
    if code := as_text(dig(error, "details", "error_code")):
        kept["details"] = {"error_code": code}
    return kept or None


def _parsed(text: str) -> Json:
    try:
        return plain(json.loads(text, parse_constant=str))
    except (ValueError, RecursionError):
        return None


def _assembled(events: Iterable[JsonObject]) -> JsonObject:
    """A stream that broke off, or that lacks an event, keeps its usage and has no `content`."""
    message: JsonObject = {}
    blocks: defaultdict[str, list[JsonObject]] = defaultdict(list)  # the events of each, by its index
    is_whole = True
    for event in events:
        kind = as_text(event.get("type"))
        if kind == "message_start":
            message = as_object(event.get("message"))
        elif kind in ("content_block_start", "content_block_delta"):
            blocks[str(event.get("index"))].append(event)
        elif kind == "content_block_stop" and event.get("incomplete"):
            blocks.pop(str(event.get("index")), None)
        elif kind == "message_delta":
            counts = {name: count for name, count in as_object(event.get("usage")).items() if count is not None}
            message |= as_object(event.get("delta")) | {"usage": as_object(message.get("usage")) | counts}
        elif kind == "error":
            message["error"] = event.get("error")
        is_whole = is_whole and bool(kind) and kind != "error"
    content = [*as_list(message.pop("content", None)), *map(_block, blocks.values())]
    return message | {"content": content} if is_whole and message.get("stop_reason") and all(content) else message


def _block(events: list[JsonObject]) -> JsonObject | None:
    block = as_object(events[0].get("content_block"))
    if not block:
        return None
    pieces: defaultdict[str, list[str]] = defaultdict(list)
    for delta in (as_object(event.get("delta")) for event in events[1:]):
        kind = as_text(delta.get("type"))
        if kind in _PIECES:
            pieces[_PIECES[kind]].append(as_text(delta.get(_PIECES[kind])))
        elif kind == "citations_delta":
            block["citations"] = as_list(block.get("citations"))
            block["citations"].append(delta.get("citation"))
        elif kind == "compaction_delta":
            block |= {name: value for name, value in delta.items() if name != "type"}
        else:
            return None  # of a kind that we cannot apply
    if arguments := "".join(pieces.pop("partial_json", ())):
        block["input"] = _parsed(arguments)
    block |= {name: as_text(block.get(name)) + "".join(parts) for name, parts in pieces.items()}
    return None if arguments and block["input"] is None else block
