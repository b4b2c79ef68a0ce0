"""Which request produced a block, and what the API does when the block fails."""

import subprocess
import sys

import pytest

from tests.notation import FALLBACK, threshold_summary
from tests.rules.conversations import CHAT, binding, changed, last, log, request, rules, states
from tutorial.rules import Replay, check
from tutorial.rules.prefix.digest import bindings

VALID, INVALID, UNKNOWN, UNREADABLE = "valid", "invalid", "unknown", "unreadable"
COMPACT = {"betas": ["on-demand-compaction"]}
SUMMARY = "assistant: <summary s> They asked about a lamp."


def edited_prompt(model, **fields):
    return [request(CHAT[:1], model=model, system="Old."), request(CHAT[:3], model=model, system="New.", **fields)]


@pytest.mark.parametrize(
    ("model", "setting", "verdict", "outcomes"),
    [
        ("claude-fable-5-2", None, "rejected", ["rejected"]),
        ("claude-opus-5-6", None, "rejected", ["rejected"]),
        ("claude-opus-5-5", None, "uncertain", ["uncertain"]),
        ("claude-opus-5-5", "error", "rejected", ["rejected"]),
        ("claude-fable-5-2", "drop_block", "accepted", ["thinking-lost"]),
        ("claude-opus-5", "error", "accepted", []),
    ],
)
def test_the_outcome_depends_on_the_model_and_the_setting(model, setting, verdict, outcomes):
    report = last(edited_prompt(model, **(binding(setting) if setting else {})))
    assert (report.verdict, [finding.outcome for finding in report.findings]) == (verdict, outcomes)
    assert report.thinking_state == (INVALID if outcomes else VALID)


@pytest.mark.parametrize(
    ("model", "verdict"),
    [("global.anthropic.claude-fable-5-2", "rejected"), ("anthropic.claude-mythos-5-1", "uncertain")],
)
def test_on_bedrock_only_the_listed_models_are_sure_to_refuse(model, verdict):
    assert last(edited_prompt(model), platform="bedrock").verdict == verdict


def test_a_batch_item_without_the_setting_is_never_refused():
    items = [{"custom_id": "1", "params": each["body"]} for each in edited_prompt("claude-fable-5-2")]
    assert [finding.outcome for finding in last(items).findings] == ["thinking-lost"]


def test_an_unknown_model_or_none_at_all_is_never_a_rejection():
    assert last(edited_prompt("claude-next")).verdict == "uncertain"
    arrays = [request(messages)["body"]["messages"] for messages in (CHAT[:1], changed(CHAT[:3], m0="user: Hi"))]
    assert (last(arrays).verdict, states(last(arrays))) == ("uncertain", [INVALID])


def test_the_error_counts_messages_as_the_api_does_and_the_path_is_the_true_one():
    messages = ["user: Hi", "user: Anyone?", "system: Be brief.", "assistant: <thinking a> | Hello.", "user: Go on"]
    finding = last([log(messages)[0], request(messages, system="New.")]).findings[0]
    assert finding.path == "messages.3.content.0"
    assert finding.api_error.startswith("messages.1.content.0: Invalid `signature`")
    assert finding.api_error.endswith("value in the `anthropic-beta` header.")
    assert last(edited_prompt("claude-fable-5-2", **binding("error"))).findings[0].api_error.endswith('"drop_block".')


def test_undoing_an_edit_revives_the_old_blocks_and_breaks_the_ones_made_in_between():
    between = log(CHAT, system="New.", **binding("drop_block"))[1:]
    reports = check([log(CHAT, system="Old.")[0], *between, request(CHAT, system="Old.")]).requests
    assert states(reports[-2]) == [INVALID, VALID, VALID]
    assert states(reports[-1]) == [VALID, INVALID, INVALID]


def test_removing_a_block_that_was_dropped_leaves_no_gap():
    edited = changed(CHAT, m2="user: And a mat?")
    requests = [*log(CHAT)[:2], request(edited[:5], **binding("drop_block"))]
    assert states(last([*requests, request(changed(edited, m3="assistant: That too."))])) == [VALID, VALID]


def test_blocks_already_in_the_first_request_are_unknown_and_leave_the_verdict_alone():
    report = last([request(CHAT), request(CHAT, system="New.")])
    assert (report.verdict, states(report)) == ("accepted", [UNKNOWN] * 3)


def test_a_log_that_skips_requests_is_not_faulted():
    report = last([request(CHAT[:1]), request(CHAT)])
    assert (report.verdict, states(report)) == ("accepted", [VALID, UNKNOWN, UNKNOWN])


def test_a_rejected_request_produces_no_block():
    assert states(last([request(["system: Hi", CHAT[0]]), request(CHAT[:3])])) == [UNKNOWN]


def test_interleaved_conversations_each_keep_their_own_records():
    other = [message.replace("lamp", "vase").replace("thinking ", "thinking other-") for message in CHAT]
    requests = [each for pair in zip(log(CHAT), log(other, system="Another."), strict=True) for each in pair]
    assert [states(report) for report in check(requests).requests[-2:]] == [[VALID] * 3] * 2


def test_a_paused_turn_goes_on_in_the_same_message():
    paused = "assistant: <thinking a> | <search srvtoolu_1> lamps | <found srvtoolu_1>"
    conversation = [CHAT[:1], [CHAT[0], paused], [CHAT[0], f"{paused} | <thinking b> | Yes.", CHAT[2]]]
    assert states(last([request(messages) for messages in conversation])) == [VALID, VALID]


@pytest.mark.parametrize(
    ("producer", "reader", "state"),
    [
        ("claude-opus-5-5", "claude-fable-5-2", VALID),
        ("claude-fable-5-2", "claude-opus-5-5", UNREADABLE),
        ("claude-sonnet-5-5", "claude-fable-5-1", UNREADABLE),
        ("claude-opus-4-8", "claude-haiku-5-5", VALID),
        ("claude-opus-5-6", "claude-sonnet-5-6", UNKNOWN),
    ],
)
def test_a_model_reads_only_some_other_models_thinking(producer, reader, state):
    report = last([request(CHAT[:1], model=producer), request(CHAT[:3], model=reader, **binding("error"))])
    assert (report.verdict, states(report)) == ("accepted", [state])


def test_a_switch_hides_an_edit_until_the_model_is_back():
    switched = request(CHAT[:3], model="claude-haiku-5-5", system="New.", **binding("error"))
    reports = check([request(CHAT[:1]), switched, request(CHAT[:3], system="New.")]).requests
    assert [(each.verdict, *states(each)) for each in reports[1:]] == [("accepted", UNREADABLE), ("rejected", INVALID)]


def test_blocks_from_a_model_without_the_check_are_exempt_everywhere():
    assert states(last([request(CHAT[:1], model="claude-opus-5"), request(CHAT[:3], system="New.")])) == [VALID]


def test_thinking_after_a_fallback_block_belongs_to_the_model_that_took_over():
    messages = [CHAT[0], f"assistant: Let me see. | {FALLBACK} | <thinking a> | Yes.", CHAT[2]]
    assert states(last([request(CHAT[:1]), request(messages, system="New.")])) == [VALID]


def compacted(kept, upto=2, later=None, **compaction_fields):
    summarise = request(CHAT[:upto], compaction={"type": "summarize"}, **COMPACT, **compaction_fields)
    return [*log(CHAT), summarise, request([SUMMARY, *kept], **COMPACT, **(later or {}))]


@pytest.mark.parametrize("upto", [2, 3])
def test_thinking_in_kept_turns_survives_an_on_demand_summary(upto):
    report = last(compacted(CHAT[upto:], upto))
    assert (report.verdict, states(report)) == ("accepted", [VALID] * 2)


@pytest.mark.parametrize(
    "requests",
    [
        compacted(CHAT[2:], model="claude-opus-5"),
        compacted(CHAT[2:], later={"system": "New."}),
        compacted(changed(CHAT, m2="user: And a mat?")[2:]),
        compacted(CHAT[4:]),
    ],
    ids=["compacted on an unchecked model", "prompt changed", "kept turn edited", "turns skipped"],
)
def test_kept_thinking_fails_when_a_condition_of_compaction_does(requests):
    assert set(states(last(requests))) == {INVALID}


@pytest.mark.parametrize("first_kept", ["user: Or a mat?", "system: Be brief."])
def test_the_first_kept_message_must_not_merge_with_the_last_summarised_one(first_kept):
    messages = changed(CHAT, m2=["user: And a rug?", first_kept])
    summarise = request(messages[:3], compaction={"type": "summarize"}, **COMPACT)
    assert states(last([*log(messages), summarise, request([SUMMARY, *messages[3:]], **COMPACT)])) == [INVALID] * 2


def test_a_message_put_between_the_summary_and_the_kept_turns_is_named_as_the_cause():
    report = last(compacted(["user: Continue.", *CHAT[3:]], 3))
    assert (states(report), report.thinking[0].cause.path) == ([INVALID] * 2, "messages.1.content")


def test_kept_thinking_survives_a_second_compaction_and_new_thinking_binds_to_the_summary():
    again = request([SUMMARY, *CHAT[2:4]], compaction={"type": "summarize"}, **COMPACT)
    messages = ["assistant: <summary t> Lamps and rugs.", *CHAT[4:], "assistant: <thinking d> | Bye.", "user: Bye."]
    requests = [*compacted(CHAT[2:]), again, *log(messages, **COMPACT)[-2:]]
    assert states(last(requests)) == [VALID] * 2
    assert states(last([*requests, request([*CHAT, *messages[-2:]])]))[-1] == INVALID


def test_kept_thinking_is_unknown_when_the_log_lacks_the_compaction_request():
    report = last([*log(CHAT), request([SUMMARY, *CHAT[2:]], **COMPACT)])
    assert (report.verdict, states(report)) == ("accepted", [UNKNOWN] * 2)


def test_the_compaction_request_runs_the_check_itself():
    assert "thinking-prefix-mismatch" in rules(check(compacted(CHAT[2:], system="New.")).requests[-2])


def test_after_a_threshold_summary_only_later_messages_and_the_prompt_are_compared():
    messages = changed(CHAT, m3=f"assistant: {threshold_summary('So far, a lamp.')} | <thinking b> | That too.")
    assert states(last([*log(messages), request(changed(messages, m0="user: Hi"))])) == [VALID] * 3
    assert states(last([*log(messages), request(messages[3:])])) == [VALID] * 2
    assert states(last([*log(messages), request(messages[3:], system="New.")])) == [INVALID] * 2


def digests(sent):
    return bindings(Replay().try_out(sent))


def test_a_digest_changes_with_an_edit_and_with_nothing_else():
    original = digests(request(CHAT, tools=["a", "b"]))
    assert digests(request(changed(CHAT, m0=f"{CHAT[0]}  | <cache>"), tools=["b", "a"])) == original
    edited = digests(request(changed(CHAT, m2="user: And a mat?"), tools=["a", "b"]))
    assert [old == new for old, new in zip(original, edited, strict=True)] == [True, False, False, False]
    assert digests(request(CHAT, tools=["a"]))[0].head != original[0].head


def test_a_digest_is_the_same_in_another_process():
    sent = request(CHAT, tools=["a", "b"])
    code = "from tutorial.rules.prefix.digest import bindings; from tutorial.rules import Replay; "
    code += f"print(bindings(Replay().try_out({sent!r})))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == str(digests(sent))
