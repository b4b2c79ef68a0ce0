import pytest
from playwright.sync_api import expect

from tests.browser.checks import assert_accessible, assert_no_sideways_scroll
from tests.browser.lessons import activate
from tests.browser.studying import PHONE, browser_of, missed_yesterday
from tests.learning.support import enrol, first_lesson


def test_a_phone_with_its_own_record_joins_by_the_private_link(new_context, live_server):
    first, second = first_lesson().questions[:2]
    learner = missed_yesterday(first)
    enrol(learner, first_lesson().slug)
    laptop = browser_of(learner, new_context, live_server)
    phone = browser_of(missed_yesterday(second), new_context, live_server, **PHONE)
    laptop.goto("/en/lessons/")
    activate(laptop, laptop.get_by_role("link", name="Your progress"))
    activate(laptop, laptop.locator(".private-link summary"))
    expect(laptop.locator("svg.qr")).to_be_visible()
    assert_accessible(laptop)

    phone.goto(laptop.locator("#private-link").input_value())
    assert_accessible(phone)
    activate(phone, phone.get_by_role("button", name="Join the two records"))
    expect(phone.locator("main .notice")).to_contain_text("now one")
    laptop.reload()
    for device in (phone, laptop):
        expect(device.locator(".lead")).to_contain_text("Answers so far: 2.")
        expect(device.locator(".membership")).to_have_count(1)
        assert_no_sideways_scroll(device)

    activate(phone, phone.get_by_role("button", name="Replace my link"))
    activate(phone, phone.get_by_role("button", name="Replace the link"))
    expect(phone.locator("main .notice")).to_contain_text("You have a new private link")
    laptop.goto(laptop.locator("#private-link").input_value())
    expect(laptop.locator("h1")).to_have_text("This private link leads to no record")


@pytest.mark.parametrize("javascript", [True, False])
def test_a_record_is_exported_deleted_and_brought_back(new_context, live_server, tmp_path, javascript):
    learner = missed_yesterday(*first_lesson().questions[:3])
    page = browser_of(learner, new_context, live_server, java_script_enabled=javascript)
    page.goto("/en/me/")
    with page.expect_download() as download:
        page.get_by_role("link", name="Export my record").press("Enter")
    file = tmp_path / download.value.suggested_filename
    download.value.save_as(file)

    page.get_by_role("link", name="Delete my record").press("Enter")
    delete = page.get_by_role("button", name="Delete my record")
    expect(delete).to_be_visible()
    if javascript:
        assert_accessible(page)
    delete.press("Enter")
    expect(page.locator("main .notice")).to_have_text("Your record has been deleted.")

    holiday = {"name": "holiday.json", "mimeType": "application/json", "buffer": b"[]"}
    for chosen, message in ((holiday, "not a Midturn record"), (file, "3 entries were imported")):
        page.locator("[type=file]").set_input_files(chosen)
        page.get_by_role("button", name="Import", exact=True).press("Enter")
        expect(page.locator("main .notice")).to_contain_text(message)
