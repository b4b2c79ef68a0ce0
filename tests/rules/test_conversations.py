"""Requests are one conversation only on evidence."""

import json
import random
from itertools import product

import pytest

from tests.rules.conversations import AUTOMATIC, CHAT, changed, log, request, rules, states
from tests.rules.traffic import FAULTS, OPENINGS, conversation, interleaved
from tutorial.rules import check, fix

IDS = ["", "user", "conversation", "conversation user"]
FIRST, REWORDED = request(CHAT[:1]), request(changed(CHAT[:3], m0="user: Can I return a rug?"))


def names(requests, **options):
    return [report.conversation for report in check(requests, **options).requests]


def of_user(name, envelope):
    return envelope | {"body": envelope["body"] | {"metadata": {"user_id": name}}}


def alarms(requests):
    reports = check(requests).requests
    return [
        (number, each.rule) for number, one in enumerate(reports) for each in one.findings if each.outcome != "advice"
    ]


@pytest.mark.parametrize(("ids", "opening", "thinks"), list(product(IDS, OPENINGS, [True, False])))
def test_valid_traffic_raises_no_alarm_wherever_the_log_is_cut(ids, opening, thinks):
    rng = random.Random(f"{ids}{opening}{thinks}")
    style = {"ids": ids, "opening": opening, "thinks": thinks, "own_prompt": True}
    talks = [conversation(number, greeting="Hi" * (number % 2), **style) for number in range(20)]
    requests = [each for _, each in interleaved(rng, talks)]
    for start in (0, *rng.sample(range(60), 4)):
        assert alarms(requests[start:]) == [], start


@pytest.mark.parametrize(("ids", "thinks"), list(product(IDS, [True, False])))
def test_retries_regenerated_turns_and_side_requests_raise_no_alarm(ids, thinks):
    talks = [conversation(number, ids=ids, thinks=thinks, extras=True) for number in range(20)]
    requests = [each for _, each in interleaved(random.Random(1), talks)]
    assert alarms(requests) == []
    assert "invalid" not in {report.thinking_state for report in check(requests[40:]).requests}


@pytest.mark.parametrize("seed", range(12))
def test_interleaving_conversations_changes_no_requests_verdict(seed):
    def verdicts(report):
        faults = [(each.rule, each.path) for each in report.findings if each.outcome != "advice"]
        return report.verdict, faults, states(report), report.cache.first_change

    rng, ids = random.Random(seed), IDS[seed % 4]
    style = {"ids": ids, "greeting": "Hi" if ids else "", "extras": seed % 3 == 0}
    talks = [
        list(conversation(n, fault=rng.choice(["", *FAULTS]), thinks=n % 3 > 0, **style))[rng.choice([0, 0, 2]) :]
        for n in range(10)
    ]
    places, requests = zip(*interleaved(rng, talks), strict=True)
    together = check(requests).requests
    for place, talk in enumerate(talks):
        own = [verdicts(report) for at, report in zip(places, together, strict=True) if at == place]
        assert own == [verdicts(report) for report in check(talk).requests], place


@pytest.mark.parametrize("ids", IDS)
def test_each_planted_fault_is_a_cause_of_its_own_that_names_its_conversation(ids):
    faults = dict(zip(range(0, 100, 20), FAULTS, strict=True))
    talks = [conversation(number, ids=ids, fault=faults.get(number, "")) for number in range(100)]
    places, requests = zip(*interleaved(random.Random(1), talks), strict=True)
    report = check(requests)
    assert len({(place, each.conversation) for place, each in zip(places, report.requests, strict=True)}) == 100
    assert len(set(names(requests))) == 100
    advice, *causes = report.causes  # this traffic has no breakpoint on its prompt
    assert advice.example.rule == "cache-prefix-not-shared"
    planted = sorted([places[number - 1] for number in cause.requests][:1] for cause in causes)
    assert planted == [[number] for number in faults]
    assert [len(cause.conversations) for cause in causes] == [1] * 5
    assert causes[0].example.rule == "cache-tools-changed"  # a rejected request costs nothing


def test_no_repair_holds_another_conversations_text():
    for seed in range(20):
        rng = random.Random(seed)
        style = {"greeting": "Hi", "own_prompt": True, "opening": rng.choice(list(OPENINGS))}
        mixed = interleaved(rng, [conversation(n, fault=rng.choice(["", "edited message"]), **style) for n in range(9)])
        places, requests = zip(*mixed[rng.randrange(5) : rng.randrange(25, 54)], strict=True)
        printed = json.dumps(fix(requests, unsafe_fixes=True).request)
        assert [number for number in range(9) if f"c{number}" in printed] == [places[-1]], seed


def test_without_evidence_nothing_is_an_edit_and_the_option_is_named():
    report = check([FIRST, REWORDED]).requests[-1]
    assert (report.verdict, states(report), report.cache.first_change) == ("accepted", ["unknown"], None)
    assert "--one-conversation" in report.findings[0].remedy("it")
    assert fix([FIRST, REWORDED], unsafe_fixes=True).request == REWORDED


@pytest.mark.parametrize(
    ("extra", "options"),
    [
        ({}, {"one_conversation": True}),
        ({"conversation_id": 7}, {}),
        ({"session": {"id": "a"}}, {"group_by": "session.id"}),
        ({"attributes": {"session.id": "a"}}, {"group_by": "attributes.session.id"}),
    ],
)
def test_an_id_is_evidence(extra, options):
    assert check([FIRST | extra, REWORDED | extra], **options).requests[-1].verdict == "rejected"


def test_a_field_that_the_log_added_to_a_body_may_name_its_conversation():
    lines = [each["body"] | {"session": {"id": "a"}} for each in (FIRST, REWORDED)]
    assert rules(check(lines, group_by="session.id").requests[-1]) == ["thinking-prefix-mismatch"]


def test_a_path_that_no_line_has_is_refused():
    with pytest.raises(ValueError, match="sesion"):
        check([FIRST | {"session": "a"}], group_by="sesion")


@pytest.mark.parametrize("one_conversation", [False, True])
@pytest.mark.parametrize("name", [of_user, lambda name, envelope: envelope | {"conversation_id": name}])
def test_different_ids_separate_whatever_else_is_shared(name, one_conversation):
    requests = [*(name("a", each) for each in log(CHAT)), name("b", request(CHAT, system="Be brief."))]
    report = check(requests, one_conversation=one_conversation).requests[-1]
    assert (report.findings, states(report)) == ([], ["unknown"] * 3)
    assert len(set(names(requests, one_conversation=one_conversation))) == 2


def test_an_id_that_only_some_requests_give_keeps_nothing_apart():
    first, second, third, _ = log(CHAT)
    assert len(set(names([of_user("a", first), second, third | {"conversation_id": "x"}]))) == 1


def test_a_shared_tool_call_is_evidence_but_a_numbered_id_alone_is_not():
    def asking(question, tool):
        return request([f"user: {question}", f"assistant: <call {tool} toolu_1>", "user: <result toolu_1> ok"])

    assert names([asking("A", "find"), asking("B", "find"), asking("C", "refund")]) == ["#1", "#1", "#2"]


def test_one_request_that_makes_a_block_valid_is_enough():
    attempts = [request(CHAT[:3], system=prompt) for prompt in "AB"]
    for prompt, state in (("A", "valid"), ("B", "valid"), ("C", "invalid")):
        report = check([*attempts, request(CHAT[:5], system=prompt)]).requests[-1]
        assert states(report)[-1] == state


def test_an_edit_after_a_retry_is_still_found():
    assert check([FIRST, FIRST, request(CHAT[:3], system="Be brief.")]).requests[-1].verdict == "rejected"


def test_a_side_request_under_another_prompt_neither_loses_the_cache_nor_moves_the_blame():
    fields = {"system": "$HANDBOOK", "tools": ["find"], **AUTOMATIC}
    chat = [message.replace("<thinking a> | ", "") for message in CHAT[:3]]
    aside = request([*chat, "user: Sum up."], system="Summarise. $HANDBOOK", **AUTOMATIC)
    later = [*chat, *CHAT[3:5]]
    assert alarms([*log(chat, **fields), aside, request(later, **fields)]) == []
    edited = request(changed(later, m0="user: Hi"), **fields)
    report = check([*log(chat, **fields), aside, edited], one_conversation=True).requests[-1]
    assert report.cache.first_change == "messages.0"


def test_going_back_to_a_request_of_long_ago_compares_with_that_request():
    fields = {"system": "$HANDBOOK", **AUTOMATIC}
    chat = [CHAT[0], *(each for n in range(9) for each in (f"assistant: <thinking {n}> | {n}", f"user: And {n}?"))]
    fork = request([*chat[:5], "assistant: Other.", "user: Ok"], **fields | {"system": "Be brief. $HANDBOOK"})
    assert rules(check([*log(chat, **fields), fork]).requests[-1]) == [
        "thinking-prefix-mismatch",
        "cache-system-changed",
    ]


def chat(number, opening, **fields):
    return log([f"user: {opening}", f"assistant: <thinking c{number}> | Hello.", "user: And?"], **AUTOMATIC, **fields)


@pytest.mark.parametrize("title_first", [True, False])
def test_a_title_request_is_not_blamed_for_a_reply_from_before_the_log(title_first):
    (first, second), (_, later) = (chat(n, f"Order {n}.", system="$HANDBOOK") for n in (1, 2))
    title, lone_title = (request([f"user: Order {n}."], system="Write a title.") for n in (1, 2))
    assert alarms([lone_title, later])  # by itself it cannot be told from an edit
    whole = [title, first, second] if title_first else [first, title, second]
    assert alarms([lone_title, later, *whole]) == []


def test_where_users_have_their_own_prompts_a_rare_opening_is_no_evidence_either():
    common = [each for n in (1, 2) for each in chat(n, "Hi", system=f"User {n}. | $HANDBOOK")]
    ada, bo = (chat(n, "My parcel is late.", system=f"User {n}. | $HANDBOOK") for n in (3, 4))
    assert alarms([*common, ada[0], *bo]) == alarms([ada[0], bo[1], *common]) == []


def test_a_request_that_got_another_reply_is_not_the_source_of_this_one():
    example = [
        "user: Example.",
        "assistant: <call find toolu_example>",
        "user: <result toolu_example> Done.",
        "assistant: Done.",
    ]
    ada, bo = (
        log([*example, f"user: {name}", f"assistant: <thinking {name}> | Hello.", "user: And?"]) for name in "AB"
    )
    assert alarms([ada[-2], bo[-1], ada[-1]]) == []


def test_subagents_under_one_id_raise_no_alarm_when_the_log_begins_midway():
    seconds = [chat(n, opening)[1] | {"conversation_id": "c"} for n, opening in enumerate(["Read.", "Test.", "Test."])]
    assert alarms(seconds) == []
