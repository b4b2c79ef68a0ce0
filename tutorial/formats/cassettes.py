"""The cassettes of vcrpy, Ruby's VCR and go-vcr."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any

from tutorial.formats.errors import ReadError
from tutorial.formats.exchanges import Exchange, HttpMessage, from_base64, joined_headers
from tutorial.formats.records import Record
from tutorial.rules.values import as_object, as_text, dig, plain


def exchange_of(interaction: Any) -> Exchange:
    request, response = as_object(dig(interaction, "request")), as_object(dig(interaction, "response"))
    answer = _message(response)
    statuses = dig(response, "status", "code"), response.get("status_code"), response.get("code")
    return Exchange(
        as_text(request.get("method")),
        as_text(request.get("uri") or request.get("url")),
        _message(request),
        answer,
        next(filter(None, statuses), None),
        _time(as_text(dig(interaction, "recorded_at")) or answer.headers.get("date", "")),
    )


def to_the_cut(items: Iterable[Record | ReadError]) -> Iterator[Record | ReadError]:
    """YAML that is cut off is often still valid, so only what its last interaction lacks shows the cut."""
    last = None
    for last in items:
        yield last
    if isinstance(last, Record) and isinstance(last.value, dict):
        is_ruby = dig(last.value, "request", "body", "encoding") is not None  # it writes the status first
        if not (last.value.get("recorded_at") if is_ruby else exchange_of(last.value).status):
            yield ReadError("damaged-recording", last.line)


def _message(message: dict[str, Any]) -> HttpMessage:
    headers = joined_headers(as_object(message.get("headers")).items())
    if "parsed_body" in message:  # from serialisers that keep JSON readable
        return HttpMessage(headers, plain(message["parsed_body"]))
    body = message.get("body") or message.get("content")
    if isinstance(body, dict):
        encoded = as_text(body.get("base64_string"))
        body = from_base64(encoded) if encoded else body.get("string")
    return HttpMessage(headers, body if isinstance(body, str | bytes) else None)


def _time(http_date: str) -> object:
    """A cassette has only the time of the answer, which stands in for that of the request."""
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(http_date)
    return http_date
