import json
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.practice.agents import continued, opening, tool
from tutorial.rules import check
from tutorial.simulate import events_of, simulate
from tutorial.simulate.answer import answer
from tutorial.simulate.schema import example_of


def kinds(body, **options):
    return [block["type"] for block in simulate([body], **options)["content"]]


def called(body, **options):
    return [block["name"] for block in simulate([body], **options)["content"] if block["type"] == "tool_use"]


def change(kind, **fields):
    return {"role": "system", "content": [{"type": kind, "tool": {"type": "tool_reference", **fields}}]}


def test_replies_sent_back_unchanged_are_accepted_and_valid():
    requests = [opening()]
    for _ in range(6):
        requests.append(continued(requests[-1], simulate(requests)["content"]))
    last = check(requests).requests[-1]
    assert (last.verdict, last.cache_state, last.thinking_state) == ("accepted", "kept", "valid")
    assert simulate(requests)["usage"]["cache_read_input_tokens"] == last.cache.read_tokens


@pytest.mark.parametrize(
    ("fields", "thinks"),
    [
        ({}, True),
        ({"model": "claude-haiku-4-5"}, False),
        ({"model": "claude-haiku-4-5", "thinking": {"type": "enabled", "budget_tokens": 1024}}, True),
        ({"model": "claude-opus-5", "thinking": {"type": "disabled"}}, False),
        ({"model": "claude-haiku-5-5", "tool_choice": {"type": "any"}}, False),
    ],
)
def test_thinking_follows_the_model_and_its_settings(fields, thinks):
    assert ("thinking" in kinds(opening(**fields))) is thinks


def test_thinking_and_the_call_can_be_left_out():
    assert kinds(opening(), think=False, call=False) == ["text"]


def test_a_cache_warm_up_gets_no_content():
    assert kinds(opening(max_tokens=0)) == []


@pytest.mark.parametrize(
    ("fields", "names"),
    [
        ({"messages": [{"role": "user", "content": "Please run_tests."}]}, ["run_tests"]),
        ({"messages": [{"role": "user", "content": "Hello."}]}, ["read_file"]),
        ({"tool_choice": {"type": "tool", "name": "run_tests"}}, ["run_tests"]),
        ({"tool_choice": {"type": "none"}}, []),
        ({"tools": [{"type": "web_search_20250305", "name": "web_search"}]}, []),
        ({"tools": [tool("read_file", defer_loading=True), tool("run_tests")]}, ["run_tests"]),
    ],
)
def test_the_tool_called_is_one_that_was_asked_for_and_is_on_offer(fields, names):
    assert called(opening(**fields)) == names


def test_a_server_tool_is_not_called_as_a_custom_one():
    search = {"type": "web_search_20250305", "name": "web_search", "input_schema": {"type": "object"}}
    assert "tool_use" not in kinds(opening() | {"tools": [search]})


def test_tool_changes_decide_what_is_on_offer():
    body = opening(tools=[tool("read_file"), tool("deploy", defer_loading=True)])
    body["messages"] += [change("tool_removal", name="read_file"), change("tool_addition", name="deploy")]
    assert called(body) == ["deploy"]


def test_the_words_follow_the_language():
    assert simulate([opening()], lang="it")["content"][1]["text"].startswith("[Risposta simulata]")


@pytest.mark.parametrize(
    ("schema", "value"),
    [
        ({"type": "integer", "exclusiveMinimum": 10, "multipleOf": 5}, 15),
        ({"type": "integer", "maximum": -3}, -3),
        ({"type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 1}, 0.5),
        ({"type": ["string", "null"], "maxLength": 3}, "sim"),
        ({"type": "string", "minLength": 11}, "simulatedxx"),
        ({"type": "string", "format": "date"}, "2027-01-01"),
        ({"type": "array", "minItems": 2, "items": {"enum": ["a", "b"]}}, ["a", "a"]),
        ({"anyOf": [{"type": "boolean"}, {"type": "null"}]}, True),
        (
            {"allOf": [{"properties": {"a": {"const": 1}}, "required": ["a"]}, {"required": ["b"]}]},
            {"a": 1, "b": "simulated"},
        ),
        ({"$ref": "#/$defs/n", "$defs": {"n": {"type": "integer", "default": 7}}}, 7),
        (
            {"properties": {"kids": {"type": "array", "items": {"$ref": "#"}}}, "required": ["kids"]},
            {"kids": [{"kids": []}]},
        ),
    ],
)
def test_made_up_input_fits_its_schema(schema, value):
    assert example_of(schema) == value


NAMES = """type object array integer properties required items minItems allOf anyOf $ref # multipleOf minimum role user
assistant system content compaction thinking signature tool_addition tool definition name input_schema"""
WORDS = st.sampled_from(NAMES.split())
JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=4),
)


@given(JUNK, st.sampled_from(["messages", "tools", "thinking", "tool_choice", "context_management", "model"]), JUNK)
def test_any_request_gets_a_reply_that_can_be_streamed(schema, field, junk):
    reply = simulate([opening(tools=[{"name": "read_file", "input_schema": schema}]) | {field: junk}])
    assert reply["content"]
    assert [event["type"] for event in events_of(reply)].count("content_block_stop") == len(reply["content"])


@given(JUNK, st.integers(0, 4), st.sampled_from(["role", "content", "clear_at"]), st.booleans())
def test_junk_in_a_compacted_conversation_gets_an_answer(junk, position, field, whole):
    headers = {"anthropic-beta": "compact-2026-09-04"}
    first = opening(tools=[])
    asked = {"headers": headers, "body": first | {"compaction": {"type": "summarize"}}}
    body = continued(first, simulate([first])["content"])
    body = continued(body, simulate([body])["content"])
    body["messages"][0] = {"role": "user", "content": simulate([asked])["content"]}
    body["messages"][position] = junk if whole else body["messages"][position] | {field: junk}
    result = answer({"headers": headers, "body": body}, "claude-api", set(), lambda _: asked)
    assert result.body["type"] == {200: "message", 400: "error"}[result.status]


def test_signatures_and_cache_names_are_the_same_in_another_process():
    call = f"answer({{'headers': {{}}, 'body': {opening()!r}}}, 'claude-api', set(), print)"
    code = f"from tutorial.simulate.answer import answer; there = {call}; print(there.body['content'], there.written)"
    here = answer({"headers": {}, "body": opening()}, "claude-api", set(), print)
    assert here.written
    there = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert there.strip() == f"{here.body['content']} {here.written}"


def test_signatures_of_the_first_release_still_hold():
    stored = json.loads((Path(__file__).parents[1] / "stored" / "0.1.0" / "practice.json").read_bytes())
    cached, body = set(map(bytes.fromhex, stored["cached"])), stored["body"]
    result = answer({"headers": {}, "body": body}, "claude-api", cached, print)
    assert (result.status, result.rules) == (200, [])
    edited = answer({"headers": {}, "body": body | {"system": "Be brief."}}, "claude-api", cached, print)
    assert edited.rules[0] == "thinking-prefix-mismatch"
