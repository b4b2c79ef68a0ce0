from datetime import timedelta

import pytest
from django.utils import timezone

from tests.practice.agents import continued, opening
from tutorial.builder.draft import Draft
from tutorial.builder.workbench import Workbench
from tutorial.practice import limits, threads
from tutorial.practice.models import Call
from tutorial.rules.threads.link import continuation

BETA = "message-threads-2026-08-12"
FIRST = opening(thread={"type": "create"})
MARKED = {"type": "text", "text": "Go on.", "cache_control": {"type": "ephemeral"}}


def after(reply, **fields):
    return continuation(FIRST, reply["id"], continued(FIRST, reply["content"])["messages"][-1:]) | fields


def failure(practice, body):
    response = practice.post(body, BETA)
    return response.status_code, response.json()["error"].get("details", {}).get("error_code")


def shown(practice):
    return Workbench(Draft.unpack(practice.state()["draft"])).report.requests[-1]


def test_a_thread_gets_the_replies_of_the_same_conversation_sent_whole(practice, new_practice):
    first = practice.reply(FIRST, BETA)
    second = practice.reply(after(first), BETA)
    whole = new_practice()
    expected = whole.reply(whole.grow(1))
    assert (second["content"], second["usage"]) == (expected["content"], expected["usage"])


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"system": None}, None),
        ({"thread": {"type": "continue"}}, None),
        ({"messages": [{"role": "user", "content": "Never mind."}]}, None),
        ({"tool_choice": {"type": "none"}}, "thread_fingerprint_mismatch"),
    ],
)
def test_a_refused_continuation_leaves_its_thread_as_it_was(practice, fields, code):
    first = practice.reply(FIRST, BETA)
    assert failure(practice, after(first, **fields)) == (400, code)
    assert shown(practice).verdict == "rejected"
    assert practice.reply(after(first), BETA)["stop_reason"] == "tool_use"
    assert shown(practice).verdict == "accepted"


def test_an_unsupported_feature_is_named(practice):
    error = practice.refusal(FIRST | {"messages": [{"role": "user", "content": [MARKED] * 5}]}, BETA)
    assert error["details"] == {"error_code": "thread_unsupported_request", "unsupported": ["cache_control"]}
    assert practice.post(FIRST, BETA, to="messages/count_tokens").status_code == 400


def test_a_reply_is_continued_once(practice):
    first = practice.reply(FIRST, BETA)
    practice.reply(after(first), BETA)
    assert failure(practice, after(first)) == (400, "thread_already_continued")
    assert shown(practice).findings[0].rule == "thread-already-continued"


def test_of_two_continuations_at_once_only_one_is_answered(practice, monkeypatch):
    first, keep = practice.reply(FIRST, BETA), threads.keep

    def overtaken(*call):
        monkeypatch.setattr(threads, "keep", keep)
        practice.reply(after(first), BETA)
        keep(*call)

    monkeypatch.setattr(threads, "keep", overtaken)
    assert failure(practice, after(first)) == (400, "thread_already_continued")


@pytest.mark.parametrize("cause", ["cleared", "expired", "another URL", "no thread", "cut off", "odd id"])
def test_a_thread_that_is_not_held_is_a_404(practice, new_practice, cause):
    sent = {"no thread": opening(), "cut off": FIRST | {"max_tokens": 70}}.get(cause, FIRST)
    first = (new_practice() if cause == "another URL" else practice).reply(sent, BETA)
    if cause == "cleared":
        practice.client.delete(f"{practice.path}/calls")
    if cause == "expired":
        Call.objects.update(held_until=timezone.now() - timedelta(seconds=1))
    named = first | {"id": "\x00é"} if cause == "odd id" else first
    assert failure(practice, after(named)) == (404, "thread_not_found")
    assert "thread-not-found" in [each.rule for each in shown(practice).findings]


def test_a_thread_grows_no_larger_than_one_request(practice, monkeypatch):
    monkeypatch.setattr(limits, "request_bytes", lambda: 20_000)
    reply, words = practice.reply(FIRST | {"tools": []}, BETA), [{"role": "user", "content": "Again. " * 1500}]
    for _ in range(2):
        reply = practice.reply(after(reply, messages=words), BETA)
    assert failure(practice, after(reply, messages=words)) == (404, "thread_not_found")
