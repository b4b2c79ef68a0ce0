"""A pipe gives each request when its line has come, and in the end what a file would."""

import io
import json
from itertools import product

import pytest

from tests.formats.samples import body_saying
from tests.formats.test_forms import FORMS
from tutorial.formats import Log, ReadError
from tutorial.formats.files import Source

LINE = json.dumps(body_saying())
REQUESTS = [LINE, f"INFO sent {LINE}", f"[2027-01-02 10:00:00 - agent - DEBUG] Sent: {body_saying()!r}"]
NOISE = ["INFO started", "", "Traceback (most recent call last)", LINE[:20], '{"level": "info"}']


class Pipe(io.RawIOBase):
    def __init__(self, lines):
        self.waiting = [f"{line}\n".encode() for line in lines]

    def readable(self):
        return True

    def readinto(self, buffer):
        line = self.waiting.pop(0) if self.waiting else b""
        buffer[: len(line)] = line
        return len(line)


def outcome(text, *, is_live):
    log = Log([Source("-", io.BytesIO(text if isinstance(text, bytes) else text.encode()), is_live=is_live)])
    try:
        return list(log), [(each.error.line, each.error.cause) for each in log.skipped]
    except ReadError as error:
        return error.cause


@pytest.mark.parametrize("request_line", REQUESTS, ids=["JSON", "level", "time"])
@pytest.mark.parametrize("noise", NOISE)
def test_a_request_does_not_wait_for_the_line_after_it(noise, request_line):
    pipe = Pipe([noise, request_line, noise, request_line, request_line, noise])
    assert [len(pipe.waiting) for _ in Log([Source("-", pipe, is_live=True)])] == [4, 2, 1]


def test_a_log_gives_the_same_requests_and_skipped_lines_as_its_file():
    for lines in product([*REQUESTS, *NOISE, f"INFO {LINE[:60]}"], repeat=3):
        text = "\n".join([LINE, *lines])
        assert outcome(text, is_live=True) == outcome(text, is_live=False)


@pytest.mark.parametrize(
    "text",
    [
        *(spell(body_saying()) for spell in FORMS.values()),
        f"[\n{LINE},\n\n{LINE}\n]",
        f"curl https://api.anthropic.com/v1/messages -H 'anthropic-beta: a' -d @- <<EOF\n{LINE}\nEOF",
    ],
    ids=lambda value: "",
)
def test_a_request_that_is_part_of_something_longer_waits_for_it(text):
    assert outcome(text, is_live=True) == outcome(text, is_live=False)
