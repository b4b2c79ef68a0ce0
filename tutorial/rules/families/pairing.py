"""Every `tool_use` has exactly one `tool_result`, at the start of the next user turn."""

from collections.abc import Iterable, Iterator

from tutorial.rules.blocks import CALL_TYPES, Block
from tutorial.rules.family import Family, Nearby
from tutorial.rules.history import Turn
from tutorial.rules.report import Finding
from tutorial.rules.request import Request, Setup
from tutorial.rules.target import continues_a_thread, rejected, rejected_if


def _turn(setup: Setup, turn: Turn, nearby: Nearby) -> Iterable[Finding]:
    if turn.role == "assistant":
        return _calls(turn, nearby) if "tool_use" in turn.types else ()
    return _results(setup, turn, nearby) if turn.role == "user" and "tool_result" in turn.types else ()


def _calls(turn: Turn, nearby: Nearby) -> Iterator[Finding]:
    calls: dict[str, Block] = {}
    for block in turn.blocks:
        if block.type == "tool_use" and (call_id := block.string("id")):
            calls.setdefault(call_id, block)
    answer, leading = _answer(nearby.after), []
    for block in answer:
        if block.type != "tool_result":
            break
        leading.append(block.string("tool_use_id"))
    if not calls.keys() <= set(leading):
        yield from _unanswered(turn, calls, answer, leading)


def _unanswered(turn: Turn, calls: dict[str, Block], answer: list[Block], leading: list[str]) -> Iterator[Finding]:
    answered = {block.string("tool_use_id") for block in answer if block.type == "tool_result"}
    missing = [call_id for call_id in calls if call_id not in answered]
    if not missing:
        intruder, late = answer[len(leading)], ", ".join(sorted(answered - set(leading)))
        yield rejected("content-before-tool-result", intruder.path, index=intruder.message, ids=late[:300])
    elif answered <= calls.keys() and "tool_result" not in turn.types:  # otherwise the stray result is the fault
        index = answer[0].message if answer else turn.end - 1
        yield rejected("tool-call-unanswered", calls[missing[0]].path, index=index, ids=", ".join(missing)[:300])


def _answer(after: list[Turn]) -> list[Block]:
    """The user blocks that follow an assistant turn. A system message among them is a fault of placement."""
    blocks: list[Block] = []
    for later in after:
        if later.role == "user":
            blocks += later.blocks
        elif later.role != "system":
            break
    return blocks


def _results(setup: Setup, turn: Turn, nearby: Nearby) -> Iterator[Finding]:
    asker = next((earlier for earlier in nearby.before if earlier.role == "assistant"), None)
    calls = {block.string("id") for block in asker.blocks if block.type == "tool_use"} if asker else set()
    seen = set()
    for block in turn.blocks:
        if block.type != "tool_result" or type(call_id := block.raw.get("tool_use_id")) is not str:
            continue
        if call_id in seen:
            yield rejected_if(not setup.has_wait_tool, "tool-result-repeated", block.path, id=call_id)
        elif call_id not in calls and (asker or not continues_a_thread(setup)):
            yield rejected_if(not setup.has_wait_tool, "tool-result-without-call", block.path, id=call_id)
        seen.add(call_id)
        if block.raw.get("is_error") is True:
            yield from _failure(block)


def _failure(result: Block) -> Iterator[Finding]:
    content = result.raw.get("content")
    if content in (None, "", [], [{"type": "text", "text": ""}]):
        yield rejected_if(not content, "error-result-empty", result.path)


def _request(request: Request) -> Iterator[Finding]:
    if sum(len(request.blocks_of(kind)) for kind in CALL_TYPES) == len(request.history.calls):
        return
    for block in request.blocks_of("tool_use"):
        call_id = block.string("id")
        if call_id and request.first_call(call_id) is not block and request.messages[block.message].role == "assistant":
            yield rejected("tool-id-repeated", block.path, id=call_id)


FAMILY = Family(turn=_turn, request=_request)
