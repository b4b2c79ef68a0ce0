"""`tool_addition` and `tool_removal` blocks, and references to tools from search results."""

import re
from collections.abc import Iterator

from tutorial.rules import facts
from tutorial.rules.blocks import TOOL_CHANGE_TYPES, Block
from tutorial.rules.family import Family
from tutorial.rules.history import Message
from tutorial.rules.report import Finding
from tutorial.rules.request import Request, Setup
from tutorial.rules.target import needs_beta, platform_of, rejected, rejected_if
from tutorial.rules.toolbox import definition_in, definitions, has_toolsets, tools_are_known
from tutorial.rules.values import JsonObject, as_list, as_object, as_text, dig, json_size

_MOST_DEFINED = 10_000
_MOST_DEFINED_BYTES = 4_194_304
_DATE = re.compile(r"_\d{8}$")


def _message(setup: Setup, message: Message) -> Iterator[Finding]:
    for block in message.blocks:
        if block.type == "tool_addition" and (definition := definition_in(block.raw)):
            yield from _header_for_definition(setup, block, definition)
            yield from _definition(block, definition)
        elif block.type in TOOL_CHANGE_TYPES:
            yield from needs_beta(setup, "tool-changes", "tool-change-without-beta", block.path)


def _header_for_definition(setup: Setup, block: Block, definition: JsonObject) -> Iterator[Finding]:
    platform, is_mcp = platform_of(setup), definition.get("type") == "mcp_toolset"
    if ("inline-mcp" if is_mcp else "inline-tools") in platform.lacks:
        yield rejected("tool-definition-not-on-platform", block.path, platform=platform.name)
        return
    yield from needs_beta(setup, "inline-tools", "tool-change-without-beta", block.path, variant="definition")
    first_mcp = facts.betas()["inline-mcp"][0]
    if is_mcp and not any(beta.startswith("mcp-client-") and beta >= first_mcp for beta in setup.betas):
        yield from needs_beta(setup, "inline-mcp", "tool-change-without-beta", block.path, variant="definition")


def _definition(block: Block, definition: JsonObject) -> Iterator[Finding]:
    if _kind(definition).startswith(("computer", "browser")):
        yield rejected("tool-not-definable", block.path, kind=definition["type"])
    marked_inside = definition.get("cache_control") is not None
    if definition.get("defer_loading") is True and (marked_inside or block.marker is not None):
        yield rejected_if(marked_inside, "marker-on-deferred-tool", block.path, name=as_text(definition.get("name")))
    elif marked_inside and block.marker is not None:
        yield rejected("marker-on-block-and-definition", f"{block.path}.cache_control")


def _request(request: Request) -> Iterator[Finding]:
    if request.history.search_results and tools_are_known(request):
        yield from _search_results(request)
    if not TOOL_CHANGE_TYPES.isdisjoint(request.history.by_type):
        yield from _changes(request)


def _search_results(request: Request) -> Iterator[Finding]:
    since = dict.fromkeys((tool.string("name") for tool in request.tools), -1)  # the message that first offers each
    for holder, tool in definitions(request):
        since.setdefault(as_text(tool.get("name")), holder.message)
    certain = not has_toolsets(request)
    for block in request.history.search_results:
        for name in block.tools_found:
            if since.get(name, block.message) >= block.message:
                yield rejected_if(certain, "tool-reference-unresolved", block.path, name=name, variant="search")


def _changes(request: Request) -> Iterator[Finding]:
    changes = [*request.blocks_of("tool_addition"), *request.blocks_of("tool_removal")]
    carried = [tool for holder, tool in definitions(request) if holder.type == "compaction"]
    kinds = {_key(tool): _kind(tool) for tool in (*(tool.raw for tool in request.tools), *carried)}
    # Computer use and browser use are toolsets, which have no name in `tools`.
    maybe_known = {("tool", kind.partition("_")[0]) for kind in kinds.values() if "toolset" in kind}
    maybe_known |= {("tool", kind) for kind in kinds.values() if "toolset" in kind}
    maybe_known |= {("server", as_text(dig(server, "name"))) for server in as_list(request.get("mcp_servers"))}
    defined: dict[tuple[str, str], JsonObject] = {}
    for block in sorted(changes, key=lambda block: (block.message, block.index)):
        if definition := definition_in(block.raw):
            key = _key(definition)
            defined[key] = definition
            if kinds.setdefault(key, _kind(definition)) != _kind(definition) and key[1]:
                yield rejected("tool-name-conflict", block.path, name=key[1], kind=kinds[key])
        elif (key := _referred_to(block))[1] and key not in kinds and tools_are_known(request):
            yield rejected_if(key not in maybe_known, "tool-reference-unresolved", block.path, name=key[1])
    too_big = request.size > _MOST_DEFINED_BYTES // 2 and json_size(list(defined.values())) > _MOST_DEFINED_BYTES
    if too_big or len(defined) > _MOST_DEFINED:
        yield rejected("too-many-tools", request.blocks_of("tool_addition")[-1].path)


def _referred_to(change: Block) -> tuple[str, str]:
    tool = as_object(change.raw.get("tool"))
    if tool.get("type") == "tool_reference":
        return "tool", as_text(tool.get("name"))
    return "server", as_text(tool.get("server_name"))


def _key(tool: JsonObject) -> tuple[str, str]:
    if tool.get("type") == "mcp_toolset":
        return "server", as_text(tool.get("mcp_server_name"))
    return "tool", as_text(tool.get("name"))


def _kind(tool: JsonObject) -> str:
    """A newer version of a tool is the same kind of tool."""
    return _DATE.sub("", as_text(tool.get("type"))) or "custom"


FAMILY = Family(message=_message, request=_request, role="system")
