"""HTTP Archives, as browsers and proxies save them. They are read an entry at a time."""

import re
from collections.abc import Iterator
from typing import IO, Any

from tutorial.formats.errors import DOCUMENT_LIMIT, ParseError, ReadError
from tutorial.formats.exchanges import Exchange, HttpMessage, from_base64, joined_headers
from tutorial.formats.records import Record
from tutorial.formats.strict import json_at
from tutorial.rules.values import as_list, as_object, as_text, dig

_ENTRIES = re.compile(r'"entries"\s*:\s*\[')
_BETWEEN = re.compile(r"[\s,]*")
_CHUNK = 1 << 20


def exchange_of(entry: Any) -> Exchange:
    request, response = as_object(dig(entry, "request")), as_object(dig(entry, "response"))
    return Exchange(
        as_text(request.get("method")),
        as_text(request.get("url")),
        _message(request, as_object(request.get("postData"))),
        _message(response, as_object(response.get("content"))),
        response.get("status"),
        dig(entry, "startedDateTime"),
    )


def _message(message: dict[str, Any], content: dict[str, Any]) -> HttpMessage:
    headers = joined_headers((dig(each, "name"), dig(each, "value")) for each in as_list(message.get("headers")))
    text = as_text(content.get("text"))
    return HttpMessage(headers, from_base64(text) if content.get("encoding") == "base64" else text)


def entries_in(stream: IO[str]) -> Iterator[Record | ReadError]:
    """Of each archive in the text. Damage ends the reading."""
    window = _Window(stream)
    try:
        while window.pass_over(_ENTRIES):
            while window.next_character() != "]":
                yield Record(window.line, window.take_value())
    except ParseError as error:
        yield ReadError(error.cause, window.line)


class _Window:
    """The part of a long text that is being read."""

    def __init__(self, stream: IO[str]) -> None:
        self._stream, self._text, self._start = stream, "", 0
        self.line = 1

    def pass_over(self, pattern: re.Pattern[str]) -> bool:
        while not (found := pattern.search(self._text, self._start)):
            if not self._widen():
                return False
        self._move_to(found.end())
        return True

    def next_character(self) -> str:
        while self.pass_over(_BETWEEN) and self._start == len(self._text):
            if not self._widen():
                raise ParseError("cut-off", 0)
        return self._text[self._start]

    def take_value(self) -> Any:
        while True:
            try:
                value, end = json_at(self._text, self._start)
            except ValueError:
                if not self._widen():
                    raise ParseError("damaged-recording", 0) from None
            else:
                self._move_to(end)
                return value

    def _move_to(self, end: int) -> None:
        self.line += self._text.count("\n", self._start, end)
        self._start = end

    def _widen(self) -> bool:
        """To twice its size, so that a large entry is parsed only a few times."""
        kept = self._text[self._start :]
        if len(kept) > DOCUMENT_LIMIT:
            raise ParseError("too-large", 0)
        more = self._stream.read(max(_CHUNK, len(kept)))
        self._text, self._start = kept + more, 0
        return bool(more)
