"""What was answered in a room shows in the lessons."""

import pytest

from tests.learning.support import enrol, find_part
from tests.teams.support import answer_to
from tutorial.learning.attempts import record
from tutorial.learning.models import Activity

CHECK_STEP, CHECK = find_part("check")
EXERCISE_STEP, EXERCISE = find_part("exercise")


@pytest.fixture(autouse=True)
def _after_a_workshop(me):
    in_room = {"activity": Activity.WORKSHOP, "group_id": enrol(me).pk}
    for round, right in enumerate([False, True], 1):
        record(me, answer_to(CHECK.question, right), round=round, **in_room)
    record(me, answer_to(EXERCISE.exercise), **in_room)


def test_the_list_counts_them_and_their_pages_show_the_last_vote_and_the_repair(client):
    assert "2 answered in a workshop" in client.get("/en/lessons/").text
    page = client.get(CHECK_STEP.url).text
    assert "Your answer in a workshop" in page
    assert 'data-correct="true"' in page
    page = client.get(EXERCISE_STEP.url).text
    assert "You repaired this in a workshop" in page
    assert 'data-done aria-current="page"' in page


def test_a_cohort_sees_no_workshop_so_its_member_is_asked_again(client, me):
    enrol(me, CHECK.question.lesson)
    assert "data-correct" not in client.get(CHECK_STEP.url).text
    assert "You repaired this" not in client.get(EXERCISE_STEP.url).text
