"""Log viewers export the newest line first. Read that way, an edit would go unseen."""

from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from typing import TypeVar

from tutorial.formats.errors import ReadError

_MOST_TIES = 50  # in a row. Past that the times tell no order, and the log is not held in memory to wait for one

Item = TypeVar("Item")


def oldest_first(
    lines: Iterable[Item | ReadError], time_of: Callable[[Item], datetime | None]
) -> Iterator[Item | ReadError]:
    """Turn a log round if its times run backwards from start to end. Any other is let go as soon as that shows."""
    lines = iter(lines)
    held: list[Item | ReadError] = []
    first = last = None
    ties = 0
    for line in lines:
        held.append(line)
        if isinstance(line, ReadError):
            if first is None:
                yield held.pop()
            continue
        time = time_of(line)
        ties = ties + 1 if time == last else 0
        if time is None or (last and time > last) or ties > _MOST_TIES:
            break
        first, last = first or time, time
    else:
        if first != last:
            held.reverse()
    yield from held
    held.clear()
    yield from lines
