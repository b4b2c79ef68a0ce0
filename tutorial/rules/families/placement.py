"""Where a system message may stand. Adjacent system messages are judged together, as one turn."""

from collections.abc import Iterator

from tutorial.rules.blocks import TOOL_CHANGE_TYPES
from tutorial.rules.family import Family, Nearby
from tutorial.rules.history import Turn
from tutorial.rules.report import Finding
from tutorial.rules.request import Setup
from tutorial.rules.target import continues_a_thread, platform_of, rejected, uncertain
from tutorial.rules.toolbox import SERVER_CALL_TYPES, is_server_result


def _turn(setup: Setup, turn: Turn, nearby: Nearby) -> Iterator[Finding]:
    before, after = next(iter(nearby.before), None), next(iter(nearby.after), None)
    if not turn.blocks:
        if before and after and "tool_use" in before.types and "tool_result" in after.types:
            yield uncertain("effort-splits-tool-call", turn.messages[0].path)
        return
    faults = list(_must_follow(setup, turn, before))
    yield from faults
    # The API stops at the first rule broken, and one move usually repairs both.
    if after and after.role == "user" and not any(fault.outcome == "rejected" for fault in faults):
        yield rejected("system-before-user", turn.messages[-1].path, index=turn.end - 1)
    if len(turn.messages) > 1 and "adjacent-system-messages" in platform_of(setup).doubts:
        yield uncertain("adjacent-system-on-bedrock", turn.messages[1].path)


def _must_follow(setup: Setup, turn: Turn, before: Turn | None) -> Iterator[Finding]:
    path, index = turn.messages[0].path, turn.start
    if before is None:
        if not continues_a_thread(setup):
            yield rejected("system-first", path, index=index)
        return
    if before.role != "assistant":
        return
    last = before.blocks[-1] if before.blocks else None
    if "tool_use" in before.types:
        yield rejected("system-splits-tool-call", path, index=index)
    elif last is None or not (last.type in SERVER_CALL_TYPES or is_server_result(last)):
        yield rejected("system-after-assistant", path, index=index)
    elif changes := [block for block in turn.blocks if block.type in TOOL_CHANGE_TYPES]:
        yield rejected("tool-change-after-paused-turn", changes[0].path)
    elif last.type in SERVER_CALL_TYPES or last.type == "mcp_tool_result":
        yield uncertain("system-after-server-block", path, kind=last.type)


FAMILY = Family(turn=_turn, role="system")
