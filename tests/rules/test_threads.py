import gc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.recordings import POLICY
from tests.threads import HEADERS, QUESTION, TOOLS, create, go_on, reply, result, task, unrecorded
from tutorial.formats.terminal import fails
from tutorial.rules import check, fix, repairs
from tutorial.rules.explain import explain
from tutorial.rules.paths import MISSING, value_at

NOTE = {"role": "system", "content": "Refunds over 50 need approval."}
MARKER = {"cache_control": {"type": "ephemeral"}}
LOST = {"type": "not_found_error", "message": "No thread", "details": {"error_code": "thread_not_found"}}


def faults(log, **options):
    return [(each.rule, each.outcome, each.path) for each in check(log, **options).requests[-1].findings]


def said(number):
    return {"role": "assistant", "content": reply(number, "refund" if number == 2 else "look_up")["content"]}


def marked(number, count=1):
    words = [{"type": "text", "text": f"Note {each}."} | MARKER for each in range(count)]
    return {"role": "user", "content": result(number)["content"] + words}


def test_a_recorded_thread_is_judged_as_the_same_conversation_sent_whole():
    whole = [create(), create(said(1), result(1)), create(said(1), result(1), said(2), result(2))]
    on_thread, sent_whole = check(task()), check(whole)
    assert on_thread.totals == sent_whole.totals
    assert [(each.verdict, each.findings, each.conversation) for each in on_thread.requests] == [
        ("accepted", [], "#1")
    ] * 3
    last = on_thread.requests[-1]
    assert (last.cache_state, last.cache.read_through, last.cache.written_through) == (
        "kept",
        "thread.messages.2.content.0",
        "messages.0.content.0",
    )
    assert [block[:2] for block in last.thinking] == [(f"thread.messages.{n}.content.0", "valid") for n in (1, 3)]


def test_threads_that_open_alike_are_each_rebuilt_from_their_own_replies():
    log = [create(response=reply(1)), create(response=reply(7)), go_on(1), go_on(7), go_on(7, [result(1)])]
    assert [each.verdict for each in check(log).requests] == [*["accepted"] * 4, "rejected"]


@pytest.mark.parametrize(
    ("log", "rule", "path"),
    [
        (task(result(9)), "tool-result-without-call", "messages.0.content.0"),
        (task(QUESTION), "tool-call-unanswered", "messages.0"),
        (task(NOTE, result(2)), "system-splits-tool-call", "messages.0"),
        (task(result(2), NOTE, QUESTION), "system-before-user", "messages.1"),
        (task(system=None), "thread-create-only-field", "system"),
        (task(tools=TOOLS), "thread-create-only-field", "tools"),
        (task(model="claude-opus-5-5"), "thread-field-changed", "model"),
        (task(cache_control=None), "thread-field-changed", "cache_control"),
        (task(tool_choice={"type": "none"}), "thread-field-changed", "tool_choice"),
        (task(fallbacks="default"), "thread-field-changed", "fallbacks"),
        ([*task()[:2], go_on(2) | {"headers": {}}], "thread-field-changed", "anthropic-beta"),
        ([*task()[:2], go_on(1)], "thread-already-continued", "thread.previous_message_id"),
        (task(said(2), result(2)), "thread-messages-misplaced", "messages.0"),
        (task(thread={"type": "continue"}), "missing-field", "thread.previous_message_id"),
        (task(marked(2, 5)), "too-many-markers", "messages.0.content.5.cache_control"),
        ([create(compaction={"type": "summarize"})], "thread-unsupported-request", "compaction"),
        ([{"custom_id": "a", "params": create()["body"]}], "thread-unsupported-request", "thread"),
        ([create() | {"platform": "bedrock"}], "feature-not-on-platform", "thread"),
    ],
)
def test_a_fault_is_found_at_its_place_in_the_request_as_sent(log, rule, path):
    assert (rule, "rejected", path) in faults(log)


def test_the_apis_error_counts_messages_as_they_were_sent():
    (finding,) = check(task(result(2), NOTE, QUESTION)).requests[-1].findings
    assert finding.api_error.startswith("messages.1: ")


def test_free_fields_tokens_and_the_order_of_betas_may_change():
    def line(made, betas, token):
        server = {"type": "url", "name": "shop", "url": "https://example.com", "authorization_token": token}
        return made | {"headers": HEADERS | {"anthropic-beta": betas}, "body": made["body"] | {"mcp_servers": [server]}}

    betas = ["message-threads-2026-08-12", "mcp-client-2026-11-21"]
    first = create(response=reply(1), tools=[*TOOLS, {"type": "mcp_toolset", "mcp_server_name": "shop"}])
    second = go_on(1, max_tokens=50, stream=True)
    assert faults([line(first, ",".join(betas), "one"), line(second, ",".join(betas[::-1]), "two")]) == []


def test_another_spelling_of_a_fixed_field_is_only_uncertain():
    assert faults(task(tool_choice={"type": "auto"})) == [("thread-field-changed", "uncertain", "tool_choice")]


def test_the_stored_prompts_markers_count_and_those_of_stored_messages_do_not():
    log = [create(response=reply(1), system=[{"type": "text", "text": POLICY} | MARKER], cache_control=None)]
    log += [go_on(n, [marked(n, 3)], reply(n + 1), cache_control=None) for n in (1, 2)]
    assert faults([*log, go_on(3, [marked(3, 3)], cache_control=None)]) == []
    (finding,) = check([*log, go_on(3, [marked(3, 4)], cache_control=None)]).requests[-1].findings
    assert (finding.error_code, finding.params["count"]) == ("thread_unsupported_request", 5)
    assert check([*log, go_on(3, cache_control=None)]).requests[-1].cache_state == "uncertain"


def test_what_the_thread_holds_is_reported_once_and_the_apis_own_reply_never():
    odd = reply(1, content=[{"type": "text", "text": ""}, *reply(1)["content"]])
    log = [create(response=odd, system=f"Today is 2027-01-02 10:31:07. {POLICY}"), *task()[1:]]
    assert [[each.rule for each in report.findings] for report in check(log).requests] == [
        ["date-in-system-prompt"],
        [],
        [],
    ]


def test_a_paused_turn_is_resumed_with_no_messages():
    search = {"type": "server_tool_use", "id": "srvtoolu_1", "name": "web_search", "input": {"query": "port"}}
    tools = [{"type": "web_search_20250305", "name": "web_search"}]
    paused = create(response=reply(1, content=[search], stop_reason="pause_turn"), tools=tools)
    assert faults([paused, go_on(1, [])]) == []
    assert ("thread-messages-misplaced", "rejected", "messages.0") in faults([paused, go_on(1, [QUESTION])])
    assert check([go_on(1, [])]).requests[0].verdict == "accepted"


def test_a_replay_after_a_404_keeps_its_cache_and_thinking_and_passes_strict():
    lost = go_on(2) | {"status": 404, "response": {"type": "error", "error": LOST}}
    reports = check([*task()[:2], lost, create(said(1), result(1), said(2), result(2))]).requests
    assert [each.rule for each in reports[2].findings] == ["thread-not-found"]
    assert (reports[3].cache_state, reports[3].thinking_state) == ("kept", "valid")
    assert reports[3].cache.written_tokens > 0
    assert not any(fails(each, strict=True) for each in reports)


def test_a_new_thread_with_another_prompt_is_an_ordinary_edit():
    edited = create(said(1), result(1), said(2), result(2), system=f"{POLICY} Be brief.")
    assert ("thinking-prefix-mismatch", "rejected") in [each[:2] for each in faults([*task()[:2], edited])]


def test_a_long_pause_is_advice():
    log = [create(response=reply(1)) | {"timestamp": "2027-01-02T10:00"}, go_on(1) | {"timestamp": "2027-01-02T10:09"}]
    assert ("thread-not-found", "advice", "thread.previous_message_id") in faults(log)


@pytest.mark.parametrize("failure", [{"status": 529}, {"response": reply(2, content=[], stop_reason=None)}, {}])
def test_a_continuation_that_got_no_whole_reply_may_be_sent_again(failure):
    assert faults([create(response=reply(1)), go_on(1) | failure, go_on(1)]) == []


@pytest.mark.parametrize("one_conversation", [False, True])
def test_without_replies_a_correct_agent_passes_strict_and_is_told_what_is_missing(one_conversation):
    log = unrecorded([*task(), create(said(1), result(1), said(2), result(2))])
    report = check(log, one_conversation=one_conversation)
    assert not any(fails(each, strict=True) for each in report.requests)
    for each in report.requests[1:3]:
        assert [finding.rule for finding in each.findings] == ["history-held-by-server"]
        assert (each.cache_state, each.cache.total_tokens) == ("uncertain", 0)
    assert "thread" in report.totals.unestimated


def test_without_replies_what_a_request_shows_is_still_checked():
    assert faults(unrecorded(task(system="Hi")))[0] == ("thread-create-only-field", "rejected", "system")
    assert faults(unrecorded(task(result(2), NOTE, QUESTION)))[0] == ("system-before-user", "rejected", "messages.1")
    assert faults(unrecorded(task(QUESTION, said(1), result(1))))[0][:2] == ("thread-messages-misplaced", "uncertain")
    branched = unrecorded([*task(), go_on(2, [result(2, "Failed.")])])
    assert faults(branched)[0][:2] == ("thread-already-continued", "uncertain")


def test_without_replies_a_changed_setting_is_never_a_rejection():
    log = unrecorded(task(model="claude-opus-5-5"))
    assert ("thread-field-changed", "advice", "model") in faults(log)
    assert ("thread-field-changed", "uncertain", "model") in faults(log, one_conversation=True)


def test_a_log_that_begins_midway_is_checked_against_the_last_reply():
    assert faults(task()[1:]) == [("history-held-by-server", "advice", "thread")]
    assert faults(task(result(9))[1:])[0] == ("tool-result-without-call", "rejected", "messages.0.content.0")


def test_a_replys_id_is_enough_to_check_the_settings():
    log = [create(response=reply(1, content=[])), go_on(1, model="claude-opus-5-5")]
    assert faults(log)[0] == ("thread-field-changed", "rejected", "model")


def test_recorded_usage_stands_in_where_nothing_can_be_predicted():
    usage = {"input_tokens": 3, "cache_read_input_tokens": 900, "cache_creation_input_tokens": 40}
    (report,) = check([go_on(1, response=reply(2, usage=usage))]).requests
    assert (report.cache_state, report.cache.read_tokens, report.recorded.cache_agrees) == ("kept", 900, None)


@pytest.mark.parametrize("record", [list, unrecorded])
def test_fix_prints_a_continuation_as_a_continuation(record):
    assert fix(record(task())).request["body"] == task()[-1]["body"]
    repaired = fix(record(task(result(2), NOTE, QUESTION)))
    assert repaired.request["body"] == task(result(2), QUESTION, NOTE)[-1]["body"]
    assert [each.path for each in repaired.applied] == ["messages.1"]


def test_a_repair_can_answer_a_call_that_only_the_thread_holds():
    repaired = fix(task(QUESTION), unsafe_fixes=True)
    assert value_at(repaired.request, "body.messages.0.content.0.tool_use_id") == "toolu_2"
    assert repaired.report.verdict == "accepted"
    assert repaired.request["body"]["thread"]["previous_message_id"] == "msg_2"


@pytest.mark.parametrize("record", [list, unrecorded])
def test_no_repair_changes_what_the_thread_fixes(record):
    log = record(task(result(2), NOTE | {"clear_at": "next_user_message"}))
    (repair,) = repairs(log)
    assert repair.request is None
    assert repair.has_note("held-by-thread")
    assert fix(log, unsafe_fixes=True).request == log[-1]


PIECES = [result(2), result(9), NOTE, QUESTION, said(1), said(2), marked(2, 3), {"role": "user", "content": ""}, 7]
FIELDS = [
    {"system": "Hi"},
    {"model": "claude-haiku-4-5"},
    {"temperature": 0.5},
    {"messages": "Hi"},
    {"thinking": 3},
    {},
]


@given(st.lists(st.sampled_from(PIECES), max_size=4), st.sampled_from(FIELDS), st.integers(0, 2))
def test_findings_and_repairs_stay_within_the_request_as_sent(messages, fields, start):
    last = go_on(2, messages)
    log = [*task()[start:2], last | {"body": last["body"] | fields}]
    sent = log[-1]["body"]
    for finding in check(log).requests[-1].findings:
        assert finding.path == "thinking" or value_at(sent, finding.path) is not MISSING
    repaired = fix(log, unsafe_fixes=True)
    assert [repaired.request["body"].get(name) for name in ("thread", "system", "tools")] == [
        sent.get(name) for name in ("thread", "system", "tools")
    ]
    assert check([*log[:-1], repaired.request]).requests[-1].verdict == repaired.report.verdict


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("404 No thread state was found for the requested `previous_message_id`.", "thread-not-found"),
        ("{'error_code': 'thread_fingerprint_mismatch'}", "thread-field-changed"),
        ("{'error_code': 'thread_already_continued'}", "thread-already-continued"),
        ("{'error_code': 'thread_continue_in_flight'}", "thread-already-continued"),
        ("{'error_code': 'thread_unsupported_request'}", "thread-unsupported-request"),
        (
            "thread: a maximum of 4 blocks with cache_control may be provided when `thread` is set. Found 5. "
            "thread_unsupported_request",
            "too-many-markers",
        ),
    ],
)
def test_a_threads_errors_are_explained(text, rule):
    assert explain(text)[0] == rule


def test_a_thread_leaves_nothing_for_the_collector():
    log = [*task(result(9)), *unrecorded(task())]
    check(log)
    gc.collect()
    gc.disable()
    try:
        check(log)
        assert gc.collect() == 0
    finally:
        gc.enable()
