import pytest

from tests.rules.conversations import AUTOMATIC, last, log, request, rules
from tutorial.rules import check

LONG = {"system": "$HANDBOOK " * 6, "tools": ["a", "b"], **AUTOMATIC}
LOOP = [
    "user: Look them up.",
    "assistant: <thinking 1> $HANDBOOK | <call a id1>",
    "user: <result id1> $HANDBOOK",
    "assistant: <thinking 2> Again. | <call b id2>",
    "user: <result id2> $HANDBOOK",
    "assistant: Both are packed.",
    "user: Thanks!",
]


def editing(kind, **fields):
    return {"betas": ["context-editing"], "context_management": {"edits": [{"type": kind, **fields}]}, **LONG}


def amount(kind, value):
    return {"type": kind, "value": value}


@pytest.mark.parametrize(("model", "strips"), [("claude-haiku-4-5", True), ("claude-opus-4-5", False)])
def test_older_models_strip_thinking_once_the_user_speaks_again(model, strips):
    *_, looping, thanked = check(log(LOOP, model=model, **LONG)).requests
    assert (looping.cache_state, thanked.cache.first_change) == ("kept", "messages.1" if strips else None)
    assert (thanked.cache.total_tokens < looping.cache.total_tokens - 800) is strips
    assert [(each.rule, each.path) for each in thanked.findings] == [
        ("cache-content-cleared", "messages.1.content.0")
    ] * strips


@pytest.mark.parametrize(("keep", "cleared"), [("all", False), (2, False), (1, True)])
def test_context_editing_keeps_so_many_turns_of_thinking(keep, cleared):
    messages = [*LOOP, "assistant: <thinking 3> Hm. | You are welcome.", "user: Bye."]
    fields = editing("clear_thinking_20251015", keep=keep if keep == "all" else amount("thinking_turns", keep))
    assert rules(last(log(messages, **fields))) == ["cache-content-cleared"] * cleared


@pytest.mark.parametrize(
    ("fields", "path"),
    [
        ({}, "messages.2.content.0"),
        ({"clear_tool_inputs": ["a"]}, "messages.1.content.1"),
        ({"trigger": amount("tool_uses", 1)}, "messages.2.content.0"),
        ({"trigger": amount("tool_uses", 2)}, None),
        ({"trigger": amount("input_tokens", 50_000)}, None),
        ({"keep": amount("tool_uses", 2)}, None),
        ({"exclude_tools": ["a"]}, None),
        ({"clear_at_least": amount("input_tokens", 5000)}, None),
    ],
)
def test_context_editing_clears_old_results_and_loses_the_cache_once(fields, path):
    edit = {"trigger": amount("input_tokens", 1000), "keep": amount("tool_uses", 1)} | fields
    requests = log(LOOP, **editing("clear_tool_uses_20250919", **edit))
    *_, clearing, after = check(requests).requests
    assert [finding.path for finding in clearing.findings] == [path] * bool(path)
    assert (clearing.cache.first_change, after.cache.first_change) == (path and path.split(".content")[0], None)
    assert (clearing.thinking_state, after.cache_state) == ("valid", "kept")
    assert after.cache.total_tokens == last(requests[-1:]).cache.total_tokens
    assert (after.cache.total_tokens < last([request(LOOP, **LONG)]).cache.total_tokens - 1000) is bool(path)
