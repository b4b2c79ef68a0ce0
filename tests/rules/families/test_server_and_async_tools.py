import pytest

from tests.notation import threshold_summary
from tests.rules.families.notation import ASK, CALL, REPLY, RESULT, WEB_SEARCH, defining, faults, message, result

WAIT = {"type": "wait_20261101", "name": "wait"}
BASH = {"type": "bash_20250124", "name": "bash"}
RUNNING = result("Started", status="running")
WAITING = "assistant: <call wait toolu_2>"
SERVER = {"type": "url", "name": "docs", "url": "https://mcp.example.com/"}
TOOLSET = {"type": "mcp_toolset", "mcp_server_name": "docs"}
BY_CODE = '<with> {"caller": {"type": "code_execution_20260120", "tool_id": "srvtoolu_1"}}'
FROM_CODE = (
    f'assistant: <search srvtoolu_1> | <with> {{"name": "code_execution"}} | <call get_order toolu_1> | {BY_CODE}'
)


@pytest.mark.parametrize(
    ("messages", "expected"),
    [
        ([CALL, RUNNING], []),
        ([CALL, RUNNING, REPLY, RESULT], []),
        ([CALL, RUNNING, REPLY, ASK, REPLY, RUNNING, REPLY, ASK, REPLY, result("Lost", status="failed")], []),
        ([CALL, RUNNING, WAITING, "user: <result toolu_1> Shipped | <result toolu_2> Ready"], []),
        ([CALL, RUNNING, WAITING, RESULT], ["tool-call-unanswered"]),
        ([CALL, RESULT, REPLY, RESULT], ["tool-result-without-call"]),
        ([CALL, RUNNING, REPLY, RESULT, REPLY, RESULT], ["tool-result-without-call"]),
        ([CALL, RESULT, RESULT], ["tool-result-repeated"]),
        ([CALL, RUNNING, RESULT], ["tool-result-repeated?"]),
        ([CALL, result("Done", status="completed", is_error=False)], ["async-result-refused"]),
        (["assistant: <call bash toolu_1>", RUNNING], ["async-result-refused"]),
        (["assistant: <call removed toolu_1>", RUNNING], ["async-result-refused"]),
        ([f"{CALL} | {BY_CODE}", RUNNING], ["async-result-refused"]),
    ],
)
def test_a_running_result_keeps_its_call_open(messages, expected):
    assert faults(ASK, *messages, tools=["get_order", BASH, WAIT]) == expected


def test_only_a_running_result_needs_the_wait_tool():
    assert faults(ASK, CALL, RUNNING, tools=["get_order"]) == ["async-result-refused"]
    assert faults(ASK, CALL, result("Done", status="completed"), tools=["get_order"]) == []


def test_a_finished_async_call_still_rules_out_a_summary():
    fields = {"tools": ["get_order", WAIT], "compaction": {"type": "summarize"}, "betas": ["on-demand-compaction"]}
    assert faults(ASK, CALL, RUNNING, REPLY, RESULT, **fields) == ["compaction-request-refused"]
    assert faults(ASK, CALL, RESULT, **fields) == []


@pytest.mark.parametrize(
    ("messages", "expected"),
    [
        (["assistant: <search srvtoolu_1> strike", "assistant: <found srvtoolu_1> | Open.", ASK], []),
        (
            ["assistant: <search srvtoolu_1> strike", ASK, "assistant: <found srvtoolu_1> | Open.", ASK],
            ["tool-result-without-call"],
        ),
        (["assistant: <found srvtoolu_1> | <search srvtoolu_1> strike | Open.", ASK], ["tool-result-without-call"]),
        ([f"assistant: {threshold_summary('Late.')} | <found srvtoolu_1> | Open.", ASK], ["tool-result-without-call?"]),
        (["assistant: <search srvtoolu_a-b> strike | <found srvtoolu_a-b>"], ["tool-id-malformed"]),
    ],
)
def test_a_server_result_follows_its_call(messages, expected):
    assert faults(ASK, *messages, tools=[WEB_SEARCH], betas=["threshold-compaction"]) == expected


def test_only_the_answer_to_a_waiting_program_needs_its_container():
    tools = [{"type": "code_execution_20260120", "name": "code_execution"}]
    assert faults(ASK, FROM_CODE, RESULT, tools=tools) == ["container-missing"]
    assert faults(ASK, FROM_CODE, RESULT, tools=tools, container={"id": "container_1"}) == []
    assert faults(ASK, FROM_CODE, RESULT, "assistant: <found srvtoolu_1> | Done.", ASK, tools=tools) == []


@pytest.mark.parametrize(
    ("blocked", "expected"), [(None, []), ([], ["domain-lists-conflict?"]), (["b.example"], ["domain-lists-conflict"])]
)
def test_web_search_takes_one_list_of_domains(blocked, expected):
    assert faults(tools=[WEB_SEARCH | {"allowed_domains": ["a.example"], "blocked_domains": blocked}]) == expected


@pytest.mark.parametrize(
    ("servers", "tools", "beta", "expected"),
    [
        ([SERVER], [TOOLSET], "mcp-client-2025-11-20", []),
        ([SERVER], [], "mcp-client-2025-04-04", []),
        ([SERVER], [], "mcp-client-2025-11-20", ["mcp-toolset-mismatch"]),
        ([SERVER], ["get_order"], "mcp-client-2026-09-15,inline-tools-2026-09-15", ["mcp-toolset-mismatch?"]),
        ([], [TOOLSET], "mcp-client-2025-11-20", ["mcp-toolset-mismatch"]),
        ([SERVER], [TOOLSET, TOOLSET], "mcp-client-2025-11-20", ["mcp-toolset-mismatch"]),
        ([SERVER, SERVER], [TOOLSET], "mcp-client-2025-11-20", ["mcp-toolset-mismatch"]),
        ([SERVER | {"url": "http://mcp.example.com/"}], [TOOLSET], "mcp-client-2025-11-20", ["url-not-https"]),
    ],
)
def test_each_mcp_server_has_one_toolset(servers, tools, beta, expected):
    assert faults(mcp_servers=servers, tools=tools, betas=[beta]) == expected


def test_an_id_used_in_two_turns_is_uncertain():
    assert faults(ASK, CALL, RESULT, CALL, RESULT) == ["tool-id-repeated?"]
    assert faults(
        ASK, message("assistant", *[{"type": "tool_use", "id": "toolu_1", "name": "a", "input": {}}] * 2), RESULT
    ) == ["tool-id-repeated"]


def test_a_message_may_define_the_wait_tool():
    later = [CALL, RUNNING, "assistant: Still asking.", RESULT]
    fields = {"tools": ["get_order"], "betas": ["inline-tools"]}
    assert faults(ASK, defining(WAIT), *later, **fields) == []
    assert faults(ASK, *later, **fields) == ["async-result-refused", "tool-result-without-call"]


def test_a_server_tool_that_a_message_defines_meets_the_same_rules():
    fields = {"tools": ["get_order"], "betas": ["inline-tools"]}
    search = WEB_SEARCH | {"allowed_domains": ["a.example"], "blocked_domains": ["b.example"]}
    advisor = defining({"type": "advisor_20260301", "name": "advisor", "model": "claude-opus-5-6"})
    assert faults(ASK, defining(search), **fields) == ["domain-lists-conflict"]
    assert faults(ASK, advisor, **fields) == []
    assert faults(ASK, advisor, platform="foundry", **fields) == ["feature-not-on-platform"]


@pytest.mark.parametrize(("platform", "expected"), [("claude-api", []), ("vertex", ["feature-not-on-platform"])])
def test_an_upload_to_a_container_needs_code_execution(platform, expected):
    assert faults(message("user", {"type": "container_upload", "file_id": "file_1"}), platform=platform) == expected
