"""The MCP connector: each server has one toolset, and each toolset a server."""

from collections.abc import Iterator

from tutorial.rules import facts
from tutorial.rules.family import Family
from tutorial.rules.report import Finding
from tutorial.rules.request import Request
from tutorial.rules.target import platform_of, rejected, rejected_if
from tutorial.rules.toolbox import definitions, tools_are_known
from tutorial.rules.values import as_list, as_text, dig

_BEFORE_TOOLSETS = "mcp-client-2025-04-04"
_RULE = "mcp-toolset-mismatch"


def _request(request: Request) -> Iterator[Finding]:
    if not tools_are_known(request) or "mcp" in platform_of(request).lacks:
        return
    servers: dict[str, str] = {}
    for index, server in enumerate(as_list(request.get("mcp_servers"))):
        name, path = as_text(dig(server, "name")), f"mcp_servers.{index}"
        if name and servers.setdefault(name, path) != path:
            yield rejected(_RULE, path, variant="server-repeated", name=name)
    served = set()
    for holder, tool in [*((tool, tool.raw) for tool in request.tools), *definitions(request)]:
        if tool.get("type") == "mcp_toolset" and (name := as_text(tool.get("mcp_server_name"))):
            if name not in servers:
                yield rejected(_RULE, holder.path, variant="no-server", name=name)
            elif name in served and holder.is_tool:  # a message may define a toolset anew
                yield rejected(_RULE, holder.path, variant="toolset-repeated", name=name)
            served.add(name)
    if _BEFORE_TOOLSETS in request.betas:
        return
    # No source says whether a server may wait for a later message to define its toolset.
    needs_toolsets = served or any(beta.startswith("mcp-client-") for beta in request.betas)
    certain = bool(needs_toolsets) and not request.has_beta(*facts.betas()["inline-tools"])
    yield from (rejected_if(certain, _RULE, path, name=name) for name, path in servers.items() if name not in served)


FAMILY = Family(request=_request)
