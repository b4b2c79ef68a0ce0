"""Text -> the values in it, each with its line. JSON Lines are streamed; any other passage is read whole."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any, NamedTuple

from tutorial.formats.errors import CODE_TOO_LARGE, DOCUMENT_LIMIT, ParseError, ReadError
from tutorial.formats.shapes import holds_a_body
from tutorial.formats.strict import joined_json, whole_json

# A record starts in the first column. Indented lines and closing brackets belong to the one before.
_RECORD_START = r"(?<=\n)(?=[^\s\]})])"
_LOG_PREFIX = (
    r"\[?(?:\d{4}[-/]\d\d|\d\d:\d\d|(?:DEBUG|INFO|WARN(?:ING)?|ERROR|TRACE)\b(?!\s*=)|(?:time|ts|level)=\S+ \w)"
)
_LEADS_ON = tuple("[{(,:=\\'\"`")  # at the end of a line, to which the next one belongs
_NOT_JSON = object()


class Record(NamedTuple):
    line: int
    value: Any
    stands_alone: bool = True  # if not, it lay in a line of prose or code, and may be only a part of a request


def records_in(stream: IO[str], *, is_live: bool = False) -> Iterator[Record | ReadError]:
    """If it `is_live`, a request on a line of a log does not wait for the end of its passage."""
    passage: list[str] = []  # from a line that is not JSON, until two in a row are
    held: Record | None = None  # the first of those two
    number = start = size = 0
    given = 0  # the last line that was given early. It opens the next passage, which is then read as part of a log
    is_blank = True

    def rest(lines: list[str], *after: Record) -> list[Record | ReadError]:
        return [each for each in (*_passage("".join(lines), start), *after) if each.line > given]

    while line := stream.readline(DOCUMENT_LIMIT + 1):
        number += 1
        size = len(line) + size * bool(passage)
        if size > DOCUMENT_LIMIT:
            raise ReadError("too-large", start if passage else number)
        if line.isspace() and not passage:
            continue
        is_blank = False
        value = _json_in(line) if not passage or line.startswith("{") else _NOT_JSON
        if value is not _NOT_JSON and not passage:
            yield from _passage(value, number) if isinstance(value, str) else [Record(number, _bare(value))]
        elif value is not _NOT_JSON and held and holds_a_body([held.value, value]):
            yield from rest(passage[:-1], held, Record(number, value))
            passage, held = [], None
        else:
            start = start if passage else number
            held = None if value is _NOT_JSON else Record(number, value)
            if is_live and _is_a_logged_request(line, value, passage):
                yield from rest([*passage, line])
                passage, start, given, size = [], number, number, len(line)
            passage.append(line)
    if passage:
        yield from rest(passage)
    elif is_blank:
        yield ReadError("empty")


def _is_a_logged_request(line: str, value: Any, before: list[str]) -> bool:
    """Rather than a part of a program, a command or an array."""
    if value is not _NOT_JSON:
        last = next((each for each in reversed(before) if not each.isspace()), "")
        return holds_a_body(value) and not ("<<" in last or last.rstrip().endswith(_LEADS_ON))
    return "messages" in line and re.match(_LOG_PREFIX, line) is not None and _holds_a_request(line)


def _holds_a_request(line: str) -> bool:
    try:
        return any(holds_a_body(each.value) for each in _document(line, 1))
    except ReadError:
        return False


def _json_in(line: str) -> Any:
    try:
        _vet(line)
        return whole_json(line)
    except (ValueError, ParseError):
        return _NOT_JSON


def _passage(text: str, first_line: int) -> list[Record | ReadError]:
    """A fault in one record of a log leaves the others readable."""
    try:
        return list(_document(text, first_line))
    except ReadError as error:
        fault = error
    parts = [each for part in re.split(_RECORD_START, text) for each in _split_if_a_log(part)]
    if len(parts) == 1 or fault.cause in ("computed", "other-format", *CODE_TOO_LARGE):  # a program is one whole
        return [fault]
    found: list[Record | ReadError] = []
    line = first_line
    for part in parts:
        try:
            found += [each for each in _document(part, line) if each.stands_alone or holds_a_body(each.value)]
        except ReadError as error:
            found += [error] if re.search('[{}"]', part) else []
        line += part.count("\n")
    if not any(isinstance(each, Record) and holds_a_body(each.value) for each in found):
        # Either a run of broken lines, or one broken request over several.
        return found if all(re.match('{"(?!role")', part) for part in parts) else [fault]
    return found if any(isinstance(each, ReadError) for each in found) else [*found, fault]


def _split_if_a_log(part: str) -> list[str]:
    """Lines that seem to belong together do not, if the first or the last holds a whole request by itself."""
    lines = re.split(r"(?<=\n)(?=.)", part)
    return lines if lines[1:] and any(map(_holds_a_request, (lines[0], lines[-1]))) else [part]


def _document(text: str, first_line: int) -> list[Record]:
    try:
        _vet(text)
        with suppress(ValueError):
            value = whole_json(text)
            if not isinstance(value, str):
                return [Record(first_line, _bare(value))]
        if text.startswith("{") and "}{" in text:  # as Firehose delivers its records
            with suppress(ValueError):
                return [Record(first_line, value) for value in joined_json(text)]
    except ParseError as error:
        raise error.located(text, first_line) from None
    from tutorial.formats.scan import values_in  # plain JSON does not pay for its patterns

    return [Record(*found) for found in values_in(text, first_line)]


def _bare(value: Any) -> Any:
    """An empty array is a conversation that has not started."""
    return {"body": value} if value == [] else value


def _vet(text: str) -> None:
    try:
        if not text.isascii():
            text.encode()
    except UnicodeEncodeError as error:  # on the stand-in for a byte that did not decode
        raise ParseError("encoding", error.start) from None
