"""What a request is sent to (model, platform, betas, API version), and how a rule reports what it finds there."""

from tutorial.rules import facts
from tutorial.rules.report import Advised, Finding
from tutorial.rules.request import Parameters, Request, Setup

LEAST_BUDGET = 1024  # of `thinking.budget_tokens`
# The fields that ask for a feature which some platform lacks.
FEATURE_FIELDS: dict[str, facts.Feature] = {
    "mcp_servers": "mcp",
    "fallbacks": "fallbacks",
    "container.skills": "skills",
}


def rejected(rule: str, path: str, /, **params: object) -> Finding:
    return Finding(rule, "rejected", path, params)


def uncertain(rule: str, path: str, /, **params: object) -> Finding:
    return Finding(rule, "uncertain", path, params)


def advice(rule: str, path: str, /, **params: object) -> Finding:
    return Finding(rule, "advice", path, params)


def rejected_if(certain: bool, rule: str, path: str, /, **params: object) -> Finding:
    """A fault that the sources confirm only in some circumstances."""
    return Finding(rule, "rejected" if certain else "uncertain", path, params)


def platform_of(setup: Setup) -> facts.Platform:
    return facts.find_platform(setup.platform, setup.model_id)


def lacking_features(request: Request) -> frozenset[Advised]:
    """What no remedy may advise, because the model, the platform or such a request is not known to take it."""
    model, platform = request.model, platform_of(request)
    lacking: list[Advised] = [feature for feature in ("inline-tools", "file-sources") if feature in platform.lacks]
    if model and (model.system_messages != "yes" or model.id in platform.no_system_messages):
        lacking += "system-messages", "tool-changes"
    if model and not (model.effort_messages and model.id in (platform.effort_models or [model.id])):
        lacking.append("effort-messages")
    if request.thread:
        lacking.append("context-editing")
    compacts = request.get("compaction") is not None
    if compacts or request.get("max_tokens") == 0:
        lacking.append("output-format")
    if platform.id == "bedrock-mantle":
        if compacts or any(block.raw.get("signature") for block in request.blocks_of("compaction")):
            lacking.append("other-endpoint")
    elif platform.id == "bedrock" and model:
        mantle = facts.find_platform("bedrock", f"anthropic.{model.id}")
        lacking += ["other-endpoint"] if model.id in mantle.unlisted_models else []
    return frozenset(lacking)


def needs_beta(setup: Setup, feature: str, rule: str, path: str, /, **params: object) -> list[Finding]:
    """Nothing if the feature's header is sent, `rule` if it is not, and advice if the headers are unknown."""
    headers = facts.betas()[feature]
    if "inline-tools" in platform_of(setup).lacks:
        headers = [header for header in headers if header not in facts.betas()["inline-tools"]]
    sent = setup.has_beta(*headers)
    if sent:
        return []
    if sent is None:
        return [advice("beta-needed", path, beta=headers[0])]
    return [rejected(rule, path, beta=headers[0], **params)]


def refused_by_strict_version(setup: Setup, path: str, variant: str) -> list[Finding]:
    """For what the newer API version refuses and the older one allows."""
    version = setup.version or setup.get("anthropic_version")
    if not isinstance(version, str):
        return [advice("depends-on-api-version", path, version=facts.STRICT_VERSION)]
    if version[-10:] >= facts.STRICT_VERSION and version[-10:-6].isdigit():
        return [rejected("removed-in-api-version", path, version=version, variant=variant)]
    return []


def thinking_is_off(setup: Setup) -> bool:
    mode = setup.get("thinking", "type")
    if mode is None:
        return setup.model is not None and not setup.model.thinks_by_default
    return mode in ("disabled", "between_tools")


def may_have_long_window(setup: Setup) -> bool:
    """A beta once gave some older models a window of 1M tokens. No source says where it still does."""
    return any(beta.startswith("context-1m-") for beta in setup.betas)


def forces_a_call(request: Parameters) -> bool:
    return request.get("tool_choice", "type") in ("any", "tool")


def has_room_for_a_budget(request: Parameters) -> bool:
    most = request.get("max_tokens")
    return type(most) is not int or most > LEAST_BUDGET


def continues_a_thread(setup: Setup) -> bool:
    """Whether the API holds earlier turns that are not here. A continuation that was rebuilt whole has them all."""
    return bool(setup.get("thread", "type") == "continue")
