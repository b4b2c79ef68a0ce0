import json
import textwrap

import pytest

from tests.rules.labelled import CASES, case_id, report_on
from tutorial.rules.catalogue import rules
from tutorial.rules.explain import explain

QUOTED = [case for case in CASES if case.get("api_said")]
WORDED = [rule for rule in rules().values() if rule.api_error]


def in_a_body(error):
    return {"type": "error", "error": {"type": "invalid_request_error", "message": error}, "request_id": "req_011C"}


FORMS = {
    "wrapped": lambda error: textwrap.fill(error, 40, subsequent_indent="  │ "),
    "broken mid-word": lambda error: "\r\n".join(error[start : start + 17] for start in range(0, len(error), 17)),
    "json": lambda error: "API Error: 400 " + json.dumps(in_a_body(error)),
    "json in json": lambda error: json.dumps({"log": json.dumps(in_a_body(textwrap.fill(error, 30)))}),
    "python": lambda error: f"anthropic.BadRequestError: Error code: 400 - {in_a_body(error)!r}",
    "escaped by go": lambda error: error.replace("'", "\\u0027"),
    "no backticks": lambda error: error.replace("`", ""),
    "smart quotes": lambda error: error.replace("'", "’").upper(),
}


@pytest.mark.parametrize("case", QUOTED, ids=case_id)
def test_the_apis_words_lead_to_a_rule_that_the_check_reports(case):
    reported = {finding.rule for finding in report_on(case).findings}
    assert reported & set(explain(case["api_said"])[:2])


@pytest.mark.parametrize("form", FORMS)
def test_the_form_of_a_paste_does_not_change_the_likeliest_rule(form):
    errors = {case["api_said"] for case in QUOTED}
    assert {error for error in errors if explain(FORMS[form](error))[:1] != explain(error)[:1]} == set()


@pytest.mark.parametrize("rule", WORDED, ids=lambda rule: rule.id)
def test_each_rule_is_found_from_the_error_of_its_own_example(rule):
    assert rule.id in explain(rule.api_error)


@pytest.mark.parametrize(
    ("text", "likeliest"),
    [
        ("messages.3: role 'system' must precede an 'assistant' mess…", "system-before-user"),
        ("messages.2: role 'system' must follow a 'user' message", "system-after-assistant"),
        ("messages.1: `tool_use` ids were found without", "tool-call-unanswered"),
        ("Each tool_result block must have a corresponding tool_use block in the previous", "tool-result-without-call"),
        ("The block is bound to a different conversation", "thinking-prefix-mismatch"),
        ("bound to a different conversation", "thinking-prefix-mismatch"),
        ("Invalid `signature` in `thinking` block. The block is bound to a diff", "thinking-prefix-mismatch"),
        ("messages.1.content.0: Invalid `signature` in `thinking` block", "signature-empty"),
        ("messages.3.clear_at: Extra inputs are not permitted", "clear-at-without-beta"),
        ("messages.3.output_config: Extra inputs are not permitted", "effort-without-beta"),
        ("thinking.adaptive.block_binding: Extra inputs are not permitted", "block-binding-without-beta"),
        ("thinking.disabled.block_binding: Extra inputs are not permitted", "block-binding-without-thinking"),
        ("messages.0.colour: Extra inputs are not permitted", "unknown-field"),
        ("messages.1.content.0.thinking.signature: Field required", "signature-missing"),
        ("max_tokens: Field required", "missing-field"),
        ('{"details": {"error_code": "tool_name_conflict"}}', "tool-name-conflict"),
        ("compaction_block_misplaced", "compaction-block-misplaced"),
        ("all messages must have non-empty content except for the optional final assistant", "empty-user-message"),
        ('{"error":{"type":"not_found_error","message":"model: claude-2.1"}}', "unknown-model"),
        ("Unexpected value(s) `banana-2026-01-01` for the `anthropic-beta` header.", "unknown-beta"),
    ],
)
def test_a_fragment_an_older_wording_or_a_code_names_its_rule_first(text, likeliest):
    assert explain(text)[0] == likeliest


@pytest.mark.parametrize(
    "text",
    [
        "",
        "\x00\ud800",
        "400 Bad Request",
        "The input should be short, and the range of topics wide.",
        "How do I send a system message to the model with a tool?",
        "TypeError: 'NoneType' object is not subscriptable",
        '{"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}',
        '{"type":"error","error":{"type":"authentication_error","message":"invalid x-api-key"}}',
        "This request would exceed the rate limit for your organization of 50,000 input tokens per minute.",
        "Your credit balance is too low to access the Anthropic API.",
        "Unsupported parameter: 'max_tokens' is not supported with this model.",
    ],
)
def test_unrelated_text_names_no_rule(text):
    assert explain(text) == []
