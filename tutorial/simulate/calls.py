"""Choose the tool that a simulated reply calls."""

import re

from tutorial.rules.prompt import is_deferred
from tutorial.rules.request import TOOL_CHANGE_TYPES, Request
from tutorial.rules.toolbox import definition_in
from tutorial.rules.values import JsonObject, as_list, as_object, as_text, dig


def tool_changes(request: Request) -> list[JsonObject]:
    """In order, from those that a summary carries over to the latest."""
    carried = [
        change for summary in request.blocks_of("compaction") for change in as_list(summary.raw.get("tool_changes"))
    ]
    blocks = (block for message in request.system_messages for block in message.blocks)
    return [*map(as_object, carried), *(block.raw for block in blocks if block.type in TOOL_CHANGE_TYPES)]


def choose_tool(request: Request, call: bool | None) -> JsonObject | None:
    """Unless told, call each tool that the user's latest words name, or else the first tool. Then the turn ends."""
    tools, choice = _callable_tools(request), request.get("tool_choice", "type")
    if call is False or choice == "none" or not tools:
        return None
    if choice == "tool":
        return tools.get(as_text(request.get("tool_choice", "name")))
    words, called = _latest_task(request)
    named = [name for name in dict.fromkeys(re.findall(r"[\w-]+", words)) if name in tools]
    if waiting := [name for name in named if name not in called]:
        return tools[waiting[0]]
    return next(iter(tools.values())) if call or choice == "any" or not called else None


def _callable_tools(request: Request) -> dict[str, JsonObject]:
    """The application's own tools that the model can see at the end of the conversation."""
    known = {tool.string("name"): tool.raw for tool in request.tools}
    offered = dict.fromkeys(tool.string("name") for tool in request.tools if not is_deferred(tool))
    for change in tool_changes(request):
        definition = definition_in(change)
        name = as_text(definition.get("name") or dig(change, "tool", "name"))
        if definition:
            known[name] = definition
        if change.get("type") == "tool_addition":
            offered[name] = None
        else:
            offered.pop(name, None)
    return {name: known[name] for name in offered if name and "input_schema" in known.get(name, ())}


def _latest_task(request: Request) -> tuple[str, set[str]]:
    """The last user turn that is not an answer to a call, and the tools called since."""
    called: set[str] = set()
    for turn in reversed(request.turns):
        if turn.role == "user" and "tool_result" not in turn.types:
            return " ".join(block.text for block in turn.blocks), called
        called.update(block.string("name") for block in turn.blocks if block.type == "tool_use")
    return "", called
