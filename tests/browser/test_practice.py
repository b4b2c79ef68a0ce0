import subprocess
import sys
from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from tests.browser.bench import button, expect_messages, expect_verdict, open_sandbox, row, settle
from tests.browser.checks import assert_accessible, assert_focus_kept, assert_no_sideways_scroll
from tests.practice.agents import continued, opening
from tutorial.practice.models import Call, Endpoint


def get_url(page):
    page.goto("/en/sandbox/?practice")
    settle(page)
    expect(page.locator("#practice")).to_contain_text("for up to 24 hours")
    button(page, "Get a base URL").click()
    expect(page.locator("#practice-url")).to_be_focused()
    return page.input_value("#practice-url")


def call(page, url, body):
    return page.request.post(f"{url}/v1/messages", data=body).json()


def expect_requests(page, count):
    # The example on which the sandbox opens has two requests as well.
    expect(page.locator("#bench-editor")).to_contain_text("Use read_file")
    expect(page.locator(".timeline > li")).to_have_count(count)
    settle(page)


def open_panel(page):
    page.locator("[data-dialog=practice]").click()


def test_calls_appear_live_also_after_a_reload_and_clearing_deletes_them(page):
    url = get_url(page)
    second = continued(opening(), call(page, url, opening())["content"])
    expect_requests(page, 1)
    page.goto("/en/sandbox/")
    call(page, url, second)
    call(page, url, second | {"system": "Be brief."})
    expect_requests(page, 3)
    expect_verdict(page, "invalid", "thinking")

    open_panel(page)
    expect(page.locator("#practice-calls li").last).to_contain_text("Thinking block invalid because its prefix changed")
    assert_accessible(page)
    button(page, "Clear the calls").click()
    expect(page.locator("#practice-status")).to_contain_text("The calls are deleted")
    expect(page.locator("#bench-root")).not_to_contain_text("Use read_file")
    assert Call.objects.count() == 0


def test_the_timeline_follows_the_latest_call_past_an_earlier_fault(page):
    url = get_url(page)
    call(page, url, opening() | {"max_tokens": -1})
    call(page, url, opening())
    expect_requests(page, 2)
    expect_verdict(page, "accepted")


def test_a_call_waits_rather_than_overwrite_an_edit(page):
    url = get_url(page)
    second = continued(opening(), call(page, url, opening())["content"])
    call(page, url, second)
    expect_requests(page, 2)
    button(page, "Delete messages.2").click()
    expect_verdict(page, "rejected")

    call(page, url, second)
    expect(page.locator("[data-dialog=practice]")).to_have_attribute("data-calls-waiting", "3")
    expect_requests(page, 2)
    open_panel(page)
    button(page, "Show the calls").click()
    expect_requests(page, 3)
    assert_focus_kept(page)


def test_the_python_snippet_runs_as_shown(page, live_server, monkeypatch):
    monkeypatch.setenv("no_proxy", "localhost")
    assert get_url(page).startswith(live_server.url)
    snippet = page.text_content("#practice-code-1")
    assert f'base_url="{live_server.url}/' in snippet
    assert "[Simulated reply]" in subprocess.check_output([sys.executable, "-c", snippet], text=True)


def test_an_expired_url_is_given_up_with_a_word(page):
    get_url(page)
    Endpoint.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    expect(page.locator("#practice-problem")).to_contain_text("has expired")
    expect(button(page, "Get a base URL")).to_be_visible()


@pytest.mark.parametrize("lang", ["en", "it"])
def test_the_lab_is_accessible_on_a_phone(new_context, lang):
    page = new_context(viewport={"width": 390, "height": 844}).new_page()
    page.goto(f"/{lang}/lab/")
    for summary in page.locator(".lab summary").all():
        summary.click()
    assert_no_sideways_scroll(page)
    assert_accessible(page)


def test_a_refused_call_is_shown_as_rejected_with_its_cause(page):
    url = get_url(page)
    second = continued(opening(), call(page, url, opening())["content"])
    second["messages"][1]["content"][0]["signature"] += "x"
    assert call(page, url, second)["type"] == "error"
    expect_requests(page, 2)
    expect_verdict(page, "rejected")
    expect(page.locator("#timeline-1")).to_contain_text("rejected")
    expect(page.locator(".finding").first).to_contain_text("Invalid `signature`")


def with_a_misplaced_message(body):
    return body | {"messages": [*body["messages"][:2], {"role": "system", "content": "Be brief."}, body["messages"][2]]}


@pytest.mark.parametrize("then", ["nothing", "undo", "reload"])
def test_the_timeline_goes_on_following_after_a_repair(page, then):
    url = get_url(page)
    second = continued(opening(), call(page, url, opening())["content"])
    call(page, url, with_a_misplaced_message(second))
    expect_requests(page, 2)
    page.locator("[data-repair]").first.click()
    expect_verdict(page, "accepted")
    if then == "undo":
        button(page, "Undo the repair").click()
    elif then == "reload":
        page.goto("/en/sandbox/")
    call(page, url, second)
    expect_requests(page, 3)
    expect(page.locator("#timeline-1")).to_contain_text("rejected")  # as it was sent
    if then != "undo":
        button(page, "Undo").click()
        expect_requests(page, 2)
        expect_verdict(page, "accepted")


def test_the_timeline_says_when_it_has_stopped_following_and_can_go_on(page):
    url = get_url(page)
    call(page, url, opening())
    expect_requests(page, 1)
    expect(page.locator("#calls-waiting")).to_be_hidden()
    row(page, "request").click()
    page.get_by_label("max_tokens").fill("12x")
    call(page, url, opening())
    expect(page.locator("[data-dialog=practice]")).to_have_attribute("data-calls-waiting", "2")
    expect(page.get_by_label("max_tokens")).to_have_value("12x")
    expect(page.locator("#calls-waiting")).to_contain_text("not following your agent")
    assert_accessible(page)
    button(page, "Follow the calls").click()
    expect_requests(page, 2)
    expect(page.locator("#calls-waiting")).to_be_hidden()
    assert_focus_kept(page)


@pytest.mark.parametrize("words", [1, 220_000], ids=["short", "long"])
def test_one_undo_brings_back_the_draft_after_more_calls_and_a_reload(page, words):
    open_sandbox(page, messages=["user: Mine" + " long" * words])
    url = get_url(page)
    call(page, url, opening())
    button(page, "Show the calls").click()
    for count in (2, 3):
        call(page, url, opening())
        expect_requests(page, count)
    page.goto("/en/sandbox/")
    expect_requests(page, 3)
    button(page, "Undo").click()
    expect_messages(page, "Mine")


def test_a_long_draft_outlasts_a_repair_of_the_calls_and_a_reload(page):
    open_sandbox(page, messages=["user: Mine" + " long" * 220_000])
    url = get_url(page)
    call(page, url, with_a_misplaced_message(continued(opening(), call(page, url, opening())["content"])))
    expect(page.locator("#practice-status")).to_contain_text("Calls kept: 2")
    button(page, "Show the calls").click()
    expect_requests(page, 2)
    page.locator("[data-repair]").first.click()
    expect_verdict(page, "accepted")
    page.goto("/en/sandbox/")
    settle(page)
    button(page, "Undo").click()
    button(page, "Undo").click()
    expect_messages(page, "Mine")
