"""A phone on a bad network, or in the hands of someone who does the unexpected."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.bench import button, expect_verdict, settle
from tests.browser.checks import assert_accessible
from tests.browser.room import choose, edit_into, expect_place, expect_saved, join, send
from tests.workshops.support import asking, exercise, go, repairing, walking
from tutorial.course import grade
from tutorial.learning.models import Attempt
from tutorial.workshops import rooms


@pytest.fixture
def seated(new_context, live_server, host, settings):
    """A room at the first of these steps, and a phone in it."""
    settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, "room.test"]

    def seat(*steps):
        room = rooms.open_room(host, "Friday", steps)
        go(room, "1")
        return room, join(new_context, live_server, room.code, "Ada")

    return seat


def test_a_choice_and_a_vote_on_its_way_outlive_a_change_of_language(seated):
    room, phone = seated(asking())
    chosen = choose(phone, room)
    phone.get_by_role("link", name="Italiano").click()
    expect(phone.locator("html")).to_have_attribute("lang", "it")
    expect(chosen).to_be_checked()
    phone.route("**/answer/", lambda route: route.abort())
    phone.locator(".send button").click()
    phone.get_by_role("link", name="English").click()
    expect(button(phone, "Sending, not saved yet…")).to_be_visible()
    phone.unroute("**/answer/")
    expect_saved(phone)
    assert Attempt.objects.get().correct


def vote_too_late(phone, room, place):
    phone.context.set_offline(True)
    choose(phone, room)
    button(phone, "Send my answer").click()
    go(room, place)
    phone.context.set_offline(False)
    expect(phone.locator("#page-alert")).to_contain_text("too late to count")
    expect_place(place, phone)


def test_word_of_a_late_vote_goes_when_the_room_moves_on(seated):
    room, phone = seated(asking())
    vote_too_late(phone, room, "1.discuss")
    go(room, "1.vote2")
    expect_place("1.vote2", phone)
    expect(phone.locator("#page-alert")).to_be_empty()


def test_word_of_a_late_vote_goes_with_the_first_choice_in_the_open_one(seated):
    room, phone = seated(asking())
    vote_too_late(phone, room, "1.vote2")
    choose(phone, room)
    expect(phone.locator("#page-alert")).to_be_empty()


def test_word_of_a_late_vote_outlasts_the_change_to_another_page(seated):
    room, phone = seated(asking())
    choose(phone, room)
    phone.route("**/pulse/*", lambda route: route.abort())
    go(room, "2")
    with phone.expect_response("**/answer/"):
        button(phone, "Send my answer").click()
    phone.unroute("**/pulse/*")
    expect(phone.get_by_role("heading", name="Thanks for taking part")).to_be_visible()
    expect(phone.locator("#page-alert")).to_contain_text("too late to count")


def test_a_second_vote_starts_from_the_first_answer_and_keeps_a_change_of_mind(seated):
    room, phone = seated(asking())
    first = choose(phone, room, right=False)
    words = phone.locator(".option:has(:checked) > span").inner_text()
    send(phone)
    go(room, "1.vote2")
    expect_place("1.vote2", phone)
    expect(first).to_be_checked()
    second = choose(phone, room)
    phone.reload()
    expect(second).to_be_checked()
    expect(phone.locator(".first-answer")).to_contain_text(words)
    assert_accessible(phone)
    send(phone)
    assert list(Attempt.objects.order_by("round").values_list("correct", flat=True)) == [False, True]


def test_a_second_vote_on_an_order_starts_from_the_first_order(seated):
    room, phone = seated(asking("order"))
    button(phone, "Move down").first.click()
    send(phone)
    go(room, "1.vote2")
    expect(phone.locator(".first-answer")).to_contain_text("B→A→C")
    send(phone)
    first, second = Attempt.objects.values_list("answer", flat=True)
    assert first == second


@pytest.mark.parametrize("place", ["1.reveal", "2.1"])
def test_a_repair_made_offline_is_handed_back_when_the_room_has_moved_on(seated, place):
    room, phone = seated(repairing(), walking())
    settle(phone)
    phone.context.set_offline(True)
    edit_into(phone, exercise().solution)
    go(room, place)
    phone.context.set_offline(False)
    expect_place(place, phone)
    late = phone.locator("#late-drafts")
    expect(late).to_contain_text("Your last edits were not counted")
    assert_accessible(phone)
    go(room, "2.2")
    expect_place("2.2", phone)
    for language in ("it", "en"):
        phone.locator("[data-language]").click()
        expect(late.get_by_role("link")).to_have_attribute("href", re.compile(f"/{language}/sandbox/#draft=."))
    with phone.expect_popup() as opened:
        phone.get_by_role("link", name="Open your draft in the sandbox").click()
    expect(opened.value.locator("li[data-item]")).to_have_count(len(exercise().solution.messages))
    expect_verdict(opened.value, "accepted")
    assert not Attempt.objects.filter(correct=True).exists()
    button(phone, "Dismiss").click()
    phone.reload()
    expect(late).to_be_empty()


def test_a_repair_made_offline_counts_if_the_phone_is_back_in_time(seated):
    room, phone = seated(repairing())
    settle(phone)
    phone.context.set_offline(True)
    edit_into(phone, exercise().solution)
    phone.context.set_offline(False)
    expect(phone.get_by_text("Repaired, and saved.")).to_be_attached()
    go(room, "1.reveal")
    expect(phone.get_by_text("One solution")).to_be_visible()
    with phone.expect_response("**/pulse/*"):
        pass
    expect(phone.locator("#page-alert .notice, #late-drafts .notice")).to_have_count(0)
    assert Attempt.objects.count() == 1


def test_a_wrong_repair_shows_its_unmet_goal_beside_the_green_verdicts(seated):
    _room, phone = seated(repairing())
    wrong = next(each.scenario for each in exercise().wrong_repairs if not each.scenario.result.findings)
    goal = next(goal for goal in grade(exercise(), wrong.request).goals if not goal.met)
    settle(phone)
    button(phone, "Repair the request").click()
    edit_into(phone, wrong)
    expect_verdict(phone, "accepted")
    expect(phone.locator(".unmet")).to_contain_text(goal.text.plain("en"))
    expect(phone.locator(".unmet")).to_be_in_viewport(ratio=1)
