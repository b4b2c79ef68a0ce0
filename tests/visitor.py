"""Someone who uses a real server over HTTP, with cookies and forms but no browser."""

import json
import re
from http.cookiejar import CookieJar
from typing import NamedTuple
from urllib.error import HTTPError
from urllib.parse import urlencode, urljoin
from urllib.request import HTTPCookieProcessor, HTTPSHandler, ProxyHandler, Request, build_opener

PASSWORD = "a passphrase for one run"
QUESTION = "2.vote1"  # the first vote of the plan that `open_room` starts


class Page(NamedTuple):
    status: int
    url: str
    headers: object
    text: str

    def find(self, pattern):
        return re.search(pattern, self.text)[1]

    def fields(self):
        """Its hidden fields, and the first of each set of options."""
        return dict(reversed(re.findall(r'<input type="(?:hidden|radio)" name="(\w+)" value="([^"]*)"', self.text)))

    def json(self):
        return json.loads(self.text)


class Visitor:
    def __init__(self, site, tls=None):
        self.site, self.cookies = site, CookieJar()
        self._open = build_opener(ProxyHandler({}), HTTPSHandler(context=tls), HTTPCookieProcessor(self.cookies)).open

    def ask(self, address, data=None, headers=None):
        """`data` is a form's fields, bytes, or an iterator of bytes to send in chunks."""
        own = {}
        if isinstance(data, dict):
            token = next(cookie.value for cookie in self.cookies if cookie.name == "midturn_csrf")
            data, own = urlencode(data).encode(), {"X-CSRFToken": token, "Origin": self.site}
        try:
            response = self._open(Request(urljoin(self.site, address), data, own | (headers or {})), timeout=120)
        except HTTPError as refusal:
            response = refusal
        with response:
            return Page(response.status, response.url, response.headers, response.read().decode())


class Presenter(Visitor):
    def open_room(self, server):
        """Become the first host, put a question to a room, and return the address at which phones join it."""
        invitation = re.search(r"/en/host/invitations/\S+", server.log.read_text())[0]
        self.ask(invitation)
        self.ask(invitation, {"username": "lead", "password": PASSWORD, "password1": PASSWORD, "password2": PASSWORD})
        console = self.ask("/en/host/workshops/plans/append-never-edit/start/", {})
        self.console = console.url
        self.move("0.show", QUESTION)
        return console.find(r"(https?://[^\s\"<>]+/join/\w+/)")

    def move(self, seen, place):
        self.ask(f"{self.console}move/", {"from": seen, "to": place})

    def count_answers(self):
        return int(self.ask(self.console).find(r'data-count="answers">(\d+)'))


def vote(phone, join_address):
    """Join a room, choose the first option of its question, and return the page that follows."""
    door = phone.ask(join_address)
    room = phone.ask(door.url, door.fields() | {"nickname": "Sam"})
    return phone.ask(f"{room.url}answer/", room.fields())
