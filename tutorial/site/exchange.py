"""A whole request and its whole response as plain values, which can pass to another thread or process."""

import io
from contextlib import closing
from typing import Any, NamedTuple

from django.core.handlers.wsgi import WSGIHandler


class Request(NamedTuple):
    environ: dict[str, str]
    body: bytes


class Response(NamedTuple):
    status: int
    headers: list[tuple[bytes, bytes]]
    body: bytes


def respond(django: WSGIHandler, request: Request) -> Response:
    headers: list[tuple[str, str]] = []
    environ: Any = request.environ | {"wsgi.input": io.BytesIO(request.body)}
    start: Any = lambda _status, given: headers.extend(given)  # noqa: E731
    response: Any = django(environ, start)
    with closing(response):
        encoded = [(name.encode(), value.strip().encode("latin-1")) for name, value in headers]
        return Response(response.status_code, encoded, b"".join(response))
