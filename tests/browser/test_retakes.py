from playwright.sync_api import expect

from tests.browser.lessons import type_repair
from tests.browser.studying import click_answer
from tutorial.course import Exercise, load_course
from tutorial.learning.outline import quiz_step, steps


def test_a_second_assessment_has_new_items_and_can_be_passed_in_full(page):
    def begin():
        page.goto("/en/assessment/")
        page.locator("[name=start]").click()
        page.wait_for_url("**/assessment/*/")
        page.goto("/en/assessment/")
        links = page.locator(".item-links a").all()
        return [load_course().items[link.get_attribute("href").split("/")[-2]] for link in links]

    first = begin()
    page.locator(".finish-early summary").click()
    page.locator("[name=finish]").click()
    expect(page.locator(".score strong")).to_have_text("0")
    second = begin()
    assert len(set(second) - set(first)) == len(first)
    page.locator(".item-links a").first.click()
    for item in second:
        page.wait_for_url(f"**/{item.id}/")
        if isinstance(item, Exercise):
            type_repair(page, item.solution.request)
            expect(page.locator("#bench-root:not(.is-checking)")).to_be_visible()
            page.get_by_role("button", name="Hand in this repair").click()
        else:
            click_answer(page, item)
    page.locator("[name=finish]").click()
    expect(page.locator(".score strong")).to_have_text(str(len(second)))


def test_two_quizzes_after_the_checks_repeat_nothing(new_context):
    lesson = load_course().lesson("changing-tools")
    page = new_context(java_script_enabled=False).new_page()
    answered = []

    def answer(address):
        page.goto(address)
        answered.append(load_course().items[page.locator("[name=item]").input_value()])
        click_answer(page, answered[-1])
        expect(page.locator("[data-correct]").first).to_be_visible()

    for step in steps(lesson):
        if any(part.kind == "check" for part in step.parts):
            answer(step.url)
    for take in (1, 2):
        for _ in range(5):
            answer(f"{quiz_step(lesson).url}?take={take}")
    assert len(set(answered)) == len(answered) > 10
