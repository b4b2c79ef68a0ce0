import pytest
from playwright.sync_api import expect

from tests.browser.checks import assert_accessible, assert_no_sideways_scroll
from tests.browser.studying import printed_pages
from tests.cli.samples import BEFORE_USER
from tutorial.course import load_course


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
    page.locator(".hits li > a").first.click()
    page.wait_for_url("**/rules/system-before-user/")
    assert_accessible(page)
    assert_no_sideways_scroll(page)


@pytest.mark.parametrize("javascript", [True, False])
def test_a_search_leads_to_a_term_in_the_glossary(new_context, javascript):
    card = load_course().lessons[0].cards[-1]
    page = new_context(java_script_enabled=javascript).new_page()
    page.goto("/it/search/")
    expect(page.get_by_role("searchbox")).to_be_focused()
    page.keyboard.type(card.term.plain("it"))
    if not javascript:
        page.keyboard.press("Enter")
    hit = page.locator(f".hits a[href$='#{card.id}']")
    expect(hit).to_be_visible()
    if javascript:
        expect(page.get_by_role("searchbox")).to_be_focused()
        expect(page.locator("#announcer")).not_to_be_empty()
        page.wait_for_load_state("networkidle")
    hit.click()
    expect(page.locator(":target")).to_contain_text(card.definition.plain("it"))


@pytest.mark.parametrize(("lang", "width"), [("en", 1440), ("it", 390)])
def test_the_cheat_sheet_prints_on_one_page_and_the_takeaways_only_if_asked(new_context, lang, width):
    page = new_context(viewport={"width": width, "height": 900}).new_page()
    page.goto(f"/{lang}/summary/")
    assert_no_sideways_scroll(page)
    assert_accessible(page)
    for syntax in ("Python", "TypeScript"):
        page.get_by_role("radiogroup").get_by_text(syntax).click()
        assert [printed_pages(page, size) for size in ("A4", "Letter")] == [1, 1]
    page.reload()
    expect(page.locator("[data-listing=typescript]")).to_be_visible()
    page.get_by_role("checkbox").check()
    assert printed_pages(page, "A4") > 1


@pytest.mark.parametrize("javascript", [True, False])
@pytest.mark.parametrize("start", ["rules", "search"])
def test_a_long_traceback_finds_its_error_and_stays_out_of_the_address(new_context, start, javascript):
    page = new_context(java_script_enabled=javascript).new_page()
    page.goto(f"/en/{start}/")
    page.get_by_role("searchbox").focus()
    page.keyboard.insert_text('  File "/srv/shop/agent.py", line 12, in run\n' * 2000 + BEFORE_USER)
    page.keyboard.press("Enter")
    expect(page.locator(".hits li > a").first).to_have_attribute("href", "/en/rules/system-before-user/")
    assert page.url.endswith("/en/search/")
    if javascript:
        page.locator("[data-language]").click()
        expect(page.locator(".hits li > a").first).to_have_attribute("href", "/it/rules/system-before-user/")
