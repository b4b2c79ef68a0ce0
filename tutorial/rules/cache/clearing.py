"""What the API clears before the model reads a request: by context editing, and old thinking on older models."""

from operator import attrgetter
from typing import NamedTuple

from tutorial.rules.blocks import THINKING_TYPES, Block
from tutorial.rules.request import Request
from tutorial.rules.values import Json, as_list, dig

CLEAR_THINKING, CLEAR_TOOL_USES = "clear_thinking_20251015", "clear_tool_uses_20250919"
_DEFAULT_TRIGGER, _DEFAULT_KEPT_USES = 100_000, 3
_TYPES = attrgetter("types")


class Clearing(NamedTuple):
    edit: str | None  # its type; None where the model strips thinking unasked
    blocks: list[Block]
    times: int  # how many turns of thinking, or uses of a tool
    tokens: int = 0  # that it saves


def may_clear(request: Request) -> bool:
    return "context_management" in request.body or bool(request.model and request.model.strips_thinking)


def old_thinking(request: Request) -> Clearing | None:
    """A turn runs from one user turn with words of its own to the next, so a tool loop is a single turn."""
    edit = request.context_edit(CLEAR_THINKING)
    strips = request.model and request.model.strips_thinking
    if not (edit or strips) or dig(edit, "keep") in ("all", {"type": "all"}):
        return None
    if all(map(THINKING_TYPES.isdisjoint, map(_TYPES, request.messages))):
        return None
    turns: list[list[Block]] = [[]]
    for turn in request.turns:
        if turn.role == "user" and turn.types != {"tool_result"} and turns[-1]:
            turns.append([])
        elif not turn.types.isdisjoint(THINKING_TYPES):
            turns[-1] += [block for block in turn.blocks if block.type in THINKING_TYPES]
    if edit:
        turns = list(filter(None, turns))
    old = _all_but(_amount(edit, "keep", 1 if strips else len(turns)), turns)
    return (
        Clearing(CLEAR_THINKING if edit else None, [block for turn in old for block in turn], len(old)) if old else None
    )


def old_tool_uses(request: Request, tokens: int) -> Clearing | None:
    """`tokens` is the length of the request."""
    edit = request.context_edit(CLEAR_TOOL_USES)
    if not edit:
        return None
    results = request.blocks_of("tool_result")
    reached = len(request.blocks_of("tool_use")) if dig(edit, "trigger", "type") == "tool_uses" else tokens
    if reached <= _amount(edit, "trigger", _DEFAULT_TRIGGER):
        return None
    is_async = {result.string("tool_use_id") for result in results if result.raw.get("status") == "running"}
    excluded = as_list(edit.get("exclude_tools"))
    uses = [
        (call, result)
        for result in results
        if (call := request.first_call(result.string("tool_use_id")))
        if call.string("name") not in excluded and call.string("id") not in is_async
    ]
    old = _all_but(_amount(edit, "keep", _DEFAULT_KEPT_USES), uses)
    inputs = edit.get("clear_tool_inputs")
    calls = [call for call, _ in old if inputs is True or call.string("name") in as_list(inputs)]
    return Clearing(CLEAR_TOOL_USES, calls + [result for _, result in old], len(old)) if old else None


def is_worthwhile(request: Request, clearing: Clearing) -> bool:
    return clearing.tokens >= _amount(request.context_edit(CLEAR_TOOL_USES), "clear_at_least", clearing.tokens)


def _amount(edit: Json, field: str, default: int) -> int:
    value = dig(edit, field, "value")
    return value if type(value) is int else default


def _all_but(kept: int, items: list[Json]) -> list[Json]:
    return items[: max(len(items) - kept, 0)]
