"""Recognise a routine message: text, thinking, calls and results in their simplest form, as most of a history is.

Most rules can find nothing in one, so they skip it. Where this module says no, a message only takes longer to check.
"""

from collections.abc import Callable

from tutorial.rules.values import Json, JsonObject, plain

ROUTINE_TYPES = frozenset({"text", "thinking", "tool_use", "tool_result"})
_DIRECT = {"type": "direct"}
_MARKERS = ({"type": "ephemeral"}, {"type": "ephemeral", "ttl": "5m"}, {"type": "ephemeral", "ttl": "1h"})
_INPUT_DEPTH = 3  # in its message
_SHORT_NAME = 64

_BlockCopier = Callable[[list[Json]], list[JsonObject] | None]


def copy_if_routine(message: Json) -> JsonObject | None:
    """What `plain` gives for a routine message, and None for any other."""
    if type(message) is not dict or len(message) != 2:
        return None
    role, content = message.get("role"), message.get("content")
    if type(role) is not str or role not in ("user", "assistant"):
        return None
    if type(content) is str:
        return message.copy() if content.strip() else None
    if type(content) is not list or not content or type(last := content[-1]) is not dict:
        return None
    copy_blocks = _copy_user_blocks if role == "user" else _copy_reply_blocks
    blocks = _copy_marked(content, copy_blocks) if "cache_control" in last else copy_blocks(content)
    return {**message, "content": blocks} if blocks else None


def _copy_marked(content: list[Json], copy_blocks: _BlockCopier) -> list[JsonObject] | None:
    """The last block has a cache marker."""
    unmarked = content[-1].copy()
    marker = plain(unmarked.pop("cache_control"))
    copies = copy_blocks([*content[:-1], unmarked]) if marker in _MARKERS else None
    return copies and [*copies[:-1], {**content[-1], **copies[-1], "cache_control": marker}]


def _copy_reply_blocks(content: list[Json]) -> list[JsonObject] | None:
    """Thinking with different signatures, text and calls, which do not end in thinking."""
    copies, signatures, kind = [], set(), ""
    for block in content:
        if type(block) is not dict or type(kind := block.get("type", "")) is not str:
            return None
        if kind == "thinking":
            signature = block.get("signature", "")
            if len(block) != 3 or not type(signature) is type(block.get("thinking")) is str:
                return None
            if signature in signatures or not signature[:1].isalnum():
                return None
            signatures.add(signature)
            copies.append(block.copy())
        elif kind == "text" and _is_text(block):
            copies.append(block.copy())
        elif kind == "tool_use" and (call := _copy_call(block)):
            copies.append(call)
        else:
            return None
    return None if kind == "thinking" else copies


def _copy_user_blocks(content: list[Json]) -> list[JsonObject] | None:
    """Results of different calls, and then text."""
    copies: list[JsonObject] = []
    answered = set()
    for block in content:
        if type(block) is not dict or type(kind := block.get("type")) is not str:
            return None
        if kind == "tool_result" and (result := _copy_result(block)):
            answered.add(result["tool_use_id"])
            copies.append(result)
            if len(answered) < len(copies):
                return None
        elif kind == "text" and _is_text(block):
            copies.append(block.copy())
        else:
            return None
    return copies


def _is_null(block: JsonObject, field: str) -> bool:
    """As an SDK's `model_dump()` writes a field that is not set."""
    return field in block and block[field] is None


def _is_text(block: JsonObject) -> bool:
    has_no_more = len(block) == 2 or (len(block) == 3 and _is_null(block, "citations"))
    return has_no_more and type(text := block.get("text")) is str and text != "" and not text.isspace()


def _copy_call(block: JsonObject) -> JsonObject | None:
    call_id, name, given = block.get("id"), block.get("name"), block.get("input")
    if type(call_id) is not str or type(name) is not str or type(given) is not dict:
        return None
    if not (call_id.isascii() and call_id.isidentifier() and 0 < len(name) <= _SHORT_NAME):
        return None
    copy = {**block, "input": plain(given, _INPUT_DEPTH)}
    if len(block) == 4:
        return copy
    if is_direct := block.get("caller") == _DIRECT:
        copy["caller"] = _DIRECT.copy()
    optional = (is_direct or _is_null(block, "caller")) + _is_null(block, "toolset_name")
    return copy if len(block) == 4 + optional else None


def _copy_result(block: JsonObject) -> JsonObject | None:
    """Its content is one text."""
    has_no_more = len(block) == 3 or (len(block) == 4 and block.get("is_error") is False)
    if not has_no_more or type(block.get("tool_use_id")) is not str:
        return None
    content = block.get("content")
    if type(content) is str:
        return block.copy() if content else None
    if type(content) is list and len(content) == 1 and type(part := content[0]) is dict:
        is_text = type(kind := part.get("type")) is str and kind == "text" and _is_text(part)
        return {**block, "content": [part.copy()]} if is_text else None
    return None
