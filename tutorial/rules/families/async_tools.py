"""With the wait tool, a result may say `running` and leave its call open for later results."""

from collections.abc import Iterator

from tutorial.rules.blocks import Block
from tutorial.rules.family import Family
from tutorial.rules.history import Turn
from tutorial.rules.report import Finding
from tutorial.rules.request import Request
from tutorial.rules.target import continues_a_thread, rejected, rejected_if
from tutorial.rules.toolbox import definitions
from tutorial.rules.values import as_text, dig


def _request(request: Request) -> Iterator[Finding]:
    if continues_a_thread(request):
        return
    running: set[str] = set()
    asked: set[str] = set()
    for turn in request.turns:
        if turn.role == "assistant":
            asked = {block.string("id") for block in turn.blocks if block.type == "tool_use"}
        elif turn.role == "user":
            yield from _results(turn, asked, running)
    started = [block for block in request.blocks_of("tool_result") if block.raw.get("status") == "running"]
    yield from _unsupported_calls(request, started)
    if started and request.get("compaction") is not None:
        yield rejected("compaction-request-refused", started[0].path, variant="async")


def _results(turn: Turn, asked: set[str], running: set[str]) -> Iterator[Finding]:
    """Brings `running` up to date."""
    seen = set()
    for block in turn.blocks:
        if block.type != "tool_result" or type(call_id := block.raw.get("tool_use_id")) is not str:
            continue
        if call_id in seen:  # the sources allow further results in later messages, and are silent on this one
            yield rejected_if(call_id not in running, "tool-result-repeated", block.path, id=call_id)
        elif call_id not in asked and call_id not in running:
            yield rejected("tool-result-without-call", block.path, id=call_id)
        seen.add(call_id)
        if block.raw.get("status") == "running":
            running.add(call_id)
        else:
            running.discard(call_id)


def _unsupported_calls(request: Request, started: list[Block]) -> Iterator[Finding]:
    tools = [*(tool.raw for tool in request.tools), *(tool for _, tool in definitions(request))]
    custom = {as_text(tool.get("name")) for tool in tools if tool.get("type") in (None, "custom")}
    for block in started:
        call = request.first_call(block.string("tool_use_id"))
        if call and (call.name not in custom or dig(call.raw, "caller", "type") not in (None, "direct")):
            yield rejected("async-result-refused", block.path, variant="tool", name=call.name)


FAMILY = Family(request=_request)
