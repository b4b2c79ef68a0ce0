"""A request's two halves, with its credentials left behind."""

from collections.abc import Mapping
from typing import Any

Request = dict[str, Any] | list[Any]  # a body, a message array or {"headers": ..., "body": ...}

BETA = "anthropic-beta"
VERSION = "anthropic-version"
TOKEN_PLACEHOLDER = "YOUR_MCP_TOKEN"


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
    return body if headers is None else {"headers": headers, "body": body}


def split(request: Any) -> tuple[dict[str, str] | None, Any]:
    """Headers (None if unknown) and body, fit to be written out."""
    headers, body = None, request
    if isinstance(request, dict) and "body" in request and "messages" not in request:
        body = request["body"]
        if isinstance(request.get("headers"), Mapping):
            headers = api_headers(request["headers"])
    if isinstance(body, dict) and isinstance(body.get("mcp_servers"), list):
        body = body | {"mcp_servers": [_without_token(server) for server in body["mcp_servers"]]}
    return headers, body


def _without_token(server: Any) -> Any:
    if isinstance(server, dict) and server.get("authorization_token"):
        return server | {"authorization_token": TOKEN_PLACEHOLDER}
    return server
