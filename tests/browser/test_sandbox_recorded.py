"""A recorded log in the sandbox: dropped as a folder, compared with the prediction, and then edited."""

import gzip
import json

from playwright.sync_api import expect

from tests.browser.bench import button, expect_verdict, open_sandbox, settle
from tests.browser.checks import assert_accessible
from tests.recordings import OVERRULED


def drop_path(page, path):
    """Only the browser itself can make a drop that holds a folder."""
    browser = page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        browser.send("Input.dispatchDragEvent", {"type": kind, "x": 300, "y": 300, "data": data})


def test_a_dropped_folder_shows_its_record_until_the_draft_changes(page, tmp_path):
    (tmp_path / "later").mkdir()
    (tmp_path / "9.json").write_text(json.dumps(OVERRULED[0]))
    (tmp_path / "later" / "10.json.gz").write_bytes(gzip.compress(json.dumps(OVERRULED[1]).encode()))
    (tmp_path / "settings.json").write_text("{}")
    (tmp_path / "photo.png").write_bytes(b"\x89PNG")
    open_sandbox(page)
    drop_path(page, tmp_path)
    expect(page.locator("#record")).to_contain_text("Verdicts that agree with the record: 1 of 2.")
    expect(page.locator("#timeline-1")).to_contain_text("recorded: 200, not as predicted")
    expect_verdict(page, "accepted")
    assert_accessible(page)

    page.locator("#timeline-0").click()
    settle(page)
    button(page, "Duplicate request 1").click()
    page.locator("#timeline-2").click()
    expect(page.locator("#record")).to_contain_text("The draft has changed since request 3 was recorded")
    expect_verdict(page, "rejected")
