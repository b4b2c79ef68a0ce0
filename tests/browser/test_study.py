"""Review and drills."""

import pytest
from playwright.sync_api import expect

from tests.browser.checks import assert_accessible, assert_no_sideways_scroll
from tests.browser.lessons import activate, answer, tab_to
from tests.browser.studying import PHONE, browser_of, click_answer, missed_yesterday
from tests.learning.support import first_lesson
from tutorial.course.drills import drill
from tutorial.people.models import Learner


def drill_on(page, form):
    seed = int(page.locator("[name=seed]").input_value())
    return drill(form, seed).question, seed


def test_what_is_due_is_reviewed_from_the_home_page_with_the_keyboard(new_context, live_server):
    card, question = first_lesson().cards[0], first_lesson().questions[0]
    page = browser_of(missed_yesterday(card, question), new_context, live_server)
    page.goto("/en/")
    activate(page, page.get_by_role("link", name="2 items are due for review"))
    expect(page.locator(".card-back")).to_be_hidden()
    assert_accessible(page)
    tab_to(page, page.locator("[data-flip]"))
    page.keyboard.press("Space")
    expect(page.locator(".card-back")).to_be_visible()
    page.keyboard.press("2")
    expect(page.locator(".ask")).to_be_focused()
    assert answer(page, page.locator("#review")) is question
    assert_accessible(page)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="That is all for today")).to_be_focused()
    assert_accessible(page)


def test_review_works_without_javascript(new_context, live_server):
    card, question = first_lesson().cards[0], first_lesson().questions[0]
    page = browser_of(missed_yesterday(card, question), new_context, live_server, java_script_enabled=False)
    page.goto("/en/review/")
    page.locator("[value=known]").click()
    click_answer(page, question)
    expect(page.locator(".question")).to_have_attribute("data-correct", "true")
    page.locator(".onward").click()
    expect(page.locator(".rest")).to_contain_text("That is all for today")


@pytest.mark.parametrize(("form", "options"), [("predict", {}), ("find", PHONE)], ids=["predict", "find-on-a-phone"])
def test_drills_follow_one_another_with_the_keyboard(new_context, live_server, form, options):
    page = browser_of(Learner.objects.create(), new_context, live_server, **options)
    page.goto(f"/it/drills/?form={form}")
    assert_accessible(page)
    for right in (False, True):
        answer(page, page.locator("#drill"), right, drill_on(page, form))
        assert_no_sideways_scroll(page)
        if not right:
            assert_accessible(page)
        page.keyboard.press("Enter")
        expect(page.locator(".ask")).to_be_focused()
    expect(page.locator(".beads > .fail + .ok")).to_have_count(1)


@pytest.mark.parametrize("form", ["predict", "find"])
def test_a_drill_works_without_javascript(new_context, form):
    page = new_context(java_script_enabled=False).new_page()
    page.goto("/en/drills/")
    page.get_by_label("Task").select_option(form)
    page.get_by_role("button", name="Switch").click()
    click_answer(page, drill_on(page, form)[0])
    expect(page.locator(".question")).to_have_attribute("data-correct", "true")
    page.locator(".onward").click()
    expect(page.locator(".task-head")).to_contain_text("Drill 2")


def test_the_header_and_the_tabs_fit_a_phone_in_italian(new_context):
    page = new_context(**PHONE).new_page()
    for address in ("review", "glossary"):
        page.goto(f"/it/{address}/", wait_until="networkidle")
        for bar in page.locator(".site-header nav, nav.tabs").all():
            assert bar.evaluate("bar => bar.scrollWidth <= bar.clientWidth")
        assert_no_sideways_scroll(page)
        assert_accessible(page)


def test_a_missed_wording_is_reviewed_with_the_keyboard(new_context, live_server):
    pairs = first_lesson().framing[:2]
    page = browser_of(missed_yesterday(*pairs), new_context, live_server)
    page.goto("/en/review/")
    assert_accessible(page)
    for pair in pairs:
        expect(page.locator("[name=item]")).to_have_value(pair.id)
        page.keyboard.press(str(pair.sides(int(page.locator("[name=seed]").input_value())).index(pair.stronger) + 1))
        expect(page.locator("tbody:focus .outcome.ok")).to_be_visible()
        assert_accessible(page)
        page.keyboard.press("Enter")
    expect(page.get_by_text("That is all for today")).to_be_visible()
