"""Compressed files and bodies, held to a limit on what they expand to."""

import io
import zlib
from typing import IO, Any

from tutorial.formats.errors import DOCUMENT_LIMIT, MEGABYTE, ReadError

GZIP_MAGIC = b"\x1f\x8b"
_ANY_HEADER = 32 + zlib.MAX_WBITS  # gzip or zlib


class Allowance:
    """How many bytes one log may expand to, in all its files and bodies together. None is no limit."""

    def __init__(self, limit: int | None = None) -> None:
        self._left = limit

    @property
    def for_one_body(self) -> int:
        return DOCUMENT_LIMIT if self._left is None else min(self._left, DOCUMENT_LIMIT)

    @property
    def is_limited(self) -> bool:
        return self._left is not None

    def spend(self, size: int) -> None:
        if self._left is not None:
            self._left -= size
            if self._left < 0:
                raise ReadError("expands-too-far")


class Gunzipped(io.RawIOBase):
    """A damaged or unfinished file ends early, so that what came before the damage can still be checked."""

    def __init__(self, file: IO[bytes], allowance: Allowance) -> None:
        import gzip

        self._file, self._allowance = gzip.GzipFile(fileobj=file, mode="rb"), allowance
        self.is_damaged = False

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            size = 0 if self.is_damaged else self._file.readinto1(buffer)
        except (EOFError, OSError, zlib.error):
            size, self.is_damaged = 0, True
        self._allowance.spend(size)
        return size


def gunzipped(file: IO[bytes], allowance: Allowance) -> Gunzipped:
    """Measured first where there is a limit: unpacking takes a moment, and parsing short lines takes minutes."""
    if not (allowance.is_limited and file.seekable()):
        return Gunzipped(file, allowance)
    start, trial = file.tell(), Gunzipped(file, allowance)
    while trial.read(MEGABYTE):
        pass
    file.seek(start)
    return Gunzipped(file, Allowance())


def decompressed(body: bytes, encoding: str, allowance: Allowance) -> bytes:
    """Recorders often keep the `content-encoding` of a body that they have decoded: that one is returned as it is."""
    most = allowance.for_one_body + 1
    if body.startswith(GZIP_MAGIC) or "deflate" in encoding:
        expanded = _inflated(body, _ANY_HEADER, most) or _inflated(body, -zlib.MAX_WBITS, most)
    else:
        expanded = _from_brotli(body, most) if "br" in encoding else b""
    allowance.spend(len(expanded))
    return expanded if 0 < len(expanded) < most else body


def _inflated(body: bytes, window: int, most: int) -> bytes:
    inflater = zlib.decompressobj(window)
    try:
        expanded = inflater.decompress(body, most)
    except zlib.error:
        return b""
    return expanded if inflater.eof or len(expanded) >= most else b""


def _from_brotli(body: bytes, most: int) -> bytes:
    import brotli

    decoder = brotli.Decompressor()
    try:
        expanded: bytes = decoder.process(body, output_buffer_limit=most)
    except brotli.error:
        return b""
    return expanded if decoder.is_finished() or len(expanded) >= most else b""
