import json
import textwrap

import pytest

from tests.rules.labelled import DECIDABLE, case_id, report_on
from tutorial.rules.catalogue import PLACEHOLDER, rules
from tutorial.rules.explain import explain, explain_variants

QUOTED = [case for case in DECIDABLE if case.get("api_said")]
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
    "no backticks": lambda error: error.replace("\\`", "").replace("`", ""),
    "smart quotes": lambda error: error.replace("'", "’").upper(),
}


@pytest.mark.parametrize("case", QUOTED, ids=case_id)
def test_the_apis_words_lead_to_a_rule_that_the_check_reports(case):
    reported = {finding.rule for finding in report_on(case).findings}
    shared_by = 3 if "signature" in case["api_said"] else 2  # that many faults can have the same words
    assert reported & set(explain(case["api_said"])[:shared_by])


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
        "The system changed, and then the tools changed too.",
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


@pytest.mark.parametrize(
    ("text", "likeliest"),
    [
        (
            "tools.3.custom.input_schema.properties: Property keys should match pattern '^[a-zA-Z0-9_.-]{1,64}$'",
            "schema-key-malformed",
        ),
        ("Property keys should match pattern", "schema-key-malformed"),
        ("input_schema does not support oneOf, allOf, or anyOf at the top level", "schema-root-union"),
        ("tools.9.custom.input_schema: JSON schema is invalid.", "schema-invalid"),
        ("tools.0.custom.input_schema.type: Field required", "missing-field"),
        ("tools.0.custom.input_schema.type: Input should be 'object'", "value-not-allowed"),
        ("tools.0.custom.input_schema: Input does not match the expected shape.", "wrong-type"),
        ("Too many strict tools (21).", "too-many-strict-tools"),
        ("Schemas contains too many optional parameters (25)", "schema-too-complex"),
        ("Schemas contains too many parameters with union types (17 parameters with", "schema-too-complex"),
        ("Schema is too complex for compilation.", "schema-too-complex"),
        ("For 'integer' type, property 'minimum' is not supported", "schema-feature-unsupported"),
        ("For 'number' type, properties maximum, minimum are not supported", "schema-feature-unsupported"),
        ("For 'array' type, 'minItems' values other than 0 or 1 are not supported", "schema-feature-unsupported"),
        ("output_format.schema: Schema type 'oneOf' is not supported", "schema-feature-unsupported"),
        ("Invalid schema: Circular reference detected in schema definitions: Node -> Node.", "schema-recursive"),
        ("At least one of the image dimensions exceed max allowed size: 8000 pixels", "image-too-large"),
        ("image exceeds 5 MB maximum: 5265748 bytes > 5242880 bytes", "image-too-large"),
        ("A maximum of 100 PDF pages may be provided.", "too-many-images"),
        ("media_type: Input should be 'image/jpeg', 'image/png', 'image/gif' or 'image/webp'", "value-not-allowed"),
        ("media_type: Input should be 'application/pdf'", "value-not-allowed"),
        ("Image does not match the provided media type image/png", "image-data-refused"),
        ("The PDF specified was not valid.", "pdf-unreadable"),
        ("all content must be type `text` if `is_error` is true", "error-result-not-text"),
        ("server_tool_use.id: String should match pattern '^srvtoolu_[a-zA-Z0-9_]+$'", "tool-id-malformed"),
        ("container_id is required when there are pending tool uses", "container-missing"),
        ("a request with a running or late result needs an entry for the wait tool", "async-result-refused"),
        ("prompt is too long: 212345 tokens > 200000 maximum", "prompt-too-long"),
        ("ValidationException: Input is too long for requested model.", "prompt-too-long"),
        ("'claude-opus-5-5' does not support tool types: computer_20251124.", "tool-type-unsupported"),
        ("The request body is not valid JSON: no low surrogate in string: line 1 column 9", "lone-surrogate"),
        ("system.0.cache_control.ephemeral.scope: Extra inputs are not permitted", "unknown-field"),
        ("messages.0.content.0.compaction.citations: Extra inputs are not permitted", "unknown-field"),
        ("compaction_nothing_to_summarize", "compaction-request-refused"),
        ("`compaction` requires anthropic-beta: compact-2026-09-04", "compaction-without-beta"),
        ('{"cache_miss_reason": {"type": "tools_changed"}}', "cache-tools-changed"),
        # The frameworks' own words.
        ("ValueError: Received multiple non-consecutive system messages.", "system-before-user"),
        (
            "ValueError: `temperature` is not supported for claude-opus-5-6 at non-default values.",
            "sampling-unsupported",
        ),
        ("AI_MissingToolResultsError: Tool result is missing for tool call toolu_1.", "tool-call-unanswered"),
        ("UserError: Cannot provide a new user prompt when the message history contains", "tool-call-unanswered"),
        ("'claude-opus-5-6' rejected a replayed thinking block: Anthropic binds each", "thinking-prefix-mismatch"),
        ("history edit invalidated replayed thinking blocks, retrying with drop_block", "thinking-prefix-mismatch"),
    ],
)
def test_an_error_about_a_limit_or_from_a_framework_names_its_rule_first(text, likeliest):
    assert explain(text)[:1] == [likeliest]


@pytest.mark.parametrize("rule", rules().values(), ids=list(rules()))
def test_each_wording_leads_to_the_remedy_for_its_own_fault(rule):
    for variant, template in rule.wordings:
        found = explain_variants("400: " + PLACEHOLDER.sub("7", template.replace("{api_path}", "top_p")))
        assert rule.id in found, template
        assert rule.remedy("en", {"variant": found[rule.id]}) == rule.remedy("en", {"variant": variant}), template
