"""A lab in Chromium, against a real server on loopback. Exits 1 when a target is missed.

Run: python -m benchmarks.labs
"""

import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page, sync_playwright

from tests.server import running_server
from tutorial.course import Lab, load_course

LOAD_TARGET, RUN_TARGET = 5.0, 1.0  # seconds
REPEATS = 3


def seconds(act: Callable[[], object]) -> float:
    start = time.perf_counter()
    act()
    return time.perf_counter() - start


def wait_for(page: Page, selector: str) -> None:
    """At each frame. Playwright's own waits back off to half a second."""
    page.evaluate(
        "selector => new Promise(function look(done) {"
        "  document.querySelector(selector) ? done() : requestAnimationFrame(() => look(done)) })",
        selector,
    )


def new_page(browser: Browser, site: str, syntax: str) -> Page:
    """With an empty cache."""
    page = browser.new_context(base_url=site, viewport={"width": 1440, "height": 900}).new_page()
    page.add_init_script(f"localStorage.setItem('midturn.syntax', '{syntax}')")
    return page


def load(page: Page, lab: Lab) -> None:
    page.goto(f"/en/lessons/{lab.lesson}/labs/{lab.name}/", wait_until="commit")
    wait_for(page, "[data-runtime=ready]")


def run(page: Page, expected: str) -> None:
    page.keyboard.press("Control+Enter")
    wait_for(page, "#lab.has-result:not(.is-running)")
    if not page.locator(expected).count():
        sys.exit(f"{page.url} did not show {expected}")


def write(page: Page, code: str) -> None:
    page.locator("#lab-editor [contenteditable=true]").focus()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(code)


def meets_targets(browser: Browser, site: str, syntax: str) -> bool:
    labs, loads = list(load_course().labs.values()), []
    for _ in range(REPEATS):
        page = new_page(browser, site, syntax)
        loads.append(seconds(partial(load, page, labs[0])))
        page.context.close()
    print(f"{syntax}: first load {median(loads):.2f} s (target {LOAD_TARGET})")
    page, runs = new_page(browser, site, syntax), []
    for lab in labs:
        load(page, lab)
        for code, expected in ((lab.starter[syntax], ".story"), (lab.solution[syntax], ".solved")):
            write(page, code)
            runs.append(median(seconds(partial(run, page, expected)) for _ in range(REPEATS)))
        print(f"  {lab.name}: failing {runs[-2]:.2f} s, passing {runs[-1]:.2f} s (target {RUN_TARGET})")
    write(page, "while True: pass" if syntax == "python" else "while (true) {}")
    run(page, "[data-halt=overrun]")
    print(f"  ready again after an endless loop: {seconds(partial(wait_for, page, '[data-runtime=ready]')):.2f} s")
    page.context.close()
    return median(loads) < LOAD_TARGET and max(runs) < RUN_TARGET


def main() -> int:
    with tempfile.TemporaryDirectory() as folder, running_server(Path(folder)) as server, sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=["--no-proxy-server"])
        met = [meets_targets(browser, server.url, syntax) for syntax in ("python", "typescript")]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
