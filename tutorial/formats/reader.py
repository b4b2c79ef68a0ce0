"""Text, bytes or files -> requests."""

import io
import json
from collections.abc import Iterable, Iterator
from typing import IO, Any, NamedTuple

from tutorial.formats.envelope import Request
from tutorial.formats.errors import ReadError
from tutorial.formats.records import Record, records_in
from tutorial.formats.shapes import OtherFormat, found_in, is_message, may_hide_a_request, reply_kind
from tutorial.rules.envelope import identified


def read(source: str | bytes) -> list[Request]:
    """Every request in `source`, in order: at least one, or a ReadError."""
    return list(read_file(as_file(source)))


def read_file(file: IO[bytes]) -> Iterator[Request]:
    """Like `read`, but lazy: a ReadError comes when its line is reached. `Log` reads on past such a line."""
    for found in _found_in(file, None):
        if isinstance(found, ReadError):
            raise found
        yield found[0]


def as_file(source: str | bytes) -> IO[bytes]:
    return io.BytesIO(source.encode(errors="surrogatepass") if isinstance(source, str) else source)


class Skipped(NamedTuple):
    """A line that may be a request, but could not be read."""

    file: str
    error: ReadError


class Log:
    """The requests of named files, read as they are needed. A file that holds none raises ReadError."""

    def __init__(self, files: Iterable[tuple[str, IO[bytes]]], *, group_by: str | None = None) -> None:
        self._files, self._group_by = files, group_by
        self.current = ""  # the file being read
        self.sources: list[str] = []  # the file of each request so far
        self.skipped: list[Skipped] = []
        self.ends_unread = False  # a skipped line comes after the last request

    def __iter__(self) -> Iterator[Request]:
        is_grouped = self._group_by is None
        for name, file in self._files:
            self.current = name
            requests, skipped = len(self.sources), len(self.skipped)
            for found in _found_in(file, self._group_by):
                self.ends_unread = isinstance(found, ReadError)
                if isinstance(found, ReadError):
                    self.skipped.append(Skipped(self.current, found))
                else:
                    self.sources.append(self.current)
                    is_grouped = is_grouped or found[1]
                    yield found[0]
            if len(self.sources) == requests:
                raise self.skipped[skipped].error
        if not is_grouped:
            raise ReadError("no-group")

    def to_dict(self, lang: str = "en") -> dict[str, object]:
        return {"skipped": [each.error.to_dict(lang) | {"file": each.file} for each in self.skipped]}


def _found_in(file: IO[bytes], group_by: str | None) -> Iterator[tuple[Request, bool] | ReadError]:
    """Each request with whether `group_by` names its conversation, or else at least one error."""
    buffered: Any = file if hasattr(file, "peek") else io.BufferedReader(file)
    stream = io.TextIOWrapper(buffered, json.detect_encoding(buffered.peek(4)), errors="surrogateescape")
    try:
        yield from _requests(records_in(stream), group_by)
    except UnicodeError:
        raise ReadError("encoding") from None
    finally:
        # The file is the caller's to close.
        if not stream.closed and stream.detach() is not file:
            buffered.detach()


def _requests(
    records: Iterable[Record | ReadError], group_by: str | None
) -> Iterator[tuple[Request, bool] | ReadError]:
    """A log may hold replies and other records too; they matter only when it holds nothing else."""
    cause, is_empty = "no-request", True
    messages: list[Record] = []
    for record in _flattened(records):
        if isinstance(record, Record):
            cause = reply_kind(record.value) or cause
            if is_empty and is_message(record.value):  # the input may be a list of messages, one a line
                messages.append(record)
                continue
        found = [record] if isinstance(record, ReadError) else list(_in_record(record, group_by))
        if found and is_empty:
            is_empty = False
            yield from (error for each in messages for error in _in_record(each, group_by))
        yield from found
    if is_empty and all(reply_kind(each.value) for each in messages):
        yield ReadError(cause)
    elif is_empty:
        yield from _in_record(Record(1, [each.value for each in messages]), group_by)


def _flattened(records: Iterable[Record | ReadError]) -> Iterator[Record | ReadError]:
    """Each item of an array is a record of its own, unless they are messages."""
    for record in records:
        if isinstance(record, Record) and isinstance(record.value, list) and not any(map(is_message, record.value)):
            yield from (record._replace(value=item) for item in record.value)
        else:
            yield record


def _in_record(record: Record, group_by: str | None) -> Iterator[tuple[Request, bool] | ReadError]:
    found = list(found_in(record.value))
    if not found and record.stands_alone and may_hide_a_request(record.value):
        yield ReadError("unknown-wrapper", record.line)
    for each in found:
        if isinstance(each, OtherFormat):
            yield ReadError("other-format", record.line, format_id=each.id)
        else:
            yield identified(each, record.value, group_by)
