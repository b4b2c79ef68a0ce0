"""What a request is sent to (model, platform, betas, API version), and how a rule reports what it finds there."""

from tutorial.rules import facts
from tutorial.rules.report import Finding
from tutorial.rules.request import Setup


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


def refused_by_strict_version(setup: Setup, path: str) -> list[Finding]:
    """For what the newer API version refuses and the older one allows."""
    version = setup.version or setup.get("anthropic_version")
    if not isinstance(version, str):
        return [advice("depends-on-api-version", path, version=facts.STRICT_VERSION)]
    if version[-10:] >= facts.STRICT_VERSION and version[-10:-6].isdigit():
        return [rejected("removed-in-api-version", path, version=version)]
    return []


def thinking_is_off(setup: Setup) -> bool:
    mode = setup.get("thinking", "type")
    if mode is None:
        return setup.model is not None and not setup.model.thinks_by_default
    return mode in ("disabled", "between_tools")


def continues_a_thread(setup: Setup) -> bool:
    """Whether the server holds the earlier turns, so that the first message here is not the conversation's first."""
    return bool(setup.get("thread", "type") == "continue")
