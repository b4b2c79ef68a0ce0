"""Fast mode, which only some models and platforms have."""

from collections.abc import Iterator

from tutorial.rules.aliases import FAST
from tutorial.rules.family import Family
from tutorial.rules.report import Finding
from tutorial.rules.request import Parameters
from tutorial.rules.target import advice, needs_beta, platform_of, rejected, uncertain

_RULE = "fast-mode-unavailable"


def _parameters(request: Parameters) -> Iterator[Finding]:
    model, platform = request.model, platform_of(request)
    if request.get("speed") != "fast" or model is None:
        return
    names = {"model": model.name, "platform": platform.name}
    if model.fast_mode == "no":
        yield rejected(_RULE, "speed", **names)
    elif request.batched:
        yield rejected(_RULE, "speed", variant="batch")
    elif model.fast_mode == "unknown":
        yield uncertain(_RULE, "speed", variant="unknown", **names)
    elif platform.id != "claude-api" and model.id not in platform.fast_models:
        yield uncertain(_RULE, "speed", variant="platform", **names)
    elif platform.id == "foundry" and not str(request.model_id).endswith(FAST):
        yield uncertain(_RULE, "speed", variant="deployment")
    elif model.fast_mode != "yes":
        yield from needs_beta(request, "speed", "beta-missing", "speed", variant="speed")
        if model.fast_mode == "ignored":
            yield advice(_RULE, "speed", variant="ignored", **names)


FAMILY = Family(parameters=_parameters)
