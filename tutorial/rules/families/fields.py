"""Missing, unknown and mistyped fields, anywhere in the request."""

from collections.abc import Iterator, Sequence

from tutorial.rules import facts
from tutorial.rules.family import Family
from tutorial.rules.history import Message
from tutorial.rules.identical import may_hold_surrogate, quick_key
from tutorial.rules.report import Finding
from tutorial.rules.request import Parameters, Setup
from tutorial.rules.shapes import Fault, shape
from tutorial.rules.target import platform_of, rejected, rejected_if
from tutorial.rules.values import Json, has_lone_surrogate

_ROLES = ("user", "assistant", "system")


def _parameters(request: Parameters) -> Iterator[Finding]:
    yield from _report(request, shape("request").faults(request.body), "")
    if may_hold_surrogate(quick_key(request.body)):
        yield from _surrogates(request.body, "")
    for field in ("anthropic_version", "anthropic_beta") if request.platform == "claude-api" else ():
        if field in request.body:
            yield from _report(
                request, [Fault("unknown-field", {"variant": "platform"}, certain=False).under(field)], ""
            )
    if request.fragment:
        return
    # Bedrock and Vertex take the model in the address, and their version in the body.
    model_in_address = request.platform in ("bedrock", "vertex") or "anthropic_version" in request.body
    if "model" not in request.body and request.model_id is None and not model_in_address:
        yield from _report(request, [Fault("missing-field", {}).under("model")], "")
    if "max_tokens" not in request.body:
        yield from _report(request, [Fault("missing-field", {}).under("max_tokens")], "")


def _tools(setup: Setup) -> Iterator[Finding]:
    faults_of = shape("tool").faults
    for tool in setup.tools:
        if faults := faults_of(tool.value):
            yield from _report(setup, faults, tool.path)


def _message(setup: Setup, message: Message) -> Iterator[Finding]:
    role = message.role
    if message.memo.may_hold_surrogate:
        yield from _surrogates(message.value, message.path)
    if role not in _ROLES and type(message.raw.get("role")) is str:
        yield rejected("unknown-role", f"{message.path}.role", role=role[:80])
        return
    is_bare = role and message.blocks and len(message.raw) == 2  # a role and some content
    if not is_bare and (faults := shape("system-message" if role == "system" else "message").faults(message.value)):
        yield from _report(setup, faults, message.path)
    for block in message.blocks:
        if faults := shape("block").faults(block.value):
            yield from _report(setup, faults, block.path)


def _surrogates(value: Json, path: str) -> Iterator[Finding]:
    if type(value) is str:
        if has_lone_surrogate(value):
            yield rejected("lone-surrogate", path)
    elif type(value) in (dict, list):
        for key, item in value.items() if type(value) is dict else enumerate(value):
            if has_lone_surrogate(str(key)):  # a path that held it could not be printed
                yield rejected("lone-surrogate", path or "messages")
            else:
                yield from _surrogates(item, f"{path}.{key}".removeprefix("."))


def _report(setup: Setup, faults: Sequence[Fault], parent: str) -> Iterator[Finding]:
    for fault in faults:
        path, api_path = (f"{parent}{tail}".removeprefix(".") for tail in (fault.path, fault.api_path))
        params = fault.params | {"api_path": api_path, "field": path.rpartition(".")[2][:80]}
        if path.endswith("cache_control.scope") and "cache-scope" in platform_of(setup).lacks:
            yield rejected(fault.rule, path, variant="scope", platform=platform_of(setup).name, **params)
        else:
            yield rejected_if(fault.certain, fault.rule, path, checked=facts.checked(), **params)


FAMILY = Family(parameters=_parameters, tools=_tools, message=_message, skips_routine=True)
