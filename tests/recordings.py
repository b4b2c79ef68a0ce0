"""A short conversation with what the API answered, for tests of recorded traffic."""

import json

KEY = "sk-ant-api03-NEVER0ECHO0THIS0KEY"
POLICY = "Follow the shop's rules on returns, and say when you are unsure. " * 120
THINKING = {"type": "thinking", "thinking": "Look it up.", "signature": "c2lnbmVkIG9uY2U" * 8}
CALL = {"type": "tool_use", "id": "toolu_1", "name": "hours", "input": {"town": "Forlì"}}
QUESTION = {"role": "user", "content": "Is the shop open?"}
RESULT = {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "toolu_1", "content": "Until six."}]}
MISMATCH = (
    "messages.1.content.0: Invalid `signature` in `thinking` block. The block is bound to a different conversation."
)
REFUSAL = {"type": "error", "error": {"type": "invalid_request_error", "message": MISMATCH}}


def reply(*content, name="msg_1", read=0, written=1900, uncached=12):
    usage = {"input_tokens": uncached, "cache_read_input_tokens": read, "cache_creation_input_tokens": written}
    message = {"id": name, "type": "message", "role": "assistant", "model": "claude-opus-5-6"}
    return message | {"content": list(content), "stop_reason": "end_turn", "usage": usage | {"output_tokens": 9}}


REPLY = reply(THINKING, {"type": "text", "text": "One moment."}, CALL)


def request(*later, day="Monday", ttl="5m", question=QUESTION):
    marker = {"type": "ephemeral", "ttl": ttl}
    return {
        "model": "claude-opus-5-6",
        "max_tokens": 1024,
        "system": [{"type": "text", "text": f"It is {day}. {POLICY}", "cache_control": marker}],
        "tools": [{"name": "hours", "input_schema": {"type": "object"}}],
        "messages": [question, *later],
    }


def follow_up(content=REPLY["content"], **options):
    return request({"role": "assistant", "content": content}, RESULT, **options)


# The rules reject the second, which the API is recorded to have answered.
OVERRULED = [
    {"timestamp": "2027-01-02T10:00:00Z", "body": request(), "response": REPLY},
    {"body": follow_up(day="Tuesday"), "response": reply({"type": "text", "text": "A private answer."}, name="msg_2")},
]


def as_events(message):
    start = message | {"content": [], "stop_reason": None, "usage": message["usage"] | {"output_tokens": 1}}
    events = [{"type": "message_start", "message": start}, {"type": "ping"}]
    for index, block in enumerate(message["content"]):
        texts = {name: block[name] for name in ("text", "thinking", "signature") if name in block}
        deltas = [
            {"type": f"{name}_delta", name: part} for name, text in texts.items() for part in (text[:4], text[4:])
        ]
        empty = dict.fromkeys(texts, "")
        if "input" in block:
            text, empty = json.dumps(block["input"]), {"input": {}}
            deltas = [{"type": "input_json_delta", "partial_json": part} for part in ("", text[:4], text[4:])]
        events.append({"type": "content_block_start", "index": index, "content_block": block | empty})
        events += [{"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas]
        events.append({"type": "content_block_stop", "index": index})
    usage = {"output_tokens": message["usage"]["output_tokens"], "input_tokens": None}
    end = {"type": "message_delta", "delta": {"stop_reason": message["stop_reason"]}, "usage": usage}
    return [*events, end, {"type": "message_stop"}]


def as_sse(message):
    return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}  \n\n" for event in as_events(message))
