"""Whatever is posted to the sandbox gets an answer or a reason, and markup in it stays text."""

import json

import pytest

from tests.builder.conversations import AGENT, LOOP
from tests.notation import conversation
from tests.sandbox.asking import ask, drop

MARKUP = '"><img src=x>'
ODD = [f"{MARKUP}\0\ud800", 10**400, None, [MARKUP], {MARKUP: MARKUP}]
QUESTIONS = [
    ("check", {"open": "request"}),
    ("check", {"open": "tools"}),
    ("check", {"open": "messages.1"}),
    ("check", {"tab": "compare", "request": "1"}),
    ("send", {"think": "on", "call": "on"}),
    ("repair", {"request": "1"}),
    ("export", {"format": "pytest"}),
    ("export", {"format": "curl"}),
    ("share", {}),
    ("share", {"text": "true"}),
]
PLACES = [
    "headers",
    "headers.anthropic-beta",
    "body.model",
    "body.max_tokens",
    "body.system",
    "body.tools.0.name",
    "body.tools.0.input_schema",
    "body.messages.0.role",
    "body.messages.1.content",
    "body.messages.1.content.0.signature",
    "body.messages.1.content.1.id",
]


def replaced(value, keys, odd):
    if not keys:
        return odd
    copy = (value or {}).copy()
    key = int(keys[0]) if isinstance(copy, list) else keys[0]
    copy[key] = replaced(copy[key] if isinstance(copy, list) else copy.get(key), keys[1:], odd)
    return copy


def assert_answered(response):
    assert response.status_code in (200, 409, 422)
    is_json = response["Content-Type"] == "application/json"
    assert "<img" not in (response.json().get("html", "") if is_json else response.text)


@pytest.mark.parametrize("place", PLACES)
def test_an_odd_value_in_a_request_gets_an_answer_to_every_question(client, place):
    [sound] = conversation(**AGENT, messages=LOOP)
    for odd in ODD:
        for question, fields in QUESTIONS:
            assert_answered(ask(client, question, [sound, replaced(sound, place.split("."), odd)], **fields))


@pytest.mark.parametrize("question", ["check", "send", "repair", "export", "share"])
@pytest.mark.parametrize("headers", ODD, ids=lambda odd: ascii(odd)[:20])
def test_a_draft_with_headers_that_no_paste_would_give_gets_an_answer(client, question, headers):
    outline = {"platform": "claude-api", "requests": [{"headers": headers, "body": {"messages": [1]}}]}
    draft = json.dumps(outline) + '\n{"role": "user", "content": "Hi"}'
    assert_answered(ask(client, question, [], draft=draft))


@pytest.mark.parametrize("field", ["draft", "request", "open", "focus", "tab", "strict"])
def test_an_odd_form_field_gets_an_answer(client, field):
    for odd in (MARKUP, "\0", "9" * 5000, "²", "messages.²", "messages." + "9" * 5000):
        for question in ("check", "repair", "export"):
            assert_answered(ask(client, question, conversation(messages=LOOP), **{field: odd}))


def test_an_unknown_export_format_is_refused(client):
    assert ask(client, "export", conversation(messages=LOOP), format=MARKUP).status_code == 400


@pytest.mark.parametrize(
    "data",
    [b"\0", b"\0\0\0\0\0", b"\xff\xfe\0", b"\x89PNG\r\n\x1a\n\xff", b"[" * 5000, b"[NaN]", MARKUP.encode()],
    ids=lambda data: repr(data[:8]),
)
def test_a_file_that_is_no_request_gets_a_reason(client, data):
    response = drop(client, {f"{MARKUP}.json": data})
    assert response.status_code == 422
    assert "Your draft is unchanged" in response.text
    assert "<img" not in response.text
