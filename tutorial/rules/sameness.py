"""Tell quickly what is identical to last time. `==` would not do: it ignores key order and takes 1.0 for 1 or true."""

import marshal
from collections.abc import Sequence
from typing import Generic, TypeVar

from tutorial.rules.values import Json, plain, shared_length

# The newer format is several times faster, but equal values may differ in it, by which of their parts are shared.
_CANONICAL, _FAST = 2, 4
_STRIDE = 16
_LEAST_ROOM = 500_000

Kept = TypeVar("Kept")


def exact_key(value: Json, version: int = _CANONICAL) -> bytes:
    try:
        return marshal.dumps(value, version)
    except ValueError:  # not made of JSON types only, or nested very deeply
        return marshal.dumps(plain(value), version)


class SeenList:
    """Remembers a list without holding on to it, because its owner may change it in place."""

    def __init__(self) -> None:
        self.size = 0  # about its length as JSON
        self._strides: list[bytes] = []
        self.keys: list[bytes] = []

    def replace(self, values: Sequence[Json]) -> int:
        """Returns how many leading items are identical to the last list's."""
        ends = range(_STRIDE, len(values) + 1, _STRIDE)
        strides = [exact_key(values[end - _STRIDE : end], _FAST) for end in ends]
        known = shared_length(strides, self._strides) * _STRIDE
        keys, replaced = list(map(exact_key, values[known:])), self.keys[known:]
        self.size += sum(map(len, keys)) - sum(map(len, replaced))
        self._strides, self.keys[known:] = strides, keys
        return known + shared_length(keys, replaced)


class Recent(Generic[Kept]):
    """Values by key. One is forgotten when it has not been asked for while `room` bytes of other keys came in."""

    def __init__(self) -> None:
        self._new: dict[bytes, Kept] = {}
        self._old: dict[bytes, Kept] = {}
        self._size, self._room = 0, _LEAST_ROOM

    def make_room(self, room: int) -> None:
        self._room = max(self._room, room)
        if self._size > self._room:
            self._new, self._old, self._size = {}, self._new, 0

    def get(self, key: bytes) -> Kept | None:
        return self._new.get(key) or self._old.get(key)

    def put(self, key: bytes, value: Kept) -> None:
        if key not in self._new:
            self._size += len(key)
        self._new[key] = value
