"""Files that are not text, so that each is refused as what it is."""

import re

from tutorial.formats.errors import ReadError

_NOT_TEXT = {
    # zip, gzip within gzip, bzip2, xz, Zstandard, LZ4, 7z, RAR and tar
    "archive": rb"PK\x03\x04|PK\x05\x06|\x1f\x8b|BZh\d1AY|\xfd7zXZ|\(\xb5/\xfd|\x04\"M\x18|7z\xbc\xaf|Rar!\x1a"
    rb"|(?s:.{256})\0ustar[\0 ]",
    "not-text": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF(?s:.{4})WEBP|%PDF-|PAR1|SQLite format 3\0",
}


def refusal_of(opening: bytes) -> ReadError | None:
    return next((ReadError(cause) for cause, magic in _NOT_TEXT.items() if re.match(magic, opening)), None)
