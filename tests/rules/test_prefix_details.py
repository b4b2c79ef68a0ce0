"""Differences that the prefix check ignores, and those on which the sources disagree."""

import pytest

from tests.rules.conversations import CHAT, last, request, states

TOOL = {"name": "find", "input_schema": {"type": "object", "properties": {"a": {"type": "string"}}}}
TOOLSET = {"type": "mcp_toolset", "mcp_server_name": "docs"}
CALL = {"type": "tool_use", "id": "toolu_1", "name": "find", "input": {"a": "x"}}
LISTING = {"type": "mcp_tool_listing", "mcp_server_name": "docs", "tools": [TOOL]}
FALLBACK = {"type": "fallback", "from": {"model": "a"}, "to": {"model": "b"}}
MCP = {"mcp_servers": [{"type": "url", "name": "docs", "url": "https://a.example/"}], "betas": ["inline-mcp"]}
VERDICTS = {"valid": "accepted", "unknown": "uncertain", "invalid": "rejected"}


@pytest.mark.parametrize(
    ("was", "now", "state"),
    [
        (TOOL, TOOL | {"type": "custom", "description": "", "allowed_callers": ["direct"], "strict": False}, "valid"),
        (TOOL, TOOL | {"input_schema": TOOL["input_schema"] | {"required": None}}, "valid"),
        (
            TOOL | {"input_schema": {"type": "object", "properties": {"a": {}}}},
            TOOL | {"input_schema": {"type": "object", "properties": {"a": {"default": None}}}},
            "unknown",
        ),
        (TOOL, TOOL | {"eager_input_streaming": None}, "valid"),
        (TOOL, TOOL | {"eager_input_streaming": False}, "unknown"),
        (TOOL, TOOL | {"eager_input_streaming": True}, "invalid"),
        (TOOL, TOOL | {"description": "Find."}, "invalid"),
        (TOOL, TOOL | {"input_schema": TOOL["input_schema"] | {"required": []}}, "invalid"),
        (TOOLSET | {"tools": [TOOL]}, TOOLSET | {"tools": [TOOL]}, "valid"),
        (TOOLSET, TOOLSET | {"tools": [TOOL]}, "unknown"),
        (TOOLSET | {"tools": [TOOL]}, TOOLSET | {"tools": [TOOL | {"name": "seek"}]}, "invalid"),
    ],
)
def test_a_tool_that_is_spelled_differently(was, now, state):
    fields = MCP if "mcp_server_name" in was else {}
    report = last([request(CHAT[:1], tools=[was], **fields), request(CHAT[:3], tools=[now], **fields)])
    assert (report.verdict, states(report)) == (VERDICTS[state], [state])


@pytest.mark.parametrize(
    ("was", "now", "state"),
    [
        ([LISTING, CALL | {"caller": {"type": "direct"}}], [LISTING, CALL | {"caller": {"type": "direct"}}], "valid"),
        ([CALL | {"caller": None}], [CALL], "valid"),
        ([CALL | {"caller": {"type": "direct"}}], [CALL], "unknown"),
        ([CALL | {"input": {"a": "x", "b": None}}], [CALL], "unknown"),
        ([LISTING, CALL], [CALL], "unknown"),
        ([FALLBACK | {"trigger": {"type": "refusal"}}, CALL], [FALLBACK, CALL], "unknown"),
        ([{"type": "compaction", "content": None}, CALL], [CALL], "unknown"),
        ([LISTING, CALL], [CALL | {"input": {"a": "y"}}], "invalid"),
    ],
)
def test_a_turn_that_loses_a_detail(was, now, state):
    def sent(blocks, *more):
        messages = [CHAT[0], {"role": "assistant", "content": blocks}, "user: <result toolu_1> One", *more]
        return request(messages, betas=["threshold-compaction"])

    report = last([sent(was), sent(now, *CHAT[1:3])])
    assert (report.verdict, states(report)) == (VERDICTS[state], [state])
    assert all(finding.change.path.startswith("messages.") for finding in report.findings)


def test_a_listing_ahead_of_the_thinking_of_its_own_reply_is_no_edit():
    reply = {"role": "assistant", "content": [LISTING, {"type": "thinking", "thinking": "", "signature": "Eq"}, CALL]}
    report = last([request(CHAT[:1]), request([CHAT[0], reply, "user: <result toolu_1> One"])])
    assert (report.verdict, states(report)) == ("accepted", ["valid"])


def test_the_5_6_models_refuse_an_edit_on_bedrock():
    def verdict(model):
        fields = {"model": f"global.anthropic.{model}"}
        edited = [request(CHAT[:1], system="A", **fields), request(CHAT[:3], system="B", **fields)]
        return last(edited, platform="bedrock").verdict

    assert verdict("claude-sonnet-5-6") == verdict("claude-opus-5-6") == "rejected"


def test_null_examples_are_no_examples():
    report = last([request(CHAT[:1], tools=[TOOL]), request(CHAT[:3], tools=[TOOL | {"input_examples": None}])])
    assert (states(report), report.cache.first_change) == (["valid"], None)
