"""Working in a lab's editor."""

from playwright.sync_api import expect

from tests.learning.labs import page_of

SLOW = 90_000  # ms for Python to start on a loaded machine


def editor(page):
    return page.locator("#lab-editor [contenteditable=true]")


def open_lab(page, syntax, address=None):
    page.goto(address or page_of())
    choose(page, syntax)


def choose(page, syntax):
    expect(page.locator("#lab.is-ready")).to_be_visible()
    page.locator(f"[data-to-language={syntax}]").click()


def code_in(page):
    """The editor draws only the lines in sight, so this reads what Download would send."""
    expect(page.locator("#lab.is-ready")).to_be_visible()
    return page.evaluate("new FormData(document.getElementById('lab-download')).get('code')")


def paste(page, code):
    editor(page).focus()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(code)


def type_code(page, code):
    """Key by key, replacing the indentation that the editor offers."""
    editor(page).focus()
    page.keyboard.press("Control+a")
    for line in code.splitlines():
        page.keyboard.type(line)
        page.keyboard.press("Enter")
        page.keyboard.press("Shift+Home")
        page.keyboard.press("Delete")


def run(page, code=None):
    if code is not None:
        paste(page, code)
    expect(page.locator("#lab")).to_have_attribute("data-runtime", "ready", timeout=SLOW)
    page.keyboard.press("Control+Enter")
    expect(page.locator("#lab.has-result:not(.is-running)")).to_be_attached(timeout=SLOW)
