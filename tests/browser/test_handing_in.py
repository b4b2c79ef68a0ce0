"""Handing in sends what is on screen, or refuses."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.bench import button, fill_json, row, settle
from tests.browser.checks import assert_accessible
from tests.browser.lessons import type_repair
from tests.learning.test_assessment import give, items, start
from tutorial.course import load_course
from tutorial.learning.models import Attempt
from tutorial.people.learners import COOKIE

ITEM = "long-conversations.improved-summary"


@pytest.fixture
def solution():
    return load_course().items[ITEM].solution.request


@pytest.fixture
def task(page, solution):
    """The task, with its solution in the JSON tab."""
    page.goto("/en/assessment/")
    page.locator("[name=start]").click()
    page.goto(f"/en/assessment/{ITEM}/")
    type_repair(page, solution)
    settle(page)
    return page


def expect_refusal(page, words):
    button(page, "Hand in this repair").click()
    expect(page.locator("#hand-in [role=alert]")).to_contain_text(words, use_inner_text=True)
    assert not Attempt.objects.filter(item=ITEM).exists()


def hand_in(page):
    settle(page)
    button(page, "Hand in this repair").click()
    page.wait_for_url(lambda address: ITEM not in address)
    return json.loads(Attempt.objects.get(item=ITEM).answer["request"])


@pytest.mark.parametrize("spoil", [lambda text: text[:-2], lambda text: text.replace(": 4096", ":"), lambda text: ""])
def test_invalid_json_is_refused_until_it_is_finished(task, solution, spoil):
    with task.expect_response("**/read/"):
        fill_json(task, spoil(json.dumps(solution)))
    expect_refusal(task, "not valid yet")
    task.reload()
    settle(task)
    button(task, "Blocks").click()
    expect_refusal(task, "not valid yet")
    assert_accessible(task)
    button(task, "Show where").click()
    finished = {**solution, "body": {**solution["body"], "max_tokens": 77}}
    fill_json(task, json.dumps(finished))
    expect(button(task, "Show where")).to_be_hidden()
    assert hand_in(task) == finished


def test_a_half_typed_field_is_refused_even_in_a_closed_row_until_it_is_discarded(task, solution):
    button(task, "Blocks").click()
    row(task, "request").click()
    task.get_by_label("max_tokens").fill("12x")
    row(task, "messages.0").click()
    expect_refusal(task, "not valid yet")
    button(task, "Show where").click()
    expect(task.get_by_label("max_tokens")).to_have_value("12x")
    button(task, "Discard it").click()
    assert hand_in(task) == solution


def test_a_draft_that_has_not_been_drawn_yet_is_refused(task):
    button(task, "Blocks").click()
    settle(task)
    task.route("**/draw/", lambda route: None)
    button(task, "Reset").click()
    expect_refusal(task, "has just been replaced")


def test_an_untouched_request_is_handed_in_only_by_a_second_button(task):
    button(task, "Reset").click()
    settle(task)
    for _ in range(2):
        expect_refusal(task, "you have not changed this request")
    assert_accessible(task)
    button(task, "Hand it in unchanged").click()
    task.wait_for_url(lambda address: ITEM not in address)
    assert not Attempt.objects.get(item=ITEM).correct


def test_an_untouched_request_in_the_other_language_is_held_back_too(task):
    button(task, "Reset").click()
    settle(task)
    task.goto(f"/it/assessment/{ITEM}/")
    expect(task.get_by_text("in un’altra lingua")).to_be_visible()
    settle(task)
    button(task, "Consegna la correzione").click()
    expect(task.locator("#hand-in-untouched")).to_be_visible()
    assert not Attempt.objects.filter(item=ITEM).exists()


def test_the_second_half_of_a_double_click_hands_nothing_in(task):
    task.evaluate("addEventListener('submit', () => { window.wasSent = true }, { capture: true })")
    button(task, "Hand in this repair").hover()
    task.mouse.down(click_count=2)
    task.mouse.up(click_count=2)
    assert not task.evaluate("window.wasSent")


def test_back_shows_that_a_repair_has_been_handed_in(task):
    hand_in(task)
    task.go_back()
    expect(task.get_by_text("You have answered this one.")).to_be_visible()


def test_a_draft_is_still_there_when_its_take_is_joined_to_one_further_along(task, solution, client):
    give(client, start(client), items()[0])
    task.goto(f"/en/me/link/{client.cookies[COOKIE].value}/")
    button(task, "Join the two records").click()
    task.wait_for_url("**/me/?*")
    task.goto(f"/en/assessment/{ITEM}/")
    assert hand_in(task) == solution
