"""Put together the message that the API would answer with."""

import secrets
import sys
from collections.abc import Iterator, Sequence

from tutorial.rules import facts
from tutorial.rules.cache.clearing import CLEAR_THINKING, CLEAR_TOOL_USES
from tutorial.rules.cache.layout import model_for_estimates, output_schema
from tutorial.rules.prefix.digest import REPLY
from tutorial.rules.prefix.outcome import dropped_blocks
from tutorial.rules.replay import CheckedRequest
from tutorial.rules.request import Request
from tutorial.rules.target import thinking_is_off
from tutorial.rules.toolbox import tool_changes
from tutorial.rules.values import JsonObject, as_list, compact_json, dig
from tutorial.simulate.calls import choose_tool
from tutorial.simulate.schema import example_of
from tutorial.simulate.signatures import SignatureFields, opening_summary, prefix_tags, sign_summary, tag
from tutorial.simulate.usage import output_tokens, usage_of
from tutorial.words import Words

say = Words(__file__).say
_DEFAULT_TRIGGER = 150_000  # input tokens at which threshold compaction starts
_CLEARED_COUNTS = {CLEAR_THINKING: "cleared_thinking_turns", CLEAR_TOOL_USES: "cleared_tool_uses"}


def reply_to(
    checked: CheckedRequest,
    *,
    think: bool | None = None,
    call: bool | None = None,
    lang: str = "en",
    notes: Sequence[str] = (),
    prefixes: dict[str, str] | None = None,
) -> JsonObject:
    """`think` and `call` overrule what the request leads to. `notes` are added to the text.

    `prefixes` spares working out `prefix_tags` again.
    """
    request = checked.request
    summary = {"type": "compaction", "content": say("summary", lang, count=len(request.messages))}
    threshold = _threshold_reached(checked)
    content = [summary | {"encrypted_content": None}] if threshold else []
    prefix = (prefixes if prefixes and not threshold else prefix_tags(checked, *content))[REPLY]
    summary_size = output_tokens(summary, checked)
    room = request.get("max_tokens") if type(request.get("max_tokens")) is int else sys.maxsize

    if request.get("compaction") is not None:
        fits = summary_size <= room  # half a summary is none
        content, stop = ([_signed_summary(request, summary, prefix)], "compaction") if fits else ([], "max_tokens")
        usage = usage_of(checked, summary=min(summary_size, room), reply=None)
    elif threshold.get("pause_after_compaction"):
        stop, usage = "compaction", usage_of(checked, summary=summary_size, reply=None)
    else:
        blocks = _answer(request, choose_tool(request, call), prefix, lang)
        if _thinks(request) if think is None else think:
            signature = _seal(checked, prefix, restarted=bool(threshold)).signature
            blocks.insert(0, {"type": "thinking", "thinking": say("thinking", lang), "signature": signature})
        sizes = [output_tokens(block, checked) for block in blocks]
        stop = "max_tokens" if sum(sizes) > room else "tool_use" if blocks[-1]["type"] == "tool_use" else "end_turn"
        content += [_as_shown(request, block, notes, lang) for block in _within(room, blocks, sizes)]
        thinking = min(sizes[0], room) if blocks[0]["type"] == "thinking" else 0
        compacted = summary_size if threshold else None
        usage = usage_of(checked, summary=compacted, reply=min(sum(sizes), room), thinking=thinking)

    message = {
        "id": f"msg_simulated_{secrets.token_hex(12)}",
        "type": "message",
        "role": "assistant",
        "model": request.model_id or facts.DEFAULT_MODEL,
        "content": content,
        "stop_reason": stop,
        "stop_sequence": None,
        "stop_details": None,
        "container": None,
        "diagnostics": None,
        "context_management": _applied_edits(checked),
        "usage": usage,
    }
    if request.has_beta(*facts.betas()["block-binding"]):
        message["input_transformations"] = _transformations(checked)
    return message


def _within(room: int, blocks: list[JsonObject], sizes: list[int]) -> Iterator[JsonObject]:
    """The blocks, up to where `room` tokens run out. A call that is cut has no input."""
    for block, size in zip(blocks, sizes, strict=True):
        if room <= 0:
            return
        kind = block["type"]
        if size <= room:
            yield block
        elif kind == "tool_use":
            yield block | {"input": {}}
        else:
            yield block | {kind: block[kind][: max(len(block[kind]) * room // size, 1)]}
        room -= size


def _as_shown(request: Request, block: JsonObject, notes: Sequence[str], lang: str) -> JsonObject:
    """Thinking is billed even where its text is left out. Our notes are not, so that they cut no reply short."""
    if block["type"] == "thinking" and not _shows_thinking(request):
        return block | {"thinking": ""}
    if block["type"] == "text" and not output_schema(request):
        return block | {"text": "\n".join([block["text"], *(say("note", lang, note=note) for note in notes)])}
    return block


def _shows_thinking(request: Request) -> bool:
    """By default only the models before Opus 4.7 do, which are those that take a thinking budget."""
    default = "summarized" if "enabled" in model_for_estimates(request).thinking_types else "omitted"
    return (request.get("thinking", "display") or default) == "summarized"


def _seal(checked: CheckedRequest, prefix: str, *, restarted: bool) -> SignatureFields:
    request = checked.request
    predecessor = None if restarted else checked.thinking.sent.last_thinking
    summary = opening_summary(request.body)
    model = request.model.id if request.model else ""
    return SignatureFields(model, prefix, tag(predecessor) if predecessor else "", summary and tag(summary))


def _thinks(request: Request) -> bool:
    return not thinking_is_off(request) and request.get("tool_choice", "type") not in ("any", "tool")


def _answer(request: Request, tool: JsonObject | None, prefix: str, lang: str) -> list[JsonObject]:
    if not tool:
        schema = output_schema(request)
        return [{"type": "text", "text": compact_json(example_of(schema)) if schema else say("answer", lang)}]
    text = say("call", lang, name=tool["name"])
    examples = as_list(tool.get("input_examples"))
    made_up = examples[0] if examples else example_of(tool["input_schema"])
    call_id = f"toolu_simulated_{prefix}"
    while request.first_call(call_id):  # a history that was cut may come back to the same prefix
        call_id += "x"
    given = made_up if isinstance(made_up, dict) else {}
    return [{"type": "text", "text": text}, {"type": "tool_use", "id": call_id, "name": tool["name"], "input": given}]


def _threshold_reached(checked: CheckedRequest) -> JsonObject:
    """The setting of threshold compaction if this request sets it off."""
    edit = checked.request.context_edit("compact_20260112") or {}
    trigger = dig(edit, "trigger", "value")
    limit = trigger if type(trigger) is int else _DEFAULT_TRIGGER
    return edit if checked.report.cache.total_tokens >= limit else {}


def _signed_summary(request: Request, summary: JsonObject, prefix: str) -> JsonObject:
    signed = summary | {"signature": sign_summary(prefix, summary["content"])}
    changes = tool_changes(request) if request.has_beta(*facts.betas()["inline-tools"]) else []
    unmarked = [{name: value for name, value in change.raw.items() if name != "cache_control"} for change in changes]
    return signed | {"tool_changes": unmarked} if unmarked else signed


def _applied_edits(checked: CheckedRequest) -> JsonObject | None:
    if checked.request.get("context_management") is None:
        return None
    edits = [
        {"type": each.edit, _CLEARED_COUNTS[each.edit]: each.times, "cleared_input_tokens": each.tokens}
        for each in checked.cache_use.clearings
        if each.edit
    ]
    return {"applied_edits": edits}


def _transformations(checked: CheckedRequest) -> list[JsonObject]:
    dropped = {block.path for block in dropped_blocks(checked.request, checked.thinking)}
    return [
        {
            "type": "thinking_dropped" if block.path in dropped else "thinking_mismatch_allowed",
            "path": block.path,
            "reason": "model_binding_mismatch" if block.state == "unreadable" else "prefix_binding_mismatch",
        }
        for block in checked.report.thinking
        if block.state in ("invalid", "unreadable")
    ]
