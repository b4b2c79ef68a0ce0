"""Bytes -> text. A file of another kind is refused by what it is, and a bad byte spoils only its own line."""

import codecs
import io
import json
import re
from typing import Any

from tutorial.formats.errors import ReadError

_OPENING = 1024  # bytes, which tell the form of a file
_NOT_TEXT = {
    # zip, gzip within gzip, bzip2, xz, Zstandard, LZ4, 7z, RAR and tar
    "archive": rb"PK\x03\x04|PK\x05\x06|\x1f\x8b|BZh\d1AY|\xfd7zXZ|\(\xb5/\xfd|\x04\"M\x18|7z\xbc\xaf|Rar!\x1a"
    rb"|(?s:.{256})\0ustar[\0 ]",
    "not-text": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF(?s:.{4})WEBP|%PDF-|PAR1|SQLite format 3\0",
}
_MARK_BAD_BYTES = "midturn-mark"
_HOLE = bytes(4)  # more zeros than begin a text in any encoding


def _mark(error: UnicodeError) -> tuple[str, int]:
    """A surrogate, which no sound text has. Half a character at the very end is only where the file was cut."""
    assert isinstance(error, UnicodeDecodeError)
    return "" if error.reason in ("truncated data", "unexpected end of data") else "\udcff", error.end


codecs.register_error(_MARK_BAD_BYTES, _mark)


def opening_of(data: Any) -> bytes:
    """Passes over the zeros that begin a log which was emptied while its writer kept its place."""
    opening = data.peek(_OPENING)
    has_hole = opening.startswith(_HOLE)
    while has_hole and opening.startswith(b"\0"):
        data.read(len(opening) - len(opening.lstrip(b"\0")))
        opening = data.peek(_OPENING)
    return bytes(opening[:_OPENING])


def refusal_of(opening: bytes) -> ReadError | None:
    return next((ReadError(cause) for cause, magic in _NOT_TEXT.items() if re.match(magic, opening)), None)


def as_stream(data: Any, opening: bytes) -> io.TextIOWrapper:
    return io.TextIOWrapper(data, json.detect_encoding(opening), errors=_MARK_BAD_BYTES)
