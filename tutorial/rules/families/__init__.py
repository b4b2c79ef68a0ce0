"""The rules that need only one request, in the order in which the API was seen to check them."""

from tutorial.rules.families import (
    advice,
    content,
    effort,
    fields,
    markers,
    pairing,
    parameters,
    placement,
    server_tools,
    support,
    system_content,
    thinking,
    tool_changes,
    tools,
)
from tutorial.rules.family import on_demand
from tutorial.rules.request import Parameters, Request


def _sets_any(request: Parameters, *fields: str) -> bool:
    return not request.body.keys().isdisjoint(fields)


def _defines_tools(request: Request) -> bool:
    return "tool_addition" in request.history.by_type


def _compacts(request: Request) -> bool:
    return "compaction" in request.body or "compaction" in request.history.by_type


def _uses_mcp(request: Request) -> bool:
    return "mcp_servers" in request.body or "mcp_toolset" in request.tool_types or _defines_tools(request)


def _is_on_a_cloud(request: Parameters) -> bool:
    return request.platform != "claude-api"


FAMILIES = (
    fields.FAMILY,
    system_content.FAMILY,
    placement.FAMILY,
    content.FAMILY,
    pairing.FAMILY,
    on_demand(f"{__name__}.async_tools", request=lambda request: request.has_wait_tool),
    server_tools.FAMILY,
    support.FAMILY,
    on_demand(f"{__name__}.clouds", parameters=_is_on_a_cloud, request=_is_on_a_cloud),
    thinking.FAMILY,
    effort.FAMILY,
    on_demand(f"{__name__}.sampling", parameters=lambda request: _sets_any(request, "temperature", "top_p", "top_k")),
    on_demand(f"{__name__}.speed", parameters=lambda request: "speed" in request.body),
    parameters.FAMILY,
    tools.FAMILY,
    on_demand(f"{__name__}.schemas", tools=lambda setup: setup.tools or setup.output_format[1], request=_defines_tools),
    on_demand(f"{__name__}.mcp", request=_uses_mcp),
    tool_changes.FAMILY,
    markers.FAMILY,
    on_demand(f"{__name__}.files", request=lambda request: request.has_files),
    on_demand(
        f"{__name__}.compaction",
        parameters=lambda request: _sets_any(request, "compaction", "context_management"),
        request=_compacts,
    ),
    advice.FAMILY,
)
