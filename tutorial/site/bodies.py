"""Read what a program posts."""

from django.http import HttpRequest


def body_within(request: HttpRequest, limit: int) -> bytes | None:
    """None when the body is longer than `limit` bytes, which must not exceed `PASTE_LIMIT`."""
    return request.body if declared_length(request) <= limit else None


def declared_length(request: HttpRequest) -> int:
    """The gateway fills it in for a body that came in chunks."""
    length = request.META.get("CONTENT_LENGTH") or ""
    return int(length) if length.isdecimal() else 0
