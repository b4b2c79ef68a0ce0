"""Stand-ins for base64 that is no image. That of a PDF is a blank one with as many pages."""

from base64 import b64encode
from io import BytesIO

from tutorial.rules.pdfs import decode, read_pdf

_MOST_PAGES = 601  # one past the API's limit


def file_stand_in(data: str, number: int) -> str | None:
    """None for data that is not base64. `number` tells it from other files. Its length is kept if there is room."""
    size, label = len(data) * 3 // 4, f"file {number}".encode()
    if (content := decode(data)) is None:
        return None
    if (pdf := read_pdf(content)).state == "sound":
        pages = min(pdf.pages, _MOST_PAGES)
        start = _blank_pdf(pages, label.ljust(size - len(_blank_pdf(pages, b"")), b"x"))
    else:
        start = label
    return b64encode(start.ljust(size, b"\0")).decode()


def _blank_pdf(pages: int, title: bytes) -> bytes:
    import pypdf  # slow to load

    writer, file = pypdf.PdfWriter(), BytesIO()
    for _ in range(pages):
        writer.add_blank_page(1, 1)
    writer.add_metadata({"/Title": title.decode()})
    writer.write(file)
    return file.getvalue()
