"""A recorded status and usage hold only for the draft as it was recorded, and the browser may edit any part of it.

So each recorded request leaves with a checksum of itself and all before it. Once that fails, its verdict is predicted.
"""

import json
import zlib
from collections.abc import Iterator, Sequence
from typing import Any

from tutorial.formats.packed import SHARED_FIELDS
from tutorial.rules.recording import EDITED, RECORDED_FIELDS

_SEAL = "seal"

_canonical = json.JSONEncoder(sort_keys=True).encode  # JavaScript moves keys that look like numbers


def sealed(requests: list[dict[str, Any]], platform: str) -> list[dict[str, Any]]:
    if not any(map(_is_recorded, requests)):
        return requests
    pairs = zip(requests, _checksums(requests, platform), strict=True)
    return [request | {_SEAL: checksum} if _is_recorded(request) else request for request, checksum in pairs]


def unsealed(requests: list[dict[str, Any]], platform: str) -> list[dict[str, Any]]:
    if not any(map(_is_recorded, requests)):
        return requests
    opened = []
    for request, checksum in zip(requests, _checksums(requests, platform), strict=True):
        is_edited = _is_recorded(request) and request.get(_SEAL) != checksum
        opened.append(
            {name: value for name, value in request.items() if name != _SEAL} | ({EDITED: True} if is_edited else {})
        )
    return opened


def without_record(request: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in request.items() if name not in RECORDED_FIELDS}


def _is_recorded(request: dict[str, Any]) -> bool:
    return not RECORDED_FIELDS.isdisjoint(request)


def _checksums(requests: Sequence[dict[str, Any]], platform: str) -> Iterator[int]:
    known: dict[int, int] = {}  # by identity: the requests of a draft share their values

    def checksum(value: Any) -> int:
        if id(value) not in known:
            known[id(value)] = zlib.crc32(_canonical(value).encode())
        return known[id(value)]

    running = zlib.crc32(platform.encode())
    for request in requests:
        body = dict(request["body"])
        messages = body.pop("messages") if isinstance(body.get("messages"), list) else []
        shared = [checksum(value) for value in (*(body.pop(name, None) for name in SHARED_FIELDS), *messages)]
        running = zlib.crc32(_canonical([request.get("headers"), body, shared]).encode(), running)
        yield running
