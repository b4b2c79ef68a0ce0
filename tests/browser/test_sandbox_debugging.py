"""From a developer's own requests to the guilty block, its repair and a test."""

import json
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.browser.bench import button, expect_messages, expect_verdict, open_sandbox, paste, settle, tab_to
from tests.browser.checks import assert_accessible, assert_focus_kept, assert_no_sideways_scroll
from tests.builder.conversations import long_chat
from tests.notation import conversation
from tests.sandbox.asking import agent_loop, as_log, edited_prompt
from tutorial.formats.write import to_curl, to_python

ERROR = "Error code: 400 - messages.0: use the top-level 'system' parameter for the initial system prompt"


def paste_box(page):
    return page.get_by_role("textbox", name="Paste your own")


def expect_selected(page, number):
    expect(page.locator(".timeline [aria-current] .timeline-name")).to_have_text(f"Request {number}")
    settle(page)


def press(page, name):
    expect(button(page, name)).to_be_visible()
    tab_to(page, button(page, name))
    page.keyboard.press("Enter")


def run_exported_test(page, folder):
    with page.expect_download() as download:
        press(page, "Download")
    download.value.save_as(folder / download.value.suggested_filename)
    return subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=folder, capture_output=True, text=True)


def test_a_pasted_pair_leads_by_keyboard_to_its_repair_and_to_a_test_that_runs(page, tmp_path, monkeypatch):
    monkeypatch.delenv("DJANGO_SETTINGS_MODULE")
    open_sandbox(page)
    tab_to(page, paste_box(page))
    paste(page, as_log(edited_prompt()))
    expect(page.locator(".strip-row[data-changed]")).to_contain_text("Today is Wednesday")
    expect(page.locator("#repairs mark")).to_have_text("Today is Tuesday.")
    assert_accessible(page)
    press(page, "Export")
    assert "1 failed" in run_exported_test(page, tmp_path / "before").stdout
    page.keyboard.press("Escape")

    press(page, "Restore and append")
    expect_verdict(page, "valid", "thinking")
    expect_verdict(page, "kept", "cache")
    expect(button(page, "Get the regression test")).to_be_focused()
    assert_accessible(page)
    page.keyboard.press("Enter")
    assert "1 passed" in run_exported_test(page, tmp_path / "after").stdout
    assert_accessible(page)
    page.keyboard.press("Escape")

    press(page, "Undo the repair")
    expect_verdict(page, "invalid", "thinking")
    assert_focus_kept(page)


@pytest.mark.parametrize("width", [1000, 1440])
def test_an_error_and_then_a_long_log_reach_the_repair_in_a_few_keys(page, width):
    page.set_viewport_size({"width": width, "height": 760})
    open_sandbox(page)
    paste_box(page).focus()
    paste(page, ERROR)
    expect(page.locator("#paste-reply")).to_contain_text("paste the request that failed")
    paste(page, as_log(agent_loop(20, edited_from=15)))
    expect_selected(page, 15)
    expect(paste_box(page)).to_have_value("")
    expect(button(page, "Restore and append")).to_be_attached()
    for key in ("Tab", "Enter", "Tab"):
        page.keyboard.press(key)
    expect(button(page, "Restore and append")).to_be_focused()
    expect(button(page, "Restore and append")).to_be_in_viewport()
    page.keyboard.press("Enter")
    expect(page.get_by_text("Later requests stay as they were sent")).to_be_visible()


def test_a_repair_for_an_older_draft_cannot_be_applied(page):
    open_sandbox(page)
    expect(button(page, "Apply the repair")).to_be_visible()
    page.route("**/repair/", lambda route: None)
    button(page, "Delete messages.0").press("Enter")
    settle(page)
    button(page, "Apply the repair").click()
    settle(page)
    expect(page.locator("li[data-item]")).to_have_count(3)


def test_requests_pasted_one_at_a_time_are_joined(page):
    earlier, later = edited_prompt()
    open_sandbox(page)
    paste(page, to_python(later))
    expect(page.locator("#paste-status")).to_contain_text("paste the one before it too")
    paste(page, to_curl(earlier))
    button(page, "Put it before the previous paste").click()
    expect_selected(page, 2)
    expect_verdict(page, "invalid", "thinking")


def test_chosen_files_are_read_in_the_order_of_their_names(page):
    requests = agent_loop(11)
    files = [
        {"name": f"call-{number}.json", "mimeType": "application/json", "buffer": json.dumps(each).encode("utf-16")}
        for number, each in enumerate(requests, 1)
    ]
    open_sandbox(page)
    with page.expect_file_chooser() as chooser:
        button(page, "Open files").click()
    chooser.value.set_files(files[::-1])
    expect_selected(page, 11)
    expect(page.locator("#bench-verdicts")).to_contain_text("10 blocks valid")


def test_a_dropped_log_of_200_requests_opens_folded_on_its_first_fault(page):
    open_sandbox(page)
    dropped = page.evaluate_handle(
        "text => { const data = new DataTransfer(); data.items.add(new File([text], 'log.jsonl')); return data }",
        as_log(agent_loop(200, edited_from=120)),
    )
    page.dispatch_event(".bench-body", "drop", {"dataTransfer": dropped})
    expect_selected(page, 120)
    expect(page.locator(".strip-row[data-changed]")).to_be_in_viewport()
    assert page.locator(".timeline li, .strip-row").count() < 50
    expect(button(page, "Restore and append")).to_be_in_viewport()
    assert_accessible(page)


@pytest.mark.parametrize("length", [57, 2001])
def test_a_long_request_opens_with_its_fault_in_view(page, length):
    messages = long_chat(length)
    messages[length - 7] = "system: Guilty"
    open_sandbox(page)
    paste(page, as_log(conversation(messages=messages)))
    expect(page.locator(".strip-row[data-outcome=rejected]", has_text="Guilty")).to_be_in_viewport()


def test_an_error_message_leads_to_its_cause_and_a_reproduction(page):
    open_sandbox(page, messages=["user: Mine"])
    paste_box(page).fill(ERROR)
    button(page, "Read it").click()
    expect(page.locator(".paste-cause").first).to_have_attribute("data-rule", "system-first")
    assert_accessible(page)
    button(page, "Reproduce it").first.click()
    expect(page.locator(".finding").first).to_have_attribute("data-rule", "system-first")
    button(page, "Undo").click()
    expect_messages(page, "Mine")


def test_a_paste_that_cannot_be_read_stays_in_the_box_and_changes_nothing(page):
    open_sandbox(page, messages=["user: Mine"])
    paste(page, '{"messages": [\n{"role": "user", "content": "Hi"}')
    expect(page.locator("#paste-reply")).to_contain_text("Line 2: The request is cut off")
    expect_messages(page, "Mine")
    assert_accessible(page)
    paste_box(page).press("Control+End")
    page.keyboard.type("]}")
    page.keyboard.press("Control+Enter")
    expect_messages(page, "Hi")
    expect(page.locator("#paste-answer")).to_be_hidden()


def test_a_paste_over_the_limit_or_without_a_connection_says_so(page, settings):
    settings.PASTE_LIMIT = 1024 * 1024
    open_sandbox(page)
    paste(page, "x" * settings.PASTE_LIMIT)
    expect(page.locator("#paste-reply")).to_contain_text("takes up to 1 MB")
    page.context.set_offline(True)
    paste(page, "[]")
    expect(page.locator("#paste-reply")).to_contain_text("not answering")
    expect(paste_box(page)).to_have_value("[]")


@pytest.mark.parametrize("language", ["en", "it"])
def test_the_whole_path_fits_a_phone(new_context, language):
    page = new_context(viewport={"width": 390, "height": 800}, has_touch=True).new_page()
    page.goto(f"/{language}/sandbox/")
    expect(page.locator("body.is-ready")).to_be_visible()
    page.locator("#paste-text").tap()
    paste(page, as_log(edited_prompt()))
    expect_verdict(page, "invalid", "thinking")
    for control in ("[data-to-pane=learn]", "[data-to-pane=result]", '[data-repair="0"]', "#repaired [data-dialog]"):
        page.locator(control).tap()
        settle(page)
        assert_no_sideways_scroll(page)
        if language == "en":
            assert_accessible(page)
    expect(page.locator("[data-download]")).to_be_in_viewport()


def test_related_requests_are_compared_after_one_click_which_a_reload_keeps(page):
    later = {"messages": ["user: A rug?", "assistant: <thinking a> | Yes.", "user: Thanks."]}
    open_sandbox(page)
    paste(page, as_log(conversation(system="Sell.", messages=["user: A lamp?"], then=[later])))
    expect_verdict(page, "unknown", "thinking")
    expect(page.locator("#timeline")).to_contain_text("conversation #2")
    assert_accessible(page)
    press(page, "Yes, this is all one conversation")
    expect_verdict(page, "invalid", "thinking")
    assert_focus_kept(page)
    page.reload()
    expect_verdict(page, "invalid", "thinking")
    expect(page.locator("#repairs mark")).to_have_text("A lamp?")
    press(page, "Keep the edit, drop the thinking")
    expect_verdict(page, "accepted")
    expect_messages(page, "A rug?", "Yes.", "Thanks.")


def test_a_cut_line_is_named_and_the_rest_is_checked(page):
    first, second, third = as_log(agent_loop(3)).splitlines()
    open_sandbox(page)
    paste(page, "\n".join([first, second[:200], third]))
    expect(page.locator("#paste-reply")).to_contain_text("Line 2: The request is cut off")
    expect_selected(page, 2)
