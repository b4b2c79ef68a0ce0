"""Growing a conversation, and taking it away."""

import pytest
from playwright.sync_api import expect

from tests.browser.bench import button, expect_messages, open_sandbox, row, settle, text_box
from tests.browser.checks import assert_accessible, assert_focus_kept
from tests.builder.conversations import AGENT
from tutorial.formats import read

COUNT_ANIMATIONS = """() => {
  window.animated = [];
  const animate = Element.prototype.animate;
  Element.prototype.animate = function (frames, options) {
    if (!options.pseudoElement) animated.push([this.dataset.path, options.delay]);
    return animate.call(this, frames, options);
  };
}"""


def clipboard(page):
    page.context.grant_permissions(["clipboard-read"])
    return page.evaluate("navigator.clipboard.readText()")


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_after_sending_an_early_edit_breaks_the_cache_and_the_thinking_down_the_strip(new_context, motion):
    page = new_context(reduced_motion=motion).new_page()
    open_sandbox(page, **AGENT)
    page.get_by_label("a tool call").check()
    for number in (1, 2):
        button(page, f"Send request {number}").press("Enter")
    expect(page.locator("#bench-verdicts")).to_contain_text("2 blocks valid")
    expect(button(page, "Send request 3")).to_be_focused()
    page.evaluate(COUNT_ANIMATIONS)
    row(page, "messages.0").click()
    text_box(page).fill("Edited")
    expect(page.locator("#bench-verdicts")).to_contain_text("2 blocks invalid")
    expect(page.locator("#timeline-2")).to_contain_text("changed: messages.0")
    travelled = [[f"messages.{index}", index * 45] for index in range(5)]
    assert page.evaluate("animated") == ([] if motion == "reduce" else travelled)


def test_requests_are_added_chosen_and_deleted(page):
    open_sandbox(page, messages=["user: One"], then=[{"messages": ["user: Two"]}])
    button(page, "Duplicate request 2").press("Enter")
    expect(page.locator("#timeline-2[aria-current]")).to_contain_text("the same again")
    page.locator("#chart").click(position={"x": 10, "y": 40})
    expect_messages(page, "One")
    settle(page)
    button(page, "Delete request 1").press("Enter")
    expect_messages(page, "Two")
    assert_focus_kept(page)
    button(page, "Undo").click()
    page.locator("#timeline-2").press("Enter")
    page.locator("#timeline-0").press("Enter")
    expect_messages(page, "One")


def test_an_export_is_copied_whole_however_much_is_shown(page):
    open_sandbox(page, messages=["user: " + "word " * 9000 + "end"])
    button(page, "Export").click()
    page.get_by_text("TypeScript", exact=True).first.click()
    expect(page.get_by_text("request.ts")).to_be_visible()
    button(page, "Copy").click()
    assert read(clipboard(page))[0]["body"]["messages"][0]["content"].endswith("word end")


@pytest.mark.parametrize("name", ["Examples", "Practice endpoint"])
def test_a_dialog_is_accessible_and_gives_the_focus_back(page, name):
    open_sandbox(page)
    button(page, name).press("Enter")
    expect(page.get_by_role("dialog", name=name)).to_be_visible()
    assert_accessible(page)
    page.keyboard.press("Escape")
    expect(button(page, name)).to_be_focused()


def test_several_repairs_and_a_declined_one_are_accessible(page):
    messages = [
        "user: <result toolu_9> Stray",
        "assistant: <call get_order toolu_1>",
        "system: Now",
        "user: <result toolu_1> Done",
    ]
    open_sandbox(page, messages=messages, temperature=0.5)
    expect(page.locator("[data-declined]")).to_be_visible()
    assert_accessible(page)
    button(page, "Apply the safe ones").click()
    expect(page.locator(".finding")).to_have_count(1)
    expect(page.locator("[data-repair]")).to_have_count(0)
