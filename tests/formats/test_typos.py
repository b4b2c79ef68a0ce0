"""One wrong character must never make a part of a request pass for the whole."""

import json
from contextlib import suppress

import pytest

from tutorial.formats import ReadError, read

BODY = {"system": "s", "model": "m", "messages": [{"role": "user", "content": "a"}, {"role": "user", "content": "b"}]}


def typos(text):
    for position in range(len(text)):
        yield text[:position] + text[position + 1 :]
        for stray in ",:;x1\\{}[]\"'":
            yield text[:position] + stray + text[position:]


def is_whole(requests):
    body = requests[0].get("body", requests[0]) if isinstance(requests[0], dict) else None
    return len(requests) == 1 and isinstance(body, dict) and len(body) == len(BODY)


@pytest.mark.parametrize("text", [json.dumps(BODY), json.dumps(BODY, indent=1), repr(BODY)], ids=len)
def test_a_typo_is_refused_or_leaves_every_field(text):
    misread = []
    for typo in typos(text):
        with suppress(ReadError):
            misread += [] if is_whole(read(typo)) else [typo]
    assert misread == []
