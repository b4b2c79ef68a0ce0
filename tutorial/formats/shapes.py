"""Which parsed values are requests, and what they come wrapped in."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from tutorial.formats.envelope import BETA, VERSION, Request, api_headers, wrap
from tutorial.formats.errors import ParseError
from tutorial.formats.strict import whole_json

# Where logs, SDKs, batches and HTTP clients keep the body.
_WRAPPERS = ("body", "json_data", "params", "request", "request_body", "requests", "options", "json", "payload")
_MODEL_IN_URL = r"/model/([^/]+)/invoke|/models/([^/:]+):(?:raw|streamRaw)Predict"


def requests_in(value: Any, headers: dict[str, str] | None = None) -> Iterator[Request]:
    if isinstance(value, list):
        if any(is_message(item) for item in value):
            yield wrap(value, headers)
        else:
            for item in value:
                yield from requests_in(item, headers)
    elif isinstance(value, dict) and not reply_kind(value):
        if "messages" in value or _is_unfinished_body(value):
            yield wrap(value, headers)
        else:
            yield from _unwrapped(value, headers)


def is_message(value: Any) -> bool:
    return isinstance(value, dict) and "role" in value and "messages" not in value


def reply_kind(value: Any) -> str | None:
    """The cause to report if `value` came from the API."""
    if not isinstance(value, dict) or "messages" in value:
        return None
    if value.get("type") == "error":
        return "api-error"
    return "response" if "stop_reason" in value or value.get("type") == "message_start" else None


def _is_unfinished_body(value: dict[str, Any]) -> bool:
    return ("max_tokens" in value or value.keys() == {"model"}) and value.keys().isdisjoint(_WRAPPERS)


def _unwrapped(wrapper: dict[str, Any], headers: dict[str, str] | None) -> Iterator[Request]:
    url = wrapper.get("url")
    if isinstance(url, str) and re.search("count.tokens", url):
        return
    if isinstance(wrapper.get("headers"), dict):
        headers = api_headers(wrapper["headers"])
        if "json_data" in wrapper and BETA not in headers:
            headers = None  # the SDK logs a call's own headers, not those set on the client
    name = next((name for name in _WRAPPERS if wrapper.get(name) is not None), None)
    if name is None:
        return
    body = _decoded(wrapper[name])
    if isinstance(body, dict) and isinstance(wrapper.get("extra_json"), dict):
        body = body | wrapper["extra_json"]
    if isinstance(body, dict) and isinstance(url, str):
        body, headers = _with_model_from(url, body, headers)
    is_envelope = name == "body" and wrapper.keys() <= {"headers", "body"}
    if is_envelope and isinstance(body, dict | list) and not reply_kind(body):
        yield wrap(body, headers)  # whatever it lacks is for the rules to report
    else:
        yield from requests_in(body, headers)


def _decoded(body: Any) -> Any:
    if isinstance(body, str):
        with suppress(ValueError, ParseError):
            return whole_json(body)
    return body


def _with_model_from(
    url: str, body: dict[str, Any], headers: dict[str, str] | None
) -> tuple[dict[str, Any], dict[str, str] | None]:
    """Undo what the Bedrock and Vertex clients do: the model goes in the URL, and headers in the body."""
    found = re.search(_MODEL_IN_URL, url)
    if not found or "$" in found[0]:
        return body, headers
    from urllib.parse import unquote

    body = {"model": unquote(found[1] or found[2])} | body
    if url.endswith("-stream"):
        body["stream"] = True
    moved = {BETA: body.pop("anthropic_beta", None)}
    if headers is not None and str(body.get("anthropic_version"))[:1].isdigit():
        moved[VERSION] = body.pop("anthropic_version")
    return body, api_headers(headers or {}, moved) or headers
