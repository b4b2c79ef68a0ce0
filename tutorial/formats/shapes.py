"""Which parsed values are requests, and what they come wrapped in."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from tutorial.formats.batches import batch_line
from tutorial.formats.bedrock import invocation_line, is_invocation
from tutorial.formats.envelope import BETA, VERSION, Request, api_headers, as_sent, on_platform, wrap
from tutorial.formats.errors import ParseError
from tutorial.formats.others import other_format
from tutorial.formats.platforms import is_for_another_vendor, platform_at, takes_messages
from tutorial.formats.recorded import recorded_fields
from tutorial.formats.strict import is_malformed, json_at, whole_json
from tutorial.rules.envelope import CONVERSATION_ID, PLATFORM, as_envelope, is_batch_item, named_platform, open_body
from tutorial.rules.recording import RECORDED_FIELDS, TIMESTAMP
from tutorial.rules.shapes import shape
from tutorial.rules.values import as_list, as_object, as_text, compact_json, dig, plain

# Where logs, SDKs, batches and HTTP clients keep the body.
_WRAPPERS = (
    "body", "json_data", "params", "request", "request_body", "requests", "options", "json", "payload", "requestBody",
)  # fmt: skip
_ARGUMENTS = ("params", "options")  # those that may hold the arguments of an SDK call, whatever is beside them
_HEADERS = ("request_headers", "requestHeaders", "headers")  # beside one of the others, `headers` is the response's
_ADDRESSES = ("url", "uri", "path", "endpoint")
_LOGGED = ("message", "@message", "msg", "log")
_ENVELOPE_FIELDS = frozenset({"headers", "body", CONVERSATION_ID, PLATFORM})
_REQUEST_FIELD = r"""["']messages\\*["']: ?\\*"?\[|["']role\\*["']: ?\\*["']user"""
_FIRST_IN_A_LINE = ("headers", "schemaType")  # the second is Bedrock's
_FIRST_FIELD = r'\{(?:\s*"\w*"?|\s*\Z)'
_BLOTTED_OUT = r"(?i)\W*(?:redacted|filtered|scrubbed|masked|hidden|\*{3}|x{3,})\W*"
_MODEL_IN_URL = r"/model/([^/]+)/invoke|/models/([^/:]+):(?:raw|streamRaw)Predict"


class OtherFormat(NamedTuple):
    id: str


def requests_in(value: Any) -> Iterator[Request]:
    return (found for found in found_in(value) if not isinstance(found, OtherFormat))


def found_in(value: Any, headers: dict[str, str] | None = None) -> Iterator[Request | OtherFormat]:
    if isinstance(value, list):
        if any(is_message(item) for item in value):
            yield _other({"messages": value}, headers) or wrap(value, headers)
        else:
            for item in value:
                yield from found_in(item, headers)
    elif is_invocation(value):
        yield from _invoked(invocation_line(value))
    elif item := batch_line(value):
        yield from found_in(item, headers)
    elif isinstance(value, dict) and not reply_kind(value):
        if other := _other(value, headers):
            yield other
        elif "messages" in value or _is_unfinished_body(value):
            yield wrap(value, headers)
        else:
            yield from _with_what_is_beside(list(_unwrapped(value, headers)), value)


def _with_what_is_beside(
    found: list[Request | OtherFormat], wrapper: dict[str, Any]
) -> Iterator[Request | OtherFormat]:
    url = _address(wrapper)
    platform = named_platform(wrapper) or (platform_at(url) if url else None)
    recorded = recorded_fields(wrapper) if len(found) == 1 else {}
    if not wrapper.keys().isdisjoint((*_HEADERS, "json_data")):
        found = [each if isinstance(each, OtherFormat) else as_sent(each) for each in found]
    for each in found:
        if isinstance(each, OtherFormat):
            yield each
        elif not recorded:
            yield on_platform(each, platform)
        else:
            envelope = as_envelope(each)
            if is_batch_item(envelope["body"]) and "custom_id" not in wrapper:  # that is the answer to the batch
                recorded = {name: value for name, value in recorded.items() if name == TIMESTAMP}
            yield on_platform({**recorded, **envelope}, platform)


def _invoked(line: dict[str, Any] | None) -> Iterator[Request | OtherFormat]:
    if line and "converse" in line["url"].rpartition("/")[2]:
        yield OtherFormat("converse")
    elif line and line["body"]:
        yield from found_in(line)


def holds_a_body(value: Any) -> bool:
    bodies = (request.get("body", request) for request in requests_in(value) if isinstance(request, dict))
    return any(isinstance(body, dict) and ("messages" in body or is_batch_item(body)) for body in bodies)


def cause_if_unread(value: Any) -> str | None:
    """Why a record in which no request was found must be reported, if it must."""
    logged = (decoded(dig(value, key)) for key in _LOGGED)
    if invocation := next(filter(is_invocation, (value, *logged)), None):
        return "body-not-recorded" if invocation_line(invocation) else None
    if not may_hide_a_request(value):
        return None
    bodies = (dig(each, name) for each in (value, dig(value, "request")) for name in _WRAPPERS)
    return "body-not-json" if any(map(is_malformed, bodies)) else "unknown-wrapper"


def went_elsewhere(record: Any) -> bool:
    """Whether a line's address and body both show a call to another service.

    Either alone is too little: a gateway may serve Claude at any path, and a log may give its own program's route.
    """
    if not (url := _address(dig(record, "request")) or _address(record)):
        return False
    is_elsewhere = url.startswith("http") and not takes_messages(url)
    if not (is_elsewhere or is_for_another_vendor(url) or other_format({"url": url})):
        return False
    found = list(found_in(record))
    return bool(found) and all(isinstance(each, OtherFormat) or _is_for_something_else(each) for each in found)


def _is_for_something_else(request: Request) -> bool:
    envelope = as_envelope(request)
    body = as_object(envelope["body"])
    model = as_text(body.get("model")).lower()
    messages = as_list(body.get("messages"))
    are_not_turns = messages and not any(map(is_message, messages))  # a messaging service's have no `role`
    return bool(model or are_not_turns) and not (
        "claude" in model or "anthropic_version" in body or envelope.get("headers")
    )


def may_hide_a_request(value: Any) -> bool:
    """For a record or a string in which none was found. Replies and token counts are known to hold none."""
    if not isinstance(value, dict | str) or reply_kind(value) or (isinstance(value, dict) and _counts_tokens(value)):
        return False
    if is_invocation(value):
        return invocation_line(as_object(value)) is not None
    text = compact_json(plain(value))
    return bool(re.search(_REQUEST_FIELD, text)) or ("stop_reason" not in text and _holds_a_cut_body(value))


def _holds_a_cut_body(value: Any) -> bool:
    """Whether some string opens as a request does and is not JSON, as when a logger shortens what it is given."""
    if isinstance(value, dict | list):
        return any(map(_holds_a_cut_body, value.values() if isinstance(value, dict) else value))
    if not isinstance(value, str) or not (found := re.search(_FIRST_FIELD, value)):
        return False
    with suppress(ValueError, ParseError):
        json_at(value, found.start())
        return False
    opening = "".join(found[0].split())
    return any(f'{{"{name}"'.startswith(opening) for name in (*shape("request").fields, *_WRAPPERS, *_FIRST_IN_A_LINE))


def _other(value: dict[str, Any], headers: dict[str, str] | None) -> OtherFormat | None:
    """What went to the Messages API, as its headers show, is a request whatever its shape."""
    found = None if headers or "anthropic_version" in value else other_format(value)
    return OtherFormat(found) if found else None


def _counts_tokens(wrapper: dict[str, Any]) -> bool:
    addresses = _address(wrapper), _address(wrapper.get("request"))
    return any(url and re.search(r"count.tokens(?![\w.])", url) for url in addresses)


def _address(wrapper: Any) -> str:
    return next((url for name in _ADDRESSES if isinstance(url := as_object(wrapper).get(name), str)), "")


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


def _unwrapped(wrapper: dict[str, Any], headers: dict[str, str] | None) -> Iterator[Request | OtherFormat]:
    if _counts_tokens(wrapper):
        return
    if (given := _headers_in(next((wrapper[name] for name in _HEADERS if name in wrapper), None))) is not None:
        headers = given
        if "json_data" in wrapper and BETA not in headers:
            headers = None  # the SDK logs a call's own headers, not those set on the client
    name = next((name for name in _WRAPPERS if wrapper.get(name) is not None), None)
    if name is None:
        # A structured logger keeps what it was given as text, and so does Docker.
        logged = [decoded(wrapper[key]) for key in _LOGGED if isinstance(wrapper.get(key), str)]
        logged += filter(is_invocation, map(wrapper.get, _LOGGED))  # Logs Insights parses it
        yield from found_in([each for each in logged if not is_message(each)], headers)
        return
    body = decoded(wrapper[name])
    if isinstance(body, dict) and isinstance(wrapper.get("extra_json"), dict):
        body = body | wrapper["extra_json"]
    if isinstance(body, dict) and (url := _address(wrapper)):
        body, headers = _with_model_from(url, body, headers)
    if name in _ARGUMENTS and headers is not None and "messages" in as_object(body) and "custom_id" not in wrapper:
        call = open_body(body, headers, as_sent=False)
        body, headers = call.body, api_headers(call.headers or {})
    is_envelope = name == "body" and _is_envelope(wrapper, headers) and not _holds_requests(body)
    if name == "params" and "custom_id" in wrapper and isinstance(body, dict):
        yield _other(body, headers) or wrap({"custom_id": wrapper["custom_id"], "params": wrap(body, None)}, headers)
    elif is_envelope and isinstance(body, dict | list) and not reply_kind(body):
        # Whatever it lacks is for the rules to report.
        yield _other(body if isinstance(body, dict) else {"messages": body}, headers) or wrap(body, headers)
    else:
        yield from found_in(body, headers)


def _headers_in(value: Any) -> dict[str, str] | None:
    """HTTP clients list them as pairs too. Those that a logger has blotted out are not known."""
    pairs = [each for each in as_list(value) if isinstance(each, list) and len(each) == 2 and isinstance(each[0], str)]
    headers = (
        api_headers(value) if isinstance(value, dict) else api_headers(*({name: text} for name, text in pairs)) or None
    )
    return None if any(re.fullmatch(_BLOTTED_OUT, text) for text in (headers or {}).values()) else headers


def _is_envelope(wrapper: dict[str, Any], headers: dict[str, str] | None) -> bool:
    """Any log may have a `body` beside a time and a status, so there only the API's headers make it a request's."""
    others = wrapper.keys() - _ENVELOPE_FIELDS
    if others and headers:
        others -= RECORDED_FIELDS | ({"url"} if str(wrapper.get("url")).endswith("/messages") else set())
    return not others


def _holds_requests(body: Any) -> bool:
    return isinstance(body, dict) and "messages" not in body and (is_batch_item(body) or "requests" in body)


def decoded(body: Any) -> Any:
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
