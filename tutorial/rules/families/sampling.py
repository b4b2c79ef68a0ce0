"""`temperature`, `top_p` and `top_k`, which the newer models and the newer API version have given up."""

from collections.abc import Iterator

from tutorial.rules.family import Family
from tutorial.rules.report import Finding
from tutorial.rules.request import Parameters
from tutorial.rules.target import refused_by_strict_version, rejected, rejected_if

# The values that amount to leaving the parameter out.
_NEUTRAL = {"temperature": 1, "top_p": 0.99, "top_k": -1}
_LOWEST_TOP_P_WHILE_THINKING = 0.95


def _parameters(request: Parameters) -> Iterator[Finding]:
    given = {name: value for name in _NEUTRAL if type(value := request.get(name)) in (int, float)}
    model = request.model
    for name, value in given.items():
        by_version = refused_by_strict_version(request, name, "sampling")
        by_value = [] if any(each.outcome == "rejected" for each in by_version) else list(_value(request, name, value))
        yield from by_value or by_version
    if model and "temperature" in given and "top_p" in given and "temperature-with-top-p" not in model.takes:
        yield rejected_if("sampling" in model.takes, "sampling-conflict", "top_p", variant="both")


def _value(request: Parameters, name: str, value: float) -> Iterator[Finding]:
    model, mode = request.model, request.get("thinking", "type")
    if value == _NEUTRAL[name]:
        return
    if value == -1:  # an old way of saying "unset", which the older models may still take
        certain = model is not None and "sampling" not in model.takes
        yield rejected_if(certain, "out-of-range", name, variant="unset", name=name)
    elif mode in ("enabled", "adaptive") and (name != "top_p" or value < _LOWEST_TOP_P_WHILE_THINKING):
        when = "enabled or in adaptive mode" if mode == "adaptive" else "enabled"
        yield rejected("sampling-conflict", name, variant=name, name=name, when=when)
    elif model and "sampling" not in model.takes:
        yield rejected("sampling-unsupported", name, name=name, model=model.name)


FAMILY = Family(parameters=_parameters)
