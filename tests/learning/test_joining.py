import re

import pytest
from django.test import Client

from tests.learning.support import answer_to, enrol, first_lesson, learner_in
from tutorial.learning.attempts import record
from tutorial.learning.consent import visible_attempts
from tutorial.learning.history import history
from tutorial.learning.models import Activity, Attempt, Enrolment
from tutorial.learning.progress import Progress
from tutorial.learning.record import archive, joining
from tutorial.people.learners import COOKIE, learner_with
from tutorial.people.models import Learner

pytestmark = pytest.mark.django_db

REPLACE = "/en/me/replace-link/"


def link(learner):
    return f"/en/me/link/{learner.token}/"


def test_a_link_changes_nothing_until_it_is_confirmed(client, me):
    phone = Client()
    assert link(me) in client.get("/en/me/").text
    assert "Continue here" in phone.get(link(me)).text
    assert COOKIE not in phone.cookies
    assert Client(enforce_csrf_checks=True).post(link(me)).status_code == 403
    phone.post(link(me))
    assert phone.cookies[COOKIE].value == me.token


@pytest.mark.parametrize("token", ["x" * 32, "short", "%00"])
def test_an_unknown_link_says_so_and_keeps_the_record_that_is_there(client, me, token):
    assert "leads to no record" in client.post(f"/en/me/link/{token}/").text
    assert client.cookies[COOKIE].value == me.token


def test_joining_loses_no_answer_and_no_enrolment(client, me):
    lesson, phone = first_lesson(), Client()
    other = learner_in(phone)
    mine, theirs, both = enrol(me, lesson.slug), enrol(other, lesson.slug), enrol(other, lesson.slug, name="First")
    Enrolment.objects.create(learner=me, group=both, name="Second")
    for learner in (me, other):
        record(learner, answer_to(lesson.questions[0], correct=learner is me))
    phone.post(link(me))
    phone.post(link(me))
    assert me.attempts.count() == Attempt.objects.count() == 2
    assert {each.group for each in me.enrolments.all()} == {mine, theirs, both}
    assert list(both.enrolments.values_list("name", flat=True)) == ["First"]
    assert visible_attempts(both).count() == 2


def test_every_old_cookie_and_link_follows_a_chain_of_joins(client, me):
    second, third = Learner.objects.create(), Learner.objects.create()
    record(me, answer_to(first_lesson().questions[0]))
    joining.join(second, me)
    joining.join(third, second)
    joining.join(me, third)  # late, from a page opened before the others
    assert {learner_with(each.token) for each in (me, second, third)} == {third}
    assert len(history(me.token)) == 1
    assert "Answers so far: 1." in client.get("/en/me/").text
    assert "Answers so far: 1." in Client().post(link(me), follow=True).text


def test_two_failed_quizzes_do_not_add_up_to_a_pass(me):
    lesson, other = first_lesson(), Learner.objects.create()
    for place, question in enumerate(lesson.first_quiz):
        record(me, answer_to(question, place < 3), activity=Activity.QUIZ)
        record(other, answer_to(question, place >= 3), activity=Activity.QUIZ)
    joining.join(me, other)
    progress = Progress(me.token, history(me.token))
    assert [progress.take(lesson, number).score for number in (1, 2)] == [3, 2]
    assert progress.best_score(lesson) == 3


@pytest.mark.parametrize("copy_is_kept", [True, False])
def test_an_original_outlives_its_imported_copy(me, copy_is_kept):
    cohort, copy = enrol(me, first_lesson().slug), Learner.objects.create()
    record(me, answer_to(first_lesson().questions[0]))
    joining.add_imported(copy, archive.unpack(archive.pack(me)))
    joining.join(*((copy, me) if copy_is_kept else (me, copy)))
    assert Attempt.objects.count() == visible_attempts(cohort).count() == 1


def offered_token(client):
    return re.search(r'name="token" value="(.*?)"', client.post(REPLACE).text)[1]


def test_replacing_the_link_shuts_out_every_other_link_and_device_and_keeps_the_record(client, me):
    cohort, phone, stranger = enrol(me, first_lesson().slug), Client(), Client()
    record(me, answer_to(first_lesson().questions[0]))
    former = learner_in(phone)
    for device in (phone, stranger):
        device.post(link(me))
    token, strangers_token = offered_token(client), offered_token(stranger)
    for _ in range(2):
        page = client.post(REPLACE, {"token": token}, follow=True).text
        assert f"/me/link/{token}/" in page
        assert "Answers so far: 1." in page
    stranger.post(REPLACE, {"token": strangers_token})
    assert [learner_with(each) for each in (me.token, former.token, strangers_token, token)] == [None, None, None, me]
    assert "Answers so far" not in phone.get("/en/me/").text
    assert visible_attempts(cohort).count() == 1


def test_a_replacement_that_is_not_confirmed_or_whose_reply_is_lost_locks_nobody_out(client, me):
    token = offered_token(client)
    assert learner_with(me.token) == learner_with(token) == me
    assert client.post(REPLACE, {"token": token}).cookies[COOKIE].value == token


def test_a_replacement_page_is_stale_once_the_browser_holds_another_token(client, me):
    token = offered_token(client)
    client.cookies[COOKIE] = me.token
    assert client.post(REPLACE, {"token": token}).status_code == 409
    assert learner_with(me.token) == me
