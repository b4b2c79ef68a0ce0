"""What a log recorded beside a request: when it was sent, and what the API answered."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple

from tutorial.rules.responses import read_response
from tutorial.rules.values import Json, JsonObject, as_list, as_object, as_text, dig, plain

TIMESTAMP, STATUS, RESPONSE = "timestamp", "status", "response"
EDITED = "edited_since"  # true beside a request that is no longer the one that was recorded
RECORDED_FIELDS = frozenset({TIMESTAMP, STATUS, RESPONSE, EDITED})

OUT_OF_CREDIT = r"credit balance|usage limits"

_REFUSALS = (400, 413)  # most other failures, such as a rate limit, say nothing about the request
_STATUS_OF_ERROR = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found_error": 404,
    "request_too_large": 413,
    "rate_limit_error": 429,
    "api_error": 500,
    "timeout_error": 504,
    "overloaded_error": 529,
}
_EPOCH_SECONDS = 10**9, 10**10  # the years 2001 to 2286, so that a duration does not pass for a time
_UNSET_YEAR = 1970  # a logger's zero for a time is in this year, or in the year 1
_COUNTS = ("cache_read_input_tokens", "cache_creation_input_tokens", "input_tokens")


class Usage(NamedTuple):
    """Input tokens, as the API counted them."""

    read_tokens: int
    written_tokens: int
    uncached_tokens: int
    written_1h_tokens: int | None  # None where the response does not split its writes by lifetime
    is_one_pass: bool  # if not, the counts add up several readings of the prompt, as with a server tool


class Recording(NamedTuple):
    """Each part is None where the log does not give it."""

    timestamp: datetime | None = None
    status: int | None = None
    response: JsonObject | None = None  # one message, even if it was streamed; without `content` if that is not whole
    error: JsonObject | None = None  # the API's `error` object
    is_edited: bool = False  # then the status and usage are those of another request

    @property
    def was_answered(self) -> bool:
        return self.response is not None if self.status is None else self.status < 300

    @property
    def was_refused(self) -> bool:
        return self.status in _REFUSALS or self.lacks_its_model

    @property
    def lacks_its_model(self) -> bool:
        """A 404 may also come of a wrong address or an expired thread."""
        message = as_text(dig(self.error, "message")) if self.status == 404 else ""
        return "model" in message.lower() and not self.lost_its_thread

    @property
    def lost_its_thread(self) -> bool:
        return bool(dig(self.error, "details", "error_code") == "thread_not_found")

    @property
    def content(self) -> list[Json]:
        """The blocks of the reply. Empty also where a logger left them out."""
        return as_list(dig(self.response, "content"))

    @property
    def usage(self) -> Usage | None:
        usage = as_object(dig(self.response, "usage"))
        # The top-level counts leave out a compaction's.
        passes = [usage, *(each for each in as_list(usage.get("iterations")) if dig(each, "type") == "compaction")]
        counts = [[_count(each.get(name) or 0) for each in passes] for name in _COUNTS]
        # A logger that keeps only `input_tokens` says nothing about the cache.
        if not usage.keys() >= set(_COUNTS) or any(None in kind for kind in counts):
            return None
        read, written, uncached = (sum(filter(None, kind)) for kind in counts)
        hour = _count(dig(usage, "cache_creation", "ephemeral_1h_input_tokens"))
        ran_tools = any(as_text(dig(block, "type")).endswith("_tool_result") for block in self.content)
        ran_tools = ran_tools or any(as_object(usage.get("server_tool_use")).values())
        is_one_pass = not (ran_tools or passes[1:] or as_list(usage.get("iterations"))[1:])
        found = Usage(read, written, uncached, hour and min(hour, written), is_one_pass)
        return found if read + written + uncached else None

    def as_fields(self) -> JsonObject:
        """As a log's line holds it, beside `headers` and `body`."""
        fields = {
            TIMESTAMP: self.timestamp and self.timestamp.isoformat(),
            STATUS: self.status,
            RESPONSE: self.response or (self.error and {"type": "error", "error": self.error}),
            EDITED: self.is_edited,
        }
        return {name: value for name, value in fields.items() if value}


def is_out_of_credit(error: str | None) -> bool:
    """The API gives a 400 for that too, whatever the request holds."""
    return error is not None and re.search(OUT_OF_CREDIT, error) is not None


def recording_of(line: Mapping[str, object]) -> Recording | None:
    """It shares nothing with the line."""
    if RECORDED_FIELDS.isdisjoint(line):
        return None
    message, error = read_response(plain(line.get(RESPONSE)))
    status = status_of(line.get(STATUS))
    if status in (None, 200) and message is None:  # a stream has sent its 200 before it fails
        status = _STATUS_OF_ERROR.get(as_text(dig(error, "type")), status)
    if status in (401, 403):  # a gateway may quote the key that it turned down
        error = None
    if status and status >= 300:
        message = None
    found = Recording(time_of(line.get(TIMESTAMP)), status, message, error)
    return found._replace(is_edited=line.get(EDITED) is True) if any(found) else None


def status_of(value: object) -> int | None:
    """A browser writes 0 for a request that got no answer."""
    status = None if value is None else _count(value.partition(" ")[0] if isinstance(value, str) else value)
    return status if status and 200 <= status < 600 else None


def time_of(value: object) -> datetime | None:
    """ISO 8601, or a Unix time in any unit from seconds to nanoseconds. Without a zone it is taken for UTC."""
    if isinstance(value, str):
        with suppress(ValueError):
            value = float(value) if value.replace(".", "", 1).isdecimal() else datetime.fromisoformat(value.strip())
    if isinstance(value, datetime):
        is_unset = value.year <= _UNSET_YEAR
        return None if is_unset else value if value.tzinfo else value.replace(tzinfo=UTC)
    if isinstance(value, int | float):
        for unit in (1, 10**3, 10**6, 10**9):
            if _EPOCH_SECONDS[0] * unit <= value < _EPOCH_SECONDS[1] * unit:
                return datetime.fromtimestamp(value / unit, UTC)
    return None


def _count(value: Json) -> int | None:
    """An export may write 12 as 12.0, or as text."""
    with suppress(ValueError, TypeError, OverflowError):
        number = float(value)
        if number.is_integer() and 0 <= number < 10**12:
            return int(number)
    return None
