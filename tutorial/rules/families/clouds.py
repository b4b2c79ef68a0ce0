"""What Bedrock, Vertex and Foundry lack."""

from collections.abc import Iterator

from tutorial.rules.blocks import Block
from tutorial.rules.facts import Feature, Platform
from tutorial.rules.family import Family
from tutorial.rules.report import Finding
from tutorial.rules.request import Parameters, Request
from tutorial.rules.target import FEATURE_FIELDS, platform_of, rejected, rejected_if, uncertain
from tutorial.rules.toolbox import added_tools
from tutorial.rules.values import as_list, as_text, dig

# By how the tool's type begins.
_TOOLS: dict[str, Feature] = {
    "code_execution_": "code-execution",
    "web_search_": "web-search",
    "web_fetch_": "web-fetch",
    "advisor_": "advisor",
    "mcp_toolset": "mcp",
}
_RULE = "feature-not-on-platform"


def _parameters(request: Parameters) -> Iterator[Finding]:
    platform, model = platform_of(request), request.model
    if model and model.id in platform.unlisted_models:
        yield uncertain("model-not-on-platform", "model", model=model.name, platform=platform.name)
    used = [(path, feature) for path, feature in FEATURE_FIELDS.items() if request.get(*path.split("."))]
    used += [found for tool in request.tools for found in _features_of(tool)]
    yield from _lacking(platform, used)
    if request.get("diagnostics") is not None and "diagnostics" in (*platform.lacks, *platform.doubts):
        certain = "diagnostics" in platform.lacks
        yield rejected_if(certain, "parameter-unsupported", "diagnostics", target=platform.name, variant="platform")
    for beta in sorted(request.betas.intersection(platform.doubted_betas)):
        yield uncertain("unknown-beta", "anthropic-beta", beta=beta, variant="refused", platform=platform.name)


def _lacking(platform: Platform, used: list[tuple[str, Feature]]) -> Iterator[Finding]:
    for path, feature in used:
        if feature in platform.lacks:
            variant = feature if feature == "fallbacks" else None
            yield rejected(_RULE, path, feature=feature, variant=variant, platform=platform.name)


def _features_of(tool: Block) -> Iterator[tuple[str, Feature]]:
    yield from ((tool.path, feature) for start, feature in _TOOLS.items() if tool.type.startswith(start))
    if any(as_text(caller).startswith("code_execution") for caller in as_list(tool.raw.get("allowed_callers"))):
        yield f"{tool.path}.allowed_callers", "programmatic-calls"


def _request(request: Request) -> Iterator[Finding]:
    platform = platform_of(request)
    used: list[tuple[str, Feature]] = [(each.path, "code-execution") for each in request.blocks_of("container_upload")]
    if "inline-tools" not in platform.lacks:  # or else every definition is refused as such
        used += [found for tool in added_tools(request) for found in _features_of(tool)]
    yield from _lacking(platform, used)
    for block in request.files if "file-sources" in platform.lacks else ():
        if (kind := dig(block.raw, "source", "type")) in ("url", "file"):
            yield rejected(_RULE, f"{block.path}.source", variant="source", kind=kind, platform=platform.name)


FAMILY = Family(parameters=_parameters, request=_request)
