"""Stand-ins for base64 files. One keeps what the rules read: its kind, and its pixels or pages."""

import struct
from base64 import b64encode
from io import BytesIO

from tutorial.rules.images import Image, read_image
from tutorial.rules.pdfs import decode, read_pdf

_MOST_PAGES = 601  # one past the API's limit


def file_stand_in(data: str, number: int) -> str | None:
    """None for data that is no file. `number` tells it from the other files; its length is kept where there is room."""
    size, label = len(data) * 3 // 4, f"file {number}".encode()
    if image := read_image(data):
        start = _header(image) + label
    elif (content := decode(data)) is None:
        return None
    elif (pdf := read_pdf(content)).state == "sound":
        pages = min(pdf.pages, _MOST_PAGES)
        start = _blank_pdf(pages, label.ljust(size - len(_blank_pdf(pages, b"")), b"x"))
    else:
        start = label
    return b64encode(start.ljust(size, b"\0")).decode()


def _header(image: Image) -> bytes:
    width, height = image.width or 0, image.height or 0
    match image.media_type:
        case "image/png":
            return b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + struct.pack(">LL", width, height) + bytes(9)
        case "image/jpeg":
            return b"\xff\xd8\xff\xc0\0\x11\x08" + struct.pack(">HH", height, width) + bytes(10)
        case "image/gif":
            return b"GIF89a" + struct.pack("<HH", width, height) + bytes(3)
        case "image/webp":
            sides = (max(side - 1, 0).to_bytes(3, "little") for side in (width, height))
            return b"RIFF\x16\0\0\0WEBPVP8X\n\0\0\0" + bytes(4) + b"".join(sides)
    return b""


def _blank_pdf(pages: int, title: bytes) -> bytes:
    import pypdf  # slow to load

    writer, file = pypdf.PdfWriter(), BytesIO()
    for _ in range(pages):
        writer.add_blank_page(1, 1)
    writer.add_metadata({"/Title": title.decode()})
    writer.write(file)
    return file.getvalue()
