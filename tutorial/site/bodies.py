"""Read what a program posts."""

from django.http import HttpRequest


def body_within(request: HttpRequest, limit: int) -> bytes | None:
    """None when the body is longer than `limit` bytes, which must not exceed `PASTE_LIMIT`."""
    length = request.META.get("CONTENT_LENGTH") or ""
    if length.isdecimal():
        return request.body if int(length) <= limit else None
    if "chunked" not in request.headers.get("Transfer-Encoding", "").lower():
        return b""
    # Django takes a body with no Content-Length for an empty one.
    body: bytes = request.META["wsgi.input"].read(limit + 1)
    return body if len(body) <= limit else None
