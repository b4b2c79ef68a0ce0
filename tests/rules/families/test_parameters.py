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
        {"speed": "fast", "betas": ["speed"]},
        {"context_management": CLEAR_THINKING, "betas": ["context-editing"]},
        {"context_management": THRESHOLD, "betas": ["threshold-compaction"]},
        {"diagnostics": {"previous_message_id": None}},
        {"betas": ["files-api-2025-04-14"]},
        {"model": "claude-haiku-4-5@20251001", "platform": "vertex"},
        {"platform": "bedrock", "anthropic_beta": ["fast-mode-2026-02-01"], "speed": "fast"},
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
        ({"speed": "fast"}, "beta-missing"),
        ({"mcp_servers": [{"name": "docs"}]}, "beta-missing?"),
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
        return faults(model=model, tools=["get_order"], **fields) == []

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
    assert faults({"role": "user", "content": "x" * int(megabytes * 10**6)}, platform="bedrock") == expected
