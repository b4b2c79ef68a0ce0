"""What is and is not an edit for the prefix check."""

from copy import deepcopy

import pytest

from tests.rules.conversations import CHAT, changed, last, log, request, rules, states
from tests.rules.pictures import png

VALID, INVALID = "valid", "invalid"
LOOP = [
    "user: Count the stock.",
    "assistant: <thinking a> | <call count toolu_1>",
    "user: <result toolu_1> 40 bolts",
    "assistant: <thinking b> | Bolts done. | Now nuts. | <call count toolu_2>",
    "user: <result toolu_2> 15 nuts",
    "system: <once> Be brief.",
    "assistant: <thinking c> | 55 in all.",
    "system: <effort low>",
    "user: Thanks!",
]
FIELDS = {
    "system": "You keep the stock.",
    "tools": ["count", "order", "audit?"],
    "betas": ["clear-at", "effort-messages", "tool-changes"],
}


def after(edit):
    requests = log(LOOP, **FIELDS)
    for each in requests[1:]:
        each["body"]["messages"][1]["content"][1]["input"] = {"shelf": 1, "item": "bolts", "all": True}
    edited = deepcopy(requests[-1])
    edit(edited["body"])
    return last([*requests, edited])


def block(body, message, index):
    return body["messages"][message]["content"][index]


def text(words):
    return {"type": "text", "text": words}


NOT_EDITS = {
    "a cache marker": lambda body: block(body, 2, 0).update(cache_control={"type": "ephemeral"}),
    "key order": lambda body: block(body, 1, 1).update(input={"all": True, "item": "bolts", "shelf": 1}),
    "1.0 for 1": lambda body: block(body, 1, 1)["input"].update(shelf=1.0),
    "a block for a string": lambda body: body["messages"][0].update(content=[text("Count the stock.")]),
    "a block for the prompt": lambda body: body.update(system=[text("You keep the stock.")]),
    "a block for a result": lambda body: block(body, 2, 0).update(content=[text("40 bolts")]),
    "outer whitespace": lambda body: block(body, 3, 1).update(text=" Bolts done.\n"),
    "a whitespace block": lambda body: body["messages"][3]["content"].insert(1, text("\n")),
    "defaults written out": lambda body: (
        block(body, 3, 1).update(citations=None),
        block(body, 2, 0).update(is_error=False),
    ),
    "tool order": lambda body: body["tools"].reverse(),
    "a deferred tool changed": lambda body: body["tools"][2].update(description="New."),
    "a deferred tool removed": lambda body: body["tools"].pop(),
    "other parameters": lambda body: body.update(
        max_tokens=9, output_config={"effort": "max"}, tool_choice={"type": "none"}
    ),
    "visible thinking text": lambda body: block(body, 1, 0).update(thinking="Something else."),
    "a foreign turn appended": lambda body: body["messages"].extend(
        [{"role": "assistant", "content": "Bye."}, {"role": "user", "content": "Bye."}]
    ),
    "an edit after the last block": lambda body: block(body, 6, 1).update(text="56 in all."),
    "an effort message after it": lambda body: body["messages"].pop(7),
}


@pytest.mark.parametrize("name", NOT_EDITS)
def test_this_is_not_an_edit(name):
    report = after(NOT_EDITS[name])
    assert (report.verdict, states(report)) == ("accepted", [VALID] * 3)


EDITS = {
    "the prompt": (lambda body: body.update(system="You keep the shop."), "system", 0),
    "the prompt removed": (lambda body: body.pop("system"), "system", 0),
    "a tool reworded": (lambda body: body["tools"][1].update(description="New."), "tools.1", 0),
    "a tool removed": (lambda body: body["tools"].pop(1), "tools", 0),
    "deferring turned off": (lambda body: body["tools"][2].pop("defer_loading"), "tools.2", 0),
    "deferring turned on": (lambda body: body["tools"][1].update(defer_loading=True), "tools", 0),
    "interior whitespace": (lambda body: body["messages"][0].update(content="Count  the stock."), "messages.0", 0),
    "tool input": (lambda body: block(body, 1, 1)["input"].update(item="nuts"), "messages.1", 1),
    "1 for true": (lambda body: block(body, 1, 1)["input"].update(all=1), "messages.1", 1),
    "result text": (lambda body: block(body, 2, 0).update(content="41 bolts"), "messages.2", 1),
    "blocks reordered": (
        lambda body: body["messages"][3]["content"].insert(1, body["messages"][3]["content"].pop(2)),
        "messages.3",
        2,
    ),
    "a cleared reminder deleted": (lambda body: body["messages"].pop(5), "messages.5", 2),
    "a cleared reminder reworded": (lambda body: body["messages"][5].update(content="Be kind."), "messages.5", 2),
    "its clear_at": (lambda body: body["messages"][5].update(clear_at="never"), "messages.5", 2),
    "an effort message inserted": (lambda body: body["messages"].insert(3, body["messages"][7]), "messages.3", 1),
}


@pytest.mark.parametrize("name", EDITS)
def test_this_edit_invalidates_only_the_thinking_after_it(name):
    edit, path, survivors = EDITS[name]
    report = after(edit)
    assert (report.verdict, states(report)) == ("rejected", [VALID] * survivors + [INVALID] * (3 - survivors))
    assert all(each.cause.path.startswith(path) for each in report.thinking[survivors:])


def test_the_finding_shows_the_change_with_before_and_after():
    change = last([*log(CHAT), request(changed(CHAT, m2="user: And a mat?"))]).findings[0].change
    assert (change.path, change.before, change.after) == ("messages.2.content", "And a rug?", "And a mat?")


def test_text_before_a_block_in_its_own_message_counts():
    messages = ["user: Hi", "assistant: <thinking a> | First. | <thinking b> | Second.", "user: Go on"]
    edited = changed(messages, m1="assistant: <thinking a> | Changed. | <thinking b> | Second.")
    assert states(last([*log(messages), request(edited)])) == [VALID, INVALID]


def test_a_deferred_tool_binds_only_the_blocks_after_its_first_reference():
    messages = changed(CHAT, m2=["user: And a rug?", "system: <add audit>"])
    requests = log(messages, **FIELDS)
    edited = deepcopy(requests[-1])
    edited["body"]["tools"][2]["description"] = "New."
    assert states(last([*requests, edited])) == [VALID, INVALID, INVALID]


def with_image(source):
    return changed(CHAT[:3], m0={"role": "user", "content": [{"type": "image", "source": source}]})


@pytest.mark.parametrize(
    ("url", "verdict", "state"),
    [("https://a.test/1.png?sig=2", "accepted", VALID), ("https://a.test/2.png", "uncertain", "unknown")],
)
def test_a_new_url_may_serve_the_same_bytes(url, verdict, state):
    first = log(with_image({"type": "url", "url": "https://a.test/1.png?sig=1"}))[0]
    report = last([first, request(with_image({"type": "url", "url": url}))])
    assert (report.verdict, states(report)) == (verdict, [state])


def test_other_image_bytes_are_an_edit():
    source = {"type": "base64", "media_type": "image/png", "data": png(2, 2)}
    assert states(last([log(with_image(source))[0], request(with_image(source | {"data": png(3, 3)}))])) == [INVALID]


def without(*letters):
    messages = CHAT
    for letter in letters:
        messages = [message.replace(f"<thinking {letter}> | ", "") for message in messages]
    return messages


@pytest.mark.parametrize("omitted", ["a", "ab", "c", "bc", "ac", "abc"])
def test_the_oldest_the_newest_or_all_thinking_may_be_left_out(omitted):
    report = last([*log(CHAT), request(without(*omitted))])
    assert (report.verdict, states(report)) == ("accepted", [VALID] * (3 - len(omitted)))


def test_a_gap_invalidates_every_later_block():
    more = ["assistant: <thinking d> | Bye.", "user: Bye."]
    report = last([*log(CHAT + more), request(without("b") + more)])
    assert states(report) == [VALID, INVALID, INVALID]
    assert report.findings[0].params["variant"] == "gap"


def test_restoring_a_block_breaks_those_made_in_its_absence():
    report = last([log(CHAT)[0], *log(without("a"))[1:], request(CHAT)])
    assert states(report) == [VALID, INVALID, INVALID]


@pytest.mark.parametrize(
    ("run", "expected"),
    [
        ("", []),
        ("<thinking a> | ", [INVALID]),
        ("<thinking b> | ", [INVALID]),
        ("<thinking b> | <thinking a> | ", [INVALID] * 2),
    ],
)
def test_adjacent_blocks_go_or_stay_together(run, expected):
    messages = ["user: Hi", "assistant: <thinking a> | <thinking b> | Hello.", "user: Go on"]
    assert states(last([*log(messages), request(changed(messages, m1=f"assistant: {run}Hello."))])) == expected


def test_blocks_of_two_responses_side_by_side_are_refused_but_not_those_of_one():
    joined = [CHAT[0], "assistant: <thinking a> | <thinking b> | Yes. | That too.", CHAT[4]]
    assert "thinking-responses-joined" in rules(last([*log(CHAT), request(joined)]))
    assert last(log(joined)).findings == []


def test_with_a_clock_in_the_prompt_the_finding_shows_the_latest_time_and_going_back_revives_a_block():
    fields = {"model": "claude-opus-5-5"}
    requests = [request(CHAT[: 2 * n + 1], system=f"Minute {n}.", **fields) for n in range(4)]
    report = last(requests)
    assert (states(report), report.findings[0].change.after) == (["invalid"] * 3, "Minute 3.")
    assert states(last([*requests, request(CHAT, system="Minute 1.", **fields)])) == ["invalid", "valid", "invalid"]
