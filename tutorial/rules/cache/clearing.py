"""The blocks that the API takes out before the model reads them: old thinking, and old tool results."""

from tutorial.rules.blocks import THINKING_TYPES, Block
from tutorial.rules.request import Request
from tutorial.rules.values import Json, as_list, dig

_TRIGGER = {"type": "input_tokens", "value": 100_000}
_KEPT_CALLS = 3


def clears_thinking(request: Request) -> bool:
    return _kept_turns(request) is not None


def _kept_turns(request: Request) -> int | None:
    """How many finished or open turns keep their thinking; 0 for the open one alone, and None for all."""
    edit = request.context_edit("clear_thinking_20251015") if "context_management" in request.body else None
    if edit and edit.get("keep") is not None:
        return _number(dig(edit, "keep", "value"))
    if request.model and "strips-thinking" in request.model.quirks:
        return 1 if edit else 0
    return None


def cleared_thinking(request: Request) -> list[Block]:
    """A turn here runs from one input of the user's to the next, over any rounds of tool calls."""
    kept = _kept_turns(request)
    if kept is None or THINKING_TYPES.isdisjoint(request.history.by_type):
        return []
    thought = False
    for turn in reversed(request.turns):
        thought = thought or not turn.types.isdisjoint(THINKING_TYPES)
        if turn.role == "user" and turn.types != {"tool_result"}:
            kept, thought = kept - thought, False
            if kept <= 0:
                blocks = (block for kind in THINKING_TYPES for block in request.blocks_of(kind))
                return [block for block in blocks if block.message < turn.start]
    return []


def cleared_results(request: Request, tokens: int) -> tuple[list[Block], int]:
    """Those that context editing clears at this size, provided that it saves the number of tokens returned."""
    edit = request.context_edit("clear_tool_uses_20250919") if "context_management" in request.body else None
    if edit is None:
        return [], 0
    trigger, calls = edit.get("trigger") or _TRIGGER, request.blocks_of("tool_use")
    reached, limit = len(calls) if dig(trigger, "type") == "tool_uses" else tokens, _number(dig(trigger, "value"))
    if limit is None or reached <= limit:
        return [], 0
    kept, excluded = _number(dig(edit, "keep", "value")), as_list(edit.get("exclude_tools"))
    old = calls[: max(0, len(calls) - (_KEPT_CALLS if kept is None else kept))]
    results = request.blocks_of("tool_result")
    ids = {call.string("id") for call in old if call.name not in excluded}
    ids -= {block.string("tool_use_id") for block in results if block.raw.get("status") == "running"}
    cleared = [block for block in results if block.string("tool_use_id") in ids]
    inputs = edit.get("clear_tool_inputs")
    cleared += [call for call in old if call.string("id") in ids and (inputs is True or call.name in as_list(inputs))]
    return cleared, _number(dig(edit, "clear_at_least", "value")) or 0


def _number(value: Json) -> int | None:
    return value if type(value) is int and value >= 0 else None
