"""What a base64 PDF really is."""

import logging
from binascii import a2b_base64
from io import BytesIO
from typing import Literal, NamedTuple

_HEADER_WITHIN = 1024  # bytes
# Its warnings quote the file, and a paste must reach no log.
logging.getLogger("pypdf").setLevel(logging.CRITICAL + 1)


class Pdf(NamedTuple):
    state: Literal["sound", "other", "locked", "encrypted", "damaged"]  # a locked one needs a password to be opened
    pages: int = 0


def decode(data: str) -> bytes | None:
    """None for text that is not base64, such as a placeholder."""
    try:
        return a2b_base64("".join(data.split()), strict_mode=True)
    except ValueError:
        return None


def read_pdf(content: bytes) -> Pdf:
    if b"%PDF-" not in content[:_HEADER_WITHIN] or b"obj" not in content:
        return Pdf("other")
    import pypdf  # slow to load

    try:
        reader = pypdf.PdfReader(BytesIO(content))
        if reader.is_encrypted:
            return Pdf("encrypted" if reader.decrypt("") else "locked")
        pages = len(reader.pages)
    except Exception:  # a damaged file can raise nearly anything
        return Pdf("encrypted" if b"/Encrypt" in content else "damaged")
    return Pdf("sound", pages) if pages else Pdf("damaged")
