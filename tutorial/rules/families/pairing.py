"""Every `tool_use` has exactly one `tool_result`, at the start of the next user turn."""

from collections.abc import Iterable, Iterator
from itertools import chain
from operator import attrgetter

from tutorial.rules.blocks import FILE_TYPES, Block
from tutorial.rules.family import Family, Nearby
from tutorial.rules.history import Turn
from tutorial.rules.report import Finding
from tutorial.rules.request import Request, Setup
from tutorial.rules.target import continues_a_thread, rejected, rejected_if, uncertain

_CALL_IDS = attrgetter("call_ids")


def _turn(setup: Setup, turn: Turn, nearby: Nearby) -> Iterable[Finding]:
    if turn.role == "assistant" and "tool_use" in turn.types:
        return () if _is_routine_round(turn, nearby.at(1)) else _calls(setup, turn, nearby)
    if turn.role == "user" and "tool_result" in turn.types:
        return () if _is_routine_round(nearby.at(-1), turn) else _results(setup, turn, nearby)
    return ()


def _is_routine_round(asker: Turn | None, answer: Turn | None) -> bool:
    """A routine message has its results first, each once, and none of them says more than its text."""
    if asker and answer and asker.routine and answer.routine:
        return asker.routine.call_ids == answer.routine.result_ids
    return False


def _calls_in(turn: Turn) -> dict[str, Block]:
    """The first with each id."""
    calls: dict[str, Block] = {}
    for block in turn.blocks:
        if block.type == "tool_use":
            calls.setdefault(block.string("id"), block)
    return calls


def _calls(setup: Setup, turn: Turn, nearby: Nearby) -> Iterable[Finding]:
    calls = _calls_in(turn)
    calls.pop("", None)  # a fault of its fields
    answer, leading = _answer(nearby.after), []
    for block in answer:
        if block.type != "tool_result":
            break
        leading.append(block.string("tool_use_id"))
    return () if set(leading).issuperset(calls) else _unanswered(setup, turn, calls, answer, leading)


def _unanswered(
    setup: Setup, turn: Turn, calls: dict[str, Block], answer: list[Block], leading: list[str]
) -> Iterator[Finding]:
    answered = {block.string("tool_use_id") for block in answer if block.type == "tool_result"}
    missing = [call_id for call_id in calls if call_id not in answered]
    has_stray = not (answered <= calls.keys() or setup.has_wait_tool) or "tool_result" in turn.types
    if not missing:
        intruder, late = answer[len(leading)], ", ".join(sorted(answered - set(leading)))
        yield rejected("content-before-tool-result", intruder.path, index=intruder.message, ids=late[:300])
    elif not has_stray:  # otherwise the stray result is the fault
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


def _asker(before: list[Turn]) -> Turn | None:
    for earlier in before:
        if earlier.role == "assistant":
            return earlier
    return None


def _results(setup: Setup, turn: Turn, nearby: Nearby) -> Iterator[Finding]:
    asker = _asker(nearby.before)
    calls = _calls_in(asker) if asker else {}
    seen = set()
    for block in turn.blocks:
        if block.type != "tool_result" or type(call_id := block.raw.get("tool_use_id")) is not str:
            continue
        if setup.has_wait_tool:
            pass  # a result may then come turns later, which takes the whole request to judge
        elif call_id in seen:
            yield rejected("tool-result-repeated", block.path, id=call_id)
        elif call_id not in calls and (asker or not continues_a_thread(setup)):
            yield rejected("tool-result-without-call", block.path, id=call_id)
        seen.add(call_id)
        if "status" in block.raw:
            yield from _status(setup, block)
        elif block.raw.get("is_error") is True:
            yield from _failure(block, certain=True)


def _status(setup: Setup, result: Block) -> Iterator[Finding]:
    status, is_error = result.raw["status"], result.raw.get("is_error")
    if status is not None and is_error is not None:
        yield rejected("async-result-refused", f"{result.path}.is_error", variant="flag")
    if status == "running" and not (setup.has_wait_tool or setup.fragment or continues_a_thread(setup)):
        yield rejected("async-result-refused", result.path)
    if status == "failed" or is_error is True:
        yield from _failure(result, certain=is_error is True)


def _failure(result: Block, *, certain: bool) -> Iterator[Finding]:
    content = result.raw.get("content")
    if content in (None, "", [], [{"type": "text", "text": ""}]):
        yield rejected_if(certain and not content, "error-result-empty", result.path)
    for part in result.parts:
        if part.type not in ("text", ""):  # the report is older than the kinds of block that are not files
            yield rejected_if(certain and part.type in FILE_TYPES, "error-result-not-text", part.path, kind=part.type)


def _request(request: Request) -> Iterator[Finding]:
    call_ids = list(chain.from_iterable(map(_CALL_IDS, request.messages)))
    if len(set(call_ids)) == len(call_ids):
        return
    for turn in request.turns:
        seen = set()
        for block in turn.blocks if turn.role == "assistant" else ():
            if block.type == "tool_use" and (call_id := block.string("id")):
                if call_id in seen:
                    yield rejected("tool-id-repeated", block.path, id=call_id)
                elif request.first_call(call_id) is not block:
                    yield uncertain("tool-id-repeated", block.path, id=call_id, variant="earlier-turn")
                seen.add(call_id)


FAMILY = Family(turn=_turn, request=_request)
