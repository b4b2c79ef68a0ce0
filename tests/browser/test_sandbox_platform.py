"""The platform goes with a request: into its model id, into an export, and back with a paste."""

import pytest
from playwright.sync_api import expect

from tests.browser.bench import (
    button,
    expect_messages,
    expect_verdict,
    hold_checks,
    json_box,
    open_sandbox,
    paste,
    posted_draft,
    settle,
)
from tests.notation import conversation
from tests.sandbox.asking import as_log
from tutorial.formats.write import to_curl, to_json, to_python


def choose(page, platform):
    draft = posted_draft(page, lambda: page.get_by_label("Platform").select_option(f'"{platform}"'))
    assert draft.platform == platform
    return [request["body"]["model"] for request in draft.requests]


def test_changing_platform_respells_every_known_model_as_one_step_to_undo(page):
    open_sandbox(page, model="claude-opus-5-5", then=[{"model": "claude-fable-5-2"}, {"model": "our-deployment"}])
    plain = ["claude-opus-5-5", "claude-fable-5-2", "our-deployment"]
    assert choose(page, "bedrock") == [f"global.anthropic.{plain[0]}", f"global.anthropic.{plain[1]}", plain[2]]
    draft = posted_draft(page, button(page, "Undo").click)
    assert (draft.platform, [request["body"]["model"] for request in draft.requests]) == ("claude-api", plain)

    settle(page)
    hold_checks(page)  # as when arrow keys run through the list
    choose(page, "bedrock")
    assert choose(page, "vertex") == plain


def test_an_id_that_is_already_the_new_platforms_stays_as_it_is(page):
    open_sandbox(page, model="eu.anthropic.claude-opus-5-5")
    expect_verdict(page, "uncertain")
    assert choose(page, "bedrock") == ["eu.anthropic.claude-opus-5-5"]
    expect_verdict(page, "accepted")
    assert choose(page, "claude-api") == ["claude-opus-5-5"]


def test_a_paste_selects_the_platform_that_it_names_and_otherwise_keeps_the_selected_one(page):
    open_sandbox(page)
    for text, name in [
        (to_python(conversation(platform="bedrock")[0], platform="bedrock"), "Amazon Bedrock"),
        (to_curl(conversation()[0]), "Claude API"),
        (to_json(conversation()[0], platform="foundry"), "Microsoft Foundry"),
        (to_json(conversation(messages=["user: Last"])[0]), "Microsoft Foundry"),
    ]:
        with page.expect_request("**/check/"):
            paste(page, text)
        expect(page.locator("#bench-platform option:checked")).to_have_text(name)
        expect(page.locator("#paste-status")).to_contain_text(name)


def test_a_log_that_went_to_several_platforms_says_so(page):
    open_sandbox(page)
    paste(page, as_log([conversation()[0] | {"platform": name} for name in ("foundry", "vertex")]))
    expect(page.locator("#paste-status")).to_contain_text("more than one platform")


@pytest.mark.parametrize("write", [to_json, to_python])
def test_an_export_pasted_into_the_json_tab_brings_its_platform(page, write):
    open_sandbox(page, messages=["user: One"])
    button(page, "JSON").click()
    json_box(page).press("Control+A")
    paste(page, write(conversation(platform="bedrock", messages=["user: Two"])[0], platform="bedrock"))
    expect(page.locator("#bench-platform option:checked")).to_have_text("Amazon Bedrock")
    button(page, "Blocks").click()
    expect_messages(page, "Two")
    expect_verdict(page, "accepted")
