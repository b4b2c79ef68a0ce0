"""Text, bytes or files -> requests."""

import io
import json
from collections.abc import Callable, Iterable, Iterator
from typing import IO, Any, NamedTuple

from tutorial.formats.binary import refusal_of
from tutorial.formats.compression import GZIP_MAGIC, Allowance, Gunzipped, gunzipped
from tutorial.formats.containers import lines_in
from tutorial.formats.envelope import Request
from tutorial.formats.errors import ReadError, Unrelated
from tutorial.formats.files import Source
from tutorial.formats.order import Line, oldest_first
from tutorial.formats.records import Record
from tutorial.formats.shapes import OtherFormat, cause_if_unread, found_in, is_message, reply_kind, went_elsewhere
from tutorial.formats.strict import STAND_IN
from tutorial.rules.envelope import identified
from tutorial.rules.values import plain

_HOLDS_NO_REQUEST = ("empty", "no-request", "no-traffic", "response", "api-error", "not-text")
_OPENING = 1024  # bytes, which tell the form of a file


def read(source: str | bytes) -> list[Request]:
    """Every request in `source`, in order: at least one, or a ReadError."""
    return list(read_file(as_file(source)))


def read_file(file: IO[bytes]) -> Iterator[Request]:
    """Like `read`, but lazy until a request has a time. `Log` reads on past a line that raises ReadError here."""

    def lines() -> Iterator[Line]:
        for number, found in enumerate(_found_in(file, None, Allowance()), 1):
            if isinstance(found, ReadError):
                raise found
            yield Line(0, number, found[0])

    for line in oldest_first(lines()):
        request: Any = line.content
        yield plain(request) if line.is_shared else request  # which the caller may change


def as_file(source: str | bytes) -> IO[bytes]:
    return io.BytesIO(source.encode(errors="surrogatepass") if isinstance(source, str) else source)


class Skipped(NamedTuple):
    """A line that may be a request, but could not be read."""

    file: str
    error: ReadError


class Log:
    """The requests of named files, oldest first. A file that holds none raises ReadError.

    Requests may share their repeated parts, so copy one before changing it. `most_expanded` limits the bytes that
    compressed files and bodies may expand to. `watch` passes the lines on as they are read, before they are in order.
    """

    def __init__(
        self,
        files: Iterable[tuple[str, IO[bytes]] | Source],
        *,
        group_by: str | None = None,
        most_expanded: int | None = None,
        watch: Callable[[Iterable[Line]], Iterable[Line]] = iter,
    ) -> None:
        self._files, self._group_by, self._allowance, self._watch = files, group_by, Allowance(most_expanded), watch
        self._is_grouped = group_by is None
        self._names: list[str] = []
        self._count = 0  # of the requests read
        self.current = ""  # the file being read
        self.sources: list[str] = []  # the file of each request so far
        self.skipped: list[Skipped] = []
        self.unread_ending: Skipped | None = None  # a skipped line that may be later than the last request
        self.was_reordered = False

    def __iter__(self) -> Iterator[Request]:
        given = 0
        for file, number, content, _ in oldest_first(self._watch(self._lines())):
            if isinstance(content, ReadError):
                self.unread_ending = Skipped(self._names[file], content)
                continue
            given += 1
            self.unread_ending, self.was_reordered = None, self.was_reordered or number != given
            self.sources.append(self._names[file])
            yield content

    def _lines(self) -> Iterator[Line]:
        passed_over = Skipped("", ReadError("empty"))
        for file, source in enumerate(Source(*each) for each in self._files):
            self.current = source.name
            self._names.append(source.name)
            requests, skipped = self._count, len(self.skipped)
            yield from self._lines_of(source, file)
            if self._count > requests:
                continue
            error = self.skipped[skipped].error
            if not source.is_from_folder:
                raise error
            if isinstance(error, Unrelated) or error.cause in _HOLDS_NO_REQUEST:
                passed_over = self.skipped.pop()
            else:
                yield Line(file, self._count, error)
        if not self._count:
            self.current, error = next(iter(self.skipped), passed_over)
            raise error
        if not self._is_grouped:
            raise ReadError("no-group")

    def _lines_of(self, source: Source, file: int) -> Iterator[Line]:
        """Nothing if it holds no request."""
        waiting: list[Line] = []  # for its first request
        before = self._count
        for found in _found_in(source.file, self._group_by, self._allowance, is_live=source.is_live):
            if isinstance(found, ReadError):
                self.skipped.append(Skipped(source.name, found))
                waiting.append(Line(file, self._count, found))
            else:
                self._count += 1
                self._is_grouped = self._is_grouped or found[1]
                waiting.append(Line(file, self._count, found[0]))
            if self._count > before:
                yield from waiting
                waiting.clear()

    def to_dict(self, lang: str = "en") -> dict[str, object]:
        return {"skipped": [each.error.to_dict(lang) | {"file": each.file} for each in self.skipped]}


def _found_in(
    file: IO[bytes], group_by: str | None, allowance: Allowance, *, is_live: bool = False
) -> Iterator[tuple[Request, bool] | ReadError]:
    """Each request with whether `group_by` names its conversation, or else at least one error."""
    buffered: Any = file if hasattr(file, "peek") else io.BufferedReader(file)
    unpacked = gunzipped(buffered, allowance) if buffered.peek(2).startswith(GZIP_MAGIC) else None
    data: Any = io.BufferedReader(unpacked) if unpacked else buffered
    stream = None
    try:
        opening = data.peek(_OPENING)[:_OPENING]
        if refusal := refusal_of(opening):
            yield refusal
            return
        stream = io.TextIOWrapper(data, json.detect_encoding(opening), errors=STAND_IN)
        lines = lines_in(stream, opening.decode(stream.encoding, errors="ignore"), allowance, is_live=is_live)
        yield from _requests(_to_the_damage(lines, unpacked) if unpacked else lines, group_by)
    finally:
        # The file is the caller's to close.
        if stream and not stream.closed:
            stream.detach()
        if buffered is not file and not buffered.closed:
            buffered.detach()


def _to_the_damage(lines: Iterable[Record | ReadError], file: Gunzipped) -> Iterator[Record | ReadError]:
    """What cannot be read once the damage is reached is put down to it."""
    last = 1
    for line in lines:
        last = line.line
        if not (file.is_damaged and isinstance(line, ReadError)):
            yield line
    if file.is_damaged:
        yield ReadError("damaged-recording", last)


def _requests(
    records: Iterable[Record | ReadError], group_by: str | None
) -> Iterator[tuple[Request, bool] | ReadError]:
    """A log may hold replies and other records too; they matter only when it holds nothing else."""
    nothing, is_empty = ReadError("no-request"), True
    messages: list[Record] = []
    for record in map(_unless_unrelated, _flattened(records)):
        if isinstance(record, Unrelated):
            nothing = nothing if nothing.format_id else record
            continue
        if isinstance(record, Record):
            nothing = ReadError(cause) if (cause := reply_kind(record.value)) else nothing
            if is_empty and is_message(record.value):  # the input may be a list of messages, one a line
                messages.append(record)
                continue
        found = [record] if isinstance(record, ReadError) else list(_in_record(record, group_by))
        if found and is_empty:
            is_empty = False
            yield from (error for each in messages for error in _in_record(each, group_by))
        yield from found
    if is_empty and all(reply_kind(each.value) for each in messages):
        yield nothing
    elif is_empty:
        yield from _in_record(Record(1, [each.value for each in messages]), group_by)


def _flattened(records: Iterable[Record | ReadError]) -> Iterator[Record | ReadError]:
    """Each item of an array is a record of its own, unless they are messages."""
    for record in records:
        if isinstance(record, Record) and isinstance(record.value, list) and not any(map(is_message, record.value)):
            yield from (record._replace(value=item) for item in record.value)
        else:
            yield record


def _unless_unrelated(record: Record | ReadError) -> Record | ReadError:
    if not (isinstance(record, Record) and went_elsewhere(record.value)):
        return record
    other = next((each.id for each in found_in(record.value) if isinstance(each, OtherFormat)), None)
    return Unrelated("other-format" if other else "no-traffic", record.line, format_id=other)


def _in_record(record: Record, group_by: str | None) -> Iterator[tuple[Request, bool] | ReadError]:
    found = list(found_in(record.value))
    if not found and record.stands_alone and (cause := cause_if_unread(record.value)):
        yield ReadError(cause, record.line)
    for each in found:
        if isinstance(each, OtherFormat):
            yield ReadError("other-format", record.line, format_id=each.id)
        else:
            yield identified(each, record.value, group_by)
