"""A log is checked in the order of its times, however its lines and files are arranged."""

import io
import json
import random
import tracemalloc

import pytest

from tests.recordings import follow_up, request
from tutorial.formats import Log, read
from tutorial.formats.files import Source
from tutorial.rules import check

START = 1798884000


def line(second, name, **more):
    return json.dumps({"timestamp": second and START + second, "body": request(day=str(name)), **more})


def at_seconds(*seconds, **more):
    return "\n".join(line(second, place, **more) for place, second in enumerate(seconds))


def log_of(*texts, **options):
    return Log([Source(f"file {n}", io.BytesIO(text.encode()), **options) for n, text in enumerate(texts)])


def names(lines):
    return [int(line.get("body", line)["system"][0]["text"].split()[2][:-1]) for line in lines]


@pytest.mark.parametrize(
    ("seconds", "order"),
    [
        ((3, 2, 1), [2, 1, 0]),
        ((3, 3, 1, 1), [3, 2, 1, 0]),
        ((1, 2, 3), [0, 1, 2]),
        ((2, 2, 2), [0, 1, 2]),
        ((2, 1, 3), [1, 0, 2]),
        ((5, 3, 4, 2, 2), [4, 3, 1, 2, 0]),
        ((1, 3, None, 2, 4), [0, 3, 1, 2, 4]),
        ((None, 2, 1), [0, 2, 1]),
        ((3, 2, None), [2, 1, 0]),
    ],
)
def test_a_file_or_a_pipe_is_taken_in_the_order_of_its_times(seconds, order):
    text = at_seconds(*seconds)
    assert names(read(text)) == names(log_of(text)) == names(log_of(text, is_live=True)) == order


def test_requests_that_were_edited_keep_their_order():
    assert names(read(at_seconds(2, 1, edited_since=True))) == [0, 1]


def test_a_log_that_was_rotated_within_a_second_keeps_its_order_and_its_file_names():
    log = log_of(f"{line(2, 2)}\n{line(3, 3)}", f"{line(1, 0)}\n{line(2, 1)}", line(None, 4))
    assert names(log) == [0, 1, 2, 3, 4]
    assert log.sources == ["file 1", "file 1", "file 0", "file 0", "file 2"]


def test_any_split_between_workers_gives_the_same_requests():
    lines = [line(second, second) for second in range(1, 13)]
    for seed in range(30):
        rng = random.Random(seed)
        mixed = rng.sample(lines, len(lines))
        assert list(log_of(*("\n".join(mixed[start::3]) for start in range(3)))) == read("\n".join(lines)), seed


def test_an_edit_is_found_in_a_log_with_the_newest_first_and_its_cut_line_is_listed():
    later = json.dumps({"timestamp": START + 60, "body": follow_up(day="Tuesday")})
    log = log_of(f"{later}\n{later[:-9]}\n{json.dumps({'timestamp': START, 'body': request()})}")
    assert [each.verdict for each in check(log).requests] == ["accepted", "rejected"]
    assert [(error.cause, error.line) for _, error in log.skipped] == [("cut-off", 2)]


CUT = line(9, 9)[:-9]


@pytest.mark.parametrize(
    ("files", "unread"),
    [
        ([f"{at_seconds(3, 4)}\n{CUT}", at_seconds(1, 2)], ("file 0", 3)),
        ([at_seconds(1, 4), f"{at_seconds(2, 3)}\n{CUT}"], ("file 1", 3)),
        ([f"{CUT}\n{at_seconds(2, 1)}"], ("file 0", 1)),
        ([f"{at_seconds(2, 1)}\n{CUT}"], ("file 0", 3)),
        ([f"{CUT}\n{at_seconds(1, 2)}"], None),
        ([at_seconds(4, 5), f"{line(1, 0)}\n{CUT}\n{line(2, 0)}"], None),
    ],
)
def test_a_cut_line_at_the_end_or_the_newest_end_of_any_file_may_be_the_last_request(files, unread):
    log = log_of(*files)
    assert list(log)
    assert (log.unread_ending and (log.unread_ending.file, log.unread_ending.error.line)) == unread


def test_a_loggers_zero_is_no_time():
    unset = json.dumps({"timestamp": "0001-01-01T00:00:00Z", "body": request(day="2")})
    assert names(read(f"{at_seconds(1, 2)}\n{unset}")) == [0, 1, 2]


def test_the_requests_that_read_gives_can_be_changed_one_by_one():
    first, second = read(f"{line(1, 0)}\n{line(2, 0)}")
    first["body"]["messages"][0]["role"] = first["body"]["system"][0]["text"] = "changed"
    assert second["body"] == request(day="0")


@pytest.mark.parametrize("form", ["lines", "batch", "archive"])
def test_a_log_that_waits_to_be_sorted_is_held_at_the_size_of_its_distinct_content(form):
    body = request() | {"system": "Be brief. " * 5000, "messages": [{"role": "user", "content": "Hello. " * 5000}]}
    sent = {"custom_id": "a", "params": body} if form == "batch" else body
    lines = [{"timestamp": START - second, "body": sent} for second in range(300)]
    call = {"method": "POST", "url": "https://api.anthropic.com/v1/messages", "postData": {"text": json.dumps(body)}}
    archive = {"log": {"entries": [{"startedDateTime": each["timestamp"], "request": call} for each in lines]}}
    text = json.dumps(archive) if form == "archive" else "\n".join(map(json.dumps, lines))
    log = log_of(text)
    tracemalloc.start()
    try:
        assert sum(1 for _ in log) == len(lines)
        assert tracemalloc.get_traced_memory()[1] < len(text) / 3
    finally:
        tracemalloc.stop()
