"""What the checker skips for speed could have found nothing."""

from itertools import combinations, product

import pytest

from tutorial.rules.history import Memo, Message
from tutorial.rules.prompt import row_of
from tutorial.rules.shapes import shape
from tutorial.rules.values import plain

FIELDS = ("text", "thinking", "signature", "tool_use_id", "content", "id", "name", "input", "cache_control")
VALUES = ("", "a b", None, {}, [{"type": "text"}])
PARTS = [{"type": "text", "text": text} for text in ("a", "", None)]
PARTS += [PARTS[0] | {"cache_control": {}}, {"type": "image", "text": "a"}, {"type": "tool_reference"}, "a"]


def bare_blocks():
    for kind, length in product(("text", "thinking", "tool_use", "tool_result"), (1, 2, 3)):
        for fields, values in product(combinations(FIELDS, length), product(VALUES, repeat=length)):
            content = [{"type": kind, **dict(zip(fields, values, strict=True))}]
            ((_, block),) = row_of(Message({"role": "user", "content": content}, 0, Memo()))
            if block.is_bare:
                yield block


def test_the_facts_put_no_limit_on_a_bare_block():
    blocks = list(bare_blocks())
    assert {block.type for block in blocks} == {"text", "thinking", "tool_result"}
    for block in blocks:
        assert not shape("block").faults(block.value)
        fields = shape("block").variant(block.type).fields
        assert all(str in fields[name].settled for name in block.raw), "Do not mark such a block as bare in `row_of`."


@pytest.mark.parametrize("flag", [{}, *({"is_error": value} for value in (False, True, 0, "no"))])
def test_a_result_in_a_list_is_bare_only_as_one_text_and_no_error(flag):
    for parts in [*combinations(PARTS, 1), *combinations(PARTS, 2)]:
        content = [{"type": "tool_result", "tool_use_id": "a", "content": list(parts), **flag}]
        ((_, block),) = row_of(Message({"role": "user", "content": content}, 0, Memo()))
        assert block.is_bare == (list(parts) in (PARTS[:1], PARTS[1:2]) and flag.get("is_error", False) is False)
        assert not (block.is_bare and shape("block").faults(block.value))
    assert str in shape("block").variant("text").fields["text"].settled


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
