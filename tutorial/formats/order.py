"""Put a log in the order of its times. Read newest first, or a worker's file at a time, it would hide its edits."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import chain, groupby, pairwise
from operator import attrgetter, itemgetter
from typing import NamedTuple

from tutorial.formats.envelope import Request
from tutorial.formats.errors import ReadError
from tutorial.rules.copies import SharedParts
from tutorial.rules.recording import EDITED, TIMESTAMP, time_of
from tutorial.rules.values import Json


class Line(NamedTuple):
    file: int  # which of the log's
    number: int  # how many requests have been read, with this one
    content: Request | ReadError
    is_shared: bool = False  # parts of its request are those of others too


def oldest_first(lines: Iterable[Line]) -> Iterator[Line]:
    """From the first line that has a time, all are held until the last has come, and share their repeated parts."""
    lines = iter(lines)
    unread: list[Line] = []  # the next request shows whether they belong to a log with times
    for line in lines:
        if isinstance(line.content, ReadError):
            unread.append(line)
        elif first := _sent_at(line):
            yield from _sorted(chain(unread, [line], lines), first)
            return
        else:
            yield from (*unread, line)
            unread.clear()
    yield from unread


def _sorted(lines: Iterable[Line], latest: datetime) -> Iterator[Line]:
    """A request without a time stays after its neighbour, and a file without any after those before it."""
    parts, files = SharedParts(), []
    endings: list[Line] = []
    for _, of_one_file in groupby(lines, attrgetter("file")):
        held = [(_sent_at(line), _shared(line, parts)) for line in of_one_file]
        endings += _take_unread_end(held)
        if _runs_backwards([time for time, _ in held if time]):  # then so do lines with equal times
            held.reverse()
            endings += _take_unread_end(held)
        if held:
            time = next((time for time, _ in held if time), latest)
            files.append([(time := own or time, line) for own, line in held])
            latest = max(latest, *map(itemgetter(0), files[-1]))
    files.sort(key=lambda file: (file[0][0], file[-1][0]))  # a log may be rotated within one second
    return chain(map(itemgetter(1), sorted(chain.from_iterable(files), key=itemgetter(0))), reversed(endings))


def _take_unread_end(held: list[tuple[datetime | None, Line]]) -> Iterator[Line]:
    """What is missing there may be the newest of all."""
    while held and isinstance(held[-1][1].content, ReadError):
        yield held.pop()[1]


def _runs_backwards(times: list[datetime]) -> bool:
    return sum((later < earlier) - (later > earlier) for earlier, later in pairwise(times)) > 0


def _sent_at(line: Line) -> datetime | None:
    """A request that was edited may have been moved too."""
    request = line.content
    return time_of(request.get(TIMESTAMP)) if isinstance(request, dict) and not request.get(EDITED) else None


def _shared(line: Line, parts: SharedParts) -> Line:
    return Line(line.file, line.number, _sharing(line.content, parts), is_shared=True)


def _sharing(value: Json, parts: SharedParts) -> Json:
    """The body may lie in an envelope, and there in an item of a batch."""
    if not isinstance(value, dict) or "messages" in value:
        return parts.shared(value)
    return value | {name: _sharing(value[name], parts) for name in ("body", "params") if name in value}
