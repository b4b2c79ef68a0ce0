"""Which tools a request offers, in `tools` and through tool changes in its messages."""

from collections.abc import Iterator

from tutorial.rules.blocks import TOOL_CHANGE_TYPES, Block, parse_blocks
from tutorial.rules.history import History
from tutorial.rules.request import WAIT_TOOL, Request
from tutorial.rules.target import continues_a_thread
from tutorial.rules.values import JsonObject, as_list, as_object, as_text, dig

SERVER_CALL_TYPES = frozenset({"server_tool_use", "mcp_tool_use"})


def is_server_result(block: Block) -> bool:
    return block.type.endswith("_tool_result")


def definition_in(change: JsonObject) -> JsonObject:
    """The tool that a `tool_addition` block defines by value; empty for a reference."""
    return as_object(dig(change, "tool", "definition"))


def definitions(request: Request) -> Iterator[tuple[Block, JsonObject]]:
    """Every tool defined inside a message, with the block that holds it. A summary carries earlier ones over."""
    return _definitions(request.history)


def _definitions(history: History) -> Iterator[tuple[Block, JsonObject]]:
    for summary in history.by_type.get("compaction", ()):
        for change in as_list(summary.raw.get("tool_changes")):
            if definition := definition_in(change):
                yield summary, definition
    for block in history.by_type.get("tool_addition", ()):
        if definition := definition_in(block.raw):
            yield block, definition


def adds_wait_tool(history: History) -> bool:
    if not history.by_type:
        return False
    return any(as_text(tool.get("type")).startswith(WAIT_TOOL) for _, tool in _definitions(history))


def added_tools(request: Request) -> Iterator[Block]:
    """The tools that `tool_addition` blocks define, each at its own path."""
    for block in request.blocks_of("tool_addition"):
        if definition := definition_in(block.raw):
            yield Block(definition, f"{block.path}.tool.definition", block.message, block.index)


def offered_names(request: Request) -> set[str]:
    declared = {tool.string("name") for tool in request.tools}
    return declared | {as_text(definition.get("name")) for _, definition in definitions(request)}


def tools_are_known(request: Request) -> bool:
    return not request.fragment and not continues_a_thread(request)


def has_toolsets(request: Request) -> bool:
    """A toolset brings tools whose names the request does not list."""
    kinds = request.tool_types.union(as_text(tool.get("type")) for _, tool in definitions(request))
    return any("toolset" in kind for kind in kinds) or bool(request.get("mcp_servers"))


def tool_changes(request: Request) -> list[Block]:
    """In order, with those that a summary carries over in its place."""
    changes = [block for message in request.system_messages for block in message.blocks]
    for summary in request.blocks_of("compaction"):
        changes += parse_blocks(
            as_list(summary.raw.get("tool_changes")), f"{summary.path}.tool_changes", summary.message
        )
    return sorted((block for block in changes if block.type in TOOL_CHANGE_TYPES), key=lambda block: block.message)


def available_tools(request: Request) -> dict[str, JsonObject]:
    """The tools and MCP servers that the model can see at the end, each with its definition if the request has it."""
    known = {tool.name: tool.raw for tool in request.tools}
    offered = dict.fromkeys(tool.name for tool in request.tools if not tool.is_deferred)
    for change in tool_changes(request):
        if definition := definition_in(change.raw):
            known[change.name] = definition
        if change.type == "tool_addition":
            offered[change.name] = None
        else:
            offered.pop(change.name, None)
    return {name: known.get(name, {}) for name in offered if name}
