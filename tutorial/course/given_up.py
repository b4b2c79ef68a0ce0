"""Ways to silence a problem without repairing it. What the starter and the solution both have must stay."""

import json
from collections.abc import Callable, Collection

from tutorial.course import reading
from tutorial.course.scenario import Scenario
from tutorial.rules.blocks import THINKING_TYPES
from tutorial.rules.request import Request


def _model(request: Request) -> set[str]:
    return {str(request.get("model"))}


def _caching(request: Request) -> set[str]:
    blocks = [*request.tools, *(block for _, block in reading.by_channel(request))]
    return {"on"} if request.get("cache_control") or any(block.marker for block in blocks) else set()


def _strictness(request: Request) -> set[str]:
    behaviour = request.get("thinking", "block_binding", "prefix_mismatch_behavior")
    return {"error": {"error", "no drop_block"}, "drop_block": set()}.get(str(behaviour), {"no drop_block"})


def _thinking(request: Request) -> set[str]:
    return {block.signature for kind in THINKING_TYPES for block in request.blocks_of(kind)}


def _tools(request: Request) -> set[str]:
    return {tool.name for tool in request.tools}


def _turns(request: Request) -> set[str]:
    """System messages are left to the goals, which let a learner reword them."""
    kept = set()
    for channel, block in reading.by_channel(request):
        if channel == "system" or block.type in THINKING_TYPES:
            continue
        identity = [block.type, *(block.raw.get(key) for key in ("id", "tool_use_id", "name", "source"))]
        speaker = "summary" if block.type == "compaction" else channel  # either role may carry one
        kept.add(f"{speaker}:{reading.fold(reading.text_of(block)) or json.dumps(identity, sort_keys=True)}")
    return kept


_MUST_STAY: dict[str, Callable[[Request], set[str]]] = {
    "turns": _turns,
    "model": _model,
    "tools": _tools,
    "thinking": _thinking,
    "cache": _caching,
    "drop_block": _strictness,
}


def find_given_up(
    attempt: Scenario, starter: Scenario, solution: Scenario, allowed: Collection[str], right_wordings: Collection[str]
) -> str | None:
    """A text that is also a right wording may be moved or exchanged for another: a goal looks after it."""
    movable = set(map(reading.words, right_wordings))
    for name, keeps in _MUST_STAY.items():
        present = keeps(attempt.parsed)
        lost = (keeps(starter.parsed) & keeps(solution.parsed)) - present
        if name == "turns":
            lost = {turn for turn in lost if reading.words(turn.partition(":")[2]) not in movable}
            lost = {turn for turn in lost if not _was_added_to(turn, present)}
        if lost and name not in allowed:
            return name
    return None


def _was_added_to(turn: str, present: set[str]) -> bool:
    channel, _, text = turn.partition(":")
    return any(other.startswith(f"{channel}:") and text in other for other in present)
