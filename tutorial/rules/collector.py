"""Keep Python's garbage collector out of a replay's way."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_ALLOCATIONS = 1_000_000


@contextmanager
def seldom_collecting() -> Iterator[None]:
    """A replay keeps nearly all that it builds, so searching that for garbage took a third of its time and found none.

    The collector is not switched off, because the requests may come from a reader that does leave garbage.
    """
    usual = gc.get_threshold()
    if not 0 < usual[0] < _ALLOCATIONS:  # another thread's check, or the program itself, has seen to it
        yield
        return
    gc.set_threshold(_ALLOCATIONS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
