import pytest
from django.http import HttpResponse

from tutorial.people.learners import COOKIE, ensure_learner, find_learner, remembers_learner
from tutorial.people.models import Learner

pytestmark = pytest.mark.django_db


@remembers_learner
def reading(request):
    return HttpResponse()


@remembers_learner
def answering(request):
    return HttpResponse(str(ensure_learner(request).pk))


def visit(rf, token=None):
    request = rf.get("/")
    if token is not None:
        request.COOKIES[COOKIE] = token
    return request


def test_reading_makes_no_learner_and_sets_no_cookie(rf):
    assert COOKIE not in reading(visit(rf)).cookies
    assert not Learner.objects.exists()


def test_the_first_answer_makes_a_learner_with_a_year_long_cookie_that_scripts_cannot_read(rf):
    cookie = answering(visit(rf)).cookies[COOKIE]
    assert cookie.value == Learner.objects.get().token
    assert (cookie["max-age"], cookie["httponly"], cookie["samesite"]) == (365 * 24 * 3600, True, "Lax")


def test_every_visit_renews_the_cookie_and_stays_out_of_shared_caches(rf):
    token = Learner.objects.create().token
    response = reading(visit(rf, token))
    assert response.cookies[COOKIE].value == token
    assert "private" in response["Cache-Control"]


def test_the_cookie_finds_the_same_learner_again(rf):
    learner = Learner.objects.create()
    assert answering(visit(rf, learner.token)).text == str(learner.pk)


@pytest.mark.parametrize("token", ["", "\0" * 32, "\ud800", "x" * 5000, "x" * 32])
def test_a_cookie_that_names_nobody_is_replaced_and_never_adopted(rf, token):
    assert find_learner(visit(rf, token)) is None
    assert answering(visit(rf, token)).cookies[COOKIE].value == Learner.objects.get().token != token
