import pytest

from tests.notation import conversation
from tutorial.builder.compare import compare

ASK, REMIND, REPLY, NEXT = "user: One", "system: <once> Be brief.", "assistant: Two", "user: Three"


@pytest.mark.parametrize(
    ("after", "kinds"),
    [
        ([ASK, REMIND, REPLY, NEXT, REMIND], {2: "appended", 3: "appended", 4: "appended"}),
        ([ASK, "system: <once> Be kind.", REPLY], {1: "changed", 2: "appended"}),
        (["user: Uno", REMIND, REPLY], {0: "changed", 2: "appended"}),
    ],
)
def test_a_closing_reminder_is_matched_where_it_stood(after, kinds):
    before, now = conversation(messages=[ASK, REMIND], then=[{"messages": after}])
    assert {int(each.path[9:]): each.kind for each in compare(before["body"], now["body"])} == kinds


def test_a_reminder_that_moves_to_the_newest_turn_was_removed_from_the_old_one():
    before, now = conversation(messages=[ASK, REMIND], then=[{"messages": [ASK, REPLY, NEXT, REMIND]}])
    assert [(each.path, each.kind) for each in compare(before["body"], now["body"])] == [
        ("messages.1", "removed"),
        *((f"messages.{index}", "appended") for index in (1, 2, 3)),
    ]


def test_a_tool_that_is_gone_is_one_line():
    before, now = conversation(tools=["get_order", "refund"], then=[{"tools": ["get_order"]}])
    [(sign, text)] = [line for line in compare(before["body"], now["body"])[0].lines if line[0] != " "]
    assert (sign, text[:17]) == ("-", '{"name": "refund"')
