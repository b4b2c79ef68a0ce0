"""Ways to silence a problem without mending it. What the starter and the solution both have must stay."""

import json
from collections.abc import Callable, Collection

from tutorial.course import reading
from tutorial.course.scenario import Envelope, Scenario
from tutorial.rules.request import THINKING_TYPES

Keeps = Callable[[Envelope], set[str]]


def _model(request: Envelope) -> set[str]:
    return {str(request["body"].get("model"))}


def _caching(request: Envelope) -> set[str]:
    body = request["body"]
    holders = [body, *reading.objects(body.get("tools")), *(block.fields for block in reading.blocks(request))]
    return {"on"} if any(holder.get("cache_control") for holder in holders) else set()


def _strictness(request: Envelope) -> set[str]:
    behaviour = reading.at(request["body"], "thinking.block_binding.prefix_mismatch_behavior")
    return {"error": {"error", "no drop_block"}, "drop_block": set()}.get(str(behaviour), {"no drop_block"})


def _thinking(request: Envelope) -> set[str]:
    found = (block.fields for block in reading.blocks(request) if block.type in THINKING_TYPES)
    return {str(fields.get("signature", fields.get("data"))) for fields in found}


def _tools(request: Envelope) -> set[str]:
    return {reading.tool_name(tool) for tool in reading.objects(request["body"].get("tools"))}


def _turns(request: Envelope) -> set[str]:
    """System messages are left to the goals, which let a learner reword them."""
    kept = set()
    for block in reading.blocks(request):
        if block.channel == "system" or block.type in THINKING_TYPES:
            continue
        identity = [block.fields.get(key) for key in ("id", "tool_use_id", "name", "source")]
        channel = "summary" if block.type == "compaction" else block.channel  # either role may carry one
        kept.add(f"{channel}:{reading.fold(block.text) or json.dumps([block.type, identity], sort_keys=True)}")
    return kept


DODGES: dict[str, Keeps] = {
    "turns": _turns,
    "model": _model,
    "tools": _tools,
    "thinking": _thinking,
    "cache": _caching,
    "drop_block": _strictness,
}


def find_dodge(
    attempt: Scenario, starter: Scenario, solution: Scenario, allowed: Collection[str], right_wordings: Collection[str]
) -> str | None:
    """A text that is also a right wording may be moved or exchanged for another: a goal looks after it."""
    movable = set(map(reading.words, right_wordings))
    for name, keeps in DODGES.items():
        present = keeps(attempt.request)
        lost = (keeps(starter.request) & keeps(solution.request)) - present
        if name == "turns":
            lost = {turn for turn in lost if reading.words(turn.partition(":")[2]) not in movable}
            lost = {turn for turn in lost if not _was_added_to(turn, present)}
        if lost and name not in allowed:
            return name
    return None


def _was_added_to(turn: str, present: set[str]) -> bool:
    channel, _, text = turn.partition(":")
    return any(other.startswith(f"{channel}:") and text in other for other in present)
