"""Tabs share one draft. When one changes it, the other says so, and Undo brings back what it had."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.bench import button, expect_messages, fill_json, json_box, open_sandbox, row, settle, text_box
from tests.browser.test_wordings import STORM_PAGE, storm
from tutorial.course import load_course
from tutorial.learning.models import Attempt

CHANGED = "changed in another tab"


def notice(page):
    return page.locator("#bench-notice")


@pytest.fixture
def first(page):
    open_sandbox(page, messages=["user: Mine"])
    return page


def test_a_link_opened_in_a_second_tab_is_announced_and_one_undo_away(first):
    second = first.context.new_page()
    open_sandbox(second, messages=["user: Theirs"])
    row(second, "messages.0").click()
    for text in ("Their edit", "Their last edit"):
        text_box(second).fill(text)
        first.evaluate("dispatchEvent(new Event('focus'))")
        expect_messages(first, text)
    expect(notice(first)).to_contain_text(CHANGED)
    expect(notice(second)).to_be_hidden()
    second.close()
    first.evaluate("dispatchEvent(new Event('focus'))")
    first.reload()
    expect_messages(first, "Their last edit")
    button(first, "Undo").click()
    expect_messages(first, "Mine")
    expect(notice(first)).to_be_hidden()


def test_a_tab_that_was_away_is_told_when_it_comes_back(first):
    first.goto("/en/rules/")
    open_sandbox(first.context.new_page(), messages=["user: Theirs"])
    open_sandbox(first)
    expect(notice(first)).to_contain_text(CHANGED)
    button(first, "Undo").click()
    expect_messages(first, "Mine")
    expect(notice(first)).to_be_hidden()


def test_a_second_tab_that_changes_nothing_is_not_announced(first):
    second = first.context.new_page()
    open_sandbox(second)
    expect_messages(second, "Mine")
    first.reload()
    expect_messages(first, "Mine")
    for tab in (first, second):
        expect(notice(tab)).to_be_hidden()


def test_json_half_typed_in_a_tab_that_has_closed_is_not_overwritten(first):
    first.evaluate("() => { document.hasFocus = () => false }")  # Playwright gives every tab the focus at once
    second = first.context.new_page()
    open_sandbox(second)
    button(second, "JSON").click()
    fill_json(second, '{"half": ')
    expect(notice(first)).to_contain_text(CHANGED)
    second.close()
    first.evaluate("delete document.hasFocus; dispatchEvent(new Event('focus'))")
    button(first, "JSON").click()
    expect(json_box(first)).to_have_text('{"half": ')


def test_an_exercise_in_two_tabs_says_so_too(page):
    page.goto("/en/assessment/")
    page.locator("[name=start]").click()
    item = load_course().items["long-conversations.improved-summary"]
    other = page.context.new_page()
    for tab, tokens in ((page, "11"), (other, "22")):
        tab.goto(f"/en/assessment/{item.id}/")
        settle(tab)
        row(tab, "request").click()
        tab.get_by_label("max_tokens").fill(tokens)
        settle(tab)
    expect(notice(page)).to_contain_text(CHANGED)
    button(page, "Undo").click()
    row(page, "request").click()
    expect(page.get_by_label("max_tokens")).to_have_value("11")


def test_a_repair_is_recorded_even_if_another_tab_has_it_checked_first(page):
    other, held = page.context.new_page(), []
    for tab, address in ((other, STORM_PAGE.replace("/en/", "/it/")), (page, STORM_PAGE)):
        tab.goto(address)
        settle(tab)
    button(page, "JSON").click()
    json_box(page).press("Control+a")
    settle(page)
    page.route("**/exercises/**", lambda route: held.append(route), times=1)
    with page.expect_request("**/exercises/**"):
        page.keyboard.insert_text(json.dumps(storm().solution.request))
    expect(other.locator("#goals [data-met=false]")).to_have_count(0)
    settle(other)
    held[0].continue_()
    for tab in (page, other):
        expect(tab.locator(".solved")).to_be_visible()
    assert Attempt.objects.get().correct
