"""Placing an exercise's wordings, wherever exercises appear."""

from playwright.sync_api import expect

from tests.browser.bench import button, row, settle, text_box
from tests.browser.checks import assert_accessible, assert_no_sideways_scroll
from tests.browser.lessons import activate
from tests.browser.room import PHONE, join
from tests.workshops.support import go
from tutorial.builder.draft import Draft
from tutorial.course import load_course
from tutorial.learning.models import Attempt
from tutorial.workshops import rooms
from tutorial.workshops.plans import PlanStep

STORM = "mid-conversation-system-messages.storm-notice"
STORM_PAGE = "/en/lessons/mid-conversation-system-messages/repair-cache/"
KEEP_DRAFT = """async ([key, draft]) => {
    const storage = await import("/static/js/workbench/storage.js");
    await storage.load(key);  // opens the database
    await storage.save(key, { draft, unfinished: null, halfTyped: {} });
}"""


def storm():
    return load_course().items[STORM]


def repair_the_storm(page, use):
    """`use` works a control as the device would."""
    wordings = storm().wordings
    for name in ("Compare", "Put back system", "Blocks", "system"):
        use(button(page, name))
        settle(page)
    expect(page.locator("[data-own-text]")).to_contain_text("From now on, answer briefly")
    use(button(page, wordings.wrong[0].text))
    expect(page.locator("[data-mistake]")).to_have_text(wordings.wrong[0].feedback.plain("en"))
    expect(page.locator("[data-mistake]")).to_be_in_viewport()
    expect(page.locator("[data-own-text]")).to_have_count(0)
    assert_accessible(page)
    use(button(page, wordings.right[0]))
    expect(page.locator(".solved")).to_be_visible()
    expect(text_box(page)).to_have_value(wordings.right[0])
    expect(button(page, wordings.right[0])).to_have_attribute("aria-pressed", "true")


def test_a_wording_is_placed_with_the_keyboard(page):
    page.goto(STORM_PAGE)
    settle(page)
    repair_the_storm(page, lambda control: activate(page, control))
    expect(button(page, storm().wordings.right[0])).to_be_focused()
    text_box(page).fill("No deliveries today.")
    expect(page.locator("#goals [data-met=false]")).to_contain_text("Only a supplied wording")


def test_a_wording_is_placed_by_touch_in_a_repair_round(new_context, live_server, host, settings):
    settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, "room.test"]
    room = rooms.open_room(host, "Friday", [PlanStep("repair", STORM, 8)])
    phone = join(new_context, live_server, room.code, "Ada")
    go(room, "1.work")
    settle(phone)
    button(phone, "Repair the request").tap()
    repair_the_storm(phone, lambda control: control.tap())
    assert_no_sideways_scroll(phone)
    assert Attempt.objects.get().correct


def test_a_wording_fills_a_tool_result_and_stays_folded_under_a_text_that_was_there(new_context):
    page, exercise = new_context(**PHONE).new_page(), load_course().items["save-resume-release.killed-worker"]
    page.goto("/en/lessons/save-resume-release/repair-crash/")
    settle(page)
    page.locator("[data-to-pane=build]").tap()
    row(page, "messages.2").tap()
    expect(page.locator(".bench-wordings summary")).to_be_visible()
    expect(button(page, exercise.wordings.right[0])).to_have_count(0)
    page.locator("#bench-add-block").get_by_role("button", name="tool_result").tap()
    button(page, exercise.wordings.right[0]).tap()
    expect(page.locator(".solved")).to_be_visible()


def test_a_draft_of_an_earlier_version_is_one_undo_away(page):
    page.goto(STORM_PAGE)
    settle(page)
    page.evaluate(KEEP_DRAFT, [f"exercise:{STORM}:8f28b37ec5b2cf12", Draft.of([storm().solution.request]).pack()])
    page.reload()
    expect(page.locator("#bench-notice")).to_contain_text("Undo brings that draft back")
    settle(page)
    assert not Attempt.objects.exists()
    button(page, "Undo").click()
    expect(page.locator("[data-unrecorded]")).to_be_visible()
    assert not Attempt.objects.exists()
    expect(page.locator("#bench-notice")).to_be_hidden()
