import subprocess
import sys
from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from tests.browser.bench import button, expect_verdict, settle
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
    expect(page.locator("#practice-calls li").last).to_contain_text("A thinking block is bound to what came before it")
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
