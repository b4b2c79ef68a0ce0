"""Split whatever stands for one request into its headers and its body."""

from collections.abc import Mapping
from typing import NamedTuple

from tutorial.rules.values import Json, JsonObject, as_list, as_object, plain

BETA_HEADER = "anthropic-beta"

# Keyword arguments of the SDK that never reach the body.
_CLIENT_OPTIONS = ("betas", "extra_headers", "extra_body", "extra_query", "timeout")


class Envelope(NamedTuple):
    headers: dict[str, str] | None
    body: JsonObject
    fragment: bool
    batched: bool = False

    @property
    def betas(self) -> list[str] | None:
        """None when nothing says which betas are sent."""
        if self.headers is None and "anthropic_beta" not in self.body:
            return None
        return split_betas((self.headers or {}).get(BETA_HEADER)) + split_betas(plain(self.body.get("anthropic_beta")))


def split_betas(value: Json) -> list[str]:
    parts = [value] if isinstance(value, str) else as_list(value)
    return [name.strip() for part in parts if isinstance(part, str) for name in part.split(",") if name.strip()]


def open_envelope(given: object) -> Envelope:
    """The body is a shallow copy: its values still belong to the caller."""
    headers = None
    if isinstance(given, Mapping) and "body" in given and "messages" not in given:
        headers = _read_headers(given.get("headers"))
        given = given["body"]
    if isinstance(given, Mapping) and given.keys() == {"custom_id", "params"}:
        return open_envelope({"headers": headers, "body": given["params"]})._replace(batched=True)
    if isinstance(given, list | tuple):
        return Envelope(headers, {"messages": given}, fragment=True)
    body = {str(name): value for name, value in given.items()} if isinstance(given, Mapping) else {}
    options = {name: plain(body.pop(name)) for name in _CLIENT_OPTIONS if name in body}
    if options:
        body |= as_object(options.get("extra_body"))
        headers = _with_client_options(headers, options)
    return Envelope(headers, body, fragment=body.keys() == {"messages"} and headers is None)


def _read_headers(given: object) -> dict[str, str] | None:
    if not isinstance(given, Mapping):
        return None
    headers: dict[str, str] = {}
    for spelled, value in plain(given).items():
        name = spelled.strip().lower()
        if name == BETA_HEADER:
            headers[name] = ",".join(split_betas([headers.get(name)]) + split_betas(value))
        elif isinstance(value, str):
            headers[name] = value.strip()
    return headers


def _with_client_options(headers: dict[str, str] | None, options: JsonObject) -> dict[str, str] | None:
    extra = _read_headers(options.get("extra_headers")) or {}
    if options.get("betas") is None and BETA_HEADER not in extra and headers is None:
        return None  # the client may still add betas of its own
    betas = split_betas([(headers or {}).get(BETA_HEADER), extra.get(BETA_HEADER)]) + split_betas(options.get("betas"))
    return (headers or {}) | extra | ({BETA_HEADER: ",".join(dict.fromkeys(betas))} if betas else {})
