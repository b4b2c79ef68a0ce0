"""Put `tools` back as it was sent, and express the difference as tool changes."""

from typing import NamedTuple

from tutorial.rules.blocks import Block
from tutorial.rules.repair.proposal import remarked, unmarked
from tutorial.rules.repair.results import Note
from tutorial.rules.replay import CheckedRequest
from tutorial.rules.target import platform_of
from tutorial.rules.values import Json, JsonObject, plain


class Retooled(NamedTuple):
    tools: list[Json]
    changes: list[JsonObject]


def restore(old: CheckedRequest, new: CheckedRequest) -> Retooled | Note:
    """Or the reason why `tools` is better left as it is."""
    before = {block.name: block for block in old.request.tools}
    after = {block.name: block for block in new.request.tools}
    if len(after) < len(new.request.tools):
        return Note("no-safe-repair")
    named = {name for row in old.prompt.rows for fingerprint, _ in row for name in fingerprint.references}
    can_define = "inline-tools" not in platform_of(new.request).lacks
    deferred: list[Json] = []
    changes: list[JsonObject] = []
    for name in before | after:
        was, now = before.get(name), after.get(name)
        is_frozen = was is not None and (name in named or not was.is_deferred)
        if was and is_frozen:
            deferred += [was.value] * was.is_deferred
            change = _update(was, now)
        elif now and (now.is_deferred or was or not can_define):
            deferred.append(now.value if now.is_deferred else unmarked(now.raw) | {"defer_loading": True})
            change = None if now.is_deferred else _change("tool_addition", now)
        else:
            change = _definition(now) if now else None
        changes += [change] if change else []
    if not can_define and any(change["tool"]["type"] == "tool_definition" for change in changes):
        return Note("cannot-redefine")
    loaded = remarked(
        [block.value for _, block in old.prompt.head.loaded], [b.value for _, b in new.prompt.head.loaded]
    )
    return Retooled(plain(loaded + deferred), plain(changes))


def _update(was: Block, now: Block | None) -> JsonObject | None:
    if now is None or (now.is_deferred and not was.is_deferred and _essence(now) == _essence(was)):
        return _change("tool_removal", was)
    if _essence(now) != _essence(was):
        return _definition(now)
    return _change("tool_addition", now) if was.is_deferred and not now.is_deferred else None


def _essence(tool: Block) -> JsonObject:
    return {name: value for name, value in tool.raw.items() if name not in ("cache_control", "defer_loading")}


def _definition(tool: Block) -> JsonObject:
    return {"type": "tool_addition", "tool": {"type": "tool_definition", "definition": _essence(tool)}}


def _change(kind: str, tool: Block) -> JsonObject:
    if tool.type == "mcp_toolset":
        return {"type": kind, "tool": {"type": "mcp_toolset_reference", "server_name": tool.name}}
    return {"type": kind, "tool": {"type": "tool_reference", "name": tool.name}}
