import pytest

from tutorial.course import load_course
from tutorial.course.drills import variations
from tutorial.learning.ledger import Line
from tutorial.learning.skills import drill_item, standing, standings


def row(item, correct, help="unaided", kind="question"):
    return Line(item, kind, correct, help, "lesson", 1, "2027-01-02")


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([], "not-yet"),
        ([row("a", True)], "unaided"),
        ([row("a", True), row("b", False)], "not-yet"),
        ([row("a", False), row("a", True)], "unaided"),
        ([row("a", True), row("a", False)], "not-yet"),
        ([row("a", True, "hinted", "exercise")], "hinted"),
        ([row("a", True, "shown", "exercise")], "not-yet"),
        ([row("a", True, kind="exercise"), row("a", False, "hinted", "exercise")], "unaided"),
        ([row("a", True, kind="card"), row("b", True, kind="page")], "not-yet"),
        ([*(row(item, False) for item in "abcdef"), *(row(item, True) for item in "xyz")], "unaided"),
    ],
)
def test_a_standing_follows_the_latest_answers(rows, expected):
    assert standing(rows) == expected


def test_a_drill_counts_for_its_skill_and_a_removed_item_for_none():
    variation = next(iter(variations().values()))
    assert standings(load_course(), [row(drill_item(variation), True), row("gone.item", True)]) == {
        variation.skill: "unaided"
    }
