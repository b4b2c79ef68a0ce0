"""Put together the message that the API would answer with."""

from collections.abc import Sequence

from tutorial.rules import facts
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
from tutorial.words import Words

say = Words(__file__).say
_DEFAULT_TRIGGER = 150_000  # input tokens at which threshold compaction starts
_CHARACTERS_PER_TOKEN = 4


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

    if request.get("compaction") is not None:
        content, stop = [_signed_summary(request, summary, prefix)], "compaction"
    elif request.get("max_tokens") == 0:
        content, stop = [], "max_tokens"
    elif threshold.get("pause_after_compaction"):
        stop = "compaction"
    else:
        if _thinks(request) if think is None else think:
            shown = "" if request.get("thinking", "display") == "omitted" else say("thinking", lang)
            seal = _seal(checked, prefix, restarted=bool(threshold))
            content.append({"type": "thinking", "thinking": shown, "signature": seal.signature})
        content += _answer(request, choose_tool(request, call), prefix, lang, notes)
        stop = "tool_use" if content[-1]["type"] == "tool_use" else "end_turn"

    message = {
        "id": f"msg_simulated_{prefix}",
        "type": "message",
        "role": "assistant",
        "model": request.model_id or facts.DEFAULT_MODEL,
        "content": content,
        "stop_reason": stop,
        "stop_sequence": None,
        "stop_details": None,
        "usage": _usage(checked, content),
    }
    if request.has_beta(*facts.betas()["block-binding"]):
        message["input_transformations"] = _transformations(checked)
    return message


def _seal(checked: CheckedRequest, prefix: str, *, restarted: bool) -> SignatureFields:
    request = checked.request
    predecessor = None if restarted else checked.thinking.sent.last_thinking
    summary = opening_summary(request.body)
    model = request.model.id if request.model else ""
    return SignatureFields(model, prefix, tag(predecessor) if predecessor else "", summary and tag(summary))


def _thinks(request: Request) -> bool:
    return not thinking_is_off(request) and request.get("tool_choice", "type") not in ("any", "tool")


def _answer(
    request: Request, tool: JsonObject | None, prefix: str, lang: str, notes: Sequence[str]
) -> list[JsonObject]:
    said = say("call", lang, name=tool["name"]) if tool else say("answer", lang)
    text = "\n".join([said, *(say("note", lang, note=note) for note in notes)])
    if not tool:
        schema = request.get("output_config", "format", "schema") or request.get("output_format", "schema")
        return [{"type": "text", "text": compact_json(example_of(schema)) if schema else text}]
    examples = as_list(tool.get("input_examples"))
    made_up = examples[0] if examples else example_of(tool["input_schema"])
    call_id = f"toolu_simulated_{prefix}"
    while request.first_call(call_id):  # a history that was cut may come back to the same prefix
        call_id += "x"
    given = made_up if isinstance(made_up, dict) else {}
    return [{"type": "text", "text": text}, {"type": "tool_use", "id": call_id, "name": tool["name"], "input": given}]


def _threshold_reached(checked: CheckedRequest) -> JsonObject:
    """The setting of threshold compaction if this request sets it off."""
    for edit in as_list(checked.request.get("context_management", "edits")):
        trigger = dig(edit, "trigger", "value")
        limit = trigger if type(trigger) is int else _DEFAULT_TRIGGER
        if dig(edit, "type") == "compact_20260112" and checked.report.cache.total_tokens >= limit:
            return dict(edit)
    return {}


def _signed_summary(request: Request, summary: JsonObject, prefix: str) -> JsonObject:
    signed = summary | {"signature": sign_summary(prefix, summary["content"])}
    changes = tool_changes(request) if request.has_beta(*facts.betas()["inline-tools"]) else []
    unmarked = [{name: value for name, value in change.raw.items() if name != "cache_control"} for change in changes]
    return signed | {"tool_changes": unmarked} if unmarked else signed


def _usage(checked: CheckedRequest, content: list[JsonObject]) -> JsonObject:
    cache, most = checked.report.cache, checked.request.get("max_tokens")
    output = len(compact_json(content)) // _CHARACTERS_PER_TOKEN
    return {
        "input_tokens": cache.uncached_tokens,
        "cache_creation_input_tokens": cache.written_tokens,
        "cache_read_input_tokens": cache.read_tokens,
        "cache_creation": {
            "ephemeral_5m_input_tokens": cache.written_tokens - cache.written_1h_tokens,
            "ephemeral_1h_input_tokens": cache.written_1h_tokens,
        },
        "output_tokens": min(output, most) if type(most) is int else output,
        "service_tier": "standard",
    }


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
