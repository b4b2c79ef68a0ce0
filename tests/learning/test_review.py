from datetime import timedelta

import pytest
from django.utils import timezone

from tests.learning.support import PARTIAL, answer_to, answering, asked_in, entry, first_lesson, naming
from tutorial.course import load_course
from tutorial.learning.attempts import record
from tutorial.learning.study.schedule import schedule

pytestmark = pytest.mark.django_db

REVIEW = "/en/review/"


def days_until_due(item, *history):
    """`history` pairs days ago with whether the answer was right."""
    today = timezone.now().date()
    lines = [entry(item.id, right, day=today - timedelta(ago)) for ago, right in history]
    return [(booking.due - today).days for booking in schedule(load_course(), lines).bookings]


def test_the_gap_grows_with_each_recall_and_shrinks_after_a_lapse():
    card = first_lesson().cards[0]
    once, twice = days_until_due(card, (0, True)), days_until_due(card, (3, True), (0, True))
    thrice = days_until_due(card, (17, True), (14, True), (0, True))
    assert [1] < once < twice < thrice
    assert days_until_due(card, (17, True), (14, True), (0, False)) < twice


def test_a_day_counts_by_its_worst_answer():
    assert days_until_due(first_lesson().cards[0], (0, True), (0, False), (0, True)) == [1]


def test_only_a_missed_question_is_booked_and_never_one_of_the_assessment():
    assert days_until_due(first_lesson().questions[0], (0, True)) == []
    assert days_until_due(first_lesson().questions[0], (5, True), (0, False)) == [1]
    assert days_until_due(load_course().assessment[0], (0, False)) == []


def test_a_newcomer_is_told_how_review_fills_and_costs_no_query(client, django_assert_num_queries):
    with django_assert_num_queries(0):
        assert "Nothing to review yet" in client.get(REVIEW).text


def test_a_miss_comes_back_the_next_day_and_leaves_once_answered(client, me, days_pass):
    question = first_lesson().questions[0]
    record(me, answer_to(question, correct=False))
    assert "Nothing is due today" in client.get(REVIEW).text
    assert "due for review" not in client.get("/en/").text
    days_pass(1)
    assert "1 item is due for review" in client.get("/en/").text
    assert asked_in(client.get(REVIEW))["item"] == question.id
    assert 'data-correct="true"' in client.post(REVIEW, answering(question), follow=True).text
    assert "That is all for today" in client.get(REVIEW).text
    assert "due for review" not in client.get("/en/").text


def test_a_repeated_rating_counts_once_and_the_next_card_follows(client, me, days_pass):
    first, second = first_lesson().cards[:2]
    for card in (first, second):
        record(me, answer_to(card, correct=False))
    days_pass(1)
    for _ in range(2):
        reply = client.post(REVIEW, {**naming(first), "rating": "again"}, headers=PARTIAL)
        assert asked_in(reply)["item"] == second.id
    assert me.attempts.filter(activity="review").count() == 1


def test_working_ahead_offers_each_item_once_a_day(client, me):
    card = first_lesson().cards[0]
    record(me, answer_to(card))
    assert asked_in(client.get(f"{REVIEW}?ahead"))["item"] == card.id
    assert not asked_in(client.post(f"{REVIEW}?ahead", {**naming(card), "rating": "known"}, follow=True))


def test_review_neither_marks_nor_shows_what_is_not_its_own(client, me):
    secret = load_course().assessment[0]
    assert client.post(REVIEW, answering(secret)).status_code == 409
    assert client.post(REVIEW, naming(first_lesson().exercises[0])).status_code == 409
    assert client.post(REVIEW, naming(first_lesson().cards[0])).status_code == 400
    for item in (secret.id, first_lesson().questions[0].id, "\0"):
        assert "data-correct" not in client.get(REVIEW, {"answered": item}).text
    assert not me.attempts.exists()
