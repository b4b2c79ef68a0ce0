"""One recorded HTTP exchange, as HAR files and cassettes hold them, becomes a line of a log."""

import base64
import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from tutorial.formats.compression import Allowance, decompressed
from tutorial.formats.envelope import VERSION, api_headers
from tutorial.formats.errors import ReadError, Unrelated
from tutorial.formats.others import other_format
from tutorial.formats.platforms import is_for_another_vendor, platform_at, takes_messages
from tutorial.formats.shapes import decoded
from tutorial.formats.strict import is_malformed, is_undecoded
from tutorial.rules.values import JsonObject, as_object, as_text

_BEDROCK_CHUNK = rb'\{"bytes":"([A-Za-z0-9+/=]+)"'  # within the binary frames of an AWS event stream


class HttpMessage(NamedTuple):
    headers: dict[str, str]  # names in lower case
    body: Any  # text, bytes, or JSON that the recorder parsed


class Exchange(NamedTuple):
    method: str
    url: str
    request: HttpMessage
    response: HttpMessage
    status: object
    timestamp: object


def joined_headers(pairs: Iterable[tuple[object, object]]) -> dict[str, str]:
    """A header may come twice, or as a list."""
    values: dict[str, list[str]] = {}
    for name, value in pairs:
        parts = value if isinstance(value, list) else [value]
        texts = (part.decode(errors="replace") if isinstance(part, bytes) else as_text(part) for part in parts)
        values.setdefault(as_text(name).lower(), []).extend(texts)
    return {name: ",".join(parts) for name, parts in values.items()}


def from_base64(text: str | bytes) -> bytes:
    try:
        return base64.b64decode(text)
    except ValueError:
        return b""


def as_line(exchange: Exchange, line: int, allowance: Allowance) -> JsonObject | ReadError:
    url, headers = exchange.url.partition("?")[0], exchange.request.headers
    other = other_format({"url": url})
    if exchange.method.upper() != "POST" or not (other or takes_messages(url)):
        return Unrelated("no-traffic", line)
    if other:
        return Unrelated("other-format", line, format_id=other)
    sent = _content(exchange.request, allowance)
    body = decoded(sent)
    if is_for_another_vendor(url) or not _is_for_claude(url, headers, as_object(body)):
        return Unrelated("no-traffic", line)
    if is_undecoded(sent):
        return ReadError("encoding", line)
    if not isinstance(body, dict):
        return ReadError("body-not-json" if is_malformed(sent) else "body-not-recorded", line)
    answer = _content(exchange.response, allowance)
    # The API demands its version in a header or in the body. With neither, the recorder has filtered the headers.
    known = {"headers": headers if api_headers(headers) or "anthropic_version" in body else None}
    recorded = {"timestamp": exchange.timestamp, "status": exchange.status}
    return known | recorded | {"url": url, "body": body, "response": None if is_undecoded(answer) else answer}


def _is_for_claude(url: str, headers: Mapping[str, str], body: JsonObject) -> bool:
    """Mail and chat services have a `/messages` too."""
    has_fields = "anthropic_version" in body or ("/v1/messages" in url and body.keys() >= {"model", "messages"})
    return has_fields or VERSION in headers or platform_at(url) is not None


def _content(message: HttpMessage, allowance: Allowance) -> Any:
    body = message.body
    if isinstance(body, str) and "\0" in body:  # binary that was taken for text
        body = body.encode(errors="replace")
    if not isinstance(body, bytes):
        return body
    body = decompressed(body, message.headers.get("content-encoding", "").lower(), allowance)
    if chunks := re.findall(_BEDROCK_CHUNK, body) if b"\0" in body else None:
        return [from_base64(chunk).decode(errors="replace") for chunk in chunks]
    try:
        return body.decode("utf-8-sig")
    except UnicodeDecodeError:
        return None
