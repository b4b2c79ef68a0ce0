import base64
import json
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.builder.conversations import AGENT, LOOP, bodies, long_chat
from tests.notation import conversation
from tutorial.builder.draft import Draft, DraftError
from tutorial.rules import check


@given(st.lists(bodies, min_size=1, max_size=3))
def test_packing_loses_nothing_not_even_the_order_of_keys(requests):
    draft = Draft.of(requests, platform="vertex")
    unpacked = Draft.unpack(draft.pack())
    assert (json.dumps(unpacked.requests), unpacked.platform) == (json.dumps(draft.requests), "vertex")


def test_a_form_may_turn_line_breaks_into_crlf():
    draft = Draft.of(conversation(**AGENT, messages=LOOP))
    assert Draft.unpack(draft.pack().replace("\n", "\r\n")) == draft


def test_a_log_of_200_requests_names_each_message_once():
    chat = [message + " word" * 200 for message in long_chat(400)]
    body = conversation(**AGENT, messages=chat)[0]["body"]
    log = [{**body, "messages": body["messages"][:count]} for count in range(1, 400, 2)]
    assert len(Draft.of(log).pack()) < 2 * len(json.dumps(body))


@pytest.mark.parametrize("options", [{}, {"model": "claude-haiku-4-5"}, {"betas": []}, {"betas": ["a", "b"]}])
@pytest.mark.parametrize("form", ["envelope", "body", "list"])
def test_a_draft_gets_the_verdict_of_the_conversation_it_was_made_from(form, options):
    envelope = conversation(messages=["user: Hi", "system: <once> Be brief."])[0]
    request = {"envelope": envelope, "body": envelope["body"], "list": envelope["body"]["messages"]}[form]
    drafted, direct = check(Draft.of([request], **options).requests), check([request], **options)
    assert drafted.requests[0].verdict == direct.requests[0].verdict


def outline(requests, platform="claude-api"):
    return json.dumps({"platform": platform, "requests": requests})


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[]",
        outline([]),
        outline([3]),
        outline([{"body": []}]),
        outline([{"body": {"messages": [7]}}]),
        outline([{"body": {"messages": [-1]}}]) + "\n1",
        outline([{"body": {}}], platform="elsewhere"),
        outline([{"body": {}}], platform=[]),
    ],
)
def test_text_that_is_no_draft_is_refused(text):
    with pytest.raises(DraftError, match="cannot be read"):
        Draft.unpack(text)


def test_a_small_text_cannot_stand_for_an_enormous_conversation():
    text = outline([{"body": {"messages": [1] * 10_000}}]) + "\n" + json.dumps("x" * 100_000)
    with pytest.raises(DraftError, match="too large"):
        Draft.unpack(text)


def test_a_sandbox_link_carries_the_conversation_in_its_fragment():
    draft = Draft.of(conversation(**AGENT, messages=LOOP))
    path, _, encoded = draft.sandbox_url().partition("#draft=")
    assert path == "/en/sandbox/"
    assert Draft.unpack(zlib.decompress(base64.urlsafe_b64decode(encoded + "=="), -15).decode()) == draft
