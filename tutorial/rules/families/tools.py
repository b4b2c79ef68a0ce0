"""The `tools` array and `tool_choice`."""

from collections.abc import Iterator

from tutorial.rules.blocks import Block
from tutorial.rules.family import Family
from tutorial.rules.report import Finding
from tutorial.rules.request import Parameters, Request, Setup
from tutorial.rules.target import advice, forces_a_call, needs_beta, platform_of, rejected, rejected_if, uncertain
from tutorial.rules.toolbox import added_tools, definitions, has_toolsets, offered_names, tools_are_known

_MOST_DEFERRED = 10_000


def _tools(setup: Setup) -> Iterator[Finding]:
    names = set()
    deferred = 0
    for tool in setup.tools:
        name = tool.string("name")
        if name and name in names:
            yield rejected("tool-name-repeated", tool.path, name=name)
        names.add(name)
        if tool.type:
            yield from _built_in(setup, tool)
        if tool.raw.get("defer_loading") is True:
            deferred += 1
            if tool.marker is not None:
                yield rejected("marker-on-deferred-tool", f"{tool.path}.cache_control", name=name)
    if deferred > _MOST_DEFERRED:
        yield rejected("too-many-tools", "tools")


def _built_in(setup: Setup, tool: Block) -> Iterator[Finding]:
    if model := setup.model:
        elsewhere = () if setup.platform == "bedrock" else model.bedrock_only_tools
        if tool.type in model.refused_tools + elsewhere:
            yield rejected("tool-type-unsupported", tool.path, model=model.id, kind=tool.type)
    yield from _domains(tool)


def _domains(tool: Block) -> Iterator[Finding]:
    domains = tool.raw.get("allowed_domains"), tool.raw.get("blocked_domains")
    if tool.type.startswith("web_") and None not in domains:
        certain = all(domains) and tool.type.startswith("web_search_")
        yield rejected_if(certain, "domain-lists-conflict", f"{tool.path}.blocked_domains")


def _parameters(request: Parameters) -> Iterator[Finding]:
    model = request.model
    if not forces_a_call(request):
        return
    if model and "forced-tools" not in model.takes:
        yield rejected("forced-tool-unsupported", "tool_choice", model=model.name)
    elif request.get("thinking", "type") == "enabled":
        yield rejected("forced-tool-unsupported", "tool_choice", variant="budget")


def _request(request: Request) -> Iterator[Finding]:
    for tool in added_tools(request):
        yield from _domains(tool)
    if not tools_are_known(request):
        return
    choice, name = request.get("tool_choice", "type"), request.get("tool_choice", "name")
    if choice == "tool" and type(name) is str and name not in offered_names(request):
        yield rejected_if(not has_toolsets(request), "forced-tool-undeclared", "tool_choice.name", name=name)
    elif choice == "any" and not offered_names(request):
        yield uncertain("forced-tool-undeclared", "tool_choice", variant="any")
    if all(tool.raw.get("defer_loading") is True for tool in request.tools):
        yield from _nothing_loaded(request)


def _nothing_loaded(request: Request) -> Iterator[Finding]:
    if request.tools:
        adds_tools = request.blocks_of("tool_addition") or any(definitions(request))
        if adds_tools and "inline-tools" not in platform_of(request).lacks:
            yield from needs_beta(request, "inline-tools", "all-tools-deferred", "tools")
        else:
            yield rejected("all-tools-deferred", "tools")
    for block, _ in definitions(request):
        if block.type == "tool_addition":
            yield advice("first-tool-defined-late", block.path)
        break


FAMILY = Family(tools=_tools, parameters=_parameters, request=_request)
