"""Every form and query of the learner's pages, spoilt one field at a time."""

import gzip
import json

import pytest
from django.db import OperationalError, connection
from django.test import Client
from django.urls import resolve

from tests.learning.labs import lab, lab_address, next_round, page_of
from tests.learning.support import PARTIAL, answering, enrol, find_part, first_lesson, naming
from tests.learning.test_archive import upload
from tests.learning.test_assessment import draft, finish, items, start
from tutorial.course import load_course
from tutorial.course.drills import drill
from tutorial.course.placement import placement_questions
from tutorial.learning import urls
from tutorial.learning.models import Attempt
from tutorial.people.learners import COOKIE

pytestmark = pytest.mark.django_db

MARKUP = "\"'><script>alert(1)</script>"
SPOILT = [None, "", "\0", MARKUP, "-1", "0", "²", "٣", "999999999", "9" * 5000, "[" * 5000, '"\\ud800"', ["1", "2"]]
QUERY = ("q", "take", "question", "answered", "ahead", "form", "lesson", "done", "count")


@pytest.fixture
def forms(client, me):
    """An address with a form that it accepts."""
    take, lesson = start(client), first_lesson()
    (cards, deck), (framing, table), (check, asked) = map(find_part, ("cards", "framing", "check"))
    exercise, question, repair = lesson.exercises[0], items()[0], items()[-1]
    rating = {**naming(deck.cards[0]), "rating": "known"}
    return [
        (cards.url, rating),
        (framing.url, {**naming(table.pairs[0]), "seed": 1, "side": 1}),
        (find_part("quiz")[0].url, {**answering(lesson.first_quiz[0]), "take": 1}),
        (check.url, answering(asked.question)),  # after the quiz, which would avoid it
        (find_part("example")[0].url, {"read": 1}),
        (f"/en/exercises/{exercise.id}/", {"draft": draft(exercise, right=True)}),
        (f"/en/exercises/{exercise.id}/help/", {**naming(exercise), "help": 1}),
        (lab_address("run"), next_round(client, lab().solution["python"], began_as_solution="false", halt="")),
        (lab_address("help"), {**naming(lab()), "help": 1}),
        (lab_address("download"), {"language": "python", "code": "pass"}),
        ("/en/review/", rating),
        ("/en/review/", answering(asked.question)),
        ("/en/drills/", answering(drill("predict", 5).question)),
        ("/en/drills/?form=find", answering(drill("find", 5).question)),
        (f"/en/assessment/{question.id}/", {**answering(question), "take": take}),
        (f"/en/assessment/{repair.id}/draw/", {"draft": draft(repair, right=True)}),
        (f"/en/assessment/{repair.id}/hand-in/", {**naming(repair), "take": take, "draft": draft(repair, right=True)}),
        ("/en/assessment/", {"finish": 1, "take": take}),
        ("/en/start/why/", {"read": 1}),
        ("/en/placement/", {**answering(placement_questions(load_course())[0]), "unknown": ""}),
        ("/en/me/leave/", {"group": enrol(me, lesson.slug).pk}),
        (f"/en/me/link/{me.token}/", {}),
        ("/en/me/replace-link/", {"token": me.token}),
    ]


def pages():
    lesson = first_lesson()
    results = ["assessment/results/1/", *(f"assessment/results/1/{item.id}/" for item in (items()[0], items()[-1]))]
    own = ["", "lessons/", f"lessons/{lesson.slug}/", "review/", "drills/", "assessment/", "me/", "me/export/"]
    parts = [find_part(kind)[0].url for kind in ("cards", "framing", "check", "quiz", "exercise")]
    return [*(f"/en/{page}" for page in (*own, *results, "search/", "start/", "placement/")), *parts, page_of()]


def assert_handled(response, *sent):
    assert response.status_code < 500, sent
    assert MARKUP.encode() not in response.content, sent
    assert response.status_code < 400 or b"notice" in response.content or b"<h1" in response.content, sent


def test_no_address_is_left_out(forms):
    tried = {resolve(address.partition("?")[0]).url_name for address in [*pages(), *(each for each, _ in forms)]}
    # Importing and deleting have tests of their own.
    assert {pattern.name for pattern in urls.urlpatterns} - tried == {"import", "delete"}


@pytest.mark.parametrize("headers", [{}, PARTIAL], ids=["page", "htmx"])
def test_a_spoilt_field_gets_a_message_and_a_repeated_form_counts_once(client, forms, headers):
    for address, form in forms:
        assert client.post(address, form, headers=headers).status_code < 400, address
        saved = list(Attempt.objects.order_by("pk").values())
        client.post(address, form, headers=headers)
        assert Attempt.objects.count() == len(saved), address
        for name in form:
            for value in SPOILT:
                spoilt = {key: sent for key, sent in {**form, name: value}.items() if sent is not None}
                assert_handled(client.post(address, spoilt, headers=headers), address, name, value)
        assert list(Attempt.objects.order_by("pk").values())[: len(saved)] == saved


def test_a_spoilt_query_or_cookie_gets_a_page(client, forms):
    for address, form in forms:
        client.post(address, form)
    for address in pages():
        for value in filter(None, SPOILT):
            assert_handled(client.get(address, dict.fromkeys(QUERY, value)), address, value)
        assert_handled(Client().get(address, headers={"Cookie": f"{COOKIE}=\0é"}), address)


def test_someone_elses_take_and_cohort_are_out_of_reach(client, me, forms):
    for address, form in forms:
        if "/link/" not in address:
            assert_handled(Client().post(address, form), address)
    assert (me.attempts.count(), me.enrolments.count()) == (1, 1)
    finish(client, start(client))
    assert Client().get("/en/assessment/results/1/").status_code == 404


def test_a_database_that_cannot_be_written_is_named_and_the_form_works_later(client, forms):
    def read_only(execute, sql, *rest):
        if sql.startswith("INSERT"):
            raise OperationalError("attempt to write a readonly database")
        return execute(sql, *rest)

    for address, form in forms:
        before = Attempt.objects.count()
        with connection.execute_wrapper(read_only):
            failed = client.post(address, form, headers=PARTIAL)
        assert client.post(address, form).status_code < 400, address
        assert (b"This step was not saved" in failed.content) == (Attempt.objects.count() > before), address


@pytest.mark.parametrize("answer", [MARKUP, [MARKUP], {"request": 7}, {"request": "[1]"}, {"request": '"\\ud800"'}])
def test_an_imported_answer_of_any_shape_breaks_no_page(client, forms, answer):
    for address, form in forms:
        client.post(address, form)
    file, elsewhere = json.loads(gzip.decompress(client.get("/en/me/export/").content)), Client()
    for row in file["attempts"]:
        row["answer"], row["shown"]["seed"] = answer, -(2**62)
    assert "entries were imported" in upload(elsewhere, json.dumps(file).encode()).text
    question = find_part("check")[1].question
    for address in [*pages(), f"/en/review/?answered={question.id}", f"{find_part('quiz')[0].url}?question=1"]:
        assert elsewhere.get(address).status_code == 200, address
