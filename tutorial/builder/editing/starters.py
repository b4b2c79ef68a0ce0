"""What the "add" buttons insert: values that fit the conversation, so that only their placement can be wrong."""

from collections.abc import Iterator
from itertools import count
from typing import Any

from django.utils.translation import gettext as _

from tutorial.rules.values import as_list, as_object, as_text

Starters = list[tuple[str, Any]]
NEARBY = 12  # messages searched for a call to answer
EXAMPLE_TOOL = "get_order"


def tool_names(body: dict[str, Any]) -> list[str]:
    return [name for tool in as_list(body.get("tools")) if (name := as_text(as_object(tool).get("name")))]


def nearby_calls(body: dict[str, Any], index: int) -> list[str]:
    """The ids of the tool calls shortly before a message, those still without a result last."""
    blocks = list(_blocks(as_list(body.get("messages"))[max(index - NEARBY, 0) : index + 1]))
    answered = {as_text(block.get("tool_use_id")) for block in blocks}
    calls = [as_text(block.get("id")) for block in blocks if block.get("type") == "tool_use"]
    return sorted(dict.fromkeys(calls), key=lambda call: call not in answered)


def messages(body: dict[str, Any], index: int) -> Starters:
    """Messages to insert at `index`. The three plain roles come first."""
    return [
        ("user", {"role": "user", "content": _("What happens next?")}),
        ("assistant", {"role": "assistant", "content": _("Here is what I found.")}),
        ("system", {"role": "system", "content": _("From now on, answer briefly.")}),
        ("tool_use", {"role": "assistant", "content": [_call(body)]}),
        ("tool_result", {"role": "user", "content": [_result(body, index - 1)]}),
        (
            "clear_at",
            {"role": "system", "content": _("Run the tests before you answer."), "clear_at": "next_user_message"},
        ),
        ("effort", {"role": "system", "content": [], "output_config": {"effort": "low"}}),
        *((label, {"role": "system", "content": [block]}) for label, block in _tool_changes(body)),
    ]


def blocks(body: dict[str, Any], index: int) -> Starters:
    """Blocks for any role: putting one where it does not belong is part of what the editor is for."""
    document = {"type": "text", "media_type": "text/plain", "data": _("Refunds take five working days.")}
    return [
        *text_block(),
        ("tool_use", _call(body)),
        ("tool_result", _result(body, index)),
        ("thinking", {"type": "thinking", "thinking": "", "signature": _unused(body, "signature", "simulated-")}),
        ("image", {"type": "image", "source": {"type": "url", "url": "https://example.com/parcel.png"}}),
        ("document", {"type": "document", "source": document}),
        *_tool_changes(body),
        (
            "compaction",
            {"type": "compaction", "content": _("A summary of the turns so far."), "signature": "simulated"},
        ),
    ]


def text_block() -> Starters:
    return [("text", {"type": "text", "text": _("New text")})]


def tools(body: dict[str, Any]) -> Starters:
    return [("tool", _new_tool(body)), ("web_search", {"type": "web_search_20250305", "name": "web_search"})]


def _blocks(turns: list[Any]) -> Iterator[dict[str, Any]]:
    return (as_object(block) for turn in turns for block in as_list(as_object(turn).get("content")))


def _unused(body: dict[str, Any], key: str, prefix: str) -> str:
    taken = {as_text(block.get(key)) for block in _blocks(as_list(body.get("messages")))}
    return next(name for number in count(1) if (name := f"{prefix}{number}") not in taken)


def _new_tool(body: dict[str, Any]) -> dict[str, Any]:
    taken = set(tool_names(body))
    name = next(name for number in count(1) if (name := f"new_tool_{number}") not in taken)
    return {"name": name, "description": _("What the tool does."), "input_schema": {"type": "object", "properties": {}}}


def _first_tool(body: dict[str, Any]) -> str:
    return next(iter(tool_names(body)), EXAMPLE_TOOL)


def _call(body: dict[str, Any]) -> dict[str, Any]:
    return {"type": "tool_use", "id": _unused(body, "id", "toolu_"), "name": _first_tool(body), "input": {}}


def _result(body: dict[str, Any], index: int) -> dict[str, Any]:
    calls = nearby_calls(body, index) or ["toolu_1"]
    return {"type": "tool_result", "tool_use_id": calls[-1], "content": _("It worked.")}


def _tool_changes(body: dict[str, Any]) -> Starters:
    reference = {"type": "tool_reference", "name": _first_tool(body)}
    definition = {"type": "tool_definition", "definition": _new_tool(body)}
    return [
        ("tool_addition", {"type": "tool_addition", "tool": reference}),
        ("tool_definition", {"type": "tool_addition", "tool": definition}),
        ("tool_removal", {"type": "tool_removal", "tool": reference}),
    ]
