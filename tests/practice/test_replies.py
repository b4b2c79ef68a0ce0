"""A reply behaves as the API's does wherever a program could come to rely on the difference."""

import pytest

from tests.practice.agents import HANDBOOK, continued, opening, tool

SHOWN = {"type": "adaptive", "display": "summarized"}
ON_DEMAND, THRESHOLD, EDITING = "compact-2026-09-04", "compact-2026-01-12", "context-management-2025-06-27"


def input_of(usage):
    return usage["input_tokens"] + usage["cache_creation_input_tokens"] + usage["cache_read_input_tokens"]


def asking(body, previous=None):
    return body | {"diagnostics": {"previous_message_id": previous}}


@pytest.mark.parametrize(
    ("fields", "has_text"),
    [
        ({}, False),
        ({"thinking": SHOWN}, True),
        ({"model": "claude-opus-4-7", "thinking": {"type": "adaptive"}}, False),
        ({"model": "claude-opus-4-6", "thinking": {"type": "adaptive"}}, True),
        ({"model": "claude-opus-4-6", "thinking": {"type": "adaptive", "display": "omitted"}}, False),
    ],
)
def test_thinking_is_billed_but_has_no_text_by_default_on_current_models(practice, fields, has_text):
    reply = practice.reply(opening(**fields))
    assert bool(reply["content"][0]["thinking"]) is has_text
    assert 0 < reply["usage"]["output_tokens_details"]["thinking_tokens"] < reply["usage"]["output_tokens"]


def test_a_serialiser_that_leaves_out_empty_fields_is_refused(practice):
    content = [{name: value for name, value in each.items() if value} for each in practice.reply(opening())["content"]]
    assert "thinking: Field required" in practice.refusal(continued(opening(), content))["message"]


def test_a_filter_that_drops_empty_blocks_breaks_the_chain(practice):
    body = opening()
    for thinking in (SHOWN, {"type": "adaptive"}, SHOWN):
        body = practice.grow(1, body | {"thinking": thinking})
    for message in body["messages"][1::2]:
        message["content"] = [block for block in message["content"] if block.get("thinking") != ""]
    assert "bound to a different conversation" in practice.refusal(body)["message"]


def test_a_reply_is_cut_wherever_max_tokens_runs_out(practice):
    whole = practice.reply(opening())
    needed, ends = whole["usage"]["output_tokens"], []
    for room in range(1, needed, 7):
        reply = practice.reply(opening(max_tokens=room))
        assert (reply["stop_reason"], reply["usage"]["output_tokens"]) == ("max_tokens", room)
        *kept, cut = reply["content"]
        assert kept == whole["content"][: len(kept)]
        assert whole["content"][1]["text"].startswith(cut.get("text", ""))
        assert not cut.get("input")
        ends.append(cut["type"])
    assert list(dict.fromkeys(ends)) == ["thinking", "text", "tool_use"]
    assert practice.reply(opening(max_tokens=needed))["content"] == whole["content"]


def test_a_summary_on_demand_is_billed_only_in_its_iteration(practice):
    length = input_of(practice.reply(opening())["usage"])
    usage = practice.reply(opening(compaction={"type": "summarize"}), ON_DEMAND)["usage"]
    (iteration,) = usage["iterations"]
    assert (input_of(usage), usage["output_tokens"]) == (0, 0)
    assert (iteration["type"], input_of(iteration), iteration["output_tokens"] > 0) == ("compaction", length, True)


def test_a_summary_that_does_not_fit_is_left_out_and_still_billed(practice):
    reply = practice.reply(opening(compaction={"type": "summarize"}, max_tokens=3), ON_DEMAND)
    assert (reply["content"], reply["stop_reason"]) == ([], "max_tokens")
    assert reply["usage"]["iterations"][0]["output_tokens"] == 3


@pytest.mark.parametrize("pause", [False, True])
def test_after_a_threshold_summary_the_top_level_counts_only_the_reply(practice, pause):
    edit = {"type": "compact_20260112", "trigger": {"type": "input_tokens", "value": 50_000}}
    body = opening(
        messages=[{"role": "user", "content": HANDBOOK * 60}],
        context_management={"edits": [edit | {"pause_after_compaction": pause}]},
    )
    usage = practice.reply(body, THRESHOLD)["usage"]
    compaction, *replies = usage["iterations"]
    assert input_of(compaction) > 50_000
    assert [each["type"] for each in replies] == ["message"] * (not pause)
    assert input_of(usage) == sum(map(input_of, replies)) < 2000
    assert practice.post(body, THRESHOLD, to="messages/count_tokens").json()["input_tokens"] == input_of(compaction)


def test_context_management_reports_what_was_cleared(practice):
    uses = {"type": "tool_uses", "value": 1}
    edits = {"edits": [{"type": "clear_tool_uses_20250919", "trigger": uses, "keep": uses}]}
    assert practice.reply(opening())["context_management"] is None
    assert practice.reply(opening(context_management=edits), EDITING)["context_management"] == {"applied_edits": []}

    body = practice.grow(1)
    body["messages"][-1]["content"][0]["content"] = HANDBOOK
    body = practice.grow(1, body)
    whole = input_of(practice.reply(body)["usage"])
    reply = practice.reply(body | {"context_management": edits}, EDITING)
    (applied,) = reply["context_management"]["applied_edits"]
    assert (applied["type"], applied["cleared_tool_uses"]) == ("clear_tool_uses_20250919", 1)
    assert 500 < applied["cleared_input_tokens"] == pytest.approx(whole - input_of(reply["usage"]), abs=1)
    count = practice.post(body | {"context_management": edits}, EDITING, to="messages/count_tokens").json()
    assert count["input_tokens"] == input_of(reply["usage"])
    assert count["context_management"]["original_input_tokens"] == pytest.approx(whole, abs=1)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({}, None),
        ({"max_tokens": 900, "cache_control": None}, None),
        ({"model": "claude-sonnet-5-6", "system": "Be brief."}, "model_changed"),
        ({"tools": [tool("run_tests"), tool("read_file")], "system": "Be brief."}, "tools_changed"),
        ({"system": "Be brief."}, "system_changed"),
        ({"tool_choice": {"type": "none"}}, "unavailable"),
        ({"messages": [{"role": "user", "content": "Hello."}]}, "messages_changed"),
    ],
)
def test_diagnostics_name_the_earliest_change(practice, change, reason):
    first = practice.reply(asking(opening()))
    body = continued(opening(), [{"type": "text", "text": "Yes."}]) | change
    reply = practice.reply(asking(body, first["id"]))
    miss = reply["diagnostics"]["cache_miss_reason"] if reply["diagnostics"] else {}
    assert (first["diagnostics"], miss.get("type")) == (None, reason)
    assert (0 < miss.get("cache_missed_input_tokens", 0) <= input_of(reply["usage"])) is ("changed" in str(reason))


def test_diagnostics_know_only_this_urls_replies_that_asked_for_them(practice, new_practice):
    for previous in (practice.reply(opening())["id"], new_practice().reply(asking(opening()))["id"], "msg_1"):
        found = practice.reply(asking(opening(), previous))["diagnostics"]
        assert found == {"cache_miss_reason": {"type": "previous_message_not_found"}}


def test_a_client_that_adds_no_v1_is_answered_too(practice):
    assert practice.client.post(f"{practice.path}/messages", opening(), "application/json").status_code == 200


def test_a_prompt_that_is_too_long_can_be_counted(practice):
    body = {"model": "claude-haiku-4-5", "messages": [{"role": "user", "content": "a " * 320_000}]}
    assert practice.refusal(body | {"max_tokens": 100})["message"].startswith("prompt is too long")
    assert practice.post(body, to="messages/count_tokens").json()["input_tokens"] > 300_000


def test_a_retired_model_says_so_in_its_reply(practice):
    body = {"model": "claude-3-opus-20240229", "max_tokens": 100, "messages": [{"role": "user", "content": "Hi"}]}
    assert "(model-retired)" in practice.reply(body)["content"][0]["text"]
