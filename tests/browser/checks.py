"""What every screen must hold to."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

# A loaded machine is slow, and a test that passes never waits this long.
expect.set_options(timeout=15_000)


def assert_accessible(page):
    """axe finds nothing in either theme."""
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        results = Axe().run(page)
        assert results.violations_count == 0, f"{page.url} ({scheme}):\n{results.generate_report()}"


def assert_focus_kept(page):
    expect(page.locator(":focus")).not_to_have_count(0)


def assert_no_sideways_scroll(page):
    assert page.evaluate("document.documentElement.scrollWidth - innerWidth") <= 0, page.url
