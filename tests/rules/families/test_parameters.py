import pytest

from tests.notation import threshold_summary
from tests.rules.families.notation import ASK, faults, text
from tutorial.rules import facts

HAIKU = "claude-haiku-4-5"
BUDGET = {"type": "enabled", "budget_tokens": 1024}
CLEAR_THINKING = {"edits": [{"type": "clear_thinking_20251015"}]}
THRESHOLD = {"edits": [{"type": "compact_20260112"}]}
ALWAYS_THINKING = ("fable", "mythos", "opus-5-5", "opus-5-6", "sonnet-5-5", "sonnet-5-6")
# The names below speak for these generations. A later model needs only its row.
KNOWN_GENERATIONS = [model for model in facts.models() if model.split("-")[2] in ("4", "5")]
NEVER_FORCED = ("fable-5-", "mythos-5-", "opus-5-", "sonnet-5-")


@pytest.mark.parametrize(
    "fields",
    [
        {"system": ""},
        {"system": []},
        {"max_tokens": 0},
        {"cache_control": None},
        {"output_config": {}},
        {"temperature": 1.0},
        {"top_k": -1},
        {"model": HAIKU, "top_p": 0.95, "thinking": BUDGET},
        {"model": "claude-opus-4-6", "top_k": 5},
        {"model": HAIKU, "thinking": BUDGET, "max_tokens": 1024, "betas": ["interleaved-thinking"]},
        {"model": "claude-opus-5", "speed": "fast", "betas": ["speed"]},
        {"context_management": CLEAR_THINKING, "betas": ["context-editing"]},
        {"context_management": THRESHOLD, "betas": ["threshold-compaction"]},
        {"diagnostics": {"previous_message_id": None}},
        {"betas": ["files-api-2025-04-14"]},
        {"model": "claude-haiku-4-5@20251001", "platform": "vertex"},
        {"platform": "bedrock", "anthropic_beta": ["context-management-2025-06-27"], "context_management": {}},
    ],
)
def test_a_setting_that_the_api_accepts_is_left_alone(fields):
    assert faults(**fields) == []


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"system": "  "}, "blank-text"),
        ({"system": None}, "wrong-type"),
        ({"system": "<image> https://example.com/parcel.png"}, "value-not-allowed"),
        ({"system": [text("")]}, "empty-text"),
        ({"temperature": None}, "wrong-type"),
        ({"tool_choice": None}, "wrong-type?"),
        ({"tool_choice": "auto"}, "wrong-type"),
        ({"max_tokens": -1}, "out-of-range"),
        ({"max_tokens": True}, "wrong-type"),
        ({"model": HAIKU, "max_tokens": 64_001}, "out-of-range"),
        ({"model": HAIKU, "temperature": float("nan")}, "out-of-range"),
        ({"model": HAIKU, "temperature": 0.5, "version": "2026-10-21"}, "removed-in-api-version"),
        ({"temperature": 1, "version": "2026-10-21"}, "removed-in-api-version"),
        ({"temperature": 0.5, "headers": False}, "sampling-unsupported"),
        ({"version": "2023-01-01"}, "unknown-api-version"),
        ({"model": HAIKU, "thinking": {"type": "disabled", "display": "omitted"}}, "unknown-field"),
        ({"model": "claude-opus-4-6", "output_config": {"effort": "xhigh"}}, "effort-unsupported"),
        ({"model": "claude-opus-5", "speed": "fast"}, "beta-missing"),
        ({"fallbacks": "default"}, "beta-missing?"),
        ({"betas": ["banana-2026-01-01"]}, "unknown-beta?"),
        ({"context_management": CLEAR_THINKING}, "compaction-without-beta"),
        ({"context_management": THRESHOLD, "betas": ["context-editing"]}, "compaction-without-beta"),
        (
            {"context_management": CLEAR_THINKING, "betas": ["context-editing"], "model": HAIKU},
            "clear-thinking-misused",
        ),
        ({"compaction": {"type": "summarize"}}, "compaction-without-beta"),
        ({"diagnostics": {}, "platform": "bedrock"}, "parameter-unsupported"),
        ({"anthropic_version": "bedrock-2023-05-31"}, "unknown-field?"),
        ({"stop_sequences": ["x" * 2501]}, "value-refused"),
        ({"model": "claude-haiku-4-5-20990101"}, "unknown-model?"),
        ({"model": "support-bot", "platform": "foundry"}, "unknown-model?"),
    ],
)
def test_one_fault_gives_one_finding(fields, expected):
    assert faults(**fields) == [expected]


@pytest.mark.parametrize("model", KNOWN_GENERATIONS)
def test_each_model_takes_the_thinking_types_and_forced_tools_of_its_generation(model):
    def takes(**fields):
        return faults(model=model, tools=["get_order"], **fields) in ([], ["model-retired~"])

    assert takes(thinking=BUDGET) == model.endswith(("-4-5", "-4-6"))
    assert takes(thinking={"type": "adaptive"}) != model.endswith("-4-5")
    assert takes(thinking={"type": "disabled"}) != any(name in model for name in ALWAYS_THINKING)
    assert takes(thinking={"type": "between_tools"}) == (model == "claude-sonnet-5-5")
    assert takes(tool_choice={"type": "any"}) != any(name in model for name in NEVER_FORCED)
    assert takes(temperature=0.5) == model.endswith(("-4-5", "-4-6"))


@pytest.mark.parametrize(
    ("messages", "expected"),
    [
        (["user: <summary a> Late. | Any news?"], []),
        ([ASK, f"assistant: {threshold_summary('Late.')} | Still late.", ASK], []),
        (["assistant: Hello. | <summary a> Late.", ASK], ["compaction-block-misplaced"]),
        (["assistant: <summary a> Late.", ASK, "assistant: <summary b> Lost.", ASK], ["compaction-block-repeated"]),
    ],
)
def test_only_a_signed_summary_must_come_first_and_alone(messages, expected):
    assert faults(*messages, betas=["on-demand-compaction", "threshold-compaction"]) == expected


def test_a_summary_is_not_asked_for_in_the_middle_of_a_turn():
    fields = {"compaction": {"type": "summarize"}, "betas": ["on-demand-compaction"]}
    assert faults(ASK, "assistant: <call get_order toolu_1>", **fields) == ["tool-call-unanswered"]
    assert "compaction-request-refused" in faults(ASK, "assistant: <search srvtoolu_1> strike", **fields)


@pytest.mark.parametrize(
    ("megabytes", "expected"), [(19, []), (20.5, ["request-too-large?"]), (22, ["request-too-large"])]
)
def test_a_size_between_the_two_meanings_of_megabyte_is_uncertain(megabytes, expected):
    found = faults({"role": "user", "content": "x" * int(megabytes * 10**6)}, platform="bedrock")
    assert [fault for fault in found if fault.startswith("request-")] == expected


FORMAT = {"format": {"type": "json_schema", "schema": {"type": "string"}}}
TASK = {"type": "tokens", "total": 20_000}


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"stop_sequences": [], "tool_choice": {"type": "none"}, "output_config": {"task_budget": TASK}}, []),
        ({"compaction": {"type": "summarize", "instructions": "x" * 16_384}}, []),
        ({"compaction": {"type": "summarize", "instructions": "x" * 16_385}}, ["out-of-range"]),
        ({"stop_sequences": ["END"]}, ["compaction-request-refused"]),
        ({"output_config": FORMAT}, ["compaction-request-refused"]),
        ({"tool_choice": {"type": "any"}}, ["compaction-request-refused"]),
        ({"max_tokens": 0}, ["compaction-request-refused"]),
        ({"output_config": {"task_budget": TASK | {"remaining": 0}}}, ["compaction-request-refused"]),
        ({"model": "claude-opus-4-5"}, ["compaction-model-unlisted?"]),
    ],
)
def test_what_a_request_for_a_summary_refuses(fields, expected):
    usual = {"model": "claude-opus-5", "tools": ["get_order"], "compaction": {"type": "summarize"}}
    assert faults(betas=["on-demand-compaction", "task-budgets-2026-03-13"], **usual | fields) == expected


@pytest.mark.parametrize(
    ("block", "fields", "expected"),
    [
        ({}, {"context_management": CLEAR_THINKING, "output_config": {"task_budget": TASK}}, []),
        ({"encrypted_content": None}, {}, []),
        ({"citations": None}, {}, ["unknown-field"]),
        ({}, {"context_management": THRESHOLD}, ["compaction-block-conflict"]),
        ({}, {"output_config": {"task_budget": TASK | {"remaining": 9}}}, ["compaction-block-conflict"]),
    ],
)
def test_what_a_signed_summary_rules_out(block, fields, expected):
    summary = {"type": "compaction", "content": "Late.", "signature": "Eq"} | block
    betas = ["on-demand-compaction", "threshold-compaction", "context-editing", "task-budgets-2026-03-13"]
    assert faults({"role": "assistant", "content": [summary]}, ASK, betas=betas, **fields) == expected


@pytest.mark.parametrize(
    ("kind", "edit", "expected"),
    [
        ("thinking_20251015", {"keep": "all"}, []),
        ("thinking_20251015", {"keep": {"type": "all"}}, []),
        ("thinking_20251015", {"keep": {"type": "thinking_turns", "value": 1}}, []),
        ("thinking_20251015", {"keep": {"type": "thinking_turns", "value": 0}}, ["out-of-range"]),
        ("thinking_20251015", {"keep": 2}, ["wrong-type"]),
        ("tool_uses_20250919", {"trigger": {"type": "tool_uses", "value": 5}, "clear_tool_inputs": ["a"]}, []),
        ("tool_uses_20250919", {"clear_at_least": None, "exclude_tools": ["a"], "clear_tool_inputs": True}, []),
        ("tool_uses_20250919", {"trigger": 50_000}, ["wrong-type"]),
        ("tool_uses_20250919", {"keep": {"type": "input_tokens", "value": 5}}, ["value-not-allowed"]),
    ],
)
def test_the_fields_of_a_context_edit(kind, edit, expected):
    assert (
        faults(context_management={"edits": [{"type": f"clear_{kind}", **edit}]}, betas=["context-editing"]) == expected
    )


@pytest.mark.parametrize(
    ("fields", "is_refused"),
    [
        ({"thinking": {"type": "adaptive"}, "tool_choice": {"type": "auto"}, "stream": False}, False),
        ({"thinking": BUDGET, "betas": ["interleaved-thinking"]}, True),
        ({"output_config": FORMAT}, True),
        ({"tool_choice": {"type": "any"}}, True),
    ],
)
def test_a_request_that_only_warms_the_cache_asks_for_no_reply(fields, is_refused):
    assert (
        faults(model="claude-opus-4-6", max_tokens=0, tools=["get_order"], **fields) == ["value-refused"] * is_refused
    )


@pytest.mark.parametrize(
    ("words", "is_lone"),
    [
        ("\U0001f4e6 한", False),
        ("\ud83d\udce6", False),
        ("cut \ud83d", True),
        ("\udce6 cut", True),
        ("\udce6\ud83d", True),
    ],
    ids=ascii,
)
def test_half_of_a_character_is_found_wherever_it_stands(words, is_lone):
    tool = {"name": "find", "description": words, "input_schema": {"type": "object"}}
    call = {"role": "assistant", "content": [{"type": "tool_use", "id": "a", "name": "find", "input": {words: 1}}]}
    found = faults({"role": "user", "content": words}, call, "user: <result a> 1", system=[text(words)], tools=[tool])
    assert found == ["lone-surrogate"] * 4 * is_lone


def test_a_model_that_takes_a_prefill_refuses_one_beside_an_output_format():
    assert faults(ASK, "assistant: Your order", model=HAIKU) == []
    assert faults(ASK, "assistant: Your order", model=HAIKU, output_config=FORMAT) == ["prefill-unsupported"]


@pytest.mark.parametrize(
    ("diagnostics", "expected"),
    [
        ({"previous_message_id": None}, []),
        ({"previous_message_id": {"id": "msg_1"}}, ["wrong-type"]),
        ({"previous_id": "msg_1"}, ["unknown-field?"]),
    ],
)
def test_diagnostics_name_a_reply_by_its_id(diagnostics, expected):
    assert faults(diagnostics=diagnostics) == expected
