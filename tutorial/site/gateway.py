"""The ASGI application. It receives a whole request before anything works on it, so a slow upload holds no thread.

Django's own ASGI handler starts a thread for each request, and asgiref's adapter spools bodies to disk.
"""

import asyncio
import os
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import Any
from urllib.parse import unquote_to_bytes

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler

from tutorial.site.errors import REFUSAL, Refusal
from tutorial.site.exchange import Request, Response, respond
from tutorial.site.pool import Pool
from tutorial.site.routes import match_of

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]

THREADS = 4  # more would only contend for the interpreter
SMALL_BODY = 64 * 1024  # bytes; an exercise's draft is well within it
SMALL_SECONDS = 10
SMALL_WAIT, LARGE_WAIT = 5, 2  # seconds until "busy"; a whole room may edit at one instant
HELD_PASTES = 16  # how many of the largest size may be in memory, arriving or waiting
UPLOAD_SECONDS = 120


class Gateway:
    def __init__(self) -> None:
        self._django = WSGIHandler()
        self._threads = ThreadPoolExecutor(THREADS, "page")
        # Two pools, so that a room's edits never wait behind someone's log.
        size = min(max(os.cpu_count() or 0, 2), 4)
        self._small = Pool(size, longest_wait=SMALL_WAIT, seconds=min(SMALL_SECONDS, settings.CHECK_SECONDS))
        self._large = Pool(2, longest_wait=LARGE_WAIT, seconds=settings.CHECK_SECONDS, niceness=5)
        self._uploads: set[_Upload] = set()

    async def __call__(self, scope: Message, receive: Receive, send: Callable[[Message], Awaitable[None]]) -> None:
        environ = _environ(scope)
        with _Upload(self._uploads) as upload:
            try:
                await upload.receive(environ, receive)
            except ConnectionError:
                return
            environ["CONTENT_LENGTH"] = str(upload.length)
            response = await self._respond(Request(environ, upload.take()), upload.refusal)
        await send({"type": "http.response.start", "status": response.status, "headers": response.headers})
        await send({"type": "http.response.body", "body": response.body})

    async def _respond(self, request: Request, refusal: Refusal | None) -> Response:
        is_large = len(request.body) > SMALL_BODY  # then even parsing it is work, whatever its view
        if not refusal and (is_large or _runs_apart(request.environ["PATH_INFO"])):
            outcome = await (self._large if is_large else self._small).respond(request)
            if isinstance(outcome, Response):
                return outcome
            refusal = outcome
        if refusal:  # Django words it, in the visitor's language
            request = Request(request.environ | {REFUSAL: refusal}, b"")
        return await asyncio.get_running_loop().run_in_executor(self._threads, respond, self._django, request)


class _Upload:
    """A request's body. One that is refused is still read and thrown away, or its sender would get a broken pipe."""

    def __init__(self, large: set["_Upload"]) -> None:
        self.length = 0
        self.refusal: Refusal | None = None
        self._pieces = bytearray()
        self._large = large

    def __enter__(self) -> "_Upload":
        return self

    def __exit__(self, *_fault: object) -> None:
        self._large.discard(self)

    async def receive(self, environ: dict[str, str], receive: Receive) -> None:
        declared = int(environ.get("CONTENT_LENGTH") or 0)
        if declared > settings.PASTE_LIMIT and environ.get("HTTP_EXPECT", "").lower() == "100-continue":
            self.length, self.refusal = declared, Refusal.TOO_LARGE  # its sender waits to be told
            return
        has_more = declared or "HTTP_TRANSFER_ENCODING" in environ or environ["SERVER_PROTOCOL"] == "HTTP/2"
        if not has_more:
            return
        try:
            async with asyncio.timeout(UPLOAD_SECONDS):
                while has_more:
                    message = await receive()
                    if message["type"] == "http.disconnect":
                        raise ConnectionError
                    self._add(message["body"])
                    has_more = message["more_body"]
        except TimeoutError:
            self._refuse(self.refusal or Refusal.TOO_SLOW)

    def take(self) -> bytes:
        body, self._pieces = bytes(self._pieces), bytearray()
        return body

    def _add(self, piece: bytes) -> None:
        self.length += len(piece)
        if self.length > settings.PASTE_LIMIT:
            self._refuse(Refusal.TOO_LARGE)
        elif not self.refusal:
            self._pieces += piece
            if self.length > SMALL_BODY:
                self._large.add(self)
                if sum(upload.length for upload in self._large) > HELD_PASTES * settings.PASTE_LIMIT:
                    self._refuse(Refusal.BUSY)

    def _refuse(self, refusal: Refusal) -> None:
        self.refusal = refusal
        self._pieces.clear()
        self._large.discard(self)


def _environ(scope: Message) -> dict[str, str]:
    environ = {
        "REQUEST_METHOD": scope["method"],
        "PATH_INFO": unquote_to_bytes(scope["raw_path"]).decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "SERVER_NAME": scope["server"][0],
        "SERVER_PORT": str(scope["server"][1]),
        "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
        "REMOTE_ADDR": scope["client"][0],
        "wsgi.url_scheme": "http",
    }
    for name, value in scope["headers"]:
        # `X_Forwarded_For` would pass for the header that only our proxy may write.
        if b"_" not in name:
            key = name.decode().upper().replace("-", "_")
            key = key if key in ("CONTENT_LENGTH", "CONTENT_TYPE") else f"HTTP_{key}"
            earlier = environ[key] + (";" if key == "HTTP_COOKIE" else ",") if key in environ else ""
            environ[key] = earlier + value.decode("latin-1")
    return environ


@lru_cache(maxsize=512)
def _runs_apart(path: str) -> bool:
    match = match_of(path)
    return match is not None and hasattr(match.func, "runs_apart")
