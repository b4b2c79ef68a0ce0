from dataclasses import replace

import pytest

from tests.learning.support import enrol
from tutorial.learning.attempts import Answer, record
from tutorial.learning.consent import share_earlier, visible_attempts
from tutorial.learning.models import Activity, Attempt, Kind
from tutorial.people.models import Learner

pytestmark = pytest.mark.django_db

ANSWER = Answer("placement", "placement/why", "abc", Kind.QUESTION, correct=False, given="b", shown={"seed": 3})


@pytest.fixture
def learner():
    return Learner.objects.create()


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


def test_a_self_paced_attempt_counts_once_in_every_group_that_covers_its_lesson(learner):
    groups = [enrol(learner, "placement"), enrol(learner, "placement", "tools")]
    attempt = record(learner, ANSWER)
    assert [list(visible_attempts(group)) for group in groups] == [[attempt], [attempt]]


def test_a_group_never_sees_other_lessons_other_people_or_what_came_before_joining(learner):
    groups = [enrol(learner, "tools"), enrol(Learner.objects.create(), "placement")]
    record(learner, ANSWER)
    groups.append(enrol(learner, "placement"))
    assert not any(visible_attempts(group) for group in groups)


def test_earlier_answers_count_only_where_they_were_shared(learner):
    attempt = record(learner, ANSWER)
    shared, private = enrol(learner, "placement"), enrol(learner, "placement")
    share_earlier(shared.enrolments.get(), [attempt.pk])
    assert (list(visible_attempts(shared)), list(visible_attempts(private))) == ([attempt], [])


def test_an_answer_in_a_room_belongs_to_the_room_and_not_the_cohort(learner):
    cohort, room = enrol(learner, "placement"), enrol(learner)
    attempt = record(learner, ANSWER, activity=Activity.WORKSHOP, group_id=room.pk)
    assert list(visible_attempts(room)) == [attempt]
    room.delete()
    assert not visible_attempts(cohort)


def test_deleting_a_group_keeps_the_progress(learner):
    group = enrol(learner)
    record(learner, ANSWER, group_id=group.pk)
    group.delete()
    assert learner.attempts.get().group is None
