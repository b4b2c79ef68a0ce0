"""PDFs of any length, as base64."""

from base64 import b64encode
from io import BytesIO

import pypdf


def pdf(pages, password=None, cut=None):
    writer, file = pypdf.PdfWriter(), BytesIO()
    for _ in range(pages):
        writer.add_blank_page(10, 10)
    if password is not None:
        writer.encrypt(password, "owner", algorithm="RC4-128")
    writer.write(file)
    return b64encode(file.getvalue()[:cut]).decode()
