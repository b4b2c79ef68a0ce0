"""A two-tool task on a thread, as a log with its replies."""

from tests.recordings import POLICY

HEADERS = {"anthropic-beta": "message-threads-2026-08-12", "anthropic-version": "2026-10-21"}
SETTINGS = {"model": "claude-opus-5-6", "max_tokens": 1024, "cache_control": {"type": "ephemeral"}}
TOOLS = [{"name": name, "input_schema": {"type": "object"}} for name in ("look_up", "refund")]
QUESTION = {"role": "user", "content": "Refund order 4417."}


def reply(number, name="look_up", **fields):
    thinking = {"type": "thinking", "thinking": "Check first.", "signature": f"c2lnbmVk{number:04}" * 10}
    call = {"type": "tool_use", "id": f"toolu_{number}", "name": name, "input": {}}
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "content": [thinking, call]}
    return message | {"stop_reason": "tool_use"} | fields


def result(number, text="Done."):
    return {"role": "user", "content": [{"type": "tool_result", "tool_use_id": f"toolu_{number}", "content": text}]}


def create(*later, response=None, **fields):
    body = SETTINGS | {"system": POLICY, "tools": TOOLS, "thread": {"type": "create"}, "messages": [QUESTION, *later]}
    return _line(body | fields, response)


def go_on(number, messages=None, response=None, **fields):
    """From reply `number`, by default with the result of its call."""
    thread = {"type": "continue", "previous_message_id": f"msg_{number}"}
    body = SETTINGS | {"thread": thread, "messages": [result(number)] if messages is None else messages}
    return _line(body | fields, response)


def task(*messages, **fields):
    """Its last request has these messages, if any are given, and these fields."""
    answered = [create(response=reply(1)), go_on(1, response=reply(2, "refund"))]
    return [*answered, go_on(2, list(messages) or None, **fields)]


def unrecorded(log):
    return [{"headers": line["headers"], "body": line["body"]} for line in log]


def _line(body, response):
    return {"headers": HEADERS, "body": body} | ({"response": response} if response else {})
