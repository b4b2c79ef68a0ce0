import pytest

from tests.notation import FALLBACK
from tests.rules.families.notation import (
    ASK,
    CALL,
    CITATION,
    PAUSED,
    REPLY,
    RESULT,
    SAY,
    WEB_SEARCH,
    faults,
    findings,
    message,
    result,
    text,
)
from tutorial.rules import check

TWO_CALLS = "assistant: <call get_order toolu_1> | <call get_order toolu_2>"
MIXED = "assistant: <search srvtoolu_9> strike | <call get_order toolu_1>"
DOCUMENT = {"type": "document", "source": {"type": "text", "media_type": "text/plain", "data": "Open at nine."}}
CODE = {"type": "code_execution_20260120", "name": "code_execution"}
BY_CODE = '<with> {"caller": {"type": "code_execution_20260120", "tool_id": "srvtoolu_1"}}'
FROM_CODE = (
    f'assistant: <search srvtoolu_1> | <with> {{"name": "code_execution"}} | <call get_order toolu_1> | {BY_CODE}'
)


@pytest.mark.parametrize(
    "messages",
    [
        [REPLY, ASK],
        [
            ASK,
            CALL,
            "assistant: <call get_order toolu_2>",
            "user: <result toolu_2>",
            "user: <result toolu_1>",
            "user: Thanks.",
        ],
        [ASK, "assistant: <call get_order toolu_1> | Looking.", RESULT],
        [ASK, "assistant: <call get_order toolu_1> | <thinking a>  | Looking.", RESULT],
        [ASK, "assistant: ", ASK],
        [ASK, "assistant: "],
        ["user:  ", ASK],
        [ASK, CALL, "user: ", RESULT],
        [ASK, CALL, message("user", {"type": "tool_result", "tool_use_id": "toolu_1"})],
        [ASK, CALL, result([DOCUMENT])],
        [ASK, CALL, result("", is_error=False)],
        [ASK, "assistant: <search srvtoolu_1> strike"],
        [ASK, PAUSED],
        [ASK, "assistant: <search srvtoolu_1> strike", "assistant: <found srvtoolu_1> | Open.", ASK],
        [ASK, MIXED, RESULT],
        [ASK, MIXED, RESULT, "assistant: <found srvtoolu_9> | Open.", ASK],
        [ASK, MIXED, RESULT, "system: <remove refund>"],
        [ASK, FROM_CODE, RESULT, f"assistant: <call get_order toolu_2> | {BY_CODE}", "user: <result toolu_2> 7"],
        [ASK, message("assistant", text("Shipped.", citations=[], cache_control=None)), ASK],
        [
            ASK,
            f"assistant: Let me see. | <search srvtoolu_1> a | <found srvtoolu_1> | {FALLBACK} | <thinking a> | Open.",
            ASK,
        ],
    ],
)
def test_a_shape_that_the_api_accepts_is_left_alone(messages):
    assert faults(*messages, tools=[WEB_SEARCH, CODE, "refund"], container="container_1", betas=["tool-changes"]) == []


@pytest.mark.parametrize(
    ("messages", "expected"),
    [
        ([message("user")], "empty-user-message"),
        (["user: ", "user: "], "empty-user-message"),
        ([ASK, REPLY, "user:  ", "user:  "], "blank-text"),
        (["user: Where? | "], "empty-text"),
        (["tool: Shipped"], "unknown-role"),
        ([{"content": "Where?"}], "missing-field"),
        ([{"role": "user"}], "missing-field"),
        ([{"role": "user", "content": 7}], "wrong-type"),
        ([{"role": "user", "content": None}], "wrong-type"),
        ([message("user", "Where?")], "wrong-type"),
        ([ASK, CALL], "tool-call-unanswered"),
        ([ASK, TWO_CALLS, RESULT], "tool-call-unanswered"),
        ([ASK, TWO_CALLS, "user: <result toolu_1> | Also. | <result toolu_2>"], "content-before-tool-result"),
        ([ASK, CALL, "user: Also.", RESULT], "content-before-tool-result"),
        ([RESULT], "tool-result-without-call"),
        ([ASK, CALL, "user: <result toolu_2>"], "tool-result-without-call"),
        ([ASK, CALL, RESULT, REPLY, RESULT], "tool-result-without-call"),
        ([ASK, CALL, RESULT, RESULT], "tool-result-repeated"),
        ([ASK, CALL, result(7)], "wrong-type"),
        ([ASK, CALL, result({"status": "shipped"})], "wrong-type"),
        ([ASK, CALL, result([], is_error=True)], "error-result-empty"),
        (["user: <call get_order toolu_1>"], "block-in-wrong-role"),
        (["user: Refund it. | <remove refund>"], "block-in-wrong-role"),
        ([ASK, MIXED, f"{RESULT} | Also."], "text-during-server-call"),
        ([ASK, MIXED, RESULT, SAY], "text-during-server-call"),
        ([ASK, MIXED, RESULT, REPLY, ASK], "server-call-unanswered"),
        ([ASK, MIXED, RESULT, CALL.replace("_1", "_2"), RESULT.replace("_1", "_2")], "server-call-unanswered?"),
        ([ASK, FROM_CODE, f"{RESULT} | Also."], "text-during-server-call"),
        ([ASK, "assistant: <found srvtoolu_1> | Open.", ASK], "tool-result-without-call"),
        ([ASK, CALL, result([text("")], is_error=True)], "error-result-empty?"),
        ([ASK, "assistant: <thinking a>", ASK], "ends-in-thinking~"),
        ([ASK, f"assistant: <call get_order toolu_1> | {FALLBACK} | Shipped.", RESULT], "kept-before-fallback?"),
    ],
)
def test_one_fault_gives_one_finding(messages, expected):
    assert faults(*messages, tools=[WEB_SEARCH, CODE, "refund"], container="container_1", betas=["tool-changes"]) == [
        expected
    ]


@pytest.mark.parametrize("lang", ["en", "it"])
def test_only_a_paused_server_call_gets_the_remedy_for_a_pause(lang):
    (paused,) = findings(ASK, "assistant: <search srvtoolu_9> strike", ASK, tools=[WEB_SEARCH])
    (beside_a_call,) = findings(ASK, MIXED, RESULT, REPLY, ASK, tools=[WEB_SEARCH])
    assert "pause_turn" in paused.remedy(lang)
    assert "pause_turn" not in beside_a_call.remedy(lang)


def test_a_late_result_is_first_reported_as_missing():
    assert faults(ASK, CALL, ASK, REPLY, RESULT) == ["tool-call-unanswered", "tool-result-without-call"]


def test_a_continued_thread_may_open_with_a_result():
    fields = {"thread": {"type": "continue", "previous_message_id": "m"}, "betas": ["message-threads-2026-08-12"]}
    assert faults(RESULT, **fields) == ["history-held-by-server~"]


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"model": "claude-opus-4-5"}, []),
        ({"model": "claude-sonnet-4-6"}, ["prefill-unsupported"]),
        ({"compaction": {"type": "summarize"}, "betas": ["on-demand-compaction"]}, []),
    ],
)
def test_only_older_models_and_requests_for_a_summary_may_end_on_a_reply(fields, expected):
    assert faults(ASK, REPLY, **fields) == expected


@pytest.mark.parametrize(
    "messages",
    [[ASK, message("assistant", DOCUMENT, text("Here.")), ASK], [message("user", text("Why?", citations=[CITATION]))]],
)
def test_the_newer_api_version_refuses_what_the_older_one_took(messages):
    assert faults(*messages) == []
    assert faults(*messages, version="2026-10-21") == ["removed-in-api-version"]
    assert faults(*messages, headers=False) == ["depends-on-api-version~"]


def test_a_bare_message_array_is_not_faulted_for_what_it_cannot_hold():
    removal = {"type": "tool_removal", "tool": {"type": "tool_reference", "name": "refund"}}
    report = check([[{"role": "user", "content": "Hi"}, message("system", removal)]]).requests[0]
    assert report.verdict == "accepted"


def test_a_bedrock_body_needs_no_model():
    body = {"anthropic_version": "bedrock-2023-05-31", "max_tokens": 9, "messages": [{"role": "user", "content": "Hi"}]}
    assert check([{**body, "temperature": 0}], platform="bedrock").requests[0].findings == []


def test_a_finding_has_the_true_path_and_the_error_has_the_apis():
    (finding,) = findings(message("user", text("Hi", colour="red")))
    assert finding.path == "messages.0.content.0.colour"
    assert finding.api_error == "messages.0.content.0.text.colour: Extra inputs are not permitted"
