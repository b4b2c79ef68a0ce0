"""Where loggers keep the time of a request and its answer."""

from typing import Any

from tutorial.rules.recording import EDITED, RESPONSE, STATUS, TIMESTAMP, recording_of, status_of, time_of
from tutorial.rules.values import JsonObject, as_object

_TIMES = (TIMESTAMP, "ts", "time", "@timestamp")
_STATUSES = (STATUS, "status_code", "statusCode")
_RESPONSES = (RESPONSE, "response_body", "responseBody")
# Of a response that was logged with its status or headers.
_BODIES = ("body", "body_raw", "json", "data", "chunks", "events")
_ANY = frozenset({*_TIMES, *_STATUSES, *_RESPONSES, "usage", "error"})


def recorded_fields(line: JsonObject) -> JsonObject:
    """`timestamp`, `status` and `response` in their plain forms, as far as the line has them."""
    if _ANY.isdisjoint(line):
        return {}
    response = _first(line, _RESPONSES)
    statuses = (status_of(each.get(name)) for each in (line, as_object(response)) for name in _STATUSES)
    status = next(filter(None, statuses), None)
    holder = as_object(response)
    text = None if "usage" in holder else holder.get("text")  # beside `usage`, it is the reply's and not the body's
    response = _first(holder, _BODIES) or text or response
    if response is None:
        response = {name: line[name] for name in ("usage", "error") if line.get(name)}
    time = next(filter(None, (time_of(line.get(name)) for name in _TIMES)), None)
    recording = recording_of({TIMESTAMP: time, STATUS: status, RESPONSE: response, EDITED: line.get(EDITED)})
    return recording.as_fields() if recording else {}


def _first(holder: JsonObject, names: tuple[str, ...]) -> Any:
    return next((holder[name] for name in names if holder.get(name) is not None), None)
