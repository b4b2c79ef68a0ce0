"""Calls that the API runs itself: what may follow one that has no result yet."""

from collections.abc import Iterator

from tutorial.rules.blocks import Block
from tutorial.rules.family import REACH, Family, Nearby
from tutorial.rules.history import Turn
from tutorial.rules.report import Finding
from tutorial.rules.request import Request, Setup
from tutorial.rules.routine import ROUTINE_TYPES
from tutorial.rules.target import continues_a_thread, rejected, rejected_if, uncertain
from tutorial.rules.toolbox import SERVER_CALL_TYPES, is_server_result, offered_names, tools_are_known
from tutorial.rules.values import as_list, as_text, dig


def _turn(setup: Setup, turn: Turn, nearby: Nearby) -> Iterator[Finding]:
    if turn.types <= ROUTINE_TYPES:
        return
    later = nearby.after
    reply = next((each for each in later if each.role == "assistant"), None)
    between = later[: later.index(reply)] if reply else later
    results = _results(reply) if reply else {}
    intruders = [block for each in between for block in each.blocks if _interrupts(block, each, turn)]
    variant = "beside-call" if "tool_use" in turn.types else None  # such a reply did not stop with `pause_turn`
    for call in _open_calls(turn):
        name = "mcp" if call.type == "mcp_tool_use" else call.string("name")
        params = {"index": call.message, "name": name, "id": call.string("id")}
        answered = call.string("id") in results
        # Code execution stays open for as long as its code keeps calling your tools.
        abandoned = reply is not None and not answered and "tool_use" not in reply.types
        if intruders and "tool_use" in turn.types:
            yield rejected_if(not answered, "text-during-server-call", intruders[0].path, **params)
        elif intruders or abandoned:
            # A user's words between a call and its result were seen to get a 400, and a system message's were not.
            is_cut_off = call.type == "server_tool_use" and any(each.role == "user" for each in between)
            if answered and is_cut_off:
                yield _without_call(results[call.string("id")], certain=True)
            else:
                yield rejected_if(not answered, "server-call-unanswered", call.path, variant=variant, **params)
        elif reply and not answered and not name.endswith("code_execution"):  # no source lets another stay open
            yield uncertain("server-call-unanswered", call.path, variant=variant, **params)


def _without_call(result: Block, *, certain: bool) -> Finding:
    params = {"variant": "server", "id": result.string("tool_use_id"), "kind": result.type}
    return rejected_if(certain, "tool-result-without-call", result.path, **params)


def _open_calls(turn: Turn) -> list[Block]:
    answered = _results(turn)
    return [block for block in turn.blocks if block.type in SERVER_CALL_TYPES and block.string("id") not in answered]


def _results(turn: Turn) -> dict[str, Block]:
    return {block.string("tool_use_id"): block for block in turn.blocks if is_server_result(block)}


def _interrupts(block: Block, holder: Turn, caller: Turn) -> bool:
    if holder.role == "system":  # straight after the call, placement has the say
        return block.type == "text" and holder.number > caller.number + 1
    return block.type != "tool_result"


def _request(request: Request) -> Iterator[Finding]:
    if request.history.by_type:
        yield from _stray_results(request)
        yield from _waiting_calls(request)


def _stray_results(request: Request) -> Iterator[Finding]:
    for blocks in () if continues_a_thread(request) else request.history.by_type.values():
        for block in blocks if is_server_result(blocks[0]) else ():
            call = request.first_call(block.string("tool_use_id"))
            is_first = not call or (call.message, call.index) > (block.message, block.index)
            if is_first and request.messages[block.message].role == "assistant":
                # A summary may have taken the call's place.
                is_reported = block.type != "mcp_tool_result" and not request.blocks_of("compaction")
                yield _without_call(block, certain=is_reported)


def _waiting_calls(request: Request) -> Iterator[Finding]:
    recent = request.turns[-REACH:]
    turn = next((each for each in reversed(recent) if each.role == "assistant"), None)
    if turn is None or not request.blocks_of("server_tool_use"):
        return
    calls = _open_calls(turn)
    offered = _offered(request) if calls else set()
    for call in calls:
        name = call.string("name")
        tool = "code_execution" if name.endswith("code_execution") else name
        if call.type == "server_tool_use" and tools_are_known(request) and tool not in offered:
            yield rejected("server-tool-withdrawn", call.path, name=tool)
    if any(as_text(dig(block.raw, "caller", "type")).startswith("code_execution") for block in turn.blocks):
        yield from _programmatic_results(request, turn)


def _offered(request: Request) -> set[str]:
    # The newer web tools bring code execution with them.
    implied = any(kind.startswith("web_") for kind in request.tool_types)
    return offered_names(request) | ({"code_execution"} if implied else set())


def _programmatic_results(request: Request, turn: Turn) -> Iterator[Finding]:
    """The last assistant turn holds calls made from code, which waits for plain text."""
    from_code = {
        block.string("id")
        for block in turn.blocks
        if block.type == "tool_use" and dig(block.raw, "caller", "type") not in (None, "direct")
    }
    container = request.get("container")
    container_id = container.get("id") if type(container) is dict else container
    if from_code and tools_are_known(request) and not container_id and turn is not request.turns[-1]:
        yield rejected("container-missing", "container")
    already_reported = bool(_open_calls(turn))  # as text during a server call
    for later in request.turns[turn.number + 1 :] if from_code else ():
        for block in later.blocks if later.role == "user" else ():
            if block.type != "tool_result":
                if not already_reported:
                    yield rejected("programmatic-result-not-text", block.path)
            elif block.string("tool_use_id") in from_code and _holds_more_than_text(block):
                yield rejected("programmatic-result-not-text", block.path)


def _holds_more_than_text(result: Block) -> bool:
    return any(dig(part, "type") != "text" for part in as_list(result.raw.get("content")))


FAMILY = Family(turn=_turn, request=_request, role="assistant", skips_routine=True)
