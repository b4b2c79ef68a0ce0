"""Requests with their credentials masked, and still as valid, as equal and as different as they were."""

import re
from collections.abc import Iterable
from typing import Any

from tutorial.formats.envelope import KEY_PLACEHOLDER, TOKEN_PLACEHOLDER, Request, as_sent, split, wrap
from tutorial.rules.envelope import as_envelope, open_envelope
from tutorial.rules.recording import Recording
from tutorial.rules.secrets import is_credential, replace_credentials
from tutorial.rules.threads.link import thread_record

MASKED = re.compile(r"(MASKED_\d+)")  # fit for a tool's name, an id and an address

# Encoded bytes may spell anything by chance, and a change would spoil them.
_ENCODED_FIELDS = frozenset({"data", "signature", "encrypted_content", "encrypted_index"})
_LABELS = ("name", "key", "parameterkey")
_BASE64 = re.compile(r"[A-Za-z0-9+/]{64,}+={0,2}")
# An MCP server's address is often its only credential, so no more of it is kept than the host and plain words.
_ADDRESS = re.compile(r"(\w+://)?(?:([^/?#]*)@)?([^/?#]*)([^?#]*)(.*)", re.DOTALL)
_PLAIN_STEP = re.compile(r"[a-z_.-]{0,15}|v\d{1,2}")
_PARAMETER = re.compile(r"([?&#](?:[\w.-]{1,30}=(?=[^=&#]))?)([^&#]+)")


class Masker:
    """Numbers each credential, since a rotated key may be the very edit that broke the cache."""

    def __init__(self) -> None:
        self.masks: dict[str, str] = {}  # by credential
        self.renamed: dict[str, str] = {}  # what each masked field was called
        self._texts: dict[str, str] = {}
        self._done: dict[tuple[int, str], tuple[Any, Any]] = {}  # by identity: requests share their messages

    def split(self, request: Request) -> tuple[dict[str, str] | None, Any]:
        headers, body = split(request)
        return self.value(headers), self.value(body)

    def requests(self, requests: Iterable[Request]) -> list[Any]:
        """They keep their times, which show an expired cache, and on a thread the replies that it is rebuilt from."""
        written = []
        for request in requests:
            masked, envelope = self.request(request), open_envelope(request)
            sent = Recording(timestamp=envelope.recording and envelope.recording.timestamp)
            record = sent.as_fields() | thread_record(envelope)
            written.append({**as_envelope(masked), **self.value(record)} if record else masked)
        return written

    def request(self, request: Request) -> Any:
        headers, body = self.split(request)
        if open_envelope(request).batched:  # a batch has rules of its own
            return as_envelope(wrap({"custom_id": "exported", "params": body}, headers))
        return as_sent(wrap(body, headers))

    def value(self, value: Any, name: str = "") -> Any:
        """`name` is the field that holds the value, or the list that it is in."""
        if isinstance(value, str):
            return self._string(value, name)
        if type(value) is int and is_credential(name, str(value)) and "token" not in name.lower():  # that is a count
            return self._mask(str(value))
        if not isinstance(value, dict | list):
            return value
        key = id(value), name
        if key not in self._done:
            masked = self._object(value, name) if isinstance(value, dict) else [self.value(v, name) for v in value]
            self._done[key] = value, masked  # holding the value keeps its id from being used again
        return self._done[key][1]

    def _object(self, value: dict[str, Any], holder: str) -> dict[str, Any]:
        masked = {}
        # In {"name": "DB_PASSWORD", "value": …} it is the other field that says what the value is.
        label = next((item for name, item in value.items() if name.lower() in _LABELS and isinstance(item, str)), "")
        for name, item in value.items():
            shown = self._text(name)
            if shown != name:
                self.renamed[shown] = name
            is_address = (holder, name) == ("mcp_servers", "url") and isinstance(item, str)
            called = label if label and name.lower() in ("value", "parametervalue") else name
            masked[shown] = self._text(self._address(item)) if is_address else self.value(item, called)
        return masked

    def _string(self, text: str, name: str) -> str:
        if name in _ENCODED_FIELDS and _BASE64.fullmatch(text):
            return text
        return self._mask(text) if is_credential(name, text) else self._text(text)

    def _text(self, text: str) -> str:
        if text not in self._texts:
            self._texts[text] = replace_credentials(text, self._mask)
        return self._texts[text]

    def _address(self, url: str) -> str:
        scheme, user, host, path, query = _ADDRESS.findall(url)[0]
        path = "/".join(step if _PLAIN_STEP.fullmatch(step) else self._mask(step) for step in path.split("/"))
        query = _PARAMETER.sub(lambda found: found[1] + self._mask(found[2]), query)
        return f"{scheme}{user and self._mask(user) + '@'}{host}{path}{query}"

    def _mask(self, secret: str) -> str:
        if MASKED.fullmatch(secret) or secret in (KEY_PLACEHOLDER, TOKEN_PLACEHOLDER):
            return secret
        return self.masks.setdefault(secret, f"MASKED_{len(self.masks) + 1}")
