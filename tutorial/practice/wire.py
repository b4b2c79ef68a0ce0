"""Read a call as it arrives. Its credentials are gone before anything checks or keeps it."""

import json
import math
import re

from django.http import HttpRequest

from tutorial.formats.envelope import api_headers
from tutorial.practice import limits
from tutorial.rules.envelope import CLIENT_OPTIONS
from tutorial.rules.values import JsonObject, plain
from tutorial.site.bodies import body_within

REMOVED = "REMOVED"
_CREDENTIAL = re.compile(
    r"(?i)(?:x-)?api[_-]?key|(?:proxy-)?authorization|(?:authorization|auth|access|bearer)[_-]?token"
)
_SCHEMA_WORDS = frozenset({"type", "$ref", "anyOf", "oneOf", "description"})  # a tool may take a `headers` argument
_IN_ADDRESS = re.compile(r"(?<=://)[^/?#]*(?=@)|(?<=\?).*", re.DOTALL)


class Refusal(Exception):  # noqa: N818
    """A call that is turned down before it is checked, and is not kept."""

    def __init__(self, status: int, message: str, headers: dict[str, str] | None = None) -> None:
        self.status, self.message, self.headers = status, message, headers or {}


def read_call(request: HttpRequest) -> JsonObject:
    limit = limits.request_bytes()
    sent = body_within(request, limit)
    if sent is None:
        raise Refusal(413, f"This practice endpoint takes requests of up to {limit / limits.MEGABYTE:g} MB.")
    try:
        body = plain(json.loads(sent, object_hook=_without_credentials, parse_float=_finite, parse_constant=_finite))
    except (ValueError, RecursionError) as error:
        raise Refusal(400, f"The request body is not valid JSON: {error}") from error
    if not isinstance(body, dict):
        raise Refusal(400, "The request body must be a JSON object.")
    # The SDK's own keyword arguments may hold credentials under any name, so such a call is not kept.
    if extra := body.keys() & CLIENT_OPTIONS:
        raise Refusal(400, f"{min(extra)}: Extra inputs are not permitted")
    return {"headers": api_headers(request.headers), "body": body}


def _without_credentials(value: JsonObject) -> JsonObject:
    for name, item in value.items():
        if name == "headers" and isinstance(item, dict) and _SCHEMA_WORDS.isdisjoint(item):
            value[name] = dict.fromkeys(item, REMOVED)
        elif item and isinstance(item, str | list) and _CREDENTIAL.fullmatch(name):
            value[name] = REMOVED if isinstance(item, str) else [REMOVED]
    if "name" in value and value.get("type") == "url" and isinstance(value.get("url"), str):  # an MCP server
        value["url"] = _IN_ADDRESS.sub(REMOVED, value["url"])
    return value


def _finite(spelled: str) -> float:
    if not math.isfinite(number := float(spelled)):
        raise ValueError("a number is out of range")
    return number
