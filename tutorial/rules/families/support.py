"""Whether we know the model, and whether it takes system messages on this platform."""

from collections.abc import Iterator

from tutorial.rules import facts
from tutorial.rules.aliases import is_alias
from tutorial.rules.blocks import TOOL_CHANGE_TYPES
from tutorial.rules.family import Family, Nearby
from tutorial.rules.history import Message, Turn
from tutorial.rules.report import Finding
from tutorial.rules.request import Parameters, Setup
from tutorial.rules.target import advice, platform_of, rejected, uncertain
from tutorial.rules.values import dig


def _parameters(request: Parameters) -> Iterator[Finding]:
    spelled, model = request.model_id, request.model
    if spelled is None:
        return
    if model is None:
        variant = (
            "foundry" if request.platform == "foundry" else "profile" if is_alias(spelled, request.platform) else None
        )
        yield uncertain("unknown-model", "model", model=spelled[:80], checked=facts.checked(), variant=variant)
    elif request.platform == "claude-api" and ("anthropic." in spelled or "@" in spelled):
        platform = "vertex" if "@" in spelled else "bedrock"
        yield uncertain("model-of-other-platform", "model", model=spelled, platform=platform, plain=model.id)
    if model and model.retired:
        variant = "cloud" if platform_of(request).own_retirement_dates else None
        yield advice("model-retired", "model", model=model.name, day=model.retired, variant=variant)


def _turn(setup: Setup, turn: Turn, nearby: Nearby) -> Iterator[Finding]:
    if model := setup.model:
        for message in turn.messages:
            yield from _system_message(message, model, platform_of(setup))


def _system_message(message: Message, model: facts.Model, platform: facts.Platform) -> Iterator[Finding]:
    support, on_bedrock = model.system_messages, platform.id.startswith("bedrock")
    has_effort = dig(message.raw, "output_config", "effort") is not None
    rule, path = "effort-message-unsupported", f"{message.path}.output_config"
    if has_effort and (not model.effort_messages or model.id in platform.no_effort_messages):
        yield rejected(rule, path, model=model.name, variant="bedrock" if on_bedrock else None, index=message.index)
    elif has_effort and platform.effort_models and model.id not in platform.effort_models:
        yield uncertain(rule, path, model=model.name, variant="unlisted", platform=platform.name)
    if not message.blocks:
        return
    if support != "yes" and not message.types.isdisjoint(TOOL_CHANGE_TYPES):
        yield rejected("tool-change-unsupported", message.path, model=model.name, variant=support)
    elif support == "no":
        yield rejected("system-role-unsupported", message.path, model=model.name)
    elif support == "unofficial":
        # Only plain text has been seen to pass.
        report = advice if message.raw.get("clear_at") is None else uncertain
        yield report("system-role-unofficial", message.path, model=model.name)
    elif model.id in platform.no_system_messages:
        yield uncertain("system-role-not-on-platform", message.path, model=model.name, platform=platform.name)


FAMILY = Family(parameters=_parameters, turn=_turn, role="system")
