"""Headers for the static files that are stored compressed."""

from wsgiref.headers import Headers


def mark_gzipped(headers: Headers, _path: str, url: str) -> None:
    """The browser then unpacks the file, and the gzip middleware leaves it alone."""
    if url.endswith(".gz"):
        headers["Content-Encoding"] = "gzip"
