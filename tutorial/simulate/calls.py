"""Choose the tool that a simulated reply calls."""

import re

from tutorial.rules.request import Request
from tutorial.rules.toolbox import available_tools
from tutorial.rules.values import JsonObject, as_text


def choose_tool(request: Request, call: bool | None) -> JsonObject | None:
    """Unless told, call each tool that the user's latest words name, or else the first tool. Then the turn ends."""
    tools = {name: tool for name, tool in available_tools(request).items() if _is_custom(tool)}
    choice = request.get("tool_choice", "type")
    if call is False or choice == "none" or not tools:
        return None
    if choice == "tool":
        return tools.get(as_text(request.get("tool_choice", "name")))
    words, called = _latest_task(request)
    named = [name for name in dict.fromkeys(re.findall(r"[\w-]+", words)) if name in tools]
    if waiting := [name for name in named if name not in called]:
        return tools[waiting[0]]
    return next(iter(tools.values())) if call or choice == "any" or not called else None


def _is_custom(tool: JsonObject) -> bool:
    return "input_schema" in tool and tool.get("type") in (None, "custom")


def _latest_task(request: Request) -> tuple[str, set[str]]:
    """The last user turn that is not an answer to a call, and the tools called since."""
    called: set[str] = set()
    for turn in reversed(request.turns):
        if turn.role == "user" and "tool_result" not in turn.types:
            return " ".join(block.text for block in turn.blocks), called
        called.update(block.string("name") for block in turn.blocks if block.type == "tool_use")
    return "", called
