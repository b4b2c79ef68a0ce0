"""A log of many conversations opens on what to fix first."""

import pytest
from playwright.sync_api import expect

from tests.browser.bench import button, expect_verdict, open_sandbox, paste, settle, tab_to
from tests.browser.checks import assert_accessible, assert_no_sideways_scroll
from tests.rules.traffic import faulty_day
from tests.sandbox.asking import as_log, edited_prompt
from tutorial.formats.priorities import priorities
from tutorial.rules import check

LOG = faulty_day(8)


def heading(page):
    return page.get_by_role("heading", name="What to fix first")


def open_log(page):
    open_sandbox(page)
    paste(page, as_log(LOG))
    expect(heading(page)).to_be_focused()


def numbers_of(name):
    return [str(number) for number, line in enumerate(LOG, 1) if line["conversation_id"] == name]


@pytest.mark.parametrize("width", [1280, 375])
def test_the_keyboard_goes_from_a_cause_to_its_conversation_and_back(page, width):
    page.set_viewport_size({"width": width, "height": 800})
    open_log(page)
    reaches = [each.reach for each in priorities(check(LOG).requests, "en")]
    expect(page.locator("#overview .finding-head > span:last-child")).to_have_text(reaches)
    assert_accessible(page)
    assert_no_sideways_scroll(page)
    way_in = button(page, "Open conversation c2").first
    tab_to(page, way_in)
    page.keyboard.press("Enter")
    expect(page.locator(".timeline [aria-current]")).to_be_focused()
    expect(page.locator(".timeline-name")).to_have_text([f"Request {number}" for number in numbers_of("c2")])
    expect(heading(page)).to_be_hidden()
    expect_verdict(page, "rejected")
    assert_accessible(page)
    tab_to(page, button(page, "What to fix first"), "Shift+Tab")
    page.keyboard.press("Enter")
    expect(way_in).to_be_focused()
    expect(page.locator(".timeline")).to_be_hidden()


def test_the_chart_and_a_repair_stay_in_the_conversation(page):
    open_log(page)
    button(page, "Open conversation c3").first.click()
    expect(page.get_by_role("heading", name="Conversation c3")).to_be_visible()
    settle(page)
    page.locator("[data-repair]").first.click()
    expect_verdict(page, "accepted")
    page.locator("#chart").click(position={"x": 5, "y": 50})
    expect(page.locator("[aria-current] .timeline-name")).to_have_text(f"Request {numbers_of('c3')[0]}")
    button(page, "What to fix first").click()
    expect(page.locator("#overview [data-rule=system-after-assistant]")).to_have_count(0)


def test_a_reload_opens_on_the_list_and_one_conversation_has_none(page):
    open_log(page)
    button(page, "c7").click()
    expect(page.get_by_role("heading", name="Conversation c7")).to_be_visible()
    page.reload()
    expect(heading(page)).to_be_visible()
    settle(page)
    paste(page, as_log(edited_prompt()))
    expect(page.locator(".timeline-name")).to_have_count(2)
    expect(page.get_by_role("heading", name="Timeline")).to_be_visible()
    expect(button(page, "What to fix first")).to_have_count(0)
