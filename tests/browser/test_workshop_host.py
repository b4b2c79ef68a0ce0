"""The plan editor and the console under Back, double clicks and the space bar."""

import pytest
from playwright.sync_api import expect

from tests.browser.bench import button, tab_to
from tests.browser.checks import assert_accessible, assert_no_sideways_scroll
from tests.browser.room import expect_place, sign_in
from tests.workshops.support import at, go
from tutorial.workshops import rooms
from tutorial.workshops.models import Plan, Room
from tutorial.workshops.plans import PlanStep, read_steps, stored_steps

MEASURE_POINTS = """async () => {
    await document.fonts.ready;
    dispatchEvent(new Event("resize"));
    const slide = document.querySelector(".slide-frame");
    const size = parseFloat(getComputedStyle(slide.querySelector(".points")).fontSize);
    return slide.scrollHeight > slide.clientHeight ? "cut" : size < 28 ? "small" : "";
}"""


def slides(*titles):
    return [PlanStep("talk", title={"en": title}, notes={"en": f"On {title}"}) for title in titles]


def edit(page, host, steps):
    plan = Plan.objects.create(host=host, title="Mine", steps=stored_steps(steps))
    sign_in(page)
    page.get_by_role("link", name="Edit", exact=True).click()
    expect(page.get_by_role("heading", name="Edit the plan")).to_be_visible()
    return plan


def stored_notes():
    return {step.said("title"): step.said("notes") for step in read_steps(Plan.objects.get().steps)}


def test_back_in_the_editor_leaves_notes_on_their_own_step(page, host):
    edit(page, host, slides("A", "B"))
    page.get_by_label("Speaker notes").first.fill("More on A")
    button(page, "Move down: A").click()
    expect(page.get_by_label("Heading").first).to_have_value("B")
    page.go_back()
    with page.expect_navigation():
        button(page, "Save").click()
    assert stored_notes() == {"A": "More on A", "B": "On B"}


def test_a_slow_double_click_in_the_editor_removes_one_step(page, host):
    edit(page, host, slides("A", "B", "C"))
    button(page, "Remove: A").click()
    expect(page.get_by_label("Heading")).to_have_count(2)
    page.wait_for_load_state()
    button(page, "Remove: B").hover()
    page.mouse.down(click_count=2), page.mouse.up(click_count=2)
    with page.expect_navigation():
        button(page, "Save").click()
    assert list(stored_notes()) == ["B", "C"]


def test_leaving_a_version_that_was_refused_asks_first(page, host):
    edit(page, host, slides("A"))
    Plan.objects.update(revision=2)
    page.get_by_label("Speaker notes").fill("Typed in the old tab")
    button(page, "Save").click()
    expect(page.get_by_role("alert").filter(has_text="Not saved")).to_be_visible()
    page.wait_for_load_state()
    page.on("dialog", lambda dialog: dialog.dismiss())
    with page.expect_event("dialog", timeout=5000):
        page.get_by_role("link", name="Italiano").click(no_wait_after=True)
    expect(page.get_by_label("Speaker notes")).to_have_value("Typed in the old tab")


@pytest.mark.parametrize("name", ["Copy and edit", "New plan"])
def test_a_button_pressed_twice_makes_one_plan_until_the_page_is_visited_again(page, host, name):
    sign_in(page)
    page.wait_for_load_state()
    # The server acts on each press, and the browser stays on the page as it does while it waits.
    page.route("**/plans/**", lambda route: (route.fetch(max_redirects=0), route.fulfill(status=204)))

    def press():
        with page.expect_response("**/plans/**"):
            button(page, name).first.click(no_wait_after=True)

    press(), press()
    assert Plan.objects.count() == 1
    page.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', {persisted: true}))")  # Back, from the cache
    press()
    assert Plan.objects.count() == 2


def test_the_editor_flags_a_slide_as_the_projector_would_set_it(page, host):
    edit(page, host, slides("A"))
    page.set_viewport_size({"width": 390, "height": 844})
    projector, found = page.context.new_page(), []
    projector.set_viewport_size({"width": 1920, "height": 1080})
    for count in (30, 11, 12, 13, 17, 18, 3):
        text = "\n".join(["A point about `system` and <b>"] * count)
        room = rooms.open_room(host, "Friday", [PlanStep("talk", title={"en": "A"}, text={"en": text})])
        go(room, "1")
        projector.goto(at("projector", room))
        found.append(fault := projector.evaluate(MEASURE_POINTS))
        page.get_by_label("Points, one to a line").fill(text)
        expect(page.locator("[data-misfit]:visible")).to_have_count(int(bool(fault)))
        expect(page.locator(f'[data-misfit="{fault}"]:visible')).to_have_count(int(bool(fault)))
    assert set(found) == {"", "small", "cut"}
    assert_no_sideways_scroll(page)


def test_a_saved_slide_that_will_not_fit_is_flagged_when_the_editor_opens(page, host):
    edit(page, host, [*slides("A"), PlanStep("talk", text={"en": "A point\n" * 40})])
    expect(page.locator("#step-1").get_by_text("will not fit")).to_be_visible()
    expect(page.locator("#step-0 [data-misfit]:visible")).to_have_count(0)
    assert_accessible(page)


def test_space_moves_on_after_any_click_and_presses_a_button_reached_by_tab(page, host):
    room = rooms.open_room(host, "Friday", slides(*"ABCDEFG"))
    sign_in(page)
    page.goto(at("console", room))
    for control, place in [
        (page.locator("#lock"), 1),
        (button(page, "Switch between light and dark"), 2),
        (button(page, "Copy the link"), 3),
    ]:
        control.click()
        page.keyboard.press("Space")
        expect_place(f"{place}.show", page)
    for control, place in [(page.locator("#go-back"), 2), (page.locator(".console-outline button").nth(5), 5)]:
        control.click()
        expect_place(f"{place}.show", page)
        page.keyboard.press("Space")
        expect_place(f"{place + 1}.show", page)
    assert Room.objects.get().is_locked
    tab_to(page, page.locator("#lock"))
    page.keyboard.press("Space")
    expect(button(page, "Lock the room")).to_be_visible()
    assert Room.objects.get().place == "6.show"
