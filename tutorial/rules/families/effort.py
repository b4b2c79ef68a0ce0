"""Effort levels: the top-level one, and changes made through system messages."""

from collections.abc import Iterator

from tutorial.rules.facts import EFFORT_LEVELS, Model
from tutorial.rules.family import Family
from tutorial.rules.history import Message
from tutorial.rules.report import Finding
from tutorial.rules.request import Parameters, Request
from tutorial.rules.target import advice, rejected, thinking_is_off
from tutorial.rules.values import Json, dig

_HIGHEST = ("xhigh", "max")


def _parameters(request: Parameters) -> Iterator[Finding]:
    level, model, path = request.get("output_config", "effort"), request.model, "output_config.effort"
    if level not in EFFORT_LEVELS or model is None:
        return
    if not model.effort_levels:
        yield rejected("effort-unsupported", path, model=model.name)
    elif level not in model.effort_levels:
        levels = ", ".join(sorted(model.effort_levels))
        yield rejected("effort-unsupported", path, variant="level", model=model.name, level=level, levels=levels)
    elif level in _HIGHEST and "effort-capped-without-thinking" in model.quirks and thinking_is_off(request):
        yield rejected("effort-too-high-without-thinking", path, model=model.name, level=level)


def _request(request: Request) -> Iterator[Finding]:
    model = request.model
    if not request.system_messages or model is None or not model.effort_messages:
        return
    if "effort-fixed-without-thinking" in model.quirks and thinking_is_off(request):
        yield from _changes_without_thinking(request, model)
    last = request.turns[-1]
    if last.role == "system" and last.number and request.turns[last.number - 1].types == {"tool_result"}:
        yield from (advice("effort-waits-for-user", each.path) for each in last.messages if _level(each))


def _level(message: Message) -> Json:
    level = dig(message.raw, "output_config", "effort")
    return level if level in EFFORT_LEVELS else None


def _changes_without_thinking(request: Request, model: Model) -> Iterator[Finding]:
    current = request.get("output_config", "effort") or model.default_effort
    for message in request.system_messages:
        level = _level(message)
        if level is None or level == current:
            continue
        rule, path = "effort-change-without-thinking", f"{message.path}.output_config"
        params = {"index": message.index, "level": level, "before": current, "model": model.name}
        if request.turns[-1].role == "system" and message.index >= request.turns[-1].start:
            yield advice(rule, path, variant="last", **params)
        else:
            yield rejected(rule, path, **params)
        current = level


FAMILY = Family(parameters=_parameters, request=_request)
