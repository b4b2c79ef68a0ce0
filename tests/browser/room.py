"""Driving a workshop as its people would."""

from django.conf import settings
from playwright.sync_api import expect

from tests.browser.bench import button
from tests.learning.support import tokens_for
from tutorial.builder.draft import Draft
from tutorial.workshops.states import RoomState

PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}


def sign_in(page):
    page.goto("/en/host/workshops/")
    page.get_by_label("User name").fill("lead")
    page.get_by_label("Password").fill("a long passphrase")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Ready-made plans")).to_be_visible()


def join(new_context, live_server, code, nickname):
    """A phone on plain HTTP, as it is when the server is a laptop."""
    phone = new_context(**PHONE).new_page()
    phone.goto(f"http://room.test:{live_server.thread.port}/join")
    assert phone.evaluate("[isSecureContext, 'clipboard' in navigator, 'randomUUID' in crypto]") == [False] * 3
    phone.get_by_label("The code on the screen").fill(code.lower())
    button(phone, "Continue").click()
    phone.get_by_label("Nickname").fill(nickname)
    button(phone, "Join the room").click()
    expect(phone.locator(".who")).to_contain_text(nickname)
    phone.wait_for_load_state()  # its scripts too, before a test takes it offline
    return phone


def expect_place(place, *pages):
    for page in pages:
        expect(page.locator(f'[data-place="{place}"], [data-moment^="{place} "]')).to_be_attached()


def choose(phone, room, right=True):
    """Make a choice without sending it, and return its radio."""
    room.refresh_from_db()
    (token,) = tokens_for(RoomState(room).content, room.seed, right)
    radio = phone.locator(f'[type=radio][value="{token}"]')
    radio.check()
    return radio


def send(phone):
    button(phone, "Send my answer").click()
    expect_saved(phone)


def expect_saved(phone):
    expect(phone.get_by_text("Your answer is saved.")).to_be_visible()


def after_next_drawing(phone, action):
    """Do something that makes the server send the phone its stage again, and wait until the phone has dealt with it."""
    with phone.expect_response(lambda response: "/pulse/" in response.url and response.status == 200):
        action()
    with phone.expect_response("**/pulse/*"):
        pass


def edit_into(phone, scenario):
    """Replace the draft in one edit."""
    session = f"{settings.STATIC_URL}js/workbench/session.js"
    draft = Draft.of([scenario.request]).pack()
    phone.evaluate("async ([from, draft]) => (await import(from)).replace(draft)", [session, draft])
