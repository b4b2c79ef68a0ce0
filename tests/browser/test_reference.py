import pytest

from tests.browser.checks import assert_accessible, assert_no_sideways_scroll
from tests.cli.samples import BEFORE_USER


@pytest.mark.parametrize(("scheme", "width", "lang"), [("light", 1440, "en"), ("dark", 390, "it")])
def test_a_pasted_error_leads_to_its_rule_on_accessible_pages(new_context, scheme, width, lang):
    page = new_context(color_scheme=scheme, viewport={"width": width, "height": 900}).new_page()
    page.goto(f"/{lang}/models/")
    assert_accessible(page)
    assert_no_sideways_scroll(page)

    page.goto(f"/{lang}/rules/")
    page.get_by_role("searchbox").fill(BEFORE_USER)
    with page.expect_navigation():
        page.keyboard.press("Enter")
    assert_accessible(page)
    page.locator(".rule-list a").first.click()
    page.wait_for_url("**/rules/system-before-user/")
    assert_accessible(page)
    assert_no_sideways_scroll(page)
