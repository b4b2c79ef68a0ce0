"""What the endpoint answers, from signatures alone."""

import copy
import random

import pytest

from tests.notation import examples
from tests.practice.agents import BINDING, HANDBOOK, binding, continued, opening, tool
from tutorial.rules import Replay, check
from tutorial.rules.recording import recording_of

BOUND = "The block is bound to a different conversation"
COMPACT = "compact-2026-09-04"

SELF_CONTAINED = [
    (rule, each)
    for rule, each in examples("failing")
    if rule.outcome == "rejected" and len(each.requests) == 1 and not recording_of(each.requests[0])
]


def test_forks_and_retries_keep_thinking_and_cache(practice):
    trunk = practice.grow(3)
    for words in ("Left.", "Right.", "Left."):
        fork = copy.deepcopy(trunk)
        fork["messages"][-1]["content"] = words
        assert practice.reply(practice.grow(2, fork))["usage"]["cache_read_input_tokens"] > 0
    assert practice.reply(trunk | {"messages": trunk["messages"][:3]})["usage"]["cache_creation_input_tokens"] == 0


def test_one_url_does_not_read_anothers_cache(practice, new_practice):
    practice.reply(opening())
    assert new_practice().reply(opening())["usage"]["cache_read_input_tokens"] == 0


def test_the_prefix_error_counts_messages_as_the_api_does(practice):
    first = opening()
    first["messages"].append({"role": "system", "content": "Be brief."})
    body = practice.grow(1, first)
    assert practice.refusal(body | {"system": "Other."})["message"] == (
        f"messages.1.content.0: Invalid `signature` in `thinking` block. {BOUND}. Remove the block, or set "
        '`thinking.block_binding.prefix_mismatch_behavior` to "drop_block". '
        f"That setting requires the `{BINDING}` value in the `anthropic-beta` header."
    )
    dropping = body | {"system": "Other.", "thinking": binding("drop_block")}
    assert practice.reply(dropping, BINDING)["input_transformations"][0]["path"] == "messages.2.content.0"


def test_a_mismatch_that_may_fail_is_refused_and_writes_no_cache(practice):
    edited = practice.grow(1, opening(model="claude-opus-5-5")) | {"system": f"{HANDBOOK}!"}
    assert BOUND in practice.refusal(edited)["message"]
    del edited["messages"][1]["content"][0]
    assert practice.reply(edited)["usage"]["cache_read_input_tokens"] == 0


def test_a_model_without_the_check_accepts_an_edit(practice):
    body = practice.grow(1, opening(model="claude-opus-5", thinking={"type": "adaptive"}))
    assert practice.reply(body | {"system": "Other."}, BINDING)["input_transformations"] == []


def test_thinking_that_the_next_model_cannot_read_is_reported(practice):
    body = practice.grow(1, opening(model="claude-fable-5-2")) | {"model": "claude-opus-5-5"}
    assert practice.reply(body, BINDING)["input_transformations"] == [
        {"type": "thinking_dropped", "path": "messages.1.content.0", "reason": "model_binding_mismatch"}
    ]
    assert "input_transformations" not in practice.reply(body)


def test_an_uncertain_request_gets_a_reply_with_a_note(practice):
    response = practice.post(opening(model="claude-opus-9"))
    assert "Note: the real API may refuse this. model:" in response.json()["content"][1]["text"]
    assert response["midturn-findings"] == "unknown-model"


@pytest.mark.parametrize(
    "tamper", [lambda text: text[:-1], lambda text: f"x{text}", lambda text: text.replace("5-6", "5"), lambda _: "\0"]
)
def test_a_tampered_signature_is_refused_even_under_drop_block(practice, tamper):
    body = practice.grow(1) | {"thinking": binding("drop_block")}
    block = body["messages"][1]["content"][0]
    block["signature"] = tamper(block["signature"])
    message = practice.refusal(body, BINDING)["message"]
    assert message == "messages.1.content.0: Invalid `signature` in `thinking` block"


def test_a_signature_that_may_be_the_real_apis_passes_with_a_note(practice):
    body = practice.grow(1)
    body["messages"][1]["content"][0]["signature"] = "EqQBCkYICxgCKkD" * 12
    assert "cannot be checked here" in practice.reply(body)["content"][1]["text"]


def test_an_error_carries_its_code(practice):
    body = opening()
    addition = {"type": "tool_addition", "tool": {"type": "tool_reference", "name": "ghost"}}
    body["messages"].append({"role": "system", "content": [addition]})
    assert practice.refusal(body, "inline-tools-2026-09-15")["details"] == {"error_code": "tool_reference_unresolved"}


def test_the_url_answers_as_its_platform(new_practice):
    body = opening(model="global.anthropic.claude-opus-5-5", compaction={"type": "summarize"})
    assert new_practice("?platform=bedrock").post(body, COMPACT)["midturn-findings"].startswith("compaction-not-on")


def test_every_rejected_example_of_the_rulebook_is_refused(new_practice):
    for rule, example in SELF_CONTAINED:
        request, practice = example.requests[0], new_practice(f"?platform={example.platform}")
        if not rule.scale:
            response = practice.post(request["body"], **{"anthropic-version": "2023-06-01"} | request["headers"])
            assert (response.status_code, rule.id in response["midturn-findings"]) == (400, True), rule.id


def compacted(practice, body, keep):
    """Summarise all but the last `keep` messages."""
    old, kept = body["messages"][:-keep], body["messages"][-keep:]
    summary = practice.reply(body | {"messages": old, "compaction": {"type": "summarize"}}, COMPACT)["content"]
    return body | {"messages": [{"role": "assistant", "content": summary}, *kept]}


@pytest.mark.parametrize("times", [1, 2, 6])
def test_thinking_kept_through_summaries_stays_valid_and_later_edits_show(practice, times):
    body = practice.grow(10, opening(tools=[]))
    for _ in range(times):
        body = practice.grow(1, compacted(practice, body, len(body["messages"]) - 3), COMPACT)
    assert practice.reply(body, COMPACT, BINDING)["input_transformations"] == []
    assert BOUND in practice.refusal(body | {"system": "Other."}, COMPACT)["message"]


def test_a_kept_turn_must_follow_the_summary_directly(practice):
    body = compacted(practice, practice.grow(4, opening(tools=[])), 6)
    del body["messages"][1:3]
    assert BOUND in practice.refusal(body, COMPACT)["message"]


@pytest.mark.parametrize(
    ("field", "code"), [("content", "compaction_content_mismatch"), ("signature", "compaction_signature_invalid")]
)
def test_an_edited_summary_is_refused(practice, field, code):
    body = compacted(practice, practice.grow(2, opening(tools=[])), 2)
    body["messages"][0]["content"][0][field] += "\0"
    assert practice.refusal(body, COMPACT)["details"] == {"error_code": code}


def test_a_conversation_goes_on_after_threshold_compaction(practice):
    edits = [{"type": "compact_20260112", "trigger": {"type": "input_tokens", "value": 50_000}}]
    body = practice.grow(1, opening(tools=[], context_management={"edits": edits}), "compact-2026-01-12")
    body["messages"][-1]["content"] = HANDBOOK * 60
    body = practice.grow(3, body, "compact-2026-01-12")
    assert [message["content"][0]["type"] for message in body["messages"][1::2]].count("compaction") == 1
    del body["messages"][1:3]
    assert practice.reply(body, "compact-2026-01-12", BINDING)["input_transformations"] == []


def edit_at_random(body, dice):
    messages = body["messages"]
    replies = [message["content"] for message in messages if message["role"] == "assistant"]
    match dice.randrange(12):
        case 0:
            body["system"] = dice.choice([HANDBOOK, f"{HANDBOOK}!"])
        case 1:
            body["tools"].reverse()
        case 2:
            body["tools"] = [*body["tools"][:2], tool("deploy", defer_loading=dice.random() < 0.5)]
        case 3:
            messages[0]["content"] += dice.choice([" ", "!"])
        case 4 if replies:
            content = dice.choice(replies)
            content[:] = [block for block in content if block["type"] != "thinking"]
        case 5:
            body["model"] = dice.choice(["claude-opus-5-5", "claude-fable-5-2", "claude-opus-5"])
        case 6:
            messages.append({"role": "system", "content": "Be brief."})


@pytest.mark.parametrize("seed", range(8))
def test_signatures_alone_lead_to_the_same_answers_as_the_whole_log(practice, seed):
    dice, body, replies = random.Random(seed), opening(model="claude-fable-5-2", thinking=binding("drop_block")), []
    for _ in range(14):
        replies.append(practice.reply(body, BINDING))
        body = continued(body, replies[-1]["content"])
        edit_at_random(body, dice)
    for reply, report in zip(replies, check(practice.kept(), one_conversation=True).requests, strict=True):
        lost = [block.path for block in report.thinking if block.state in ("invalid", "unreadable")]
        assert [each["path"] for each in reply["input_transformations"]] == lost
        assert reply["usage"]["cache_read_input_tokens"] == report.cache.read_tokens


def test_a_late_call_replays_no_earlier_one(practice, monkeypatch, django_assert_max_num_queries):
    body, seen, try_out = practice.grow(30), set(), Replay.try_out
    monkeypatch.setattr(
        Replay, "try_out", lambda self, given, **how: seen.add(id(given)) or try_out(self, given, **how)
    )
    with django_assert_max_num_queries(12):
        practice.reply(body)
    assert len(seen) == 1


ASKS = {"role": "assistant", "content": [{"type": "tool_use", "id": "toolu_1", "name": "find", "input": {}}]}
ANSWERS = {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "toolu_1", "content": "One"}]}
SAYS = {"role": "user", "content": "Hurry."}
NOTICE = {"role": "system", "content": "The shop has closed."}


@pytest.mark.parametrize(
    ("later", "error"),
    [
        ([NOTICE, SAYS, ANSWERS], "messages.2: role 'system' must follow"),
        ([NOTICE, ANSWERS], "messages.2: role 'system' must follow"),
        ([NOTICE, SAYS], "messages.2: role 'system' must follow"),
        ([NOTICE], "messages.2: role 'system' must follow"),
        ([SAYS, NOTICE, ANSWERS], "messages.3: role 'system' must precede"),
        ([SAYS, ANSWERS, NOTICE], "messages.2: `tool_use` ids were found without"),
    ],
)
def test_a_misplaced_system_message_is_reported_before_the_call_that_it_splits(practice, later, error):
    assert practice.refusal(opening(messages=[SAYS, ASKS, *later]))["message"].startswith(error)
