"""Text, bytes or a file -> requests. JSON Lines are streamed; any other form is read whole."""

import io
import json
from collections.abc import Iterable, Iterator
from typing import IO, Any

from tutorial.formats.envelope import Request
from tutorial.formats.errors import DOCUMENT_LIMIT, ParseError, ReadError
from tutorial.formats.shapes import is_message, reply_kind, requests_in
from tutorial.formats.strict import whole_json


def read(source: str | bytes) -> list[Request]:
    """Every request in `source`, in order: at least one, or a ReadError."""
    data = source.encode(errors="surrogatepass") if isinstance(source, str) else source
    return list(read_file(io.BytesIO(data)))


def read_file(file: IO[bytes]) -> Iterator[Request]:
    """Like `read`, but lazy: a ReadError comes when its line is reached."""
    buffered: Any = file if hasattr(file, "peek") else io.BufferedReader(file)
    stream = io.TextIOWrapper(buffered, json.detect_encoding(buffered.peek(4)), errors="surrogateescape")
    try:
        yield from _requests(_values(stream))
    except UnicodeError:
        raise ReadError("encoding") from None
    finally:
        # The file is the caller's to close.
        if not stream.closed and stream.detach() is not file:
            buffered.detach()


def _requests(values: Iterable[Any]) -> Iterator[Request]:
    """A log may hold replies and other records too; they matter only when it holds nothing else."""
    cause, messages, found = "no-request", [], False
    for value in values:
        for request in requests_in(value):
            found = True
            yield request
        if not found:
            cause = reply_kind(value) or cause
            if is_message(value):
                messages.append(value)
    if found:
        return
    if not messages or all(map(reply_kind, messages)):
        raise ReadError(cause)
    yield messages


def _values(stream: IO[str]) -> Iterator[Any]:
    number, logged = 0, False
    while line := stream.readline(DOCUMENT_LIMIT + 1):
        number += 1
        if line.isspace():
            continue
        _vet(line, number)
        try:
            value = whole_json(line)
        except ParseError as error:
            raise error.located(line, number) from None
        except ValueError:
            rest = stream.read(DOCUMENT_LIMIT + 1 - len(line))
            if logged and line.startswith('{"') and rest.lstrip("\n").startswith('{"'):
                _document(line, number)  # a broken record amid a log gets its own error
            line += rest
            _vet(line, number)
            yield from _document(line, number)
        else:
            yield from _document(value, number) if isinstance(value, str) else [_bare(value)]
        logged = True
    if not logged:
        raise ReadError("empty")


def _bare(value: Any) -> Any:
    """An empty array is a conversation that has not started."""
    return {"body": value} if value == [] else value


def _vet(text: str, first_line: int) -> None:
    if len(text) > DOCUMENT_LIMIT:
        raise ReadError("too-large", first_line)
    try:
        if not text.isascii():
            text.encode()
    except UnicodeEncodeError as error:  # on the stand-in for a byte that did not decode
        raise ParseError("encoding", error.start).located(text, first_line) from None


def _document(text: str, first_line: int) -> list[Any]:
    try:
        return [_bare(whole_json(text))]
    except ParseError as error:
        raise error.located(text, first_line) from None
    except ValueError:
        pass
    from tutorial.formats.scan import values_in  # plain JSON does not pay for its patterns

    return values_in(text, first_line)
