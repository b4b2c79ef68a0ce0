"""What a browser does again by itself, or a hand does twice."""

import pytest
from playwright.sync_api import expect

from tests.browser.bench import button
from tests.browser.studying import browser_of, missed_yesterday
from tests.learning.support import first_lesson
from tests.teams.support import address, enrol, make_cohort
from tutorial.learning.record import archive
from tutorial.people.invitations import first_invitation
from tutorial.people.learners import COOKIE
from tutorial.people.models import Invitation


@pytest.fixture
def caching_page(browser, browser_type, browser_type_launch_args, live_server):
    """Playwright's own browser has the back/forward cache switched off."""
    with browser_type.launch(**browser_type_launch_args, ignore_default_args=["--disable-back-forward-cache"]) as own:
        yield own.new_page(base_url=live_server.url)


@pytest.mark.parametrize("is_member", [False, True])
def test_back_never_finds_the_share_box_ticked(caching_page, live_server, host, is_member):
    page, cohort, learner = caching_page, make_cohort(host), missed_yesterday(first_lesson().questions[0])
    if is_member:
        enrol(cohort, "Ada", learner)
    page.context.add_cookies([{"name": COOKIE, "value": learner.token, "url": live_server.url}])
    page.goto(address("join", cohort.code))
    page.locator("[name=earlier]").check()
    page.evaluate("addEventListener('pageshow', () => console.log(document.querySelector('[name=earlier]').checked))")
    page.get_by_role("link", name="Reference").click()
    page.wait_for_url("**/rules/")
    # Only a page that comes back from the cache still has that listener.
    with page.expect_console_message(lambda message: message.text in ("true", "false")) as is_ticked:
        page.evaluate("history.back()")
    assert is_ticked.value.text == "false"


def double_click(page, name):
    button(page, name).evaluate("button => { button.click(); setTimeout(() => button.click(), 5); }")


def test_a_double_click_makes_one_account_one_invitation_and_one_new_password(page):
    sent = []
    page.on("request", lambda request: request.method == "POST" and sent.append(request.url))
    page.goto(f"/en/host/invitations/{first_invitation().token}/")
    page.get_by_label("User name").fill("lead")
    for box in page.locator("[type=password]").all():
        box.fill("a long passphrase")
    double_click(page, "Create the account")
    page.wait_for_url("**/host/")
    double_click(page, "Invite a host")
    page.wait_for_url("**/#invitations")
    expect(page.get_by_label("Invitation link")).to_have_count(1)
    page.goto("/en/host/password/")
    for box, password in zip(page.locator("[type=password]").all(), ["a long", "another", "another"], strict=True):
        box.fill(f"{password} passphrase")
    double_click(page, "Save the password")
    expect(page.get_by_text("Your password is changed")).to_be_visible()
    assert (len(sent), Invitation.objects.count()) == (3, 1)


def test_a_double_click_on_a_record_is_told_what_the_first_click_did(new_context, live_server):
    here, in_file, elsewhere = (missed_yesterday(question) for question in first_lesson().questions[:3])
    page, sent = browser_of(here, new_context, live_server), []
    page.on("request", lambda request: request.method == "POST" and sent.append(request.url))
    page.goto("/en/me/")
    file = {"name": "record.json.gz", "mimeType": "application/gzip", "buffer": archive.pack(in_file)}
    page.locator("[type=file]").set_input_files(file)
    double_click(page, "Import")
    page.wait_for_url("**/?done=imported&count=1")
    page.goto(f"/en/me/link/{elsewhere.token}/")
    double_click(page, "Join the two records")
    page.wait_for_url("**/?done=joined")
    double_click(page, "Replace my link…")
    page.wait_for_url("**/replace-link/")
    double_click(page, "Replace the link")
    page.wait_for_url("**/?done=replaced")
    assert len(sent) == 4
