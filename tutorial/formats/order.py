"""Put a log in the order of its times. Read newest first, or a worker's file at a time, it would hide its edits."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import chain, groupby, pairwise
from operator import attrgetter, itemgetter
from typing import NamedTuple

from tutorial.formats.envelope import Request
from tutorial.rules.copies import SharedParts
from tutorial.rules.recording import EDITED, TIMESTAMP, time_of


class Line(NamedTuple):
    file: int  # which of the log's
    request: Request | None  # None for one that could not be read


def oldest_first(lines: Iterable[Line]) -> Iterator[Line]:
    """From the first line that has a time, all are held until the last has come, and share their repeated parts."""
    lines = iter(lines)
    for line in lines:
        if first := _sent_at(line):
            yield from _sorted(chain([line], lines), first)
        else:
            yield line


def _sorted(lines: Iterable[Line], latest: datetime) -> Iterator[Line]:
    """A line without a time stays after its neighbour, and a file without any after those before it."""
    parts, files = SharedParts(), []
    for _, of_one_file in groupby(lines, attrgetter("file")):
        held = [(_sent_at(line), _sharing(line, parts)) for line in of_one_file]
        if _runs_backwards([time for time, _ in held if time]):  # then so do lines with equal times
            held.reverse()
        time = next((time for time, _ in held if time), latest)
        files.append([(time := own or time, line) for own, line in held])
        latest = max(latest, *map(itemgetter(0), files[-1]))
    files.sort(key=lambda file: (file[0][0], file[-1][0]))  # a log may be rotated within one second
    return map(itemgetter(1), sorted(chain.from_iterable(files), key=itemgetter(0)))


def _runs_backwards(times: list[datetime]) -> bool:
    return sum((later < earlier) - (later > earlier) for earlier, later in pairwise(times)) > 0


def _sent_at(line: Line) -> datetime | None:
    """A request that was edited may have been moved too."""
    request = line.request
    return time_of(request.get(TIMESTAMP)) if isinstance(request, dict) and not request.get(EDITED) else None


def _sharing(line: Line, parts: SharedParts) -> Line:
    request = line.request
    if not isinstance(request, dict):
        return line
    is_a_body = "messages" in request or "body" not in request
    return Line(line.file, parts.shared(request) if is_a_body else request | {"body": parts.shared(request["body"])})
