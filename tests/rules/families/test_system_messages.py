import pytest

from tests.rules.families.notation import (
    ASK,
    CALL,
    PAUSED,
    REPLY,
    RESULT,
    SAY,
    WEB_SEARCH,
    faults,
    findings,
    message,
    text,
)
from tutorial.rules import facts

BETAS = ["clear-at", "effort-messages", "tool-changes"]
REMIND = "system: <once> Be brief."
EFFORT = "system: <effort low>"


def placed(*messages, **fields):
    found = faults(*messages, **{"betas": BETAS, "tools": [WEB_SEARCH, "refund"]} | fields)
    return [fault for fault in found if fault != "model-retired~"]


@pytest.mark.parametrize(
    "messages",
    [
        [ASK, SAY],
        [ASK, SAY, REPLY, ASK],
        [ASK, SAY, SAY, REPLY, ASK],
        [ASK, CALL, RESULT, SAY],
        [ASK, PAUSED, SAY],
        [ASK, PAUSED, EFFORT, SAY],
        [ASK, "system: Be brief. | <cache> | <remove refund> | <cache>"],
        [EFFORT, ASK],
        [ASK, EFFORT, ASK],
        [ASK, REPLY, EFFORT, EFFORT, ASK],
        [ASK, {"role": "system", "output_config": {"effort": "low"}}],
        [ASK, [SAY, {"output_config": {"effort": "low"}}]],
        [ASK, [SAY, {"output_config": {}}]],
        [ASK, REMIND, CALL, RESULT, REMIND],
        [ASK, ["system: <remove refund> | <cache>", {"clear_at": "never"}]],
    ],
)
def test_a_system_message_in_a_legal_place_is_left_alone(messages):
    assert placed(*messages) == []


@pytest.mark.parametrize(
    ("messages", "expected"),
    [
        ([SAY], "system-first"),
        ([EFFORT, SAY, ASK], "system-first"),
        (["system: <remove refund>", ASK], "system-first"),
        ([ASK, REPLY, SAY], "system-after-assistant"),
        ([ASK, "assistant: ", SAY], "system-after-assistant"),
        ([ASK, REPLY, EFFORT, SAY, ASK], "system-after-assistant"),
        ([ASK, f"{PAUSED} | It is open.", SAY], "system-after-assistant"),
        ([ASK, CALL, SAY, RESULT], "system-splits-tool-call"),
        ([ASK, CALL, REMIND, RESULT], "system-splits-tool-call"),
        ([ASK, PAUSED, SAY, ASK], "system-before-user"),
        ([ASK, SAY, EFFORT, ASK], "system-before-user"),
        ([ASK, PAUSED, SAY, "system: <remove refund>"], "tool-change-after-paused-turn"),
        ([ASK, CALL, EFFORT, RESULT], "effort-splits-tool-call?"),
        ([ASK, "assistant: <search srvtoolu_1> strike", SAY], "system-after-server-block?"),
        ([ASK, "system: "], "system-empty"),
        ([ASK, ["system: ", {"output_config": {}}]], "system-empty"),
        ([ASK, ["system: ", {"output_config": {"effort": None}}]], "system-empty"),
        ([ASK, message("system", text(""))], "empty-text"),
        ([ASK, "system:  "], "blank-text"),
        ([ASK, message("system", text(" "), text("Be brief."))], "blank-text?"),
        ([ASK, "system: <thinking a>"], "system-block-unsupported"),
        ([ASK, "system: <effort none>"], "value-not-allowed"),
        ([ASK, [EFFORT, {"output_config": {"effort": "low", "format": {}}}]], "unknown-field"),
        ([[ASK, {"output_config": {"effort": "low"}}]], "unknown-field"),
        ([ASK, [SAY, {"cache_control": {"type": "ephemeral"}}]], "unknown-field?"),
        ([ASK, [SAY, {"clear_at": "tomorrow"}]], "value-not-allowed"),
        ([ASK, [REPLY, {"clear_at": "never"}], ASK], "clear-at-on-other-role"),
        ([ASK, [REMIND, {"output_config": {"effort": "low"}}]], "turn-scoped-not-text"),
        ([ASK, REPLY, REMIND, ASK], "system-after-assistant"),
    ],
)
def test_one_fault_gives_one_finding(messages, expected):
    assert placed(*messages) == [expected]


def test_the_last_of_a_group_is_named_when_a_user_message_follows():
    (finding,) = findings(ASK, SAY, SAY, ASK)
    assert finding.path == "messages.2"
    assert finding.api_error.startswith("messages.2: role 'system' must precede")


def test_content_is_reported_before_placement_and_placement_before_the_model():
    found = faults(ASK, REPLY, "system: <image> https://example.com/parcel.png", ASK, model="claude-opus-4-7")
    assert found == ["system-block-unsupported", "system-after-assistant", "system-role-unsupported"]


@pytest.mark.parametrize("model", facts.models())
def test_each_model_takes_the_system_messages_that_its_documentation_lists(model):
    without_role = "-4-" in model and model != "claude-opus-4-8"
    without_effort = "-4-" in model or model in ("claude-sonnet-5", "claude-fable-5", "claude-mythos-5")
    unofficial = model == "claude-sonnet-5"
    plain = ["system-role-unsupported"] if without_role else ["system-role-unofficial~"] if unofficial else []

    assert placed(ASK, SAY, model=model) == plain
    assert placed(ASK, EFFORT, model=model) == ["effort-message-unsupported"] * without_effort
    assert placed(ASK, "system: <remove refund>", model=model) == ["tool-change-unsupported"] * (
        without_role or unofficial
    )


@pytest.mark.parametrize(
    ("model", "messages", "expected"),
    [
        ("anthropic.claude-opus-5", [ASK, EFFORT], ["effort-message-unsupported"]),
        ("us.anthropic.claude-opus-5-5", [ASK, EFFORT], []),
        ("us.anthropic.claude-fable-5-2", [ASK, EFFORT], []),
        ("anthropic.claude-mythos-5-1", [ASK, EFFORT], []),
        ("us.anthropic.claude-sonnet-5-5", [ASK, EFFORT], ["effort-message-unsupported?"]),
        ("global.anthropic.claude-opus-5-6", [ASK, EFFORT], ["effort-message-unsupported?"]),
        ("anthropic.claude-mythos-5-1", [ASK, SAY], []),
        ("eu.anthropic.claude-mythos-5-1", [ASK, SAY], ["system-role-not-on-platform?"]),
        ("anthropic.claude-opus-5-5", [ASK, SAY, SAY], ["adjacent-system-on-bedrock?"]),
        ("anthropic.claude-haiku-4-5-20251001-v1:0", [ASK, SAY], ["system-role-unsupported"]),
    ],
)
def test_bedrock_has_lists_of_its_own(model, messages, expected):
    assert placed(*messages, model=model, platform="bedrock", tools=[]) == expected


@pytest.mark.parametrize("last", [REMIND, EFFORT, "system: <remove refund>", [SAY, {"clear_at": "never"}]])
def test_a_missing_header_is_a_rejection_only_when_the_headers_are_known(last):
    assert faults(ASK, last, tools=["refund"])[0].endswith("-without-beta")
    assert faults(ASK, last, tools=["refund"], headers=False) == ["beta-needed~"]


@pytest.mark.parametrize(
    ("messages", "effort", "expected"),
    [
        ([ASK, EFFORT, REPLY, ASK], {"effort": "high"}, ["effort-change-without-thinking"]),
        ([ASK, EFFORT, REPLY, ASK], {"effort": "low"}, []),
        ([ASK, EFFORT, REPLY, ASK], {}, ["effort-change-without-thinking"]),
        ([ASK, EFFORT], {"effort": "high"}, ["effort-change-without-thinking~"]),
    ],
)
def test_effort_cannot_change_while_thinking_is_off(messages, effort, expected):
    fields = {"model": "claude-sonnet-5-5", "thinking": {"type": "between_tools"}, "output_config": effort}
    assert placed(*messages, **fields) == expected


def test_an_unknown_model_is_uncertain_and_the_rest_is_still_checked():
    assert faults(ASK, SAY, ASK, model="claude-opus-7") == ["system-before-user", "unknown-model?"]
