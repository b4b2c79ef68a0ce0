"""A presenter and a crowd of phones, on an HTTP client lean enough to share a machine with the server."""

import asyncio
import csv
import gzip
import html
import io
import re
import time
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import urlencode

HOST = "127.0.0.1"
CSRF = "x" * 32
PATIENCE = 30  # seconds
KEEP_ALIVE = 10  # seconds; less than the server allows, so that it never closes a connection as we write to it
LOST = (OSError, asyncio.IncompleteReadError)  # a timeout is an OSError too


@dataclass
class Reply:
    status: int
    head: str
    text: str

    def header(self, name: str) -> str:
        found = re.search(rf"^{name}: (.*)\r", self.head, re.IGNORECASE | re.MULTILINE)
        return found[1] if found else ""


class Upload(NamedTuple):
    content_type: str
    content: bytes


def multipart(fields: dict[str, str], files: dict[str, str] | None = None) -> Upload:
    named = [(f'name="{name}"', text) for name, text in fields.items()]
    named += [(f'name="{name}"; filename="blob"', text) for name, text in (files or {}).items()]
    parts = (f"--BOUNDARY\r\nContent-Disposition: form-data; {name}\r\n\r\n{text}\r\n" for name, text in named)
    return Upload("multipart/form-data; boundary=BOUNDARY", "".join([*parts, "--BOUNDARY--\r\n"]).encode())


Form = dict[str, str] | Upload | None


class Browser:
    """Cookies, and connections that are kept alive. Like a browser, it opens another while one is busy."""

    def __init__(self, patience: float | None = PATIENCE) -> None:
        self.patience = patience
        self.cookies = {"midturn_csrf": CSRF}
        self.idle: dict[int, list[tuple[asyncio.StreamReader, asyncio.StreamWriter, float]]] = {}

    async def ask(self, port: int, path: str, form: Form = None, *, script: bool = False) -> Reply:
        if isinstance(form, dict):
            form = Upload("application/x-www-form-urlencoded", urlencode(form).encode())
        body = form.content if form else b""
        cookies = "; ".join(map("=".join, self.cookies.items()))
        lines = [f"{'GET' if form is None else 'POST'} {path} HTTP/1.1", f"Host: {HOST}:{port}", f"Cookie: {cookies}"]
        lines += ["Accept-Encoding: gzip", *(["HX-Request: true", "HX-Request-Type: partial"] if script else [])]
        if form is not None:
            lines += [f"X-CSRFToken: {self.cookies['midturn_csrf']}", f"Content-Length: {len(body)}"]
            lines.append(f"Content-Type: {form.content_type}")
        message, idle = "\r\n".join([*lines, "", ""]).encode() + body, self.idle.setdefault(port, [])
        async with asyncio.timeout(self.patience):
            while idle and (idle[-1][0].at_eof() or time.monotonic() > idle[-1][2]):
                idle.pop()[1].close()
            reader, writer = idle.pop()[:2] if idle else await asyncio.open_connection(HOST, port)
            writer.write(message)
            head = (await reader.readuntil(b"\r\n\r\n")).decode()
            reply = Reply(int(head[9:12]), head, "")
            if reply.status != 204:
                content = await reader.readexactly(int(reply.header("content-length")))
                content = gzip.decompress(content) if reply.header("content-encoding") == "gzip" else content
                reply.text = content.decode(errors="replace")
                self.cookies.update(re.findall(r"set-cookie: +(\w+)=([^;]*)", head, re.IGNORECASE))
        idle.append((reader, writer, time.monotonic() + KEEP_ALIVE))
        return reply

    def close(self) -> None:
        for connections in self.idle.values():
            while connections:
                connections.pop()[1].close()


def expect(reply: Reply, status: int) -> Reply:
    if reply.status != status:
        raise RuntimeError(f"Expected {status}, got {reply.status}: {reply.text[:300]}")
    return reply


def first(pattern: str, text: str) -> str:
    found = re.search(pattern, text)
    if not found:
        raise RuntimeError(f"Nothing matches {pattern}")
    return found[1]


@dataclass
class Presenter:
    port: int
    browser: Browser = field(default_factory=Browser)
    console: str = ""

    async def open_room(self, invitation: str, plan: str) -> str:
        """Become the first host, open a room and return its code."""
        password = "a passphrase for one run"
        account = {"username": "presenter", "password": password, "password1": password, "password2": password}
        expect(await self.browser.ask(self.port, invitation, account), 302)
        opened = await self.browser.ask(self.port, f"/en/host/workshops/plans/{plan}/start/", {})
        self.console = expect(opened, 302).header("location")
        return first(r"/join/(\w+)/", await self.look())

    async def look(self, page: str = "") -> str:
        return expect(await self.browser.ask(self.port, self.console + page), 200).text

    async def move(self, seen: str, place: str) -> None:
        expect(await self.browser.ask(self.port, f"{self.console}move/", {"from": seen, "to": place}, script=True), 204)

    async def counted(self) -> tuple[set[str], int]:
        """Who has an answer in the CSV file, and how many answers the console counts."""
        _header, *rows = csv.reader(io.StringIO(await self.look("results.csv")))
        answers = int(first(r'data-count="answers">(\d+)', await self.look()))
        return {row[0] for row in rows if any(row[2:])}, answers


@dataclass
class Phone:
    """Polls one server process and answers to the other, where there are two."""

    name: str
    ports: list[int]
    browser: Browser = field(default_factory=Browser)
    room: str = ""
    stage: str = ""
    draft: str = ""
    check: str = ""  # where its draft is checked
    shown_at: dict[str, float] = field(default_factory=dict)  # when each place first arrived
    errors: list[str] = field(default_factory=list)
    is_acknowledged: bool = False

    async def join(self, code: str) -> None:
        joined = await self.browser.ask(self.ports[0], f"/en/join/{code}/", {"nickname": self.name})
        self.room = expect(joined, 302).header("location")

    async def follow(self, offset: float) -> None:
        await asyncio.sleep(offset)
        seen = ""
        while True:
            due = time.monotonic() + 1
            reply = await self._try(self.ports[0], f"pulse/?seen={seen}")
            if reply and reply.status == 200:
                seen, self.stage = reply.header("room-version"), reply.text
                self.shown_at.setdefault(first(r'data-moment="(\S+)', self.stage), time.monotonic())
            await asyncio.sleep(due - time.monotonic())

    async def answer(self) -> None:
        """Pick the first option on the page, send it, and ask for the page that confirms it."""
        fields = dict(reversed(re.findall(r'<input type="(?:hidden|radio)" name="(\w+)" value="([^"]*)"', self.stage)))
        if await self._try(self.ports[-1], "answer/", fields):
            self.is_acknowledged = True
            await self._try(self.ports[0], "pulse/?seen=")

    async def open_repair(self) -> None:
        page = expect(await self.browser.ask(self.ports[0], self.room), 200).text
        self.draft = html.unescape(first(r'data-start="([^"]*)"', page))
        self.check = first(r'id="bench-check" action="([^"]*)"', page).removeprefix(self.room)

    async def edit(self, number: int) -> float:
        """Reword the system message as nobody else does, and return the seconds until the draft has been graded."""
        reworded, count = re.subn(r'("role":"system","content":")', rf"\1{self.name}, edit {number}. ", self.draft)
        if not count:
            raise RuntimeError("The draft has no system message to reword")
        sent = time.monotonic()
        await self._try(self.ports[-1], self.check, multipart({"draft": reworded, "edited": "true"}))
        return time.monotonic() - sent

    async def _try(self, port: int, path: str, form: Form = None) -> Reply | None:
        try:
            reply = await self.browser.ask(port, self.room + path, form, script=True)
        except LOST as error:
            self.errors.append(type(error).__name__)
            return None
        if reply.status in (200, 204):
            return reply
        self.errors.append(f"status {reply.status}")
        return None
