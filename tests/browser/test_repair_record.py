"""Only a repair that the learner makes is recorded, whatever the browser has kept."""

import pytest
from playwright.sync_api import expect

from tests.browser.bench import button, settle
from tests.browser.checks import assert_accessible, assert_no_sideways_scroll
from tests.browser.lessons import take_all_help, type_repair
from tests.browser.room import edit_into
from tests.browser.studying import PHONE, browser_of
from tests.learning.support import find_part
from tests.teams.device import exercises_of, page_of
from tests.teams.support import address, make_cohort, shown
from tutorial.course import grade, load_course
from tutorial.learning.models import Attempt
from tutorial.people.models import Learner

STEP, PART = find_part("exercise")
EXERCISE = PART.exercise


def repair(page, exercise=EXERCISE):
    type_repair(page, exercise.solution.request)
    expect(page.locator(".solved")).to_be_visible()
    settle(page)


def press(page, name):
    button(page, name).click()
    settle(page)


def passes():
    return list(Attempt.objects.filter(correct=True).order_by("pk").values_list("help", flat=True))


@pytest.mark.parametrize("act", ["undo", "load", "edit"])
def test_a_solution_seen_in_private_never_becomes_an_unaided_repair(page, host, act):
    cohort = make_cohort(host)
    page.goto(STEP.url)
    take_all_help(page, EXERCISE)
    other_tab = page.context.new_page()
    other_tab.goto(address("join", cohort.code))
    other_tab.get_by_label("Your name").fill("Ada")
    button(other_tab, "Join the cohort").click()
    expect(other_tab.get_by_role("link", name="Share it instead")).to_be_visible()
    if act == "undo":
        page.reload()
        settle(page)
        press(page, "Reset")
        press(page, "Undo")
    elif act == "load":
        press(page, "Load the solution")
    else:
        request = EXERCISE.solution.request
        type_repair(page, request | {"body": request["body"] | {"max_tokens": 2048}})
        settle(page)
    expect(page.locator("[data-unrecorded]")).to_be_visible()
    assert (shown(cohort), passes()) == ([], ["shown"])
    press(page, "Reset")
    repair(page)
    assert len(shown(cohort)) == 1


def test_deleting_the_record_clears_its_drafts_and_leaves_that_of_the_sandbox(page):
    page.goto("/en/sandbox/")
    type_repair(page, {"model": "claude-opus-5-5", "messages": [{"role": "user", "content": "Keep me"}]})
    page.goto("/en/")
    repair(page, load_course().home_exercise)
    page.goto("/en/me/delete/")
    button(page, "Delete my record").click()
    page.wait_for_url("**/me/")
    page.goto("/en/")
    settle(page)
    expect(page.locator("[data-met=false]").first).to_be_visible()
    expect(button(page, "Undo")).to_have_attribute("aria-disabled", "true")
    assert not Learner.objects.exists()
    page.goto("/en/sandbox/")
    expect(page.locator("#bench-editor")).to_contain_text("Keep me")


def test_a_draft_left_on_another_device_does_not_bring_a_deleted_record_back(page):
    page.goto(STEP.url)
    repair(page)
    Learner.objects.all().delete()
    page.reload()
    settle(page)
    press(page, "Reset")
    press(page, "Undo")
    expect(page.locator("[data-unrecorded]")).to_be_visible()
    assert not Learner.objects.exists()


def test_a_second_device_opens_on_the_repair_and_can_start_over(page, new_context, live_server):
    page.goto(STEP.url)
    repair(page)
    phone = browser_of(Learner.objects.get(), new_context, live_server)
    phone.goto(STEP.url)
    expect(phone.locator(".solved")).to_be_visible()
    expect(phone.locator("#repaired")).to_contain_text("without help")
    assert_accessible(phone)
    press(phone, "Reset")
    phone.reload()
    settle(phone)
    expect(phone.locator("[data-met=false]").first).to_be_visible()
    assert passes() == ["unaided"]


def test_a_repair_made_with_help_can_be_made_again_without(page):
    page.goto(STEP.url)
    take_all_help(page, EXERCISE)
    page.get_by_role("link", name="Repair it again").click()
    page.wait_for_url("**/?again=1")
    settle(page)
    expect(page.locator(".hint-given, .solved")).to_have_count(0)
    expect(button(page, "Undo")).to_have_attribute("aria-disabled", "true")
    repair(page)
    expect(page.locator("#repaired")).to_contain_text("without help")
    assert passes() == ["shown", "unaided"]


def test_a_phone_shows_the_unmet_goal_beside_three_green_verdicts(new_context):
    exercise, request, goal = next(
        (exercise, wrong.scenario.request, next(goal for goal in result.goals if not goal.met))
        for exercise in exercises_of(load_course().lessons[0])
        for wrong in exercise.wrong_repairs
        if not (result := grade(exercise, wrong.scenario.request)).scenario.result.findings
    )
    page = new_context(**PHONE).new_page()
    page.goto(page_of(exercise))
    settle(page)
    press(page, "Build")
    type_repair(page, request)
    for pane in ("Build", "Result", "Learn"):
        press(page, pane)
        expect(page.locator("#bench-verdicts .unmet")).to_contain_text(goal.text.plain("en"))
        expect(page.locator("#bench-verdicts .unmet")).to_be_in_viewport(ratio=1)
    assert_no_sideways_scroll(page)
    assert_accessible(page)
    press(page, "Build")
    repair(page, exercise)
    expect(page.locator(".unmet")).to_have_count(0)


def repair_unheard(page):
    """Make the repair, and lose its check."""
    page.goto(STEP.url)
    settle(page)
    page.route("**/exercises/**", lambda route: route.abort())
    with page.expect_request(lambda sent: 'name="edited"\r\n\r\ntrue' in (sent.post_data or "")):
        edit_into(page, EXERCISE.solution)


@pytest.mark.parametrize("language", ["en", "it"])
def test_a_repair_whose_page_was_left_before_its_check_is_recorded_once_on_return(page, language):
    repair_unheard(page)
    page.reload()  # and once more without a connection
    expect(page.locator("#page-alert")).to_contain_text("not answering")
    page.goto("/en/rules/")
    page.unroute("**/exercises/**")
    page.goto(STEP.url.replace("/en/", f"/{language}/"))
    expect(page.locator(".solved")).to_be_visible()
    settle(page)
    assert passes() == ["unaided"]
    Attempt.objects.all().delete()
    page.reload()
    expect(page.locator("[data-unrecorded]")).to_be_visible()
    assert passes() == []


def test_an_unchecked_repair_does_not_bring_back_a_record_deleted_elsewhere(new_context, live_server):
    page = browser_of(Learner.objects.create(), new_context, live_server)
    repair_unheard(page)
    page.goto("/en/rules/")
    page.unroute("**/exercises/**")
    Learner.objects.all().delete()
    page.goto(STEP.url)
    expect(page.locator("[data-unrecorded]")).to_be_visible()
    assert not Learner.objects.exists()
