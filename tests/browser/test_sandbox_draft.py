"""Nothing that was typed is lost, and no verdict is shown for anything but the present draft."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.bench import (
    button,
    expect_messages,
    expect_verdict,
    fill_json,
    hold_checks,
    json_box,
    open_sandbox,
    paste,
    posted_draft,
    row,
    settle,
    text_box,
    wait_until,
)
from tests.notation import conversation
from tutorial.builder.draft import Draft
from tutorial.site.errors import FaultMiddleware, Refusal, refusal_response


def start_typing(page, *messages):
    open_sandbox(page, messages=list(messages))
    row(page, "messages.0").click()
    text_box(page).click()
    settle(page)


@pytest.mark.parametrize("words", [1, 200_000], ids=["short", "long"])
def test_a_reload_straight_after_a_keystroke_keeps_the_draft(page, words):
    start_typing(page, "user: One", "assistant: " + "long " * words)
    text_box(page).fill("Kept")
    page.reload()
    expect_messages(page, "Kept", "long")


def test_a_draft_that_a_link_displaced_comes_back_with_undo_even_after_a_reload(page):
    start_typing(page, "user: One")
    text_box(page).fill("Mine")
    open_sandbox(page, messages=["user: From a lesson"])
    expect_messages(page, "From a lesson")
    page.reload()
    expect_messages(page, "From a lesson")
    button(page, "Undo").click()
    expect_messages(page, "Mine")


def reload(page):
    page.reload()
    settle(page)


def test_undo_and_redo_go_one_step_at_a_time_across_reloads(page):
    open_sandbox(page, messages=["user: Mine"])
    paste(page, '[{"role": "user", "content": "Pasted"}]')
    expect_messages(page, "Pasted")
    row(page, "messages.0").click()
    text_box(page).fill("Mended")
    for name, text in [("Undo", "Pasted"), ("Undo", "Mine"), ("Redo", "Pasted"), ("Redo", "Mended")]:
        reload(page)
        button(page, name).click()
        expect_messages(page, text)


def test_undo_stops_where_the_stored_steps_end(page):
    open_sandbox(page, messages=["user: Mine"])
    for text in ("First", "Second", "Third"):
        paste(page, json.dumps([{"role": "user", "content": text + " long" * 220_000}]))
        expect_messages(page, text)
    reload(page)
    button(page, "Undo").click()
    expect_messages(page, "Second")
    expect(button(page, "Undo")).to_be_disabled()


def test_a_draft_stored_by_0_1_0_opens_and_undoes_to_its_paste_and_then_to_what_that_displaced(page):
    open_sandbox(page)
    texts = {"replaced": "Mine", "start": "Pasted", "draft": "Mended"}
    record = {name: Draft.of(conversation(messages=[f"user: {text}"])).pack() for name, text in texts.items()}
    page.evaluate(
        """async (record) => {
            const storage = await import("/static/js/workbench/storage.js");
            const { key } = document.getElementById("bench-root").dataset;
            await storage.load(key);  // opens the database
            await storage.save(key, record);
        }""",
        record | {"unfinished": None, "halfTyped": {}},
    )
    reload(page)
    expect_messages(page, "Mended")
    for text in ("Pasted", "Mine"):
        button(page, "Undo").click()
        expect_messages(page, text)


def test_a_damaged_link_says_so_and_changes_nothing(page):
    open_sandbox(page, messages=["user: Mine"])
    page.goto("/en/sandbox/#draft=7ZjBbtsw")
    expect(page.locator("#bench-notice")).to_contain_text("cut short or damaged")
    expect_messages(page, "Mine")


def test_a_late_reply_never_overwrites_a_newer_one(page):
    start_typing(page, "user: One")
    held = hold_checks(page)
    for text in ("", "Newer"):  # an empty message is rejected
        with page.expect_request("**/check/"):
            text_box(page).fill(text)
    wait_until(page, lambda: len(held) == 2)
    older, newer = held
    late = older.fetch()
    assert 'data-state="rejected"' in late.text()
    newer.continue_()
    expect_messages(page, "Newer")
    older.fulfill(response=late)
    page.wait_for_timeout(300)
    expect_verdict(page, "accepted")
    expect(text_box(page)).to_have_value("Newer")


def test_a_reply_that_typing_has_overtaken_is_not_shown(page):
    start_typing(page, "user: One")
    held = hold_checks(page)
    with page.expect_request("**/check/"):
        text_box(page).fill("")
    wait_until(page, lambda: held)
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 5"))  # the next check is never sent
    page.keyboard.type("T")
    with page.expect_event("requestfinished"):
        held[0].continue_()
    page.wait_for_timeout(300)
    expect_verdict(page, "accepted")
    expect(page.locator("#bench-root.is-checking")).to_be_visible()


def test_the_caret_stays_put_while_replies_arrive(page):
    start_typing(page, "user: One three")
    page.keyboard.press("End")
    for _ in "three":
        page.keyboard.press("ArrowLeft")
    for letter in "two ":
        page.keyboard.type(letter)
        settle(page)
    expect(text_box(page)).to_have_value("One two three")


def test_edits_made_without_a_connection_reach_the_right_message_when_it_returns(page):
    open_sandbox(page, messages=["user: One", "assistant: Two", "user: Three"])
    row(page, "messages.2").click()
    settle(page)
    page.context.set_offline(True)
    button(page, "Delete messages.0").press("Enter")
    text_box(page).fill("Tre")
    expect(page.locator("#page-alert")).to_contain_text("not answering")
    page.context.set_offline(False)
    expect_messages(page, "Two", "Tre")
    expect(page.locator("#page-alert")).to_be_empty()
    expect(text_box(page)).to_be_focused()


def test_a_check_that_finds_the_server_busy_says_so_and_is_asked_again(page, monkeypatch):
    open_sandbox(page, messages=["user: One", "assistant: Two", "user: Three"])
    with monkeypatch.context() as patch:
        patch.setattr(FaultMiddleware, "__call__", lambda _, request: refusal_response(request, Refusal.BUSY))
        button(page, "Delete messages.0").press("Enter")
        expect(page.locator("#page-alert")).to_contain_text("busy with other checks")
    expect_messages(page, "Two", "Three")
    expect(page.locator("#page-alert")).to_be_empty()


def test_the_json_editor_is_fetched_only_when_its_tab_opens(page):
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    open_sandbox(page)
    assert not any("codemirror" in url for url in fetched)
    button(page, "JSON").click()
    expect(json_box(page)).to_contain_text('"model"')
    assert any("codemirror" in url for url in fetched)


def test_half_typed_json_gets_a_quiet_note_with_its_line_and_survives_a_reload(page):
    open_sandbox(page, messages=["user: One"])
    button(page, "JSON").click()
    fill_json(page, '{\n"messages": [\n{"role": "system", "content": }\n]}')
    expect(page.locator("#bench-json")).to_contain_text("near line 3")
    expect_verdict(page, "accepted")
    page.reload()
    expect(json_box(page)).to_contain_text('"content": }')
    fill_json(page, '[{"role": "system", "content": "First"}]')
    expect_verdict(page, "rejected")
    expect(page.locator("#bench-json > p")).to_be_empty()
    button(page, "Blocks").click()
    expect_messages(page, "First")


def test_half_typed_json_that_another_edit_displaced_comes_back_with_undo(page):
    open_sandbox(page, messages=["user: One"])
    button(page, "JSON").click()
    fill_json(page, '{"half": ')
    page.get_by_label("Model").select_option('"claude-haiku-4-5"')
    expect(json_box(page)).to_contain_text("claude-haiku-4-5")
    button(page, "Undo").click()
    expect(json_box(page)).to_have_text('{"half": ')


def test_a_system_prompt_can_be_emptied_and_typed_again(page):
    open_sandbox(page, system="Old")
    row(page, "system").click()
    text_box(page).fill("")
    settle(page)
    assert posted_draft(page, lambda: page.keyboard.type("N")).requests[0]["body"]["system"] == "N"


def test_reset_returns_to_the_link_that_was_opened(page):
    start_typing(page, "user: One")
    text_box(page).fill("Edited")
    page.reload()
    expect_messages(page, "Edited")
    button(page, "Reset").click()
    expect_messages(page, "One")


def test_a_draft_beyond_the_quota_of_local_storage_survives_a_reload(page):
    open_sandbox(page, messages=["user: One", "assistant: " + "long " * 1_200_000, "user: Three"])
    page.reload()
    expect_messages(page, "One", "long long", "Three")


def test_an_api_key_in_a_pasted_envelope_never_leaves_the_editor(page):
    open_sandbox(page, messages=["user: One"])
    button(page, "JSON").click()
    expect(json_box(page)).to_be_visible()
    settle(page)
    pasted = '{"headers": {"X-Api-Key": "secret", "Anthropic-Beta": "b"}, "body": {"messages": []}}'
    draft = posted_draft(page, lambda: fill_json(page, pasted))
    assert draft.requests == [{"headers": {"anthropic-beta": "b"}, "body": {"messages": []}}]


def test_half_typed_tool_input_stays_in_its_box_while_other_edits_are_checked(page):
    open_sandbox(page, messages=["user: One", "assistant: <call get_order toolu_1>", "user: <result toolu_1> Done"])
    row(page, "messages.1").click()
    page.get_by_label("input", exact=True).fill('{"order": ')
    page.get_by_label("name", exact=True).fill("find_order")
    expect_messages(page, "One", "find_order", "Done")
    expect(page.get_by_label("input", exact=True)).to_have_value('{"order": ')
    expect(page.get_by_text("Not valid JSON yet. The last")).to_be_visible()


def test_half_typed_tool_input_outlives_its_row_closing_a_move_and_a_reload(page):
    open_sandbox(
        page, messages=["user: Zero", "user: One", "assistant: <call get_order toolu_1>", "user: <result toolu_1> Done"]
    )
    row(page, "messages.2").click()
    page.get_by_label("input", exact=True).fill('{"order": ')
    row(page, "messages.2").click()
    expect(page.get_by_label("input", exact=True)).to_have_count(0)
    button(page, "Delete messages.0").press("Enter")
    expect_messages(page, "One", "get_order", "Done")
    page.reload()
    settle(page)
    row(page, "messages.1").click()
    field = page.get_by_label("input", exact=True)
    expect(field).to_have_value('{"order": ')
    expect(page.get_by_text("Not valid JSON yet. The last")).to_be_visible()
    field.fill('{"order": 1}')
    settle(page)
    page.reload()
    settle(page)
    row(page, "messages.1").click()
    expect(field).to_have_value('{"order": 1}')
    expect(page.get_by_text("Not valid JSON yet. The last")).to_be_hidden()
