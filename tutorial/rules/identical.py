"""Tell quickly what is identical to last time. `==` would not do: it ignores key order and takes 1.0 for 1 or true."""

import marshal
from collections.abc import Sequence

from tutorial.rules.values import Json, plain, shared_length

_CANONICAL, _FAST = 2, 4
_STRIDE = 16


def exact_key(value: Json, version: int = _CANONICAL) -> bytes:
    try:
        return marshal.dumps(value, version)
    except ValueError:  # not made of JSON types only, or nested very deeply
        return marshal.dumps(plain(value), version)


def quick_key(value: Json) -> bytes:
    """Several times faster, but identical values may differ in it, by which of their parts are shared."""
    return exact_key(value, _FAST)


def may_hold_surrogate(key: bytes) -> bool:
    """Of the value behind a key, at far less cost than a walk. In UTF-8 each surrogate starts with this byte."""
    return 0xED in key


class SeenList:
    """Remembers a list without holding on to it, because its owner may change it in place."""

    def __init__(self) -> None:
        self.size = 0  # about its length as JSON
        self._strides: list[bytes] = []
        self.keys: list[bytes] = []

    def replace(self, values: Sequence[Json]) -> int:
        """Returns how many leading items are identical to the last list's."""
        ends = range(_STRIDE, len(values) + 1, _STRIDE)
        strides = [quick_key(values[end - _STRIDE : end]) for end in ends]
        known = shared_length(strides, self._strides) * _STRIDE
        keys, replaced = list(map(exact_key, values[known:])), self.keys[known:]
        self.size += sum(map(len, keys)) - sum(map(len, replaced))
        self._strides, self.keys[known:] = strides, keys
        return known + shared_length(keys, replaced)
