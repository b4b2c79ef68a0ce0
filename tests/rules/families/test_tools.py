import pytest

from tests.notation import LIBRARY
from tests.rules.families.notation import (
    ASK,
    CALL,
    MARKER,
    REPLY,
    SCREEN,
    WEB_SEARCH,
    defining,
    faults,
    message,
    result,
)

TOOLS = ["get_order", "refund?", WEB_SEARCH]
TOOLSET = {"type": "mcp_toolset", "mcp_server_name": "docs"}
SERVER = {"type": "url", "name": "docs", "url": "https://mcp.example.com/"}
DOCS_TOOL = {"type": "mcp_tool_reference", "server_name": "docs", "name": "find"}


def changing(kind, tool):
    return message("system", {"type": kind, "tool": tool})


@pytest.mark.parametrize(
    ("messages", "expected"),
    [
        ([ASK, "system: Refunds are open. | <add refund>"], []),
        ([ASK, "system: <remove get_order>", REPLY, ASK, "system: <add get_order>"], []),
        ([ASK, "system: <define get_order>", REPLY, ASK, "system: <define get_order>"], []),
        ([ASK, "system: <define track> | <remove track>"], []),
        ([ASK, defining({"type": "web_search_20260209", "name": "web_search"})], []),
        ([ASK, "system: <define track>", CALL, result([{"type": "tool_reference", "tool_name": "track"}])], []),
        ([ASK, "system: <remove track> | <define track>"], ["tool-reference-unresolved"]),
        ([ASK, changing("tool_addition", DOCS_TOOL)], ["tool-reference-unresolved"]),
        (
            [ASK, "system: <define web_fetch>", defining({"type": "web_fetch_20260209", "name": "web_fetch"})],
            ["tool-name-conflict"],
        ),
        ([ASK, changing("tool_removal", {"type": "tool_definition", "definition": {}})], ["value-not-allowed"]),
        ([ASK, changing("tool_addition", {"type": "function", "name": "refund"})], ["value-not-allowed"]),
        ([ASK, defining({"name": "track"})], ["missing-field"]),
        ([ASK, defining({"type": "computer_20251124", **SCREEN})], ["tool-not-definable"]),
        ([ASK, defining(LIBRARY.tool("track?") | {"cache_control": MARKER})], ["marker-on-deferred-tool"]),
        ([ASK, defining(TOOLSET)], ["tool-change-without-beta", "mcp-toolset-mismatch"]),
    ],
)
def test_tool_changes_under_the_inline_header(messages, expected):
    assert faults(*messages, tools=TOOLS, betas=["inline-tools"]) == expected


@pytest.mark.parametrize(
    ("platform", "mcp_beta", "expected"),
    [
        ("claude-api", "mcp-client-2026-09-15", []),
        ("claude-api", "mcp-client-2026-11-21", []),
        ("claude-api", "mcp-client-2025-11-20", ["tool-change-without-beta"]),
        ("foundry", "mcp-client-2026-09-15", ["tool-definition-not-on-platform"]),
    ],
)
def test_a_toolset_defined_in_a_message_needs_a_recent_mcp_header_on_the_claude_api(platform, mcp_beta, expected):
    messages = [ASK, defining(TOOLSET), changing("tool_removal", DOCS_TOOL)]
    assert (
        faults(*messages, mcp_servers=[SERVER], tools=TOOLS, betas=["inline-tools", mcp_beta], platform=platform)
        == expected
    )


@pytest.mark.parametrize("platform", ["bedrock", "vertex"])
def test_the_inline_header_does_not_cover_references_where_it_is_not_offered(platform):
    messages = [ASK, "system: <add refund>"]
    assert faults(*messages, tools=TOOLS[:2], betas=["tool-changes"], platform=platform) == []
    assert (
        faults(*messages, tools=TOOLS[:2], betas=["inline-tools"], platform=platform)[0] == "tool-change-without-beta"
    )


def test_all_tools_may_be_deferred_only_with_the_inline_header_and_an_addition():
    fields = {"tools": ["refund?"], "betas": ["inline-tools"]}
    assert faults(ASK, "system: <add refund>", **fields) == []
    assert faults(ASK, "system: <define track>", **fields) == ["first-tool-defined-late~"]
    assert faults(ASK, **fields) == ["all-tools-deferred"]


def test_a_tool_that_a_summary_carries_over_can_be_referred_to():
    change = defining({"name": "track", "input_schema": {"type": "object"}})["content"]
    summary = message("assistant", {"type": "compaction", "content": "Late.", "signature": "s", "tool_changes": change})
    betas = ["inline-tools", "on-demand-compaction"]
    assert faults(summary, ASK, "system: <remove track>", tools=TOOLS, betas=betas) == []


def test_a_tool_defined_in_a_message_can_be_forced():
    fields = {"model": "claude-haiku-5-5", "tools": TOOLS, "betas": ["inline-tools"]}
    assert faults(ASK, "system: <define track>", tool_choice={"type": "tool", "name": "track"}, **fields) == []


def test_definitions_in_messages_have_a_limit_in_bytes():
    huge = {"name": "track", "description": "x" * 4_194_304, "input_schema": {"type": "object"}}
    assert "too-many-tools" in faults(ASK, defining(huge), tools=TOOLS, betas=["inline-tools"])


@pytest.mark.parametrize(
    ("messages", "automatic", "expected"),
    [
        (["user: a | <cache> | b | <cache> | c | <cache> | d"], MARKER, []),
        (["user: a | <cache> | b | <cache> | c | <cache> | d | <cache> | e"], MARKER, ["too-many-markers"]),
        (
            ["user: a | <cache> | b | <cache> | c | <cache>", "system: d | <cache> | <define track | <cache>>"],
            None,
            ["too-many-markers"],
        ),
        (["user: a | <cache>"], {"type": "ephemeral", "ttl": "5m"}, []),
        (["user: a | <cache 1h> | b"], MARKER, []),
        (["user: a | <cache> | b"], {"type": "ephemeral", "ttl": "1h"}, ["ttl-out-of-order"]),
        (["user: a | <cache 1h>", "system: <once> Be brief."], MARKER, ["automatic-ttl-conflict"]),
    ],
)
def test_automatic_caching_and_system_messages_share_the_rules_of_markers(messages, automatic, expected):
    assert faults(*messages, cache_control=automatic, tools=TOOLS, betas=["inline-tools", "clear-at"]) == expected
