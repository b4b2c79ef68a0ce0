"""Keep Python's garbage collector out of a replay's way."""

import gc
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

_ALLOCATIONS = 1_000_000


@contextmanager
def seldom_collecting() -> Iterator[Callable[[Iterable[object]], Iterable[object]]]:
    """A replay keeps nearly all that it builds, so searching that for garbage took a third of its time and found none.

    The requests may come from a reader that does leave garbage. Pass them through what this gives, and the collector
    stops once the last has been read.
    """
    usual = gc.get_threshold()
    if not 0 < usual[0] < _ALLOCATIONS:  # another thread's check, or the program itself, has seen to it
        yield iter
        return
    gc.set_threshold(_ALLOCATIONS)
    try:
        yield _then_stop_collecting
    finally:
        gc.set_threshold(*usual)


def _then_stop_collecting(requests: Iterable[object]) -> Iterator[object]:
    yield from requests
    gc.set_threshold(0)
