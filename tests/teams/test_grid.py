import re
import uuid
from dataclasses import replace

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils.html import strip_tags

from tests.learning.support import first_lesson
from tests.teams.support import address, enrol, give, make_cohort, master, question_of, seen, shown
from tutorial.course import Course, load_course
from tutorial.learning import content
from tutorial.learning.consent import share_earlier
from tutorial.learning.models import Activity, Attempt, Enrolment, Help, LearnerGroup, Share
from tutorial.people.models import Learner


def sentences(page):
    summary = re.search(r'<div class="cohort-summary">.*?</div>', page, re.DOTALL)[0]
    return " ".join(strip_tags(summary).split())


@pytest.mark.parametrize(
    ("marks", "state", "right", "telling"),
    [
        ([True], "unaided", 1, 0),
        ([False], "not-yet", 0, 0),
        ([False, True], "caught-up", 0, 0),
        ([True, False], "not-yet", 1, 1),
    ],
)
def test_a_retake_moves_the_symbol_and_never_the_first_attempt(ada, marks, state, right, telling):
    question = question_of("choose")
    attempts = [give(ada, question, mark, activity=Activity.QUIZ, round=take) for take, mark in enumerate(marks, 1)]
    assert seen(ada).cells[question.skill.id] == (state, right, 1, attempts[telling].pk)


@pytest.mark.parametrize(("help", "state"), [(Help.HINTED, "hinted"), (Help.SHOWN, "not-yet")])
def test_a_repair_with_help_is_not_unaided(ada, help, state):
    exercise = first_lesson().exercises[0]
    hint = give(ada, exercise, False, help, occasion="help")
    assert seen(ada).cells[exercise.skill.id] == ("not-yet", 0, 0, hint.pk)
    repair = give(ada, exercise, True, help)
    assert seen(ada).cells[exercise.skill.id] == (state, 0, 1, repair.pk)
    assert seen(ada).status == "needs-help"


@pytest.mark.parametrize("left_out", [{"kind": "exercise"}, {"activity": "quiz"}])
def test_right_answers_alone_do_not_make_someone_ready(ada, left_out):
    assert seen(ada).status == "not-started"
    master(ada, first_lesson())
    assert seen(ada).status == "ready"
    Attempt.objects.filter(**left_out).delete()
    assert seen(ada).status == "under-way"


def test_one_faultless_pass_through_the_course_makes_someone_ready(host):
    ada = enrol(make_cohort(host, lessons=load_course().lessons), "Ada")
    for lesson in load_course().lessons:
        master(ada, lesson)
    assert seen(ada).status == "ready"


def test_the_summary_says_who_is_ready_and_who_needs_help_with_what(lead, cohort, ada):
    question = question_of("choose")
    master(ada, first_lesson())
    for name in ("Cy", "bo"):
        give(enrol(cohort, name), question, right=False)
    enrol(cohort, "Ada")
    skill = question.skill.title.plain("en")
    assert sentences(lead.get(address("grid", cohort)).text) == (
        f"1 of 4 is ready: Ada. bo needs help with “{skill}”. Cy needs help with “{skill}”. Ada (2) has not started."
    )


def test_many_people_are_counted_and_the_grid_narrows_to_them(lead, cohort, ada):
    question = question_of("choose")
    for name in "BCDEFG":
        give(enrol(cohort, name), question, right=False)

    def rows(**query):
        return lead.get(address("grid", cohort), query).text.count("data-status=")

    assert "6 people need help with “" in sentences(lead.get(address("grid", cohort)).text)
    assert (rows(), rows(show=question.skill.id), rows(show="not-started"), rows(name=" aD")) == (7, 6, 1, 1)
    assert (rows(show="\x00"), rows(name="\x00"), rows(page="9" * 5000), rows(page="-1")) == (0, 0, 7, 7)


@pytest.mark.parametrize("report", ["grid", "questions", "people_csv", "answers_csv"])
def test_500_people_take_as_many_queries_as_one(lead, cohort, ada, report):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            assert lead.get(address(report, cohort)).status_code == 200
        return len(captured)

    give(ada, question_of("choose"), right=False)
    give(ada, first_lesson().exercises[0])
    alone = queries()
    learners = Learner.objects.bulk_create(Learner() for _ in range(499))
    Enrolment.objects.bulk_create(Enrolment(learner=one, group=cohort.group, name=one.pk) for one in learners)
    answers = list(Attempt.objects.values("lesson", "item", "kind", "content_hash", "answer", "correct"))
    Attempt.objects.bulk_create(Attempt(learner=one, key=uuid.uuid4(), **row) for one in learners for row in answers)
    unshared = Attempt.objects.filter(shares=None).values_list("pk", "learner__enrolments")
    Share.objects.bulk_create(Share(attempt_id=pk, enrolment_id=enrolment) for pk, enrolment in unshared)
    assert len(shown(cohort)) == 1000
    assert queries() == alone <= 6


def test_a_grid_seen_before_follows_every_change_to_what_may_be_seen(cohort, ada):
    master(ada, first_lesson())
    assert seen(ada).status == "ready"
    LearnerGroup.objects.update(lessons=[lesson.slug for lesson in load_course().lessons])
    assert seen(ada).status == "under-way"
    ada.delete()
    again = enrol(cohort, "Ada", ada.learner)
    assert seen(again).status == "not-started"
    share_earlier(again, Attempt.objects.values_list("pk", flat=True))
    assert seen(again).status == "under-way"
    again.shares.all().delete()
    assert seen(again).status == "not-started"
    give(again, question_of("choose"), right=False, activity=Activity.QUIZ, round=2)
    assert seen(again).status == "needs-help"


def test_a_grid_seen_before_follows_an_edit_of_the_course(ada, monkeypatch):
    question, lesson = question_of("choose"), first_lesson()
    give(ada, question)
    assert seen(ada).marks == {question.id: True}
    items = tuple(replace(item, content_hash="edited") if item is question else item for item in lesson.items)
    edited = Course((replace(lesson, items=items), *load_course().lessons[1:]))
    monkeypatch.setattr(content, "load_course", lambda _folders: edited)
    assert seen(ada).marks == {question.id: None}
