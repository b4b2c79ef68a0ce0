"""Cohorts that begin with the placement test, or take only the 15-minute path."""

import re

import pytest

from tests.learning.support import first_lesson
from tests.learning.test_placement import sit
from tests.learning.test_short_path import do, offered
from tests.teams.support import address, browser_of, enrol, give, read_csv, seen, tick
from tutorial.course import load_course
from tutorial.learning.consent import shareable, visible_attempts
from tutorial.learning.models import Activity, Enrolment
from tutorial.learning.outline import quiz_step
from tutorial.learning.paths import paths_of
from tutorial.teams.grid import Grid
from tutorial.teams.models import Cohort

pytestmark = pytest.mark.django_db


def two_lessons():
    return load_course().lessons[:2]


def create(lead, start, lessons=()):
    form = {"name": "Payments", "start": start, "lessons": [lesson.slug for lesson in lessons]}
    assert lead.post(address("create"), form).status_code == 302
    return Cohort.objects.latest("pk")


def join(client, cohort, **fields):
    client.post(address("join", cohort.code), {"name": "Ada", "labs": 1, **fields})
    return Enrolment.objects.get(group=cohort.group)


def test_the_short_path_alone_makes_its_cohort_ready(lead, client):
    cohort = create(lead, "short-path")
    assert "in the whole lesson" in client.get(address("join", cohort.code)).text
    ada, grid = join(client, cohort), Grid(cohort)
    assert len(grid.skills) < len(first_lesson().skills)
    assert len(seen(ada).to_do) == 2
    step = offered(client)
    while not step.endswith("?end"):
        assert (seen(ada).status == "ready") == step.endswith("/own-request/")
        step = do(client, step)
    assert paths_of(ada.learner.token)[0].is_finished
    assert "only a small part of the course" in lead.get(address("grid", cohort)).text
    assert 'data-status="ready"' in client.get(address("path", cohort)).text


def test_settings_change_neither_the_start_nor_the_short_path_and_reuse_keeps_them(lead):
    cohort = create(lead, "short-path", two_lessons())
    form = {"name": "Renamed", "start": "placement", "lessons": [two_lessons()[1].slug]}
    assert lead.post(address("settings", cohort), form).status_code == 302
    now = Cohort.objects.get()
    assert (now.name, now.group.start, now.group.requires_labs) == ("Renamed", "short-path", True)
    assert now.group.lessons == [first_lesson().slug]
    assert 'value="short-path" checked' in lead.get(address("reuse", cohort)).text


@pytest.mark.parametrize("form", [{"start": "placement"}, {"start": "other", "lessons": first_lesson().slug}])
def test_a_start_that_is_unknown_or_has_no_lessons_is_refused(lead, form):
    assert lead.post(address("create"), {"name": "Payments", **form}).status_code == 400


def stated(client, cohort):
    """What the member's own page says beside each lesson."""
    return re.findall(r'class="lesson-state figures">\s*([^<]*?)\s*<', client.get(address("path", cohort)).text)


def test_a_lesson_that_may_be_skipped_needs_its_quiz_and_no_more(lead, client):
    known, unknown = two_lessons()
    cohort = create(lead, "placement", [known, unknown])
    ada = join(client, cohort)
    assert "Take the placement test" in client.get(address("path", cohort)).text
    sit(client, lambda question: question.lesson != unknown.slug)
    person = seen(ada)
    assert person.may_skip == {known.slug: True, unknown.slug: False}
    assert (person.status, {cell.state for cell in person.cells.values()}) == ("under-way", {"untried"})
    assert [step.task for step in person.to_do if step.lesson is known] == ["quiz"]
    assert "exercise" in [step.task for step in person.to_do if step.lesson is unknown]
    assert paths_of(ada.learner.token)[0].resume == quiz_step(known)
    assert {attempt.lesson for attempt in visible_attempts(cohort.group)} == {known.slug, unknown.slug}
    assert list(read_csv(lead.get(address("people_csv", cohort)).content)[0].values())[-2:] == [
        "Quiz only",
        "Whole lesson",
    ]
    assert "Quiz only: 1<" in lead.get(address("grid", cohort)).text
    assert "Whole lesson" in lead.get(address("person", cohort, ada)).text
    assert "Continue: Quiz of lesson 1" in client.get(address("path", cohort)).text
    assert stated(client, cohort) == ["Quiz only", f"{unknown.minutes} min"]

    for question in known.quiz(1, first=True):
        give(ada, question, activity=Activity.QUIZ)
    path = paths_of(ada.learner.token)[0]
    assert (path.finished, path.resume.lesson) == ([known], unknown)
    assert stated(client, cohort) == ["Quiz passed", f"{unknown.minutes} min"]
    assert seen(ada).status == "under-way"
    lead.post(address("settings", cohort), {"name": "Payments", "lessons": [known.slug]})
    assert seen(ada).status == "ready"


def test_any_other_cohort_never_sees_the_test_and_does_not_reopen_it(cohort, visitor):
    ada = enrol(cohort, "Ada")
    client = browser_of(visitor, ada.learner)
    sit(client)
    assert ada.learner.attempts.count() == 10
    assert not visible_attempts(cohort.group).exists()
    assert not shareable(ada.learner, cohort.group).exists()
    assert seen(ada).status == "not-started"


@pytest.mark.parametrize("shares", [True, False])
def test_an_earlier_test_is_shared_only_by_choice_and_is_otherwise_taken_again(lead, client, shares):
    sit(client, lambda question: False)
    cohort = create(lead, "placement", [first_lesson()])
    ada = join(client, cohort, **(tick(client.get(address("join", cohort.code))) if shares else {}))
    assert seen(ada).may_skip == ({first_lesson().slug: False} if shares else {})
    sit(client)
    assert seen(ada).may_skip == {first_lesson().slug: not shares}
