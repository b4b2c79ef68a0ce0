import pytest
from django.test import Client
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.builder.conversations import AGENT, LOOP, bodies, elements
from tests.notation import conversation
from tutorial.builder.draft import Draft
from tutorial.rules import check
from tutorial.sandbox.presets import presets

CHECK = "/en/sandbox/check/"


def post(client, requests, **viewpoint):
    return client.post(CHECK, {"draft": Draft.of(requests).pack(), **viewpoint}, headers={"HX-Request": "true"})


@pytest.mark.parametrize(("language", "words"), [("en", "rejected (400)"), ("it", "rifiutata (400)")])
def test_the_sandbox_opens_on_a_rejected_request(client, language, words):
    assert words in client.get(f"/{language}/sandbox/").text


def test_each_preset_shows_what_its_title_promises():
    last = {preset.name: check(preset.draft.requests, **preset.draft.options).requests[-1] for preset in presets()}
    assert {name: (result.verdict, result.thinking_state) for name, result in last.items()} == {
        "split-call": ("rejected", "valid"),
        "appended": ("accepted", "valid"),
        "edited-prompt": ("rejected", "invalid"),
        "deleted-reminder": ("rejected", "invalid"),
        "added-tool": ("rejected", "invalid"),
        "blank": ("accepted", "none"),
    }
    assert (last["appended"].cache_state, last["edited-prompt"].cache_state) == ("kept", "lost")


def test_a_check_needs_no_database_sets_no_session_and_is_not_cached(client):
    response = post(client, conversation(**AGENT, messages=LOOP))  # any query would fail: this test has no database
    assert elements(response.text, data_verdict="request")[0]["data_state"] == "accepted"
    assert "no-store" in response["Cache-Control"]
    assert "midturn_session" not in response.cookies


def test_only_the_open_row_has_a_form(client):
    html = post(client, conversation(**AGENT, messages=LOOP), open="messages.2").text
    assert [field["data_at"] for field in elements(html, "textarea")] == [
        "requests.0.body.messages.2.content.0.content"
    ]


def test_a_check_is_a_post(client):
    assert client.get(CHECK).status_code == 405


@pytest.mark.parametrize("draft", ["", "{", '{"platform":"vertex","requests":[{"body":{"x":' + "[" * 5000])
def test_an_unreadable_draft_gets_a_notice_that_leaves_the_editor_alone(client, draft, caplog):
    response = client.post(CHECK, {"draft": draft}, headers={"HX-Request": "true"})
    assert (response.status_code, response["HX-Retarget"]) == (422, "#page-alert")
    assert [record for record in caplog.records if record.levelname == "ERROR"] == []


@pytest.mark.parametrize("nonsense", ["-1", "9" * 5000, "²", "messages." + "9" * 5000, "fold.3", "\x00"])
def test_a_viewpoint_that_makes_no_sense_is_ignored(client, nonsense):
    viewpoint = dict.fromkeys(["request", "open", "focus", "tab"], nonsense)
    assert post(client, conversation(messages=LOOP), **viewpoint).status_code == 200


@settings(max_examples=120)
@given(st.lists(bodies, min_size=1, max_size=2), st.sampled_from(["request", "tools", "system", "messages.0", ""]))
def test_any_draft_can_be_opened_for_editing_or_compared(requests, row):
    assert post(Client(), requests, open=row, request="1", tab="blocks" if row else "compare").status_code == 200


@pytest.mark.parametrize(("field", "lead"), [("colour", "If it refuses, the API answers"), ("stop", "The API answers")])
def test_an_error_is_given_as_certain_only_for_a_refusal(client, field, lead):
    [request] = conversation(messages=["user: Hello"])
    request["body"][field] = "x"
    assert f"<span>{lead}</span>" in post(client, [request]).text
