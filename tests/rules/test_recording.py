"""What a log's line records beside its request."""

import json
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.recordings import REPLY, as_events, as_sse
from tutorial.rules.envelope import open_envelope
from tutorial.rules.recording import Usage

NOON = datetime(2027, 1, 2, 12, tzinfo=UTC)


def recorded(**fields):
    return open_envelope({"body": {"messages": []}, **fields}).recording


@pytest.mark.parametrize("fields", [{}, {"status": "ok"}, {"status": 0, "timestamp": 31.8, "response": "Hello"}])
def test_a_line_without_a_record_has_none(fields):
    assert recorded(**fields) is None


@pytest.mark.parametrize(
    "spelled",
    ["2027-01-02T12:00:00Z", "2027-01-02T13:00:00+01:00", "2027-01-02 12:00:00,000", 1798891200, 1798891200000, NOON],
)
def test_a_time_is_read_however_it_is_spelled(spelled):
    assert recorded(timestamp=spelled).timestamp == NOON


@pytest.mark.parametrize(
    "response",
    [REPLY, json.dumps(REPLY), as_events(REPLY), as_sse(REPLY), as_sse(REPLY).replace("\n", "\r\n")],
    ids=["message", "text", "events", "sse", "sse with crlf"],
)
def test_a_response_is_one_message_whether_streamed_or_not(response):
    recording = recorded(response=response)
    assert recording.response == REPLY
    assert recording.was_answered
    assert recorded(**recording.as_fields()) == recording


@pytest.mark.parametrize(
    "events",
    [
        as_events(REPLY)[:-3],
        [*as_events(REPLY)[:4], {"type": "error", "error": {"type": "overloaded_error"}}],
        [event for event in as_events(REPLY) if event["type"] != "content_block_start"],
    ],
)
def test_a_broken_stream_keeps_its_usage_and_no_content(events):
    recording = recorded(response=events)
    assert (recording.content, recording.usage.written_tokens, recording.was_answered) == ([], 1900, True)


def test_an_error_gives_the_status_that_the_line_lacks():
    error = {"type": "invalid_request_error", "message": "No."}
    recording = recorded(response={"type": "error", "error": error, "request_id": "req_1"})
    assert (recording.status, recording.error, recording.was_refused) == (400, error, True)


def test_usage_counts_a_compaction_too():
    counts = {"input_tokens": 5, "cache_read_input_tokens": 100, "cache_creation_input_tokens": None}
    usage = counts | {"iterations": [counts | {"type": "compaction"}, counts | {"type": "message"}]}
    assert recorded(response={"usage": usage}).usage == Usage(200, 0, 10, None, is_one_pass=False)


@pytest.mark.parametrize("spelled", [float, str])
def test_numbers_may_be_written_as_an_export_writes_them(spelled):
    usage = {name: spelled(count) for name, count in REPLY["usage"].items()}
    recording = recorded(status=spelled(200), timestamp=spelled(1798891200), response={"usage": usage})
    assert (recording.status, recording.timestamp, recording.usage[:3]) == (200, NOON, (0, 1900, 12))


def test_usage_without_its_cache_counts_is_unknown():
    assert recorded(response={"usage": {"input_tokens": 12, "output_tokens": 3}}).usage is None


_NAMES = "type index delta message usage content_block content error text iterations input_tokens stop_reason".split()  # noqa: SIM905
_KINDS = ["message_start", "content_block_start", "content_block_delta", "message_delta", "text_delta", "message"]
_ANYTHING = st.recursive(
    st.none() | st.integers() | st.floats() | st.sampled_from(_KINDS) | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(_NAMES), inner, max_size=4),
)


@given(_ANYTHING, _ANYTHING, _ANYTHING)
def test_any_values_are_read_without_an_exception(timestamp, status, response):
    recording = recorded(timestamp=timestamp, status=status, response=response)
    assert recording is None or (recording.usage is None and isinstance(recording.content, list))
