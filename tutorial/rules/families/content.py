"""Empty turns, blocks in the wrong role, and how a conversation may end."""

from collections.abc import Iterator, Sequence

from tutorial.rules.blocks import THINKING_TYPES, TOOL_CHANGE_TYPES, Block
from tutorial.rules.family import Family, Nearby
from tutorial.rules.history import Turn
from tutorial.rules.report import Finding
from tutorial.rules.request import Parameters, Request, Setup
from tutorial.rules.target import (
    advice,
    continues_a_thread,
    refused_by_strict_version,
    rejected,
    rejected_if,
    uncertain,
)
from tutorial.rules.toolbox import SERVER_CALL_TYPES, is_server_result

_MOST_MESSAGES = 100_000
_FORBIDDEN = {
    "user": THINKING_TYPES | TOOL_CHANGE_TYPES | SERVER_CALL_TYPES | {"tool_use"},
    "assistant": TOOL_CHANGE_TYPES | {"tool_result", "image", "search_result"},
}
_HOME = {"tool_addition": "system", "tool_removal": "system"}


def _parameters(request: Parameters) -> Iterator[Finding]:
    yield from _texts(request.system, "system")


def _turn(setup: Setup, turn: Turn, nearby: Nearby) -> Iterator[Finding]:
    role, types = turn.role, turn.types
    if "text" in types:
        yield from _texts(turn.blocks, "messages", judge_blank=role != "system")
    if role not in _FORBIDDEN:
        return
    if not types.isdisjoint(_FORBIDDEN[role]):
        yield from (_in_wrong_role(block, role) for block in turn.blocks if block.type in _FORBIDDEN[role])
    if role == "user" and ("text" in types or not types):
        yield from _user_turn(setup, turn)
    elif role == "assistant" and "document" in types:
        for block in turn.blocks:
            if block.type == "document":
                yield from refused_by_strict_version(setup, block.path, "document")


def _user_turn(setup: Setup, turn: Turn) -> Iterator[Finding]:
    if not turn.blocks and all(message.content in ("", []) for message in turn.messages):
        yield rejected("empty-user-message", turn.messages[0].path, index=turn.start)
    for block in turn.blocks:
        if block.type == "text" and block.raw.get("citations"):
            yield from refused_by_strict_version(setup, f"{block.path}.citations", "citations")


def _texts(blocks: Sequence[Block], where: str, judge_blank: bool = True) -> Iterator[Finding]:
    blank = []
    for block in blocks:
        if block.text.isspace():
            blank.append(block)
        elif not block.text and block.type == "text" and block.raw.get("text") == "":
            rule = "empty-text" if block.marker is None else "marker-on-empty-text"
            yield rejected(rule, block.path, where=where)
    if blank and judge_blank and len(blank) == len(blocks):
        yield rejected("blank-text", blank[0].path, where=where)


def _in_wrong_role(block: Block, role: str) -> Finding:
    home = _HOME.get(block.type, "assistant" if role == "user" else "user")
    variant = "thinking" if block.type in THINKING_TYPES else block.type
    certain = block.type not in SERVER_CALL_TYPES
    params = {"variant": variant, "kind": block.type, "role": role, "home": home, "index": block.message}
    return rejected_if(certain, "block-in-wrong-role", block.path, **params)


def _request(request: Request) -> Iterator[Finding]:
    if len(request.messages) > _MOST_MESSAGES:
        yield rejected("too-many-messages", "messages", count=len(request.messages), limit=_MOST_MESSAGES)
    if not request.messages:
        if request.get("messages") == [] and not continues_a_thread(request):
            yield rejected("no-messages", "messages")
        return
    last = next(filter(_is_read, reversed(request.turns)), None)
    if last is None or (last.role == "assistant" and not last.blocks and len(request.turns) == 1):
        yield uncertain("no-messages", "messages", variant="silent")
    elif last.role == "assistant" and last.blocks:
        yield from _final_assistant_turn(request, last)


def _is_read(turn: Turn) -> bool:
    """An effort message shows the model nothing, so the turn before it may still be the end."""
    return turn.role != "system" or bool(turn.blocks)


def _final_assistant_turn(request: Request, turn: Turn) -> Iterator[Finding]:
    block, model = turn.blocks[-1], request.model
    resumes = block.type in SERVER_CALL_TYPES or is_server_result(block) or block.type == "compaction"
    asks_no_reply = request.get("compaction") is not None or request.get("resumption", "token")
    if resumes or asks_no_reply or request.get("fallback_credit_token") or "tool_use" in turn.types:
        return
    is_last, path = turn is request.turns[-1], f"messages.{block.message}"
    if model and "prefill" not in model.takes:
        yield rejected_if(is_last, "prefill-unsupported", path, model=model.name)
    elif request.output_format[1]:
        yield rejected_if(is_last, "prefill-unsupported", path, variant="format")
    elif block.type == "thinking":
        yield rejected_if(is_last, "ends-in-thinking", block.path, index=block.message)
    elif block.text[-1:].isspace():
        yield rejected_if(is_last, "prefill-ends-in-whitespace", block.path)
    elif request.model_id is None:
        yield advice("prefill-unsupported", path, variant="no-model")


FAMILY = Family(parameters=_parameters, turn=_turn, request=_request, skips_routine=True)
