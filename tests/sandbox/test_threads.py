"""A thread in the sandbox: drawn whole, and sent, exported and shared with its verdicts."""

import pytest

from tests.builder.conversations import elements
from tests.sandbox.asking import ask
from tests.sandbox.test_sharing import everything_in, linked_draft, share
from tests.sandbox.test_taking_away import run_test
from tests.threads import QUESTION, create, task, unrecorded
from tutorial.builder.draft import Draft
from tutorial.builder.workbench import Workbench
from tutorial.formats import read
from tutorial.rules import check
from tutorial.sandbox.timeline import entries


def test_what_the_thread_holds_is_drawn_above_what_was_sent(client):
    rows = elements(ask(client, "check", task()).text, "li")
    drawn = [(row["id"], row.get("data_cache")) for row in rows if "data_role" in row]
    assert drawn == [
        *((f"held-{path}", "read") for path in ("tools", "system", "messages.0", "messages.1", "messages.2")),
        ("held-messages.3", "written"),
        ("bench-request", None),
        ("bench-messages.0", "written"),
    ]


def test_a_continuation_is_an_append_in_the_timeline_and_the_comparison():
    bench = Workbench(Draft.of(task()))
    assert [(each.changed, each.growth) for each in entries(bench)][1:] == [([], "+2 messages")] * 2
    assert {each.kind for each in bench.differences} == {"appended"}


def test_without_replies_nothing_is_drawn_or_called_a_change():
    bench = Workbench(Draft.of(unrecorded(task())))
    assert bench.held_strip is None
    assert [each.changed for each in entries(bench)] == [[], [], []]
    assert bench.differences == []


@pytest.mark.parametrize("start", [[create()], task()[:2]])
def test_send_continues_the_thread(client, start):
    requests = list(start)
    for _ in range(2):
        answer = ask(client, "send", requests, think="on", call="on").json()
        requests[-1:] = requests[-1] | answer["record"], answer["request"]
    last = check(requests).requests[-1]
    assert len(requests[-1]["body"]["messages"]) == 1
    assert (last.findings, last.cache_state, last.thinking_state) == ([], "kept", "valid")


@pytest.mark.parametrize("text", ["", "true"])
def test_a_link_and_a_file_keep_a_verdict_that_rests_on_a_reply(client, text):
    answer = share(client, task(QUESTION), text=text)
    for requests in (linked_draft(answer).requests, read(answer["text"])):
        assert [each.rule for each in check(requests).requests[-1].findings] == ["tool-call-unanswered"]
    words = ("Check first", "look_up", "msg_1", "toolu_1", "4417")
    assert [word in everything_in(answer) for word in words] == [bool(text)] * len(words)


def test_the_exported_test_keeps_it_too(client):
    with pytest.raises(AssertionError, match="tool-call-unanswered"):
        run_test(ask(client, "export", task(QUESTION)).json())
