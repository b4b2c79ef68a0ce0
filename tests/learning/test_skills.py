import pytest

from tests.learning.support import entry
from tutorial.course import load_course
from tutorial.course.drills import variations
from tutorial.learning.skills import drill_item, standing, standings


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([], "not-yet"),
        ([entry("a", True)], "unaided"),
        ([entry("a", True), entry("b", False)], "not-yet"),
        ([entry("a", False), entry("a", True)], "unaided"),
        ([entry("a", True), entry("a", False)], "not-yet"),
        ([entry("a", True, "hinted", "exercise")], "hinted"),
        ([entry("a", True, "shown", "exercise")], "not-yet"),
        ([entry("a", True, kind="exercise"), entry("a", False, "hinted", "exercise")], "unaided"),
        ([entry("a", True, kind="card"), entry("b", True, kind="page")], "not-yet"),
        ([*(entry(item, False) for item in "abcdef"), *(entry(item, True) for item in "xyz")], "unaided"),
    ],
)
def test_a_standing_follows_the_latest_answers(rows, expected):
    assert standing(rows) == expected


def test_a_drill_counts_for_its_skill_and_a_removed_item_for_none():
    variation = next(iter(variations().values()))
    assert standings(load_course(), [entry(drill_item(variation), True), entry("gone.item", True)]) == {
        variation.skill: "unaided"
    }
