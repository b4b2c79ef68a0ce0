import io
import json
import logging

import pytest
from django.test import Client

from tests.cli.samples import LOST_CACHE, MISPLACED, SOUND
from tutorial.rules import check

TEXT = json.dumps(MISPLACED)


def post(text, query="", content_type="application/json", **extra):
    client = Client(enforce_csrf_checks=True)
    return client.generic("POST", f"/api/check?{query}", text, content_type=content_type, **extra)


@pytest.mark.parametrize(
    "content_type",
    ["application/json", "application/x-www-form-urlencoded", "multipart/form-data", "text/plain; charset=nope", ""],
)
def test_any_content_type_gets_the_report_with_no_cookie_token_or_database(content_type):
    response = post(TEXT, content_type=content_type)
    assert (response.status_code, response.json()) == (
        200,
        {"source": "-", "skipped": []} | check([MISPLACED]).to_dict(),
    )
    assert not response.cookies
    assert "no-store" in response["Cache-Control"]


def test_the_files_of_a_form_are_one_conversation(client):
    files = [io.BytesIO(json.dumps(body).encode()) for body in LOST_CACHE]
    assert client.post("/api/check", {"file": files}).json()["requests"] == check(LOST_CACHE).to_dict()["requests"]


def test_a_hundred_findings_are_listed_with_every_rule_among_them_and_the_rest_are_counted():
    body = SOUND | {"messages": [*[{"text": "x"}] * 500, {"role": "user", "content": " "}]}
    every = check([body]).requests[0].findings
    (result,) = post(json.dumps(body)).json()["requests"]
    assert (len(result["findings"]), result["unlisted_findings"]) == (100, len(every) - 100)
    assert {each["rule"] for each in result["findings"]} == {each.rule for each in every}
    assert result["findings"][0] == every[0].to_dict()
    assert post(TEXT).json()["requests"][0]["unlisted_findings"] == 0


def test_options_come_from_the_query():
    report = check([SOUND], platform="vertex", model="claude-haiku-4-5", betas=["a", "b"]).to_dict("it")
    response = post(json.dumps(SOUND), "platform=vertex&model=claude-haiku-4-5&beta=a&beta=b&lang=it")
    assert response.json()["requests"] == report["requests"]


def test_a_header_says_whether_the_command_would_pass():
    assert [post(json.dumps(LOST_CACHE), query)["Midturn-Passed"] for query in ("", "strict")] == ["true", "false"]


@pytest.mark.parametrize("query", ["platform=azure", "platfrom=vertex", "lang=fr"])
def test_a_wrong_option_is_refused(query):
    response = post(TEXT, query)
    assert (response.status_code, response.json()["error"]["cause"]) == (400, "option")


def test_unreadable_input_gets_its_cause_and_line_and_is_not_logged(caplog):
    with caplog.at_level(logging.DEBUG):
        response = post('{"system": "MARKER",\n"messages": [', "lang=it")
    error = response.json()["error"]
    assert (response.status_code, error["cause"], error["line"], error["message"][:6]) == (400, "cut-off", 2, "Riga 2")
    assert "MARKER" not in caplog.text + response.text


def test_an_oversize_body_is_refused_unread_with_a_pointer_to_the_command(settings):
    response = post(TEXT, CONTENT_LENGTH=str(settings.PASTE_LIMIT + 1))
    assert response.status_code == 413
    assert "midturn check" in response.json()["error"]["message"]


def test_only_post_is_allowed(client):
    response = client.get("/api/check")
    assert (response.status_code, response["Allow"], response.json()["error"]["cause"]) == (405, "POST", "method")
