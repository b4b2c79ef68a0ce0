import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from tests.learning.support import answer_to, enrol, fill_record, first_lesson, learner_in
from tutorial.learning.attempts import record
from tutorial.learning.consent import visible_attempts
from tutorial.learning.models import Attempt, Help
from tutorial.learning.record.joining import join
from tutorial.people.learners import COOKIE
from tutorial.people.models import Learner

pytestmark = pytest.mark.django_db


def test_each_skill_shows_its_standing(client, me):
    exercise = first_lesson().exercises[0]
    question = next(question for question in first_lesson().questions if question.skill is not exercise.skill)
    record(me, answer_to(exercise, help=Help.HINTED))
    record(me, answer_to(question))
    page = client.get("/en/me/").text
    assert f'data-skill="{exercise.skill.id}" data-standing="hinted"' in page
    assert f'data-skill="{question.skill.id}" data-standing="unaided"' in page
    assert page.count('data-standing="not-yet"') == page.count("data-standing") - 2


def test_looking_makes_no_record(client):
    for address in ("me", "review", "drills", "assessment", "me/export", "me/delete", "me/import"):
        assert client.get(f"/en/{address}/", follow=True).status_code == 200
    assert not Learner.objects.exists()


def test_leaving_ends_what_a_host_sees_and_keeps_the_progress(client, me):
    cohort, someone_elses = enrol(me, first_lesson().slug, name="<b>A"), enrol(Learner.objects.create(), "other")
    record(me, answer_to(first_lesson().questions[0]))
    assert "knows you as “&lt;b&gt;A”" in client.get("/en/me/").text
    for group in (cohort.pk, someone_elses.pk, "junk"):
        client.post("/en/me/leave/", {"group": group})
    assert (visible_attempts(cohort).count(), me.attempts.count(), someone_elses.enrolments.count()) == (0, 1, 1)


def test_deleting_removes_this_record_for_all_its_devices_and_no_other(client, me):
    phone, bystander = Client(), Learner.objects.create()
    join(me, learner_in(phone))
    cohort = enrol(me, first_lesson().slug)
    for learner in (me, bystander):
        record(learner, answer_to(first_lesson().questions[0]))
    client.get("/en/me/delete/")
    assert me.attempts.exists()
    assert "has been deleted" in phone.post("/en/me/delete/", follow=True).text
    assert phone.cookies[COOKIE].value == ""
    assert (Learner.objects.get(), Attempt.objects.get().learner) == (bystander, bystander)
    assert not cohort.enrolments.exists()
    assert "Your first answer makes a record" in client.get("/en/me/").text


@pytest.mark.parametrize("address", ["", "lessons/", "review/", "drills/", "assessment/", "me/", "me/export/"])
def test_no_query_count_grows_with_the_record(client, me, address):
    def queries_after_adding(count):
        fill_record(me, count)
        enrol(me, first_lesson().slug)
        with CaptureQueriesContext(connection) as queries:
            assert client.get(f"/en/{address}").status_code == 200
        return len(queries)

    assert queries_after_adding(1) == queries_after_adding(300) <= 4
