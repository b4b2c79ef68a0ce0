"""A conversation that a test grows call by call."""

import copy

BINDING = "thinking-binding-controls-2026-08-01"
HANDBOOK = "Answer briefly, and read a file before you change it. " * 60


def tool(name, **more):
    schema = {"type": "object", "properties": {"path": {"type": "string"}}, "required": ["path"]}
    return {"name": name, "input_schema": schema, **more}


def opening(**fields):
    return {
        "model": "claude-opus-5-6",
        "max_tokens": 1024,
        "cache_control": {"type": "ephemeral"},
        "system": HANDBOOK,
        "tools": [tool("read_file"), tool("run_tests")],
        "messages": [{"role": "user", "content": "Use read_file, then run_tests."}],
        **fields,
    }


def continued(body, content, words="Go on."):
    """The next request: the reply as it came, then its results or more words."""
    calls = [block for block in content if block["type"] == "tool_use"]
    results = [{"type": "tool_result", "tool_use_id": call["id"], "content": "Done."} for call in calls]
    added = [{"role": "assistant", "content": content}, {"role": "user", "content": results or words}]
    return copy.deepcopy(body | {"messages": body["messages"] + added})


def binding(behavior):
    return {"type": "adaptive", "block_binding": {"prefix_mismatch_behavior": behavior}}
