import re

import pytest

from tests.learning.support import PARTIAL, answering, find_part, first_lesson, naming
from tutorial.course import load_course
from tutorial.learning.models import Attempt
from tutorial.learning.outline import steps
from tutorial.people.models import Learner
from tutorial.words import LANGUAGES

pytestmark = pytest.mark.django_db


def done_pages(response):
    return re.findall(r'<a href="([^"]+)"[^>]* data-done', response.text)


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_page_opens_without_a_query_or_a_repeated_id(client, language, django_assert_num_queries):
    paths = ["", "lessons/"]
    for lesson in load_course().lessons:
        paths += [f"lessons/{lesson.slug}/", *(f"lessons/{lesson.slug}/{page.slug}/" for page in lesson.pages)]
    for path in paths:
        with django_assert_num_queries(0):
            response = client.get(f"/{language}/{path}")
        assert response.status_code == 200, path
        ids = re.findall(r' id="([^"]+)"', response.text)
        assert len(ids) == len(set(ids)), path


def test_an_unknown_lesson_or_page_is_not_found(client):
    assert client.get("/en/lessons/nothing/").status_code == 404
    assert client.get(f"/en/lessons/{first_lesson().slug}/nothing/").status_code == 404


def test_wrong_methods_are_refused(client):
    assert client.put(steps(first_lesson())[0].url).status_code == 405
    for path in ("/en/", "/en/lessons/", f"/en/lessons/{first_lesson().slug}/"):
        assert client.post(path).status_code == 405


def test_a_page_keeps_each_visitors_theme_and_address(client):
    address = steps(first_lesson())[0].url
    client.cookies["midturn_theme"] = "dark"
    assert 'data-theme="dark"' in client.get(f"{address}?take=2").text
    page = type(client)().get(f"{address}?take=3").text
    assert "data-theme=" not in page
    assert f"{address.replace('/en/', '/it/')}?take=3" in page


def test_a_part_carries_each_visitors_own_csrf_token(client):
    step, part = find_part("check")
    for visitor in (type(client)(enforce_csrf_checks=True) for _ in range(2)):
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', visitor.get(step.url).text)[1]
        assert visitor.post(step.url, answering(part.question)).status_code == 403
        assert visitor.post(step.url, {**answering(part.question), "csrfmiddlewaretoken": token}).status_code == 302


def test_a_check_is_marked_once_and_stays_marked_for_that_learner_only(client):
    step, part = find_part("check")
    reply = client.post(step.url, answering(part.question, right=False), headers=PARTIAL)
    assert 'data-correct="false"' in reply.text
    assert "<html" not in reply.text
    client.post(step.url, answering(part.question, right=True), headers=PARTIAL)
    assert not Attempt.objects.get().correct
    assert 'data-correct="false"' in client.get(step.url).text
    assert "data-correct" not in type(client)().get(step.url).text


@pytest.mark.parametrize("seed", ["", "-1", "x", "9" * 5000, "\0", "²"])
def test_a_bad_seed_is_refused_and_makes_no_learner(client, seed):
    step, part = find_part("check")
    assert client.post(step.url, {**answering(part.question), "seed": seed}).status_code == 400
    assert not Learner.objects.exists()


def test_an_answer_without_a_choice_is_refused(client):
    step, part = find_part("check")
    assert client.post(step.url, {**naming(part.question), "seed": 1, "answer": "99"}).status_code == 400


@pytest.mark.parametrize("change", [{"version": "old"}, {"item": "gone"}, {"item": "\0"}])
def test_a_tab_opened_before_an_edit_is_told_to_reload(client, change):
    step, part = find_part("check")
    reply = client.post(step.url, {**answering(part.question), **change}, headers=PARTIAL)
    assert (reply.status_code, reply["HX-Retarget"]) == (409, "#page-alert")
    assert not Attempt.objects.exists()


def test_a_changed_question_is_asked_afresh(client):
    step, part = find_part("check")
    client.post(step.url, answering(part.question))
    Attempt.objects.update(content_hash="before-the-edit")
    assert "data-correct" not in client.get(step.url).text


def test_answers_to_vanished_items_and_lessons_break_nothing(client):
    step, part = find_part("check")
    client.post(step.url, answering(part.question))
    for gone in ({"answer": "gone"}, {"item": "gone.item"}, {"activity": "quiz"}, {"lesson": "gone"}):
        Attempt.objects.update(**gone)
        for path in ("/en/", "/en/lessons/", step.url, find_part("quiz")[0].url):
            assert client.get(path).status_code == 200


def test_a_card_keeps_each_rating_once(client):
    step, part = find_part("cards")
    for rating in ("known", "known", "again", "known", "known", "maybe"):
        reply = client.post(step.url, {**naming(part.cards[0]), "rating": rating})
    assert reply.status_code == 400
    assert list(Attempt.objects.order_by("pk").values_list("correct", flat=True)) == [True, False, True]
    assert 'value="known" aria-pressed="true"' in client.get(step.url).text


FOLDED = r"(?s)<details>\s*<summary>Show the whole table.*?</details>"


def test_the_framing_table_unfolds_whole_without_an_answer(client):
    step, part = find_part("framing")
    (table,) = re.findall(FOLDED, client.get(step.url).text)
    for pair in part.pairs:
        assert all(text.inline("en") in table for text in (pair.weaker, pair.stronger, pair.why))
    assert "outcome" not in table


def test_the_framing_table_shows_a_pairs_reason_only_after_the_pick(client):
    step, part = find_part("framing")
    for pair in part.pairs:
        assert pair.why.inline("en") not in re.sub(FOLDED, "", client.get(step.url).text)
        side = 1 if pair.sides(7)[0] is pair.stronger else 2
        reply = client.post(step.url, {**naming(pair), "seed": 7, "side": side}, headers=PARTIAL)
        assert pair.why.inline("en") in re.sub(FOLDED, "", reply.text)
    assert reply.text.count("<mark>") >= len(part.pairs)
    assert [attempt.correct for attempt in Attempt.objects.all()] == [True] * len(part.pairs)


def test_a_page_is_done_when_all_of_it_is_answered(client):
    step, part = find_part("cards")
    for item in step.items:
        assert done_pages(client.get(step.url)) == []
        client.post(step.url, {**naming(item), "rating": "again"} if item in part.cards else answering(item))
    assert done_pages(client.get(step.url)) == [step.url]


def test_moving_on_finishes_a_reading_page_and_the_home_page_continues_after_it(client):
    route = steps(first_lesson())
    step = next(step for step in route if step.task == "read")
    following = route[step.number % len(route)]
    assert "button resume" not in client.get("/en/").text
    assert client.post(step.url, {"read": 1}).status_code == 302
    assert done_pages(client.get(step.url)) == [step.url]
    assert re.search(r'class="button resume[^"]*" href="([^"]+)"', client.get("/en/").text)[1] == following.url


def test_a_learners_page_takes_two_queries_however_much_they_have_done(client, django_assert_max_num_queries):
    step, part = find_part("check")
    client.post(step.url, answering(part.question))
    for question in first_lesson().first_quiz:
        client.post(find_part("quiz")[0].url, {**answering(question), "take": 1})
    for path in (step.url for step in steps(first_lesson())):
        with django_assert_max_num_queries(2):
            assert client.get(path).status_code == 200
