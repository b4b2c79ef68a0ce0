"""Repairs of single fields and settings."""

import pytest

from tests.notation import conversation
from tests.rules.families.notation import ASK, CALL, RESULT, message, result, text
from tests.rules.pdfs import pdf
from tests.rules.pictures import bmp, gif, jpeg
from tutorial.rules import facts, fix
from tutorial.rules.paths import MISSING, value_at

BUDGET = {"type": "enabled", "budget_tokens": 4096}
NULL_THINKING = {"type": "thinking", "thinking": None, "signature": "Eq"}
TOOL = {"name": "find", "input_schema": {"type": "object", "properties": {"a": {"type": "object", "properties": {}}}}}
EDITS = [{"type": "clear_tool_uses_20250919"}, {"type": "clear_thinking_20251015"}]
SUMMARY = {"compaction": {"type": "summarize"}, "betas": ["on-demand-compaction"]}


def image(data, media_type):
    return {"type": "image", "source": {"type": "base64", "media_type": media_type, "data": data}}


def calling(*ids, **fields):
    calls = [{"type": "tool_use", "id": each, "name": "find", "input": {}, **fields} for each in ids]
    results = [{"type": "tool_result", "tool_use_id": each, "content": "One"} for each in ids]
    return [ASK, message("assistant", *calls), message("user", *results)]


@pytest.mark.parametrize(
    ("fields", "path", "value"),
    [
        (
            {"messages": [ASK, CALL, result([image(gif(1, 1), "image/png")])]},
            "messages.2.content.0.content.0.source.media_type",
            "image/gif",
        ),
        (
            {"messages": [message("user", image(f"data:image/gif;base64,{gif(1, 1)}", "image/png"))]},
            "messages.0.content.0.source.data",
            gif(1, 1),
        ),
        (
            {"messages": [message("user", image(jpeg(1, 1), "image/jpg"))]},
            "messages.0.content.0.source.media_type",
            "image/jpeg",
        ),
        (
            {"messages": [message("user", image(pdf(1), "application/octet-stream") | {"type": "document"})]},
            "messages.0.content.0.source.media_type",
            "application/pdf",
        ),
        ({"messages": calling("find:0")}, "messages.2.content.0.tool_use_id", "find_0"),
        ({"messages": calling("a.b", "a|b", "a_b")}, "messages.1.content.2.id", "a_b"),
        (
            {"messages": [ASK, "assistant: <search call-9> a | <found call-9> | Open.", ASK]},
            "messages.1.content.1.tool_use_id",
            "srvtoolu_call_9",
        ),
        (
            {"messages": [ASK, message("assistant", {"type": "thinking", "signature": "Eq"}, text("Hi")), ASK]},
            "messages.1.content.0.thinking",
            "",
        ),
        (
            {"messages": [ASK, message("assistant", NULL_THINKING, text("Hi")), ASK]},
            "messages.1.content.0.thinking",
            "",
        ),
        ({"thinking": BUDGET | {"budget_tokens": 500}, "model": "claude-haiku-4-5"}, "thinking.budget_tokens", 1024),
        ({"messages": calling("a", input='{"b": 1}')}, "messages.1.content.0.input", {"b": 1}),
        ({"messages": [ASK, {"role": "developer", "content": "Be brief."}]}, "messages.1.role", "system"),
        ({"thinking": BUDGET | {"display": "summarized"}}, "thinking", {"type": "adaptive", "display": "summarized"}),
        ({"thinking": {"type": "disabled"}}, "thinking", {"type": "adaptive"}),
        ({"thinking": {"type": "disabled"}, "model": "claude-sonnet-5-5"}, "thinking", {"type": "between_tools"}),
        ({"thinking": {"type": "between_tools"}, "model": "claude-haiku-5-5"}, "thinking", {"type": "disabled"}),
        ({"thinking": {"type": "adaptive"}, "model": "claude-haiku-4-5", "max_tokens": 8192}, "thinking", BUDGET),
        ({"thinking": BUDGET, "model": "claude-haiku-4-5"}, "thinking.budget_tokens", 1024),
        ({"thinking": {"type": "adaptive", "budget_tokens": 2000}}, "thinking", {"type": "adaptive"}),
        ({"output_config": {"effort": "xhigh"}, "model": "claude-opus-4-6"}, "output_config.effort", "high"),
        (
            {"output_config": {"effort": "max"}, "model": "claude-opus-5", "thinking": {"type": "disabled"}},
            "output_config.effort",
            "high",
        ),
        ({"output_config": {"effort": "low"}, "model": "claude-haiku-4-5"}, "output_config", MISSING),
        ({"max_tokens": 200_000}, "max_tokens", 128_000),
        ({"speed": "fast", "model": "claude-opus-4-8"}, "speed", MISSING),
        ({"system": None, "tools": None}, "tools", MISSING),
        ({"stop_sequences": ["", "END", "\n"]}, "stop_sequences", ["END"]),
        ({"tools": [TOOL, TOOL]}, "tools", [TOOL]),
        ({"stop_sequences": ["END"], **SUMMARY}, "stop_sequences", MISSING),
        (
            {"context_management": {"edits": EDITS}, "betas": ["context-editing"]},
            "context_management.edits",
            EDITS[::-1],
        ),
    ],
    ids=lambda value: "",
)
def test_a_fault_with_one_right_value_is_repaired_unasked(fields, path, value):
    fixed = fix(conversation(**fields))
    assert (fixed.report.verdict, value_at(fixed.request["body"], path)) == ("accepted", value)
    assert all(repair.describe(lang) for repair in fixed.applied for lang in ("en", "it"))


@pytest.mark.parametrize(
    "fields",
    [
        {"messages": [{"role": "user", "content": "Cut \ud83d"}]},
        {"tools": [TOOL | {"strict": True}]},
        {
            "messages": [
                ASK,
                message("assistant", {"type": "thinking", "thinking": "", "signature": "{}"}, text("Hi")),
                ASK,
            ]
        },
    ],
    ids=lambda value: "",
)
def test_a_repair_that_changes_what_the_model_reads_waits_to_be_asked_for(fields):
    verdicts = [fix(conversation(**fields), unsafe_fixes=unsafe).report.verdict for unsafe in (False, True)]
    assert verdicts == ["rejected", "accepted"]


@pytest.mark.parametrize(
    "fields",
    [
        {"messages": calling("a", input='{"b": ')},
        {"messages": [ASK, CALL, RESULT, {"role": "tool", "content": "One"}]},
        {"messages": [ASK, {"role": "developer", "content": "Be brief."}], "model": "claude-sonnet-4-6"},
        {"tools": [TOOL, TOOL | {"description": "Another."}]},
        {"tools": [{"name": "find", "strict": True, "input_schema": {"type": "object", "additionalProperties": True}}]},
        {"messages": [message("user", image(bmp(1, 1), "image/x-bmp"))]},
        {"messages": [message("user", image("YSxi", "text/csv") | {"type": "document"})]},
        {"stop": ["END"]},
        {"colour": "red"},
        {"speed": "fast"},
    ],
    ids=lambda value: "",
)
def test_a_fault_that_takes_a_decision_is_left(fields):
    (request,) = conversation(**fields)
    fixed = fix([request], unsafe_fixes=True)
    assert (fixed.applied, fixed.request["body"]) == ([], request["body"])


@pytest.mark.parametrize("model", facts.models())
@pytest.mark.parametrize("thinking", [BUDGET, *({"type": mode} for mode in ("adaptive", "disabled", "between_tools"))])
def test_any_thinking_setting_is_made_to_fit_any_model(model, thinking):
    assert fix(conversation(model=model, thinking=thinking, max_tokens=8192)).report.verdict == "accepted"
