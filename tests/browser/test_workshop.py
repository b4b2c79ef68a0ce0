import csv
import gzip

import pytest
from django.conf import settings as site_settings
from playwright.sync_api import expect

from tests.browser.bench import button, row, settle, text_box
from tests.browser.checks import assert_accessible, assert_focus_kept, assert_no_sideways_scroll
from tests.browser.room import after_next_drawing, choose, edit_into, expect_place, expect_saved, join, send, sign_in
from tests.workshops.support import asking, at, exercise, go, repairing, route, walking
from tutorial.learning.models import Attempt
from tutorial.workshops import rehearsal, rooms
from tutorial.workshops.models import Room
from tutorial.workshops.plans import ready_made

MEASURE_SLIDE = """async (html) => {
    document.getElementById("live").innerHTML = html;
    const slide = document.querySelector(".slide-frame");
    slide.getBoundingClientRect();  // asks for its fonts
    await document.fonts.ready;
    dispatchEvent(new Event("resize"));
    return [parseFloat(getComputedStyle(slide).fontSize), slide.scrollHeight - slide.clientHeight];
}"""


@pytest.fixture(autouse=True)
def _on_the_rooms_network(settings):
    settings.ALLOWED_HOSTS = [*site_settings.ALLOWED_HOSTS, "room.test"]


def test_a_presenter_and_three_phones_go_from_the_lobby_to_the_csv(page, new_context, live_server, host):
    room = rooms.open_room(host, "Friday", [asking("choose", "before"), walking(), asking("point"), repairing()])
    console = page
    sign_in(console)
    console.get_by_role("link", name="Console").click()
    with console.expect_popup() as opened:
        console.get_by_role("link", name="Open the projector").click()
    projector = opened.value
    projector.set_viewport_size({"width": 1920, "height": 1080})
    code = projector.locator(".big-code").inner_text()
    ada, bea = (join(new_context, live_server, code, name) for name in ("Ada", "Bea"))
    expect(console.locator(".roster bdi")).to_have_text(["Ada", "Bea"])
    assert_accessible(projector)

    button(console, "Start").click()
    expect_place("1.vote1", console, projector, ada, bea)
    late = join(new_context, live_server, code, "Ada")
    expect(late.locator(".who")).to_have_text("Ada 2")
    phones = [ada, bea, late]
    half_made = choose(bea, room, right=False)
    bea.reload()
    expect(half_made).to_be_checked()
    assert_accessible(bea)
    choose(ada, room), choose(late, room, right=False)
    for phone in phones:
        send(phone)
    bea.reload()
    expect_saved(bea)
    expect(half_made).to_be_checked()
    expect(projector.locator(".count")).to_have_text("Answers 3 / 3")

    projector.keyboard.press("PageDown")
    expect_place("2.1", console, projector, *phones)
    console.keyboard.press("ArrowRight")
    expect_place("2.2", console, ada)
    console.locator(".console-outline button").nth(3).click()
    for place, marks in (("3.vote1", [True, False, False]), ("3.vote2", [True, True, False])):
        expect_place(place, console, *phones)
        for phone, right in zip(phones, marks, strict=True):
            choose(phone, room, right)
            send(phone)
        if place == "3.vote1":
            button(console, "Close the vote and discuss").click()
            expect(projector.locator(".meter")).not_to_have_count(0)
            expect(projector.locator(".bar.ok")).to_have_count(0)
            button(console, "Open the second vote").click()
    button(console, "Reveal the answer").click()
    expect(projector.locator(".bar.ok .figures")).to_have_text(["First vote 33%", "Second vote 67%"])
    expect(bea.get_by_text("You got it right.")).to_be_visible()
    for screen in (console, projector, late):
        assert_accessible(screen)
    assert_no_sideways_scroll(late)
    assert_focus_kept(console)

    button(console, "Next step").click()
    for phone in (ada, bea):
        settle(phone)
        button(phone, "Repair the request").click()
    row(bea, "messages.0").click()
    text_box(bea).fill("A draft of my own")
    edit_into(ada, exercise().solution)
    expect(ada.get_by_text("Repaired, and saved.")).to_be_visible()
    expect(console.locator("[data-count=repaired]")).to_have_text("1 / 3")
    expect(console.locator("[data-rule]").first.locator("b")).to_have_text("1")
    settle(bea)
    after_next_drawing(bea, console.locator(".rows li", has_text="Not yet met").get_by_role("button").click)
    expect(projector.get_by_text("A draft of my own").first).to_be_visible()
    expect(projector.locator("body")).not_to_contain_text("Bea")
    expect(text_box(bea)).to_have_value("A draft of my own")
    for screen in (console, bea):
        assert_accessible(screen)

    button(console, "Show the solution").click()
    expect(ada.get_by_text("One solution")).to_be_visible()
    button(console, "Next step").click()
    expect_place("5.vote2", console, *phones)
    for phone in phones:
        choose(phone, room)
        send(phone)
    button(console, "Reveal the answer").click()
    button(console, "Finish").click()
    expect(projector.locator(".leap .earlier")).to_have_text(["33%", "33%"])
    expect(projector.locator(".leap .later")).to_have_text(["100%", "67%"])
    with bea.expect_download() as progress:
        bea.get_by_role("link", name="Save my progress as a file").click()
    assert asking().item in gzip.decompress(progress.value.path().read_bytes()).decode()
    for screen in (projector, late):
        assert_accessible(screen)
    with console.expect_download() as results:
        console.get_by_role("link", name="Download the results as CSV").click()
    assert list(csv.reader(results.value.path().read_text().splitlines()))[1:] == [
        ["Ada", "0", "1", "1", "1", "1", "1"],
        ["Ada 2", "0", "0", "1", "0", "0", ""],
        ["Bea", "0", "0", "1", "0", "1", "0"],
    ]


def test_a_phone_keeps_its_order_and_retries_until_its_answer_is_acknowledged(new_context, live_server, host):
    room = rooms.open_room(host, "Friday", [asking("order")])
    go(room, "1.vote1")
    phone = join(new_context, live_server, room.code, "Ada")
    pieces = phone.locator(".pieces .strip-glance")
    first, second, *rest = pieces.all_text_contents()
    button(phone, "Move down").first.click()
    after_next_drawing(phone, lambda: rooms.change(room, is_locked=True))
    expect(pieces).to_have_text([second, first, *rest])

    phone.route("**/answer/", lambda route: route.abort())
    button(phone, "Send my answer").click()
    phone.reload()
    expect(button(phone, "Sending, not saved yet…")).to_be_visible()
    assert not Attempt.objects.exists()
    phone.unroute("**/answer/")
    expect_saved(phone)
    expect(pieces).to_have_text([second, first, *rest])
    assert Attempt.objects.count() == 1

    phone.context.set_offline(True)
    expect(phone.get_by_text("Reconnecting")).to_be_visible()
    go(room, "1.vote2")
    phone.context.set_offline(False)
    expect_place("1.vote2", phone)
    rooms.delete(room)
    expect(phone.get_by_role("heading", name="You are not in this room")).to_be_visible()


@pytest.mark.parametrize("plan", ready_made().values(), ids=ready_made())
def test_every_slide_of_a_ready_made_plan_fits_a_projector_at_28_px_or_more(page, host, visitor, monkeypatch, plan):
    monkeypatch.setattr(rehearsal, "PEOPLE", 4)
    room = rooms.open_room(host, "Friday", plan.steps, is_rehearsal=True)
    in_italian = at("projector", room).replace("/en/", "/it/")  # the longer of the two languages
    sign_in(page)
    page.set_viewport_size({"width": 1920, "height": 1080})
    page.route("**/?seen=*", lambda poll: poll.fulfill(status=204))
    page.goto(in_italian)
    presenter = visitor(host)
    for place in route(room):
        go(room, place)
        size, overflow = page.evaluate(MEASURE_SLIDE, presenter.get(in_italian, {"seen": ""}).text)
        assert (size >= 28, overflow) == (True, 0), f"{place} is set at {size} px"


def test_a_slow_double_click_and_a_held_key_each_move_one_step(page, host):
    room = rooms.open_room(host, "Friday", [walking()])
    sign_in(page)
    page.goto(at("console", room))
    button(page, "Start").click()
    expect_place("1.1", page)
    page.mouse.down(click_count=2), page.mouse.up(click_count=2)
    page.keyboard.down("ArrowRight")
    expect_place("1.2", page)
    page.keyboard.down("ArrowRight"), page.keyboard.up("ArrowRight")
    page.keyboard.press("PageUp")
    expect_place("1.1", page)
    assert Room.objects.get().version == room.version + 3


def test_a_trainer_adapts_a_plan_rehearses_it_and_removes_the_rehearsal(page, host):
    page.on("dialog", lambda dialog: dialog.accept())
    sign_in(page)
    assert_accessible(page)
    button(page, "Copy and edit").first.click()
    page.get_by_label("Speaker notes").nth(1).fill("My own note")
    page.get_by_role("button", name="Remove").first.click()
    expect(page.get_by_label("Speaker notes").first).to_have_value("My own note")
    assert_accessible(page)
    button(page, "Rehearse").click()
    button(page, "Remove Simulated 01").click()
    expect(page.get_by_role("heading", name="23 people")).to_be_visible()
    button(page, "Start").click()
    expect(page.get_by_text("My own note")).to_be_visible()
    expect(page.locator("[data-count=answers]")).to_have_text("23 / 23")
    page.get_by_role("link", name="Workshops").click()
    button(page, "Delete the room").click()
    expect(page.get_by_role("heading", name="Your rooms")).to_have_count(0)
    assert not Attempt.objects.exists()
