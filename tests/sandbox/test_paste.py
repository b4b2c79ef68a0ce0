import io
import json

import pytest

from tests.builder.conversations import elements
from tests.sandbox.asking import agent_loop, as_log, drop, edited_prompt, paste
from tutorial.builder.draft import MOST_REQUESTS, Draft
from tutorial.formats.write import to_curl, to_json, to_python, to_typescript
from tutorial.rules import check
from tutorial.rules.catalogue import rules


@pytest.mark.parametrize("write", [to_json, to_python, to_typescript, to_curl])
def test_a_request_is_read_from_any_form_in_which_it_is_exported(client, write):
    request = edited_prompt()[-1]
    response = paste(client, write(request))
    assert [each["body"] for each in Draft.unpack(response.text).requests] == [request["body"]]
    assert "no-store" in response["Cache-Control"]


def test_files_are_one_conversation_whatever_their_encodings(client):
    requests = agent_loop(150)
    encodings = ["utf-16", "utf-8-sig", "utf-8"] * 50
    files = {f"{at}.json": json.dumps(each).encode(encodings[at]) for at, each in enumerate(requests)}
    assert Draft.unpack(drop(client, files).text).requests == requests


def test_a_credential_header_is_not_sent_back(client):
    text = json.dumps({"headers": {"x-api-key": "sk-ant-secret"}, "body": edited_prompt()[0]["body"]})
    assert "sk-ant-secret" not in paste(client, text).text


def test_an_unreadable_file_is_named_with_its_line(client):
    response = drop(client, {"1.json": as_log(agent_loop(1)).encode(), "<b>2.json": b'{"messages": [\n{"role": '})
    assert response.status_code == 422
    assert "<strong>&lt;b&gt;2.json</strong> · Line 2: The request is cut off" in response.text


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "The input is empty"),
        ("Good morning", "No request found"),
        (
            '{"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}',
            "send the same request again",
        ),
        ('{"type": "error", "error": {"type": "not_found_error", "message": "Gone"}}', "none that our rules"),
        ('{"messages": []}\n' * (MOST_REQUESTS + 1), f"up to {MOST_REQUESTS} requests"),
    ],
    ids=["empty", "prose", "busy API", "unknown error", "too many"],
)
def test_what_holds_no_conversation_gets_its_reason(client, text, words):
    response = paste(client, text)
    assert response.status_code == 422
    assert words in response.text


@pytest.mark.parametrize("rule", [rule for rule in rules().values() if rule.api_error], ids=lambda rule: rule.id)
def test_an_error_message_leads_to_its_rule_and_to_a_request_that_breaks_it(client, rule):
    error = {"type": "error", "error": {"type": "invalid_request_error", "message": rule.api_error}}
    html = paste(client, f"anthropic.BadRequestError: Error code: 400 - {error}", "it").text
    causes = [rules()[cause["data_rule"]] for cause in elements(html, "section")]
    assert rule.api_error in [cause.api_error for cause in causes]
    assert "notice" not in html
    shown = [cause for cause in causes if not cause.scale]
    for cause, button in zip(shown, elements(html, data_load=...), strict=True):
        draft = Draft.unpack(button["data_load"])
        assert cause.id in [each.rule for each in check(draft.requests, **draft.options).requests[-1].findings]


@pytest.mark.parametrize("question", ["read", "send", "repair", "export", "share"])
def test_every_question_is_a_post(client, question):
    assert client.get(f"/en/sandbox/{question}/").status_code == 405


@pytest.mark.parametrize(
    ("words", "is_read"),
    [("x" * 90_000, True), ("è" * 45_000, True), ('"' * 60_000, False), ("x' * 200_000 + 'x", False)],
    ids=["plain", "accents", "quotes", "computed"],
)
def test_a_paste_is_read_only_if_its_draft_can_then_be_checked(client, settings, words, is_read):
    settings.PASTE_LIMIT = 100_000
    text = f"client.messages.create(messages=[{{'role': 'user', 'content': '{words}'}}])"
    read = client.post("/en/sandbox/read/", {"text": io.BytesIO(text.encode())})
    if not is_read:
        assert (read.status_code, "more than this server can check" in read.text) == (422, True)
        return
    as_a_browser_sends = "\r\n".join(json.dumps(json.loads(line), ensure_ascii=False) for line in read.text.split("\n"))
    assert client.post("/en/sandbox/check/", {"draft": as_a_browser_sends}).status_code == 200
