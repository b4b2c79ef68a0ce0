"""A plan's handout and trainer's notes, on a phone and on paper."""

import pytest
from playwright.sync_api import expect

from tests.browser.checks import assert_accessible, assert_no_sideways_scroll
from tests.browser.room import sign_in
from tests.browser.studying import printed_pages
from tests.workshops.support import asking, first_lesson, repairing, walking
from tutorial.workshops.models import Plan
from tutorial.workshops.plans import PlanStep, stored_steps

CUT_OFF = """() => [...document.querySelectorAll(".printout :is(pre, .strip-glance, .strip-line)")]
    .filter((each) => each.scrollWidth > each.clientWidth + 1).map((each) => each.textContent)"""


@pytest.mark.parametrize("link", ["Handout", "Trainer’s notes"])
def test_every_kind_of_step_fits_a_phone_and_the_paper(page, host, link):
    questions = [asking(kind) for kind in ("choose", "point", "predict", "order")]
    steps = [walking(), *questions, repairing(), PlanStep("lab", first_lesson().labs[0].id, 15)]
    Plan.objects.create(host=host, title="Mine", steps=stored_steps(steps))
    sign_in(page)
    page.get_by_role("link", name="Edit", exact=True).click()
    expect(page.get_by_role("heading", name="Edit the plan")).to_be_visible()
    page.get_by_role("link", name=link).click()
    expect(page.locator(".printout > section")).to_have_count(len(steps))
    page.wait_for_load_state()
    page.set_viewport_size({"width": 390, "height": 800})
    assert_no_sideways_scroll(page)
    assert_accessible(page)
    page.set_viewport_size({"width": 688, "height": 1000})  # A4 between its margins
    page.emulate_media(media="print")
    assert page.evaluate(CUT_OFF) == []
    assert 1 < printed_pages(page, "A4") <= 2 * len(steps)
