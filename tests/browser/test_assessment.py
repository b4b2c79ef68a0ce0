from playwright.sync_api import expect

from tests.browser.checks import assert_accessible, assert_no_sideways_scroll
from tests.browser.lessons import activate, choose, type_repair
from tests.browser.studying import PHONE, click_answer, printed_pages
from tutorial.course import Question, load_course
from tutorial.learning.assessment.takes import paper


def test_a_take_survives_reloads_and_ends_in_a_result_that_prints_on_one_page(page):
    items = paper(load_course())
    page.goto("/en/assessment/")
    assert_accessible(page)
    activate(page, page.locator("[name=start]"))
    page.wait_for_url(f"**/{items[0].id}/")
    assert_accessible(page)
    choose(page, page.locator("form.task"))
    page.wait_for_url(f"**/{items[1].id}/")
    page.reload()
    expect(page.locator("[data-answered]")).to_have_count(1)

    activate(page, page.locator(".item-links a").last)
    type_repair(page, items[-1].solution.request)
    expect(page.locator("#bench-root:not(.is-checking)")).to_be_visible()
    page.wait_for_timeout(500)  # the browser stores the draft in the background
    page.reload()
    expect(page.locator("#bench-root.is-ready:not(.is-checking)")).to_be_visible()
    expect(page.locator("[data-verdict], .finding, [data-outcome]")).to_have_count(0)
    assert_accessible(page)
    activate(page, page.get_by_role("button", name="Hand in this repair"))

    expect(page.locator("[name=finish]")).to_be_hidden()
    activate(page, page.get_by_text("Finish early"))
    expect(page.get_by_text(f"{len(items) - 2} unanswered items count as wrong")).to_be_visible()
    activate(page, page.locator("[name=finish]"))
    expect(page.locator(".score strong")).to_have_text("2")
    assert_accessible(page)
    assert [printed_pages(page, size) for size in ("A4", "Letter")] == [1, 1]
    activate(page, page.locator(".recap a").last)
    expect(page.get_by_role("heading", name="Your repair")).to_be_visible()
    assert_accessible(page)


def test_every_question_can_be_answered_on_a_phone_without_javascript(new_context):
    questions = [item for item in paper(load_course()) if isinstance(item, Question)]
    page = new_context(java_script_enabled=False, **PHONE).new_page()
    page.goto("/it/assessment/")
    page.locator("[name=start]").click()
    for question in questions:
        page.wait_for_url(f"**/{question.id}/")
        assert_no_sideways_scroll(page)
        click_answer(page, question)
    page.goto("/it/assessment/")
    page.locator(".finish-early summary").click()
    page.locator("[name=finish]").click()
    expect(page.locator(".score strong")).to_have_text(str(len(questions)))
    assert_no_sideways_scroll(page)
