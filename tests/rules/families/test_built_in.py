"""The fields of the API's own tools, their results and citations, and fields of other formats."""

import subprocess
import sys

import pytest
from anthropic.types.parsed_message import ParsedTextBlock

from tests.rules.families.notation import (
    ASK,
    CALL,
    CITATION,
    PAGE,
    SEARCH,
    WEB_SEARCH,
    faults,
    message,
    result,
    searched,
    text,
)
from tests.threads import create, go_on, reply
from tutorial.formats import read
from tutorial.rules import check


@pytest.mark.parametrize(
    ("tool", "expected"),
    [
        (WEB_SEARCH | {"max_uses": 3, "user_location": {"type": "approximate", "city": "Rome"}}, []),
        (WEB_SEARCH | {"max_use": 3}, ["unknown-field?"]),
        (WEB_SEARCH | {"allowed_domains": "example.com"}, ["wrong-type"]),
        ({"type": "bash_20250124", "name": "bash", "input_schema": {"type": "object"}}, ["unknown-field?"]),
    ],
)
def test_the_fields_of_a_built_in_tool(tool, expected):
    assert faults(tools=[tool]) == expected


@pytest.mark.parametrize(
    ("blocks", "expected"),
    [
        ([text("Open.", citations=[CITATION])], []),
        ([text("Open.", citations=[CITATION | {"page": 1}])], ["unknown-field?"]),
        (searched(PAGE), []),
        (searched(PAGE | {"snippet": "Open"}), ["unknown-field?"]),
        ([text("Open.", parsed_output={"open": True})], ["unknown-field"]),
        ([text("Open.", parsed_output=None)], ["unknown-field"]),
    ],
)
def test_the_fields_of_a_reply_that_is_sent_back(blocks, expected):
    assert faults(ASK, message("assistant", *blocks), ASK, tools=[WEB_SEARCH]) == expected


def test_an_object_of_the_sdk_is_sent_without_its_parsed_output():
    block = ParsedTextBlock[int](type="text", text="1", parsed_output=1)
    messages = [message("user", text("How many?")), message("assistant", block), message("user", text("Sure?"))]
    assert check([messages]).requests[0].findings == []
    printed = repr(messages).replace("[int]", "")
    assert check(read(printed)).requests[0].findings == []


def test_what_is_known_to_fail_in_another_format_is_rejected():
    assert faults(ASK, CALL, result("Shipped", name="get_order")) == ["unknown-field"]
    assert faults(tools=["get_order"], tool_choice={"type": "required"}) == ["unknown-type"]
    assert faults(tools=["get_order"], tool_choice={"type": "newer"}) == ["unknown-type?"]


@pytest.mark.parametrize(
    ("edits", "betas", "expected"),
    [
        (["clear_tool_uses_20250919"], ["threshold-compaction"], ["compaction-without-beta?"]),
        (["clear_tool_uses_20250919", "compact_20260112"], ["threshold-compaction"], ["compaction-without-beta?"]),
        (["clear_tool_uses_20250919", "compact_20260112"], ["threshold-compaction", "context-editing"], []),
        (["compact_20260112"], [], ["compaction-without-beta"]),
    ],
)
def test_each_edit_needs_its_own_header(edits, betas, expected):
    assert faults(context_management={"edits": [{"type": edit} for edit in edits]}, betas=betas) == expected


@pytest.mark.parametrize(("container", "expected"), [({"skills": []}, ["container-missing"]), ({"id": "c_1"}, [])])
def test_a_container_needs_its_id_to_resume_code(container, expected):
    caller = {"type": "code_execution_20260120", "tool_id": "srvtoolu_1"}
    call = {"type": "tool_use", "id": "toolu_1", "name": "get_order", "input": {}, "caller": caller}
    turn = message("assistant", SEARCH | {"name": "code_execution"}, call)
    tools = [{"type": "code_execution_20260120", "name": "code_execution"}, "get_order"]
    assert faults(ASK, turn, result("Shipped"), tools=tools, container=container) == expected


def test_a_request_without_them_does_not_read_their_table():
    program = """
import sys
from tutorial.rules import check
opened = []
sys.addaudithook(lambda event, args: opened.append(str(args[0])) if event == "open" else None)
reply = {"role": "assistant", "content": [{"type": "text", "text": "Hi.", "citations": []}]}
messages = [{"role": "user", "content": "Hi."}, reply, {"role": "user", "content": "Bye."}]
check([{"messages": messages, "tools": [{"name": "a", "input_schema": {"type": "object"}}]}])
assert not [name for name in opened if name.endswith("built-in.toml")]
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_a_logged_reply_that_a_thread_holds_may_have_the_fields_of_the_sdk():
    dumped = reply(1)
    dumped["content"].insert(1, text("Looking.", parsed_output=None, citations=[CITATION | {"file_id": None}]))
    assert check([create(response=dumped), go_on(1)]).requests[-1].verdict == "accepted"
