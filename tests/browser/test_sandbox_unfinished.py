"""Export, Share and Send act on what is on screen, or ask what to do about it."""

import pytest
from playwright.sync_api import expect

from tests.browser.bench import button, fill_json, json_box, open_sandbox, row, settle
from tests.browser.checks import assert_accessible

DONE = {"Export": "#export-reply pre", "Share": "#share-link", "Send request 1": "#timeline-1"}


@pytest.mark.parametrize("action", DONE)
def test_half_typed_json_is_shown_or_discarded_before_anything_is_done(page, action):
    open_sandbox(page, messages=["user: One"])
    button(page, "JSON").click()
    fill_json(page, '{"half": ')
    button(page, "Blocks").click()
    button(page, action).click()
    expect(page.get_by_role("dialog")).to_contain_text("not valid yet")
    assert_accessible(page)
    button(page, "Show where").click()
    expect(json_box(page)).to_have_text('{"half": ')
    expect(page.locator(DONE[action])).to_have_count(0)

    button(page, action).click()
    button(page, "Discard it and go on").click()
    expect(page.locator(DONE[action])).to_be_visible()


def test_a_half_typed_field_of_another_request_is_found_and_discarding_keeps_the_selection(page):
    open_sandbox(page, then=[{"max_tokens": 5}, {"max_tokens": 6}])
    page.locator("#timeline-0").click()
    settle(page)
    row(page, "request").click()
    page.get_by_label("max_tokens").fill("12x")
    page.locator("#timeline-1").click()
    button(page, "Export").click()
    button(page, "Show where").click()
    expect(page.get_by_label("max_tokens")).to_have_value("12x")

    page.locator("#timeline-1").click()
    button(page, "Export").click()
    button(page, "Discard it and go on").click()
    expect(page.locator("#export-reply")).to_contain_text("up to request 2")
