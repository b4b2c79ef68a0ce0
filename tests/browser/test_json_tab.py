"""The JSON tab takes what people paste and type, which is often not strict JSON."""

import json

from playwright.sync_api import expect

from tests.browser.bench import button, expect_messages, expect_verdict, json_box, open_sandbox, paste, settle
from tests.notation import conversation
from tests.sandbox.asking import agent_loop
from tutorial.formats.write import to_python


def select_all(page):
    button(page, "JSON").click()
    json_box(page).press("Control+A")


def test_code_replaces_the_selected_request_and_a_log_replaces_all(page):
    open_sandbox(page, messages=["user: One"], then=[{}])
    select_all(page)
    paste(page, to_python(conversation(messages=["system: First"])[0]))
    expect_verdict(page, "rejected")
    expect(page.locator(".timeline [aria-current]")).to_contain_text("Request 2")
    expect(json_box(page)).not_to_contain_text("import anthropic")
    select_all(page)
    paste(page, json.dumps(agent_loop(3)))
    expect(page.locator(".timeline [aria-current]")).to_contain_text("Request 3")
    expect_verdict(page, "valid", "thinking")


def test_pasted_arguments_of_the_sdk_are_refused_only_beside_headers(page):
    open_sandbox(page)
    select_all(page)
    arguments = conversation(messages=["user: Hello"])[0]["body"] | {"timeout": 30}
    paste(page, json.dumps({"headers": None, "body": arguments}))
    expect_verdict(page, "rejected")
    select_all(page)
    paste(page, json.dumps(arguments))
    expect_verdict(page, "accepted")


def test_a_typed_literal_is_checked_and_left_as_typed(page):
    literal = "[{role: 'system', content: 'First'},] // mine"
    open_sandbox(page, messages=["user: One"])
    select_all(page)
    page.keyboard.insert_text(literal)
    expect(page.locator(".finding").first).to_have_attribute("data-rule", "system-first")
    expect(json_box(page)).to_have_text(literal)
    expect(page.get_by_text("Not valid JSON yet, near")).to_be_hidden()
    button(page, "Blocks").click()
    expect(page.locator("#bench-request")).to_contain_text("claude-")


def test_a_page_other_than_the_sandbox_takes_a_python_list_and_declines_a_log(page):
    page.goto("/en/lessons/changing-tools/repair-mcp/")
    settle(page)
    select_all(page)
    paste(page, json.dumps(agent_loop(3)))
    expect(page.get_by_text("This tab holds one request")).to_be_visible()
    select_all(page)
    paste(page, "messages = [{'role': 'user', 'content': 'From Python'}]")
    expect(json_box(page)).to_contain_text('"name": "read_file"')  # a list replaces only the messages
    button(page, "Blocks").click()
    expect_messages(page, "From Python")
