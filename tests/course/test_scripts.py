import json

import pytest

from tutorial.course.conditions import VOCABULARY, parse_condition
from tutorial.course.examples import run_script
from tutorial.simulate import simulate

from .conftest import GUIDE

LOOP = """
cache
tools run_tests get_order?
prompt: $CODER
user: Run the tests.
reply: <thinking> | <call run_tests> {"path": "."} | <call run_tests>
user: <result> 48 passed | <result> Timed out | <with> {"is_error": true} | Perché è lento?
"""


def test_a_reply_records_the_request_that_produced_it(run):
    scenario = run(LOOP + "reply: <thinking> | Done.\nuser: Thanks.")
    assert [len(request["body"]["messages"]) for request in scenario.requests] == [1, 3, 5]
    assert [block.state for block in scenario.result.thinking] == ["valid", "valid"]


def test_results_answer_open_calls_in_order(run):
    first, second, _ = run(LOOP).messages[2]["content"]
    assert (first["tool_use_id"], second["tool_use_id"], second["is_error"]) == ("toolu_01", "toolu_02", True)


def test_continuing_a_scenario_leaves_it_as_it_was(run):
    start = run(LOOP)
    assert len(run("delete 1-2", start).messages) == 1
    assert len(start.messages) == 3


def test_delete_counts_positions_as_they_were(run):
    assert run("user: a\nuser: b | c\nuser: d\ndelete 0 1.content.0 2").messages == [
        {"role": "user", "content": [{"type": "text", "text": "c"}]}
    ]


def test_a_code_example_abridges_the_shared_prompt_and_keeps_what_was_added(run):
    scenario = run("prompt: $CODER Today is Monday.\nuser: Hi.")
    assert scenario.short_request["body"]["system"].endswith("Be concise. [...] Today is Monday.")
    assert len(scenario.request["body"]["system"]) > 1600


@pytest.mark.parametrize(
    "script",
    [
        "tools web_search\nuser: News?\nreply: <search> storm | <found>\nsystem: Be brief.",
        "user: <image> https://example.com/a.png | <document> https://example.com/a.pdf | Compare. | <cache 1h>",
        "betas clear-at\nuser: Hi.\nsystem: <once> Be brief.",
        "betas effort-messages\nsystem: <effort low>\nuser: Hi.",
        "betas inline-tools\ntools run_tests a?\nuser: Hi.\nsystem: <add a> | <define b> | <remove run_tests>",
        "betas block-binding\nmismatch drop_block\nuser: Hi.\nreply: <redacted> | Yes?\nuser: Go.\nswap Hi => Ho",
        "betas on-demand-compaction\nassistant: <summary> We fixed billing.\nuser: Go on.",
        "platform vertex\ntools run_tests\nset tool_choice.type none\nuser: Hi.",
    ],
)
def test_the_notation_writes_requests_that_the_api_accepts(run, script):
    assert run(script).result.verdict == "accepted"


@pytest.mark.parametrize(
    ("condition", "meets", "misses"),
    [
        ("accepted", "", "assistant: Well"),
        ("cache kept", "", "swap Run the tests => Test"),
        ("cache writes messages.2", "", "system: Hi."),
        ("thinking valid", "", "unthink"),
        ("rule system-first", "insert 0 system: Hi.", ""),
        ("says PERCHE slow|lent in user", "", "swap lento => rotto"),
        ("says passed in result", "", "swap 48 passed => ok\nuser: 48 passed"),
        ("says not+known in user", "user: It is not\\nknown.", "user: It is known, is it not?"),
        ("says lint", "system: <once> Lint.", "system: <once> Lint.\nassistant: Yes.\nuser: Go."),
        ("says lint in new system", "system: Lint.", "insert 0 system: Lint."),
        ("says lint in operator", "prompt: Lint.", "user: Lint."),
        ("order passed < lento", "", "insert 0 user: lento\ndelete 3.content.2"),
        ("gone sk-123", "", 'set 1.content.1.input {"key": "SK-123"}'),
        ("block image in user", "user: <image file_1>", "system: <image file_1>"),
        ("tool get_order", "system: <add get_order>", ""),
        ("not tool run_tests", "system: <remove run_tests>", "system: <remove run_tests> | <add run_tests>"),
        ("beta inline-tools-2026-09-15", "betas clear-at inline-tools", "betas clear-at"),
        ("effort low", "set output_config.effort low", "set output_config.effort low\nsystem: <effort max>"),
        ("has tool_choice.type none", "set tool_choice.type none", "set tool_choice.type auto"),
        ("same system", "prompt: $CODER | <cache>", "prompt: Hi."),
        ("appends", "replace 0 user: Run the tests. | <cache>", "tools run_tests"),
    ],
)
def test_a_condition_tells_two_near_requests_apart(run, condition, meets, misses):
    holds = parse_condition(condition).holds
    assert (holds(run(LOOP + meets)), holds(run(LOOP + misses))) == (True, False)


def test_the_guide_lists_every_condition():
    assert [form for form in VOCABULARY if f"`{form.split()[0].rstrip(',')}" not in GUIDE] == []


def test_a_tool_that_a_summary_removed_is_on_offer_neither_to_a_goal_nor_to_a_simulated_reply():
    removal = {"type": "tool_removal", "tool": {"type": "tool_reference", "name": "refund"}}
    summary = f"assistant: <summary> So far. | <with> {json.dumps({'tool_changes': [removal]})}"
    scenario = run_script("tools refund track", summary, "user: refund it")
    assert [parse_condition(f"tool {name}").holds(scenario) for name in ("refund", "track")] == [False, True]
    assert simulate(scenario.requests)["content"][-1]["name"] == "track"
