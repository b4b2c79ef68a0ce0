"""A member's path, wherever they meet it, and what the path page confirms."""

import re

import pytest

from tests.teams.device import Device, checks_of
from tests.teams.support import address, make_cohort, tick
from tutorial.course import load_course
from tutorial.learning.outline import lab_steps, required_steps, steps

FIRST, SECOND, THIRD, FOURTH = load_course().lessons[:4]


@pytest.fixture
def laptop(db):
    return Device()


def onward(page):
    return re.findall(r'class="button [^"]*primary[^"]*" href="(.*?)"', page.text)


def test_the_home_page_and_the_lessons_lead_along_the_path(laptop, host):
    laptop.check(checks_of(FIRST)[0])
    laptop.join(cohort := make_cohort(host, "<Payments>", [SECOND, FOURTH]))
    for place in ("/en/", "/en/lessons/"):
        page = laptop.get(place)
        assert re.search(rf'href="{address("path", cohort)}"><bdi>&lt;Payments&gt;', page.text)
        assert onward(page) == [f"/en/lessons/{SECOND.slug}/"]
    laptop.post(address("leave", cohort))
    assert "Payments" not in laptop.get("/en/").text


def test_finishing_a_lesson_says_so_and_leads_to_the_next_on_the_path(laptop, host):
    laptop.join(make_cohort(host, lessons=[SECOND, FOURTH]))
    laptop.complete(SECOND)
    page = laptop.get(lab_steps(SECOND)[-1].following)
    assert "You have finished this lesson" in page.text
    assert "1 of 2 lessons finished" in page.text
    assert onward(page) == [steps(FOURTH)[0].url]


def test_without_a_cohort_the_next_lesson_is_the_courses(laptop):
    laptop.complete(SECOND)
    page = laptop.get(lab_steps(SECOND)[-1].following)
    assert "You have finished this lesson" in page.text
    assert onward(page) == [f"/en/lessons/{THIRD.slug}/"]


def test_the_end_of_a_lesson_says_how_much_was_skipped(laptop):
    page = laptop.get(lab_steps(SECOND)[-1].following)
    assert "You have finished" not in page.text
    assert f"{len(required_steps(SECOND))} pages are still to do" in page.text
    assert f'href="/en/lessons/{THIRD.slug}/"' in page.text


def test_each_change_to_what_a_lead_sees_is_confirmed(laptop, cohort):
    def confirmation(name, form=None):
        return re.search(r'role="status">(.*?)</div>', laptop.post(address(name, cohort), form, follow=True).text, re.S)

    laptop.check(checks_of(FIRST)[0])
    laptop.join(cohort)
    offered = tick(laptop.get(address("path", cohort)))
    assert "Nothing was shared" in confirmation("share")[1]
    assert "Your lead now sees" in confirmation("share", offered)[1]
    assert "Your lead now sees" in confirmation("share", offered)[1]
    assert "private again" in confirmation("withdraw")[1]
    assert "Ada B." in confirmation("path", {"name": "Ada B."})[1]
    assert "You have left" in confirmation("leave")[1]
