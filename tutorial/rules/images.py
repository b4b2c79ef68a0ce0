"""What a base64 image really is, read from its header."""

import re
from binascii import a2b_base64
from contextlib import suppress
from io import BytesIO
from typing import NamedTuple

_SIGNATURES = {
    "image/png": rb"\x89PNG\r\n\x1a\n",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/gif": rb"GIF8[79]a",
    "image/webp": rb"RIFF....WEBP",
    # The API takes none of these, but they are often sent under the name of one that it does.
    "image/bmp": rb"BM....\0\0\0\0",
    "image/tiff": rb"II\*\0|MM\0\*",
    "image/avif": rb"....ftypavi[fs]",
    "image/heic": rb"....ftyphe[iv][cx]",
}
_HEADER = 128  # characters of base64, which is enough unless metadata comes before the size


class Image(NamedTuple):
    media_type: str
    width: int | None  # as stored, before any rotation; None if the header is cut short or damaged
    height: int | None


def read_image(data: str) -> Image | None:
    """None if `data` is not the base64 of a kind of image that we know."""
    length = _HEADER
    head = _decode(data[:length])
    media_type = next((name for name, start in _SIGNATURES.items() if re.match(start, head, re.DOTALL)), None)
    if media_type is None:
        return None
    import imagesize  # slow to load, and most requests hold no image

    while True:
        width, height = imagesize.get(BytesIO(head), exif_rotation=False)
        if width > 0 and height > 0:
            return Image(media_type, width, height)
        if length >= len(data):
            return Image(media_type, None, None)
        length *= 4
        head = _decode(data[:length])


def _decode(start: str) -> bytes:
    """The text may hold line breaks, and may be cut anywhere."""
    for text in (start, start[:-1], start[:-3]):
        with suppress(ValueError):
            return a2b_base64(text + "==")
    return b""
