import pytest
from playwright.sync_api import expect

from tests.browser.bench import button
from tests.browser.checks import assert_accessible, assert_no_sideways_scroll
from tests.browser.labs import choose, run
from tests.browser.lessons import type_repair
from tests.browser.room import sign_in
from tests.learning.support import first_lesson
from tests.learning.test_placement import sit
from tests.teams.support import address, browser_of, enrol, make_cohort
from tutorial.course import load_course
from tutorial.learning.models import LearnerGroup, Start
from tutorial.learning.outline import LabStep, short_steps


def test_the_short_path_is_walked_from_the_home_page_through_reloads_and_back(page):
    route = short_steps(first_lesson())
    page.goto("/en/")
    page.get_by_role("link", name="Start the 15-minute path").click()
    for done, step in enumerate(route):
        page.wait_for_url(f"**{step.url}")
        page.reload()
        expect(page.locator("#rail [data-done]")).to_have_count(done)
        if isinstance(step, LabStep):
            choose(page, "typescript")
            run(page, step.lab.solution["typescript"])
        elif step.task == "exercise":
            type_repair(page, step.items[0].solution.request)
        page.locator(".pager .next" if getattr(step, "task", "") == "read" else ".solved a.primary").click()
    expect(page.get_by_text("You have finished the path.")).to_be_visible()
    assert_accessible(page)
    page.go_back()
    page.wait_for_url(f"**{route[-1].url}")
    expect(page.locator("article")).to_contain_text("midturn check request.json")
    assert_accessible(page)


@pytest.mark.browser_context_args(viewport={"width": 360, "height": 740})
def test_the_placement_test_is_taken_on_a_phone_without_knowing_anything(page):
    page.goto("/en/")
    page.get_by_role("link", name="Placement test").first.click()
    assert_accessible(page)
    for place in range(1, 11):
        expect(page.locator("h1")).to_contain_text(f"{place} of 10")
        assert_no_sideways_scroll(page)
        button(page, "I don\u2019t know").click()
    expect(page.locator("[data-skip=false]")).to_have_count(len(load_course().lessons))
    assert_no_sideways_scroll(page)
    assert_accessible(page)


def test_a_long_list_of_lessons_to_skip_stays_under_the_name(page, host, visitor):
    cohort = make_cohort(host)
    LearnerGroup.objects.update(start=Start.PLACEMENT, lessons=[lesson.slug for lesson in load_course().lessons])
    cohort.refresh_from_db()
    sit(browser_of(visitor, enrol(cohort, "Ada").learner))
    sign_in(page)
    page.goto(address("grid", cohort))
    expect(page.locator("[data-placed]")).to_contain_text("1, 2, 3, 4, 5, 6, 7, 8, 9")
    assert page.locator("tbody .who").evaluate("cell => cell.scrollWidth <= cell.clientWidth")
