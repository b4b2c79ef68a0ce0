"""Advice on breakpoints: what it saves is held to a replay of the same traffic with the advice taken."""

from copy import deepcopy

import pytest

from tutorial.formats.terminal import fails
from tutorial.rules import check

MARK = {"type": "ephemeral"}
LONG = "Answer from the handbook, and say so when it is silent. " * 150
TOOLS = [{"name": "find", "input_schema": {"type": "object"}}]
MARKED = {
    "nothing": lambda body: [],
    "prompt": lambda body: [body["system"][0]],
    "question": lambda body: [body["messages"][0]["content"][0]],
    "call": lambda body: [body["messages"][-2:][0]["content"][0]],
    "result before": lambda body: [body["messages"][-3:][0]["content"][0]],
    "end": lambda body: [body["messages"][-1]["content"][0]],
    "automatic": lambda body: [body],
    "prompt and end": lambda body: [body["system"][0], body],
}


def text(words):
    return [{"type": "text", "text": words}]


def loop(marked, *, turns=5, user="ada", prompt=LONG, result=LONG, **fields):
    messages, lines = [{"role": "user", "content": text(f"Where is the order of {user}?")}], []
    for turn in range(turns):
        body = {"model": "claude-opus-5-6", "max_tokens": 512, "tools": TOOLS, "system": text(prompt)}
        body = deepcopy(body | {"messages": messages} | fields)
        for block in MARKED[marked](body):
            block["cache_control"] = MARK
        lines.append({"body": body})
        call = f"toolu_{user}{turn}"
        messages += [
            {"role": "assistant", "content": [{"type": "tool_use", "id": call, "name": "find", "input": {}}]},
            {"role": "user", "content": [{"type": "tool_result", "tool_use_id": call, "content": result}]},
        ]
    return lines


def customers(marked, **options):
    return [line for user in ("ada", "bob", "cy") for line in loop(marked, user=user, **{"turns": 1} | options)]


def advice(lines):
    return [finding for report in check(lines).requests for finding in report.findings if finding.extra_cost]


def apart(lines, minutes):
    return [line | {"timestamp": f"2027-01-02T10:{minutes * place:02}:00Z"} for place, line in enumerate(lines)]


@pytest.mark.parametrize(
    ("traffic", "marked", "remedy", "rule"),
    [
        (loop, "question", "end", "cache-breakpoint-left-behind"),
        (loop, "prompt", "end", "cache-breakpoint-left-behind"),
        (loop, "call", "end", "cache-breakpoint-late"),
        (loop, "result before", "end", "cache-breakpoint-late"),
        (loop, "nothing", "end", "cache-not-in-use"),
        (customers, "nothing", "prompt", "cache-not-in-use"),
        (customers, "automatic", "prompt and end", "cache-prefix-not-shared"),
    ],
)
def test_advice_costs_what_taking_it_saves_and_fails_nothing(traffic, marked, remedy, rule):
    before, after = check(traffic(marked)), check(traffic(remedy))
    [cause] = before.causes
    assert cause.example.rule == rule
    assert cause.extra_cost == pytest.approx(before.totals.cost - after.totals.cost, rel=0.01)
    assert not any(fails(report, strict=True) for report in before.requests)
    assert [report.findings for report in after.requests if report.findings] == []


def test_users_and_their_histories_are_not_counted_twice():
    before, after = check(customers("nothing", turns=4)), check(customers("prompt and end", turns=4))
    saved = sum(cause.extra_cost for cause in before.causes)
    assert saved == pytest.approx(before.totals.cost - after.totals.cost, rel=0.03)


def test_the_marker_to_add_is_where_the_users_part():
    lines = customers("automatic")
    for place, line in enumerate(lines):
        line["body"]["system"] += text(f"You serve customer {place}.")
    assert [finding.path for finding in advice(lines)] == ["system.0", "system.0"]


def with_a_new_ending(lines):
    """Retrieved text after the breakpoint, which the next request does not keep."""
    for place, line in enumerate(lines):
        line["body"]["messages"][-1]["content"] += text(f"Passage {place}. {LONG}")
    return lines


NEAR_MISSES = {
    "automatic caching": loop("automatic"),
    "users who share the prompt": customers("prompt and end", turns=3),
    "single questions after a marked prompt": customers("prompt"),
    "one request": loop("nothing", turns=1),
    "a retry": loop("nothing", turns=1) * 2,
    "a short chat": loop("nothing", prompt="Be brief.", result="Found."),
    "short results behind the breakpoint": loop("question", result="Found."),
    "short results, a turn late": loop("call", result="Found."),
    "a last result that nothing reads again": loop("question", turns=2),
    "an ending that is replaced": with_a_new_ending(loop("end")),
    "a short common prompt": customers("automatic", prompt="Be brief."),
    "prompts of their own": [loop("automatic", turns=1, prompt=f"{user} {LONG}")[0] for user in "ab"],
    "under the model's minimum": customers("nothing", model="claude-haiku-4-5"),
    "an unknown model": loop("nothing", model="claude-not-yet"),
    "other models": [*loop("automatic", turns=1), *loop("automatic", turns=1, user="b", model="claude-opus-5-5")],
    "other platforms": [
        line | {"platform": platform}
        for line, platform in zip(customers("automatic"), ("claude-api", "vertex", "foundry"), strict=True)
    ],
    "turns that outlast the cache": apart(loop("nothing"), 6),
    "users who come after it has expired": apart(customers("automatic"), 6),
    "rejected requests": loop("nothing", max_tokens=-1),
}


@pytest.mark.parametrize("name", NEAR_MISSES)
def test_a_near_miss_gets_no_advice(name):
    assert advice(NEAR_MISSES[name]) == []


def test_requests_within_the_lifetime_get_it():
    assert len(advice(apart(loop("nothing"), 4))) == 4


def test_a_lost_cache_is_not_charged_again_as_advice():
    lines = loop("question")
    lines[-1]["body"]["system"] = text(f"Today is Monday. {LONG}")
    assert [finding.rule for finding in check(lines).requests[-1].findings] == ["cache-system-changed"]


def visitors(system_of, count=6):
    users = [f"user{number}" for number in range(count)]
    return [loop("nothing", turns=1, user=user, system=system_of(user))[0] for user in users]


def marked(words):
    return [text(words)[0] | {"cache_control": MARK}]


VARYING = {
    "at the start": lambda user: marked(f"You serve {user}. {LONG}"),
    "at the end": lambda user: marked(f"{LONG} You serve {user}."),
    "in the middle": lambda user: marked(f"{LONG[:4200]} You serve {user}. {LONG[4200:]}"),
    "in a block ahead": lambda user: text(f"You serve {user}.") + marked(LONG),
    "without a marker": lambda user: text(f"You serve {user}. {LONG}"),
}


@pytest.mark.parametrize("system_of", VARYING.values(), ids=VARYING)
def test_a_prompt_that_keeps_varying_gets_advice_that_is_priced_from_its_third_version(system_of):
    before = check(visitors(system_of))
    [cause] = before.causes
    assert (cause.example.rule, cause.requests) == ("cache-prompt-varies", [3, 4, 5, 6])
    assert ("user1" in cause.example.change.before, "user2" in cause.example.change.after) == (True, True)
    taken = check(visitors(lambda user: marked(LONG) + text(f"You serve {user}."), count=5))
    saved = check(visitors(system_of, count=5)).totals.cost - taken.totals.cost
    assert (cause.extra_cost, taken.causes) == (pytest.approx(saved, rel=0.02), [])


@pytest.mark.parametrize(
    "lines",
    [
        visitors(lambda user: marked(f"Version {user > 'user2'}. {LONG}")),
        visitors(lambda user: marked(f"Version {int(user[-1]) % 2}. {LONG}")),
        visitors(lambda user: marked(LONG[:400] + LONG.replace("handbook", user))),
        visitors(lambda user: marked(LONG) + text(f"{user}: {user[-1] * 6000} {user[-1]}")),
        visitors(lambda user: marked(LONG) + text(f"{user}. " + LONG.replace("and", f"and {int(user[-1]) % 2}"))),
        apart(visitors(VARYING["at the start"]), 6),
    ],
    ids=[
        "a new version",
        "two versions in turn",
        "little in common",
        "dense data after the marker",
        "users who come back",
        "too far apart",
    ],
)
def test_prompts_that_would_gain_nothing_from_a_fixed_part_get_no_advice(lines):
    assert advice(lines) == []


def test_a_prompt_whose_varying_part_has_its_own_block_needs_only_a_marker():
    found = advice(visitors(lambda user: text(LONG) + marked(f"You serve {user}.")))
    assert {(each.rule, each.path) for each in found} == {("cache-prefix-not-shared", "system.0")}


def test_a_long_prompt_that_varies_counts_for_more_than_the_tools_ahead_of_it():
    tools = [TOOLS[0] | {"description": LONG}]
    lines = [{"body": line["body"] | {"tools": tools}} for line in visitors(VARYING["at the start"])]
    assert [each.rule for each in advice(lines)] == ["cache-prefix-not-shared", *["cache-prompt-varies"] * 4]
