import pytest
from playwright.sync_api import expect

from tests.browser.bench import (
    button,
    choose_example,
    expect_messages,
    expect_verdict,
    json_box,
    open_sandbox,
    posted_draft,
    row,
    settle,
    tab_to,
    text_box,
)
from tests.browser.checks import assert_accessible, assert_focus_kept, assert_no_sideways_scroll

CHAT = ["user: One", "assistant: Two", "user: Three"]


def test_a_misplaced_system_message_is_built_seen_and_repaired_by_keyboard(page):
    open_sandbox(page, messages=["user: One", "assistant: Two"])
    adding = page.get_by_role("group", name="Add a message")
    for role, words in (("system", "Be brief."), ("user", "Three")):
        tab_to(page, adding.get_by_role("button", name=role))
        page.keyboard.press("Enter")
        expect(text_box(page)).to_be_focused()
        page.keyboard.type(words)
        settle(page)
    expect_verdict(page, "rejected")
    expect(page.locator(".finding").first).to_contain_text("messages.2: role 'system' must")

    tab_to(page, page.get_by_role("link", name="Show me").first)
    page.keyboard.press("Enter")
    expect(row(page, "messages.2")).to_be_focused()
    tab_to(page, button(page, "Move messages.2"))
    page.keyboard.press("ArrowDown")
    expect_verdict(page, "accepted")
    expect_messages(page, "One", "Two", "Three", "Be brief.")
    expect(button(page, "Move messages.3")).to_be_focused()


def test_a_message_is_reordered_by_dragging(page):
    open_sandbox(page)
    expect_verdict(page, "rejected")
    button(page, "Move messages.2").drag_to(row(page, "messages.3"))
    expect_verdict(page, "accepted")


def test_deleting_keeps_the_focus_and_undo_brings_the_message_back(page):
    open_sandbox(page, messages=CHAT)
    button(page, "Delete messages.2").press("Enter")
    expect(row(page, "messages.1")).to_be_focused()
    for path in ("messages.1", "messages.0"):
        button(page, f"Delete {path}").press("Enter")
        settle(page)
        assert_focus_kept(page)
    for _ in CHAT:
        page.keyboard.press("Control+z")
    expect_messages(page, "One", "Two", "Three")
    assert_focus_kept(page)


def test_a_double_click_deletes_one_message(page):
    open_sandbox(page, messages=CHAT)
    button(page, "Delete messages.0").dblclick(delay=100)
    settle(page)
    expect_messages(page, "Two", "Three")


def test_blocks_are_added_moved_and_marked_for_the_cache(page):
    open_sandbox(page, messages=["user: One"])
    row(page, "messages.0").click()
    page.get_by_role("group", name="Add a block").get_by_role("button", name="text").click()
    expect(text_box(page).nth(1)).to_be_focused()
    page.keyboard.type("Zero")
    button(page, "Move messages.0.content.1").press("ArrowUp")
    settle(page)
    expect(text_box(page).first).to_have_value("Zero")
    expect(text_box(page).last).to_have_value("One")
    draft = posted_draft(page, lambda: page.get_by_label("cache_control").last.select_option(label="1h"))
    assert draft.requests[0]["body"]["messages"][0]["content"] == [
        {"type": "text", "text": "Zero"},
        {"type": "text", "text": "One", "cache_control": {"type": "ephemeral", "ttl": "1h"}},
    ]


def test_an_edit_keeps_what_the_editor_does_not_know(page):
    message = {"role": "user", "content": "One", "__proto__": {"id": 2**70 + 1}}
    open_sandbox(page, messages=[message], future={"ratio": 1.0})
    row(page, "messages.0").click()
    settle(page)
    body = posted_draft(page, lambda: text_box(page).fill("Uno")).requests[0]["body"]
    assert (body["messages"], repr(body["future"])) == ([{**message, "content": "Uno"}], "{'ratio': 1.0}")


def test_a_setting_that_is_cleared_leaves_nothing_behind(page):
    open_sandbox(page, messages=CHAT, output_config={"effort": "low"})
    row(page, "request").click()
    settle(page)
    draft = posted_draft(page, lambda: page.get_by_label("output_config.effort").select_option(label="—"))
    assert "output_config" not in draft.requests[0]["body"]


def test_the_beta_header_and_the_model_change_the_verdict(page):
    open_sandbox(page, messages=["user: One", "system: <once> Be brief."])
    expect_verdict(page, "rejected")
    row(page, "request").click()
    page.get_by_label("mid-conversation-system-clear-at").check()
    expect_verdict(page, "accepted")
    page.get_by_label("Model").select_option('"claude-haiku-4-5"')
    expect_verdict(page, "rejected")
    button(page, "Undo").click()
    expect_verdict(page, "accepted")
    expect(page.get_by_label("Model")).to_have_value('"claude-opus-5-6"')


def test_a_deleted_reminder_is_put_back_from_the_comparison(page):
    open_sandbox(page)
    choose_example(page, "deleted-reminder")
    expect_verdict(page, "invalid", "thinking")
    button(page, "Compare").click()
    button(page, "Put back messages.1").press("Enter")
    expect_verdict(page, "valid", "thinking")
    assert_focus_kept(page)


def test_markup_in_text_stays_text(page):
    markup = '</textarea><img src=x onerror="alert(1)"> <p hx-get="/">'
    open_sandbox(page, messages=["user: One"])
    row(page, "messages.0").click()
    text_box(page).fill(markup)
    settle(page)
    page.reload()
    expect_messages(page, markup)
    row(page, "messages.0").click()
    expect(text_box(page)).to_have_value(markup)
    expect(page.locator("#bench-root img")).to_have_count(0)


def test_a_long_conversation_unfolds_on_request(page):
    open_sandbox(page, messages=[*CHAT[:2] * 1000, "user: Last"])
    page.locator("[data-unfold]").press("Enter")
    expect(row(page, "messages.1976")).to_be_focused()
    assert page.locator(".strip-row").count() < 40


def test_a_log_opens_on_its_fault_and_any_request_can_be_chosen(page):
    later = [{"messages": [f"{'system' if number == 5 else 'user'}: Turn {number}"]} for number in range(2, 10)]
    open_sandbox(page, then=later)
    expect_messages(page, "Turn 5")
    page.locator("#bench-timeline").select_option(label="8: accepted")
    expect_messages(page, "Turn 8")


def test_a_phone_on_plain_http_has_tabs_and_the_verdict_in_view(new_context, live_server, settings):
    settings.ALLOWED_HOSTS = ["room.test"]
    page = new_context(viewport={"width": 390, "height": 700}, has_touch=True).new_page()
    open_sandbox(page, live_server.url.replace("localhost", "room.test"), messages=["system: First", *CHAT * 4])
    assert not page.evaluate("isSecureContext")
    expect(page.locator("#bench-verdicts")).to_be_in_viewport()
    expect(page.locator(".finding").first).to_be_hidden()
    button(page, "Result").tap()
    page.get_by_role("link", name="Show me").first.tap()
    expect(text_box(page)).to_have_value("First")
    assert_no_sideways_scroll(page)
    assert_accessible(page)


@pytest.mark.parametrize("view", ["messages.1", "request", "JSON", "Compare"])
def test_axe_finds_nothing(page, view):
    open_sandbox(page)
    choose_example(page, "edited-prompt")
    settle(page)
    (button if view[0].isupper() else row)(page, view).click()
    settle(page)
    if view == "JSON":
        expect(json_box(page)).to_be_visible()
    assert_accessible(page)


def test_without_javascript_the_request_and_its_verdict_can_be_read(new_context):
    page = new_context(java_script_enabled=False).new_page()
    page.goto("/en/sandbox/")
    expect(page.locator(".finding").first).to_contain_text("role 'system' must")
    expect(page.get_by_text("Refunds over 200 euros")).to_be_visible()
