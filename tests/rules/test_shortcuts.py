"""What the checker skips for speed could have found nothing."""

from itertools import combinations, product

import pytest

from tutorial.rules.history import Memo, Message
from tutorial.rules.prompt import row_of
from tutorial.rules.shapes import shape
from tutorial.rules.values import plain

FIELDS = ("text", "thinking", "signature", "tool_use_id", "content", "id", "name", "input", "cache_control")
VALUES = ("", "a b", None, {}, [{"type": "text"}])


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
