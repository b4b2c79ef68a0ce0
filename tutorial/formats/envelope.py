"""A request's two halves, with its credentials left behind."""

from collections.abc import Mapping
from typing import Any

from tutorial.rules.envelope import (
    BETA_HEADER,
    PLATFORM,
    VERSION_HEADER,
    as_envelope,
    holds_client_options,
    open_envelope,
)

Request = dict[str, Any] | list[Any]  # a body, a message array or {"headers": ..., "body": ...}

BETA, VERSION = BETA_HEADER, VERSION_HEADER
TOKEN_PLACEHOLDER = "YOUR_MCP_TOKEN"
KEY_PLACEHOLDER = "YOUR_API_KEY"
_MAY_HOLD_KEYS = {"api_key", "apiKey", "x-api-key", "auth_token", "authorization", "headers", "extra_headers"}


def api_headers(*sources: Mapping[Any, Any]) -> dict[str, str]:
    """The two headers that bear on a verdict. Any other may be a credential, so none is kept."""
    kept: dict[str, str] = {}
    for source in sources:
        for spelling, value in source.items():
            name = str(spelling).strip().lower()
            if name not in (BETA, VERSION):
                continue
            parts = value if isinstance(value, list | tuple) else [value]
            text = ",".join(part.strip() for part in parts if isinstance(part, str))
            if text:
                kept[name] = f"{kept[name]},{text}" if name == BETA and name in kept else text
    return kept


def betas_of(headers: Mapping[str, str]) -> list[str]:
    return [name for part in headers.get(BETA, "").split(",") if (name := part.strip())]


def wrap(body: Any, headers: dict[str, str] | None) -> Any:
    """Unknown headers give the bare body: `{}` would say that no beta was sent."""
    body = _without_keys(body)
    return body if headers is None else {"headers": headers, "body": body}


def as_sent(request: Any) -> Any:
    """With `headers`, if only as unknown, where its body could otherwise pass for the arguments of an SDK call."""
    envelope = as_envelope(request)
    return {"headers": None, **envelope} if holds_client_options(envelope["body"]) else request


def on_platform(request: Request, platform: str | None) -> Request:
    return {PLATFORM: platform, **as_envelope(request)} if platform else request


def split(request: Any) -> tuple[dict[str, str] | None, Any]:
    """Headers (None if unknown) and body, fit to be written out."""
    opened = open_envelope(request)
    headers = None if opened.headers is None else api_headers(opened.headers)
    if isinstance(request.get("body") if isinstance(request, dict) and "messages" not in request else request, list):
        return headers, opened.body["messages"]
    body = _without_keys(opened.body)
    if isinstance(body.get("mcp_servers"), list):
        body["mcp_servers"] = [_without_token(server) for server in body["mcp_servers"]]
    return headers, body


def _without_keys(body: Any) -> Any:
    """A dump of a call's keyword arguments may hold credentials beside the fields."""
    if not isinstance(body, dict) or _MAY_HOLD_KEYS.isdisjoint(body):
        return body
    return body | {
        name: api_headers(body[name]) if isinstance(body[name], dict) else body[name] and KEY_PLACEHOLDER
        for name in _MAY_HOLD_KEYS & body.keys()
    }


def _without_token(server: Any) -> Any:
    if isinstance(server, dict) and server.get("authorization_token"):
        return server | {"authorization_token": TOKEN_PLACEHOLDER}
    return server
