"""Driving the workbench as a person would."""

import re

from playwright.sync_api import expect

from tests.notation import conversation
from tutorial.builder.draft import Draft


def open_sandbox(page, origin="", **notation):
    page.goto(origin + (Draft.of(conversation(**notation)).sandbox_url() if notation else "/en/sandbox/"))
    expect(page.locator("body.is-ready")).to_be_visible()
    settle(page)


def settle(page):
    expect(page.locator("#bench-root.is-ready:not(.is-checking)")).to_be_visible()


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def row(page, path):
    return page.locator(f'[id="bench-open-{path}"]')


def text_box(page):
    return page.get_by_role("textbox", name="text", exact=True)


def json_box(page):
    return page.get_by_role("textbox", name="The request as JSON")


def fill_json(page, text):
    """Where `fill` replaces highlighted text, Chromium itself may add an inline style, which the policy reports."""
    json_box(page).press("Control+a")
    json_box(page).press("Delete")
    page.keyboard.insert_text(text)


def tab_to(page, target, key="Tab"):
    for _ in range(80):
        if target.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press(key)
    raise AssertionError(f"{key} never reached {target}")


def expect_verdict(page, state, subject="request"):
    expect(page.locator(f"#bench-verdicts [data-verdict={subject}]")).to_have_attribute("data-state", state)


def expect_messages(page, *texts):
    expect(page.locator("li[data-item] .strip-glance")).to_have_text([re.compile(re.escape(text)) for text in texts])


def posted_draft(page, action):
    """The draft that the browser sends to be checked after `action`."""
    with page.expect_request("**/check/") as sent:
        action()
    field = re.search(r'name="draft"\r\n\r\n(.*?)\r\n--', sent.value.post_data, re.DOTALL)
    return Draft.unpack(field[1])


def hold_checks(page):
    """Keep every check waiting, until the test lets it through."""
    held = []
    page.route("**/check/", lambda route: held.append(route))
    return held


def wait_until(page, holds):
    """For what only the test can see, such as a held request. Playwright delivers events while it waits."""
    for _ in range(400):
        if holds():
            return
        page.wait_for_timeout(50)
    raise AssertionError("It did not happen in 20 seconds.")


def choose_example(page, name):
    button(page, "Examples").click()
    page.locator(f"#preset-{name}").click()


def paste(page, text):
    """Through the real clipboard, into whatever has the focus."""
    page.context.grant_permissions(["clipboard-write"])
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.keyboard.press("Control+V")
