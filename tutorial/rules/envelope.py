"""Split whatever stands for one request into its headers and its body."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple, TypeGuard

from tutorial.rules import facts
from tutorial.rules.recording import Recording, recording_of
from tutorial.rules.shapes import shape
from tutorial.rules.values import Json, JsonObject, as_list, as_object, compact_json, plain

BETA_HEADER = "anthropic-beta"
VERSION_HEADER = "anthropic-version"
CONVERSATION_ID = "conversation_id"
PLATFORM = "platform"
DEFAULT_PLATFORM = "claude-api"

# Keyword arguments that the SDK keeps out of the body. In a body as it was sent they are unknown fields.
CLIENT_OPTIONS = ("betas", "extra_headers", "extra_body", "extra_query", "timeout")
_MAPPING = (dict, Mapping)  # the first is far quicker to tell
_BATCH_ITEM = frozenset({"custom_id", "params"})


class Envelope(NamedTuple):
    headers: dict[str, str] | None
    body: JsonObject
    fragment: bool
    batched: bool = False
    conversation_id: str | None = None
    platform: str | None = None  # where it says that it went
    recording: Recording | None = None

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
    """The body is a shallow copy: its values still belong to the caller.

    Beside `headers`, even if they are None, a body is the one that was sent. Any other may be a call's arguments.
    """
    if _is_envelope(given):
        headers, body, fragment, batched, *_ = open_body(
            given["body"], _read_headers(given.get("headers")), as_sent="headers" in given
        )
        conversation_id = id_at(given, CONVERSATION_ID)
        return Envelope(headers, body, fragment, batched, conversation_id, named_platform(given), recording_of(given))
    return open_body(given, None, as_sent=False)


def holds_client_options(body: object) -> bool:
    return isinstance(body, _MAPPING) and not body.keys().isdisjoint(CLIENT_OPTIONS)


def named_platform(line: Mapping[str, object]) -> str | None:
    """A log may have a `platform` of its own, such as "ios", so only one of our ids counts."""
    named = line.get(PLATFORM)
    return named if isinstance(named, str) and named in facts.platforms() else None


def grouped(lines: Iterable[object], path: str | None) -> Iterator[object]:
    """The lines, each with the value at `path` as its conversation id."""
    if path is None:
        yield from lines
        return
    is_found = False
    for line in lines:
        request, is_grouped = identified(line, line, path)
        is_found = is_found or is_grouped
        yield request
    if not is_found:
        raise ValueError(f"No request has a value at {path!r}.")


def identified(request: Json, line: object, path: str | None) -> tuple[Json, bool]:
    """A request with the conversation id of the log's line that holds it, and whether `path` gave that id."""
    is_flat = isinstance(line, Mapping) and "messages" in line
    grouped_by = path and id_at(line, path)
    found = grouped_by or (None if is_flat else id_at(line, CONVERSATION_ID))
    if not found:
        return request, False
    if path and is_flat:  # the log added this field to the body, unless the API has it
        added = {path, path.partition(".")[0]} - shape("request").fields.keys()
        request = {name: value for name, value in request.items() if name not in added}
    return {**as_envelope(request), CONVERSATION_ID: found}, bool(grouped_by)


def id_at(line: object, path: str) -> str | None:
    """The id at a dotted path into a log's line, as text. A key may hold dots itself, as in `attributes.session.id`."""
    if not isinstance(line, _MAPPING):
        return None
    if path in line:
        value = plain(line[path])
        return None if value in (None, "") else value if isinstance(value, str) else compact_json(value)
    splits = ((path[:dot], path[dot + 1 :]) for dot, letter in enumerate(path) if letter == ".")
    return next(filter(None, (id_at(line.get(key), rest) for key, rest in splits)), None)


def as_envelope(request: object) -> Mapping[str, object]:
    return request if _is_envelope(request) else {"body": request}


def is_batch_item(given: object) -> TypeGuard[JsonObject]:
    return isinstance(given, _MAPPING) and given.keys() == _BATCH_ITEM


def _is_envelope(given: object) -> TypeGuard[Mapping[str, object]]:
    return isinstance(given, _MAPPING) and "body" in given and "messages" not in given


def open_body(given: object, headers: dict[str, str] | None, *, as_sent: bool) -> Envelope:
    if is_batch_item(given):  # the SDK sends its `params` as they stand
        return open_body(given["params"], headers, as_sent=True)._replace(batched=True)
    if isinstance(given, list | tuple):
        return Envelope(headers, {"messages": given}, fragment=True)
    body = {str(name): value for name, value in given.items()} if isinstance(given, _MAPPING) else {}
    if not as_sent and holds_client_options(body):
        options = {name: plain(body.pop(name)) for name in CLIENT_OPTIONS if name in body}
        body |= as_object(options.get("extra_body"))
        headers = _with_client_options(headers, options)
    return Envelope(headers, body, fragment=body.keys() == {"messages"} and headers is None)


def _read_headers(given: object) -> dict[str, str] | None:
    if not isinstance(given, _MAPPING):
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
