"""Links: the ones that Share makes, and the ones that earlier releases made."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.bench import button, expect_messages, expect_verdict, open_sandbox, posted_draft
from tests.browser.checks import assert_accessible

KEY = "sk-ant-api03-abcdefghijkl"
RELEASED = [
    json.loads(line)
    for file in sorted(Path(__file__).parents[1].glob("stored/*/links.jsonl"))
    for line in file.read_text(encoding="utf-8").splitlines()
]


def opened_elsewhere(page, new_context):
    page.context.grant_permissions(["clipboard-read"])
    button(page, "Copy the link").click()
    other = new_context().new_page()
    other.goto(page.evaluate("navigator.clipboard.readText()"))
    return other


def test_a_link_shows_the_fault_without_the_text(page, new_context):
    open_sandbox(page, messages=["system: First", "user: Use the plum now"])
    button(page, "Share").click()
    other = opened_elsewhere(page, new_context)
    assert_accessible(page)
    expect_messages(other, "T1", "T2 xxxx")
    expect_verdict(other, "rejected")
    assert "plum" not in other.content()


def test_the_text_is_included_for_one_link_at_a_time(page, new_context):
    open_sandbox(page, messages=["system: First", f"user: Use {KEY} now"])
    button(page, "Share").click()
    page.get_by_label("Include the text").check()
    expect(page.get_by_role("region", name="What is shared")).to_contain_text("Use MASKED_1 now")
    assert_accessible(page)
    expect_messages(opened_elsewhere(page, new_context), "First", "Use MASKED_1 now")
    page.keyboard.press("Escape")
    expect_messages(page, "First", KEY)
    button(page, "Share").click()
    expect(page.get_by_label("Include the text")).not_to_be_checked()
    expect_messages(opened_elsewhere(page, new_context), "T1", "T2")


def test_the_link_with_text_cannot_be_copied_once_the_box_is_unticked(page):
    open_sandbox(page, messages=["user: Use the plum now"])
    button(page, "Share").click()
    page.get_by_label("Include the text").check()
    expect(page.get_by_role("region", name="What is shared")).to_be_visible()
    page.route("**/share/", lambda route: route.abort())
    page.get_by_label("Include the text").uncheck()
    expect(page.locator("#share-reply .notice.fail")).to_be_visible()
    expect(page.locator("#share-link")).to_have_count(0)


@pytest.mark.parametrize("stored", RELEASED, ids=lambda stored: stored["name"])
def test_a_link_from_an_earlier_release_opens_whole(page, stored):
    draft = posted_draft(page, lambda: page.goto(stored["link"]))
    assert (draft.platform, draft.requests) == (stored["platform"], stored["requests"])
    for subject, state in stored["verdicts"].items():
        expect_verdict(page, state, subject)


def test_there_are_released_links_to_open():
    assert RELEASED
