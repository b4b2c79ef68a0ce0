"""Missing, unknown and mistyped fields, anywhere in the request."""

from collections.abc import Iterator, Sequence

from tutorial.rules import facts
from tutorial.rules.family import Family
from tutorial.rules.history import Message
from tutorial.rules.report import Finding
from tutorial.rules.request import Parameters, Setup
from tutorial.rules.shapes import Fault, shape
from tutorial.rules.target import rejected, rejected_if

_ROLES = ("user", "assistant", "system")


def _parameters(request: Parameters) -> Iterator[Finding]:
    yield from _report(shape("request").faults(request.body), "")
    for field in ("anthropic_version", "anthropic_beta") if request.platform == "claude-api" else ():
        if field in request.body:
            yield from _report([Fault("unknown-field", {"variant": "platform"}, certain=False).under(field)], "")
    if request.fragment:
        return
    # Bedrock and Vertex take the model in the address, and their version in the body.
    model_in_address = request.platform in ("bedrock", "vertex") or "anthropic_version" in request.body
    if "model" not in request.body and request.model_id is None and not model_in_address:
        yield from _report([Fault("missing-field", {}).under("model")], "")
    if "max_tokens" not in request.body:
        yield from _report([Fault("missing-field", {}).under("max_tokens")], "")


def _tools(setup: Setup) -> Iterator[Finding]:
    faults_of = shape("tool").faults
    for tool in setup.tools:
        if faults := faults_of(tool.value):
            yield from _report(faults, tool.path)


def _message(setup: Setup, message: Message) -> Iterator[Finding]:
    role = message.role
    if role not in _ROLES and type(message.raw.get("role")) is str:
        yield rejected("unknown-role", f"{message.path}.role", role=role[:80])
        return
    if faults := shape("system-message" if role == "system" else "message").faults(message.value):
        yield from _report(faults, message.path)
    if type(message.content) is list:
        faults_of = shape("block").faults
        for block in message.blocks:
            if faults := faults_of(block.value):
                yield from _report(faults, block.path)


def _report(faults: Sequence[Fault], parent: str) -> Iterator[Finding]:
    for fault in faults:
        path, api_path = (f"{parent}{tail}".removeprefix(".") for tail in (fault.path, fault.api_path))
        params = fault.params | {"api_path": api_path, "field": path.rpartition(".")[2][:80]}
        yield rejected_if(fault.certain, fault.rule, path, checked=facts.checked(), **params)


FAMILY = Family(parameters=_parameters, tools=_tools, message=_message)
