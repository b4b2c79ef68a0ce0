"""Tell quickly what is identical to last time. `==` would not do: it ignores key order and takes 1.0 for 1 or true."""

import marshal
from collections.abc import Collection
from itertools import repeat

from tutorial.rules.values import Json, plain

_CANONICAL, _FAST = 2, 4


def exact_key(value: Json, version: int = _CANONICAL) -> bytes:
    try:
        return marshal.dumps(value, version)
    except ValueError:  # not made of JSON types only, or nested very deeply
        return marshal.dumps(plain(value), version)


def quick_key(value: Json) -> bytes:
    """Several times faster, but identical values may differ in it, by which of their parts are shared."""
    return exact_key(value, _FAST)


def exact_keys(values: Collection[Json], version: int = _CANONICAL) -> list[bytes]:
    try:
        return list(map(marshal.dumps, values, repeat(version)))
    except ValueError:
        return [exact_key(value, version) for value in values]


def quick_keys(values: Collection[Json]) -> list[bytes]:
    return exact_keys(values, _FAST)


def may_hold_surrogate(key: bytes) -> bool:
    """Of the value behind a key, at far less cost than a walk. In UTF-8 each surrogate starts with this byte."""
    return 0xED in key
