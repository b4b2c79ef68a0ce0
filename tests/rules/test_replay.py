"""The forms in which a request reaches the replay, and what a report gives away."""

import gc
import json
import subprocess
import sys
import tracemalloc
from collections import OrderedDict
from copy import deepcopy

import pytest
from anthropic.types import TextBlock, ThinkingBlock

from benchmarks.checker import agent_log
from tests.rules.conversations import CHAT, changed, last, log, request, rules, states
from tutorial.rules import Replay, check
from tutorial.rules.secrets import mask

CLEAR_AT = "mid-conversation-system-clear-at-2026-08-21"
BODY = request(["user: Hi", "system: <once> Be brief."])["body"]


@pytest.mark.parametrize(
    ("given", "found"),
    [
        (BODY, ["beta-needed"]),
        (BODY["messages"], ["beta-needed"]),
        (BODY | {"extra_headers": {"x-trace": "1"}, "timeout": 5}, ["beta-needed"]),
        ({"headers": {}, "body": BODY}, ["clear-at-without-beta"]),
        (BODY | {"betas": []}, ["clear-at-without-beta"]),
        ({"headers": {"Anthropic-Beta": f"compact-2026-01-12, {CLEAR_AT}"}, "body": BODY}, []),
        (BODY | {"betas": [CLEAR_AT]}, []),
        (BODY | {"extra_headers": {"anthropic-beta": CLEAR_AT}}, []),
        ({"messages": BODY["messages"], "betas": [CLEAR_AT], "extra_body": BODY}, []),
    ],
)
def test_betas_are_read_wherever_they_are_given_and_unknown_is_not_absent(given, found):
    assert rules(last([given])) == found


def test_the_options_replace_the_model_and_add_to_the_betas():
    assert rules(last([BODY], betas=[CLEAR_AT])) == []
    assert rules(last([BODY], betas=[CLEAR_AT], model="claude-opus-4-7")) == ["system-role-unsupported"]


def test_an_unknown_platform_is_refused_by_name():
    with pytest.raises(ValueError, match="azure"):
        check([], platform="azure")


def test_a_long_history_is_read_as_it_is_whatever_came_before():
    one, other = (json.loads(list(agent_log(30, scale=0.1, seed=seed))[-1]) for seed in (1, 2))
    shifted = one | {"messages": one["messages"][16:]}
    flagged = [deepcopy(one), deepcopy(one)]
    for body, flag in zip(flagged, (True, 1), strict=True):
        body["messages"][20]["content"][0]["is_error"] = flag
    replay = Replay()
    for body in (one, other, one, shifted, *flagged, one):
        read, alone = replay.try_out(body).request, Replay().try_out(body).request
        assert (json.dumps(read.body), read.size) == (json.dumps(body), alone.size)
        assert [message.index for message in read.messages] == list(range(len(body["messages"])))


def test_a_list_that_is_changed_in_place_between_requests_is_read_anew():
    replay, body = Replay(), request(CHAT[:1])["body"]
    replay.send(body)
    body["messages"] += request(CHAT[1:3])["body"]["messages"]
    assert states(replay.send(body)) == ["valid"]
    body["messages"][0]["content"] = "Hi"
    change = replay.send(body).findings[0].change
    assert (change.before, change.after) == ("Can I return a lamp?", "Hi")


def test_sdk_blocks_and_other_containers_read_as_the_json_they_become():
    reply = ThinkingBlock(type="thinking", thinking="", signature="s"), TextBlock(type="text", text="Yes.")
    first = request(CHAT[:1])["body"]
    messages = (
        OrderedDict(first["messages"][0]),
        {"role": "assistant", "content": reply},
        {"role": "user", "content": "Ok"},
    )
    report = last([first, first | {"messages": messages}])
    assert (report.findings, states(report)) == ([], ["valid"])


def test_trying_a_request_out_leaves_the_conversation_as_it_was():
    replay = Replay()
    replay.send(request(CHAT[:1], system="$HANDBOOK | <cache>"))
    replay.try_out(request(["user: Something else"]))
    report = replay.send(request(CHAT[:3], system="$HANDBOOK | <cache>"))
    assert (report.cache.first_change, report.cache_state, states(report)) == (None, "kept", ["valid"])


@pytest.mark.parametrize(
    "secret",
    [
        "sk-ant-api03-Ab12Cd34Ef56",
        "AKIAIOSFODNN7EXAMPLE",
        "ghp_" + "a1" * 18,
        "password=hunter22",
        "Bearer abc123def456ghi",
    ],
)
def test_a_report_never_shows_a_secret(secret):
    holding = changed(CHAT, m0=f"user: {'Please ' * 30}use {secret} today")
    report = check([*log(holding), request(changed(CHAT, m0=f"user: {'Please ' * 30}use it today"))])
    assert "use " in report.requests[-1].findings[0].change.before
    assert secret[-8:] not in json.dumps(report.to_dict())


@pytest.mark.parametrize(
    "text", ["The token is expired.", "Reset your password: open settings.", "task-list-overview-2027"]
)
def test_ordinary_words_are_not_masked(text):
    assert mask(text) == text


def test_a_streamed_log_is_not_held_whole():
    def lines():
        messages = ["user: Start"]
        for turn in range(60):
            messages += [f"assistant: <thinking {turn}> | Go on.", f"user: {turn} {'x' * 10_000}"]
            yield json.dumps(
                request([f"user: It is minute {turn}.", *messages])
            )  # every request edits the first message

    size = sum(map(len, lines()))
    check(map(json.loads, lines()))
    gc.collect()
    tracemalloc.start()
    check(map(json.loads, lines()))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < size / 2


def test_a_check_loads_neither_the_repairs_nor_any_words():
    code = f"import sys, tutorial.rules as r; r.check([{BODY!r}]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "tutorial.rules.replay" in loaded
    assert not {"tutorial.rules.repair", "tutorial.rules.catalogue", "django"} & set(loaded)


@pytest.mark.parametrize("index", [1, 15, 17, 39])
@pytest.mark.parametrize("edited", [{"b": 2, "a": 1}, {"a": True, "b": 2}, {"a": 1.0, "b": 2}])
def test_a_change_that_equality_misses_is_seen_anywhere_in_a_long_history(index, edited):
    rounds = [
        each for n in range(20) for each in (f"assistant: <call get_order toolu_{n}>", f"user: <result toolu_{n}> ok")
    ]
    first, second = (request([CHAT[0], *rounds]) for _ in range(2))
    for each, arguments in ((first, {"a": 1, "b": 2}), (second, edited)):
        each["body"]["messages"][index]["content"][0]["input"] = arguments
    assert last([first, second]).cache.first_change == f"messages.{index}"
