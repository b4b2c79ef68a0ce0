"""Seeded properties of the replay and the repairs, over random conversations with random faults."""

import json
import random
import re
from collections import Counter
from copy import deepcopy

import pytest

from tests.notation import examples
from tests.rules.conversations import AUTOMATIC, binding, last, log
from tutorial.rules import Replay, catalogue, check, fix, repairs
from tutorial.rules.family import Family
from tutorial.rules.log import BATCH
from tutorial.rules.parser import ParameterReader
from tutorial.words import LANGUAGES

BETAS = ["clear-at", "effort-messages", "inline-tools", "block-binding"]
MODELS = ["claude-fable-5-2", "claude-opus-5-5", "claude-opus-5"]


def conversation(rng):
    """An append-only log. Every piece of content holds a word of its own, `w` and a number."""
    words = (f"w{number}" for number in range(1000))
    messages = [f"user: Ask {next(words)}."]
    for turn in range(rng.randint(1, 5)):
        extras = [
            f"system: Rule {next(words)}.",
            f"system: <once> Mind {next(words)}.",
            "system: <effort low>",
            "system: <add c>",
        ]
        messages += rng.sample(extras, rng.choice([0, 0, 1]))
        thinking = rng.choice(["", f"<thinking {turn}> | ", f"<thinking {turn}> | <thinking {turn}b> | "])
        if rng.random() < 0.5:
            messages += [f"assistant: {thinking}Say {next(words)}.", f"user: Ask {next(words)}."]
        else:
            messages += [
                f"assistant: {thinking}<call a toolu_{turn}>",
                f"user: <result toolu_{turn}> {next(words)} | And {next(words)}.",
            ]
    fields = rng.choice([{}, AUTOMATIC, binding("drop_block")]) | {"betas": BETAS, "model": rng.choice(MODELS)}
    return log(messages, system="$HANDBOOK Today is day 4.", tools=["a", "b", "c?"], **fields)


def spoil(rng, envelope):
    body = envelope["body"]
    messages = body["messages"]
    message, word = rng.choice(messages), f"w{rng.randint(1000, 9999)}"
    blocks = message["content"] if isinstance(message["content"], list) else []
    rng.choice(
        [
            lambda: messages.insert(rng.randint(0, len(messages)), {"role": "system", "content": f"Obey {word}."}),
            lambda: len(messages) > 1 and messages.remove(message),
            lambda: body.update(system=f"{body['system']} Now {word}."),
            lambda: body.update(system=body["system"].replace("day 4", "day 5")),
            lambda: body["tools"].append({"name": word, "input_schema": {"type": "object"}}),
            lambda: rng.choice(body["tools"]).update(description=word),
            lambda: body["tools"].pop(1) if len(body["tools"]) > 2 else None,
            lambda: body["tools"].reverse(),
            lambda: body.update(output_config={"effort": "medium"}),
            lambda: message.update(content=f"Edited {word}."),
            lambda: blocks.reverse(),
            lambda: blocks and blocks.pop(0),
            lambda: blocks.append({"type": "text", "text": ""}),
            lambda: envelope["headers"].pop("anthropic-beta", None),
        ]
    )()


def spoiled(seed):
    rng = random.Random(seed)
    requests = conversation(rng)
    if rng.random() < 0.5:
        requests.append(deepcopy(requests[-1]))
    for _ in range(rng.randint(1, 3)):
        spoil(rng, requests[-1])
    return requests


def rejections(report):
    return Counter(finding.rule for finding in report.findings if finding.outcome == "rejected")


def words_in(request):
    return set(re.findall(r"\bw\d+\b", json.dumps(request)))


def test_an_append_only_conversation_never_loses_anything():
    for seed in range(60):
        for report in check(conversation(random.Random(seed))).requests:
            assert report.verdict != "rejected", seed
            assert (report.cache.first_change, report.cache.lost_tokens) == (None, 0), seed
            assert report.thinking_state in ("none", "valid"), seed


def test_each_repair_removes_its_finding_adds_no_rejection_and_keeps_the_content():
    repaired = Counter()
    for seed in range(300):
        *history, broken = spoiled(seed)
        untouched, before = deepcopy(broken), last([*history, broken])
        for repair in repairs([*history, broken], one_conversation=True):
            assert all(repair.describe(lang) for lang in LANGUAGES)
            if repair.request:
                after = last([*history, repair.request])
                counts = [sum(finding.rule == repair.rule for finding in each.findings) for each in (before, after)]
                assert counts[1] < counts[0], seed
                assert not rejections(after) - rejections(before), seed
                assert words_in(broken) <= words_in(repair.request) or repair.has_note("edit-discarded"), seed
                repaired[repair.rule] += 1
        assert broken == untouched
    assert len(repaired) >= 12


@pytest.mark.parametrize("unsafe", [False, True])
def test_a_second_fix_changes_nothing(unsafe):
    for seed in range(200):
        *history, broken = spoiled(seed)
        once = fix([*history, broken], one_conversation=True, unsafe_fixes=unsafe)
        twice = fix([*history, once.request], one_conversation=True, unsafe_fixes=unsafe)
        assert (twice.applied, twice.request) == ([], once.request), seed
        assert words_in(broken) <= words_in(once.request), seed
        assert last([*history, once.request]).verdict != "rejected" or once.declined or once.withheld, seed


def texts(value, name=""):
    """All that a body says, found without the repairs' own idea of text."""
    if isinstance(value, dict):
        return set().union(*(texts(item, key) for key, item in value.items()))
    if isinstance(value, list):
        return set().union(*(texts(item, name) for item in value))
    is_setting = name in ("type", "role", "effort", "clear_at")
    return {value} if isinstance(value, str) and value and not is_setting else set()


def test_a_default_repair_neither_adds_nor_removes_any_text():
    changed = withheld = 0
    for seed in range(400):
        *history, broken = spoiled(seed)
        fixed = fix([*history, broken], one_conversation=seed % 2 == 0)
        assert texts(fixed.request["body"]) == texts(broken["body"]), seed
        changed, withheld = changed + bool(fixed.applied), withheld + bool(fixed.withheld)
    assert min(changed, withheld) > 50


def own(report):
    """The findings that need no other request."""
    return [finding for finding in report.findings if catalogue.rule(finding.rule).family not in ("cache", "prefix")]


def test_reusing_earlier_work_gives_the_same_findings_as_checking_afresh():
    for seed in range(200):
        requests = spoiled(seed)
        requests += [*spoiled(seed)[-2:-1], requests[-1]]
        for request, report in zip(requests[-3:], check(requests).requests[-3:], strict=True):
            alone = last([request])
            assert own(report) == own(alone), seed
            assert report.cache.breakpoints == alone.cache.breakpoints, seed
            if report.thinking_state != "invalid":
                assert report.cache.total_tokens == alone.cache.total_tokens, seed


class WithoutReuse(Replay):
    def send_all(self, requests):
        return [self.commit(self.judge(position)) for position in self.place(requests)]

    def judge(self, position, reader=None):
        for message in position.entry.messages:
            memo = message.message.memo
            memo.passed_as_message = memo.passed_as_turn = None
        self._parameters = ParameterReader(self._options)
        return super().judge(position, self._new_reader(position))


def test_thinking_is_judged_as_with_no_reuse_while_the_prompt_changes_and_comes_back():
    for seed in range(60):
        rng, requests = random.Random(seed), spoiled(seed)
        requests += [deepcopy(requests[-1]) for _ in range(3)]
        for request in requests:
            request["body"]["system"] = f"The time is 09:0{rng.randrange(6)}."
            request["body"]["thinking"] = binding("drop_block")["thinking"]  # so that each is answered
        reused, afresh = (kind(one_conversation=True).send_all(requests) for kind in (Replay, WithoutReuse))
        assert [(one.thinking, one.findings) for one in reused] == [(one.thinking, one.findings) for one in afresh]


def test_a_logs_report_equals_the_one_made_with_no_reuse():
    for seed in range(150):
        rng, requests = random.Random(seed), spoiled(seed)
        for _ in range(4):
            requests.append(deepcopy(rng.choice(requests[-3:])))
            spoil(rng, requests[-1])
        reused, afresh = (kind(one_conversation=True).send_all(requests) for kind in (Replay, WithoutReuse))
        assert [one._replace(cache=one.cache._replace(first_change=None)) for one in reused] == [
            one._replace(cache=one.cache._replace(first_change=None)) for one in afresh
        ], seed


def taking_turns(seed):
    """Spoiled conversations, mixed at random, each in its own order. Some of them have a name."""
    rng = random.Random(seed)
    logs = [spoiled(f"{seed} {number}") for number in range(14)]
    for number, requests in enumerate(logs[:7]):
        for request in requests:
            request["conversation_id"] = f"c{number}"
    turns = [requests for requests in logs for _ in requests]
    rng.shuffle(turns)
    return [requests.pop(0) for requests in turns]


@pytest.mark.parametrize("size", [1, 2, 5])
def test_a_logs_report_does_not_depend_on_where_its_batches_end(monkeypatch, size):
    logs = [taking_turns(seed) for seed in range(12)]
    assert min(map(len, logs)) > BATCH
    usual = [check(requests).to_dict() for requests in logs]
    monkeypatch.setattr("tutorial.rules.log.BATCH", size)
    monkeypatch.setattr("tutorial.rules.replay.BATCH", size)
    assert [check(requests).to_dict() for requests in logs] == usual


def test_a_generator_may_empty_each_request_once_it_has_given_it():
    def emptied(requests):
        for request in deepcopy(requests):
            yield request
            for holder, _ in list(places(request["body"])):
                holder.clear()

    for seed in range(12):
        requests = taking_turns(seed)
        assert check(emptied(requests)).to_dict() == check(requests).to_dict(), seed


@pytest.mark.parametrize(
    "read", [lambda given: given.system, lambda given: given.get("max_tokens"), lambda given: given.turns]
)
@pytest.mark.parametrize("kind", ["tools", "message", "turn"])
def test_a_check_whose_result_is_reused_cannot_read_what_may_change(monkeypatch, kind, read):
    monkeypatch.setattr("tutorial.rules.replay.FAMILIES", [Family(**{kind: lambda given, *_: read(given) and ()})])
    with pytest.raises((AttributeError, LookupError)):
        check(conversation(random.Random(1)))


def nested(depth):
    value = []
    for _ in range(depth):
        value = [value]
    return value


ODD_VALUES = [
    *(None, True, False, 0, -1, 1.5, float("nan"), float("inf"), 10**5000, "", " ", "\ud800", "\0", "text", "system"),
    *([], {}, [None], [[]], [{}], ["a"], {"type": []}, {"type": {}}, {"a": {"b": None}}, nested(1500), nested(3000)),
    *({"type": kind} for kind in ("text", "thinking", "tool_use", "tool_result", "compaction", "fallback", "url")),
    *({"type": kind} for kind in ("tool_addition", "mcp_toolset", "image", "base64")),
    *({"role": role} for role in ("user", "assistant", "system")),
]


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


@pytest.mark.parametrize("seed", range(4))
def test_no_json_value_in_any_position_raises(seed):
    rng = random.Random(seed)
    failing = [example for _, example in examples("failing")]
    for _ in range(150):
        example = rng.choice(failing)
        small = len(json.dumps(example.requests)) < 50_000
        requests = deepcopy(list(example.requests)) if small and rng.random() < 0.5 else spoiled(rng.random())
        for holder, key in rng.sample(list(places(requests[-2:]))[1:], rng.randint(1, 3)):
            holder[key] = rng.choice(ODD_VALUES)
        report = check(requests, platform=example.platform)
        assert len(json.loads(json.dumps(report.to_dict("it")))["requests"]) == len(requests)
        fixed = fix(requests, platform=example.platform)
        assert all(repair.describe() for repair in fixed.applied + fixed.declined)


def test_any_json_value_may_stand_for_a_whole_request():
    reports = check(ODD_VALUES).requests
    assert len(reports) == len(ODD_VALUES)
    assert "accepted" not in {report.verdict for report in reports}


def test_a_message_that_moves_is_judged_where_it_now_stands():
    for seed in range(60):
        rng = random.Random(seed)
        whole = conversation(rng)[-1]
        messages = whole["body"]["messages"]
        variants = [messages[rng.randint(0, 3) :], rng.sample(messages, len(messages)), messages * 2, messages[:-1]]
        requests = [whole, *(whole | {"body": whole["body"] | {"messages": each}} for each in variants), whole]
        assert [own(report) for report in check(requests).requests] == [own(last([each])) for each in requests], seed
