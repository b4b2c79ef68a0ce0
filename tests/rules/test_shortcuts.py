"""What the checker skips for speed could have found nothing."""

import json
import random
from enum import StrEnum
from itertools import product

import pytest

from tests.rules.test_properties import spoiled
from tutorial.rules import check
from tutorial.rules.fingerprint import Fingerprint
from tutorial.rules.routine import copy_if_routine
from tutorial.rules.shapes import shape
from tutorial.rules.tokens import PER_MARK, text_tokens
from tutorial.rules.values import plain

Word = StrEnum("Word", ["text", "user"])
TEXT = {"type": "text", "text": " Ship it. "}
THOUGHT = {"type": "thinking", "thinking": "Plan.", "signature": "Eq" * 200}
CALL = {"type": "tool_use", "id": "toolu_1", "name": "find", "input": {"b": [1, None], "a": "x"}}
RESULT = {"type": "tool_result", "tool_use_id": "toolu_1", "content": "Found."}
DUMPED_CALL = CALL | {"caller": None, "toolset_name": None}
BLOCKS = [TEXT, THOUGHT, CALL, DUMPED_CALL, RESULT]
OPTIONAL = ("citations", "caller", "toolset_name", "is_error", "status", "cache_control", "other")
VALUES = (
    *("", " ", "a b", "é", "{a", "a-b", "a" * 201, "\ud800", Word.text),
    *(None, False, True, 0, {}, {"type": "direct"}, {"type": "ephemeral"}, {1: (2,)}),
    *({"ttl": ttl, "type": "ephemeral"} for ttl in ("5m", "1h", "2h")),
    *([], [TEXT], (TEXT,), [TEXT, TEXT], ["a"], [{"type": "image", "text": "a"}]),
    *([TEXT | part] for part in ({"text": ""}, {"type": Word.text}, {"citations": None}, {"cache_control": {}})),
)


def variants(block):
    yield block
    yield from ({name: value for name, value in block.items() if name != absent} for absent in block)
    yield from (block | {name: value} for name, value in product([*block, *OPTIONAL], VALUES))


def messages():
    contents = [[variant] for block in BLOCKS for variant in variants(block)]
    contents += [[*content, TEXT] for content in contents]
    contents += [list(blocks) for length in (2, 3) for blocks in product(BLOCKS, repeat=length)]
    for role, content in product(("user", "assistant"), [*contents, *VALUES]):
        yield {"role": role, "content": content}
    for name, value in product(("role", "other"), (*VALUES, Word.user, "system")):
        yield {"role": "user", "content": "Go."} | {name: value}


ROUTINE = [message for message in messages() if copy_if_routine(message)]


def containers(value):
    if isinstance(value, dict | list):
        yield id(value)
        for item in value.values() if isinstance(value, dict) else value:
            yield from containers(item)


def assert_same_without_the_shortcut(monkeypatch, logs):
    quick = [check(log).to_dict() for log in logs]
    monkeypatch.setattr("tutorial.rules.copies.copy_if_routine", lambda message: None)
    for log, report in zip(logs, quick, strict=True):
        assert check(log).to_dict() == report, log


@pytest.mark.parametrize(
    ("role", "content"),
    [
        ("user", "Go."),
        ("user", [RESULT | {"content": [TEXT], "is_error": False}, RESULT | {"tool_use_id": "toolu_2"}, TEXT]),
        ("assistant", [THOUGHT, TEXT | {"citations": None}, CALL | {"caller": {"type": "direct"}}]),
        ("assistant", [DUMPED_CALL]),
        ("user", [RESULT | {"cache_control": {"type": "ephemeral"}}]),
    ],
)
def test_what_the_sdks_send_is_routine(role, content):
    assert copy_if_routine({"role": role, "content": content})


@pytest.mark.parametrize("block", [TEXT, THOUGHT, RESULT])
def test_the_facts_put_no_limit_on_the_texts_of_a_routine_block(block):
    fields = shape("block").variant(block["type"]).fields
    assert all(str in fields[name].settled for name in block), "Add the limit to `routine.py`."


def test_a_routine_message_is_copied_and_read_like_any_other():
    for message in ROUTINE:
        copy = copy_if_routine(message)
        assert repr(copy) == repr(plain(message))
        assert set(containers(copy)).isdisjoint(containers(message))
        for block in copy["content"] if isinstance(copy["content"], list) else ():
            quick, slow = (Fingerprint(block, copy["role"], is_routine) for is_routine in (True, False))
            for name in Fingerprint.__slots__:
                expected = getattr(slow, name)
                assert getattr(quick, name) == (pytest.approx(expected) if name == "size" else expected), block


def test_the_rules_that_skip_a_routine_message_find_nothing_in_one(monkeypatch):
    start, call, result = (
        {"role": role, "content": [block]} for role, block in (("user", TEXT), ("assistant", CALL), ("user", RESULT))
    )
    histories = [[start, each, result] if each["role"] == "assistant" else [start, call, each] for each in ROUTINE]
    histories += [[each] for each in ROUTINE]
    bodies = [{"model": "claude-opus-5-5", "max_tokens": 9, "messages": history} for history in histories]
    assert_same_without_the_shortcut(monkeypatch, [[body] for body in bodies])


def test_routine_messages_in_any_order_are_judged_like_any_others(monkeypatch):
    rng, second = random.Random(1), {"tool_use_id": "toolu_2"}
    contents = [[TEXT], [RESULT], [RESULT | second], [RESULT, RESULT | second, TEXT], [RESULT | second, RESULT]]
    pool = [{"role": "user", "content": content} for content in contents]
    contents = [[THOUGHT, TEXT], [CALL], [CALL, CALL], [CALL, CALL | {"id": "toolu_2"}]]
    pool += [{"role": "assistant", "content": content} for content in contents]
    logs = [[rng.choices(pool, k=rng.randint(1, 5))] for _ in range(600)] + [spoiled(seed) for seed in range(100)]
    assert_same_without_the_shortcut(monkeypatch, json.loads(json.dumps(logs)))


@pytest.mark.parametrize("length", [65_520, 65_521, 65_522, 200_000])
def test_marks_are_counted_past_the_range_of_the_checksum(length):
    assert text_tokens("," * length) == length * PER_MARK


@pytest.mark.parametrize("name", ["message", "system-message"])
def test_the_facts_put_no_limit_on_a_message_of_a_role_and_content(name):
    fields = shape(name).fields
    assert {key for key, field in fields.items() if field.required} <= {"role", "content"}
    assert str in fields["role"].settled
    assert {str, list} <= fields["content"].settled


def test_keys_that_are_not_strings_are_spelled_out_at_every_depth():
    given = spelled = {}
    for _ in range(100):
        given, spelled = {"inner": given, 1: (2,)}, {"inner": spelled, "1": [2]}
    assert plain(given) == spelled
