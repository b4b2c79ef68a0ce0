from dataclasses import replace

import pytest

from tutorial.learning.attempts import Answer, record
from tutorial.learning.models import Activity, Attempt, Enrolment, Kind, Sitting
from tutorial.people.models import Learner

pytestmark = pytest.mark.django_db

ANSWER = Answer("placement", "placement/why", "abc", Kind.QUESTION, correct=False, given="b", shown={"seed": 3})


@pytest.fixture
def learner():
    return Learner.objects.create()


def enrol(learner, *lessons):
    sitting = Sitting.objects.create(lessons=list(lessons))
    Enrolment.objects.create(learner=learner, sitting=sitting, name="A")
    return sitting


def test_a_repeated_answer_counts_once_and_the_first_stands(learner):
    record(learner, ANSWER)
    counted = record(learner, replace(ANSWER, correct=True, given="a"))
    assert (counted.correct, counted.answer, counted.shown) == (False, "b", {"seed": 3})
    assert Attempt.objects.count() == 1


@pytest.mark.parametrize("difference", [{"round": 2}, {"activity": Activity.REVIEW}, {"occasion": "later"}])
def test_another_round_activity_or_occasion_is_a_new_attempt(learner, difference):
    record(learner, ANSWER)
    record(learner, ANSWER, **difference)
    assert Attempt.objects.count() == 2


def test_a_changed_item_can_be_answered_again(learner):
    record(learner, ANSWER)
    assert record(learner, replace(ANSWER, content_hash="new", correct=True)).correct


def test_two_learners_never_share_a_key(learner):
    assert record(learner, ANSWER).key != record(Learner.objects.create(), ANSWER).key


def test_a_self_paced_attempt_goes_to_the_newest_sitting_that_covers_its_lesson(learner):
    enrol(learner, "placement")
    newest = enrol(learner, "placement", "tools")
    enrol(learner, "tools")
    assert record(learner, ANSWER).sitting == newest


def test_a_sitting_never_sees_other_lessons_or_other_people(learner):
    enrol(learner, "tools")
    enrol(Learner.objects.create(), "placement")
    assert record(learner, ANSWER).sitting is None


def test_an_answer_in_a_room_belongs_to_the_room_and_not_the_cohort(learner):
    enrol(learner, "placement")
    room = enrol(learner)
    assert record(learner, ANSWER, activity=Activity.WORKSHOP, sitting_id=room.pk).sitting == room


def test_deleting_a_sitting_keeps_the_progress(learner):
    sitting = enrol(learner, "placement")
    record(learner, ANSWER)
    sitting.delete()
    assert learner.attempts.get().sitting is None
