"""The sandbox's server time, through the whole WSGI stack. Exits 1 when a target is missed.

Run: python -m benchmarks.sandbox
"""

import io
import json
import os
import random
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from typing import Any

from django.core.wsgi import get_wsgi_application

from benchmarks.checker import WORDS, Body, agent_log, best_ms
from benchmarks.with_empty_view import add_empty_view

CHECK_TARGET = 40  # empty views
PASTE_TARGET = 50  # times json.loads
MEGABYTE = 1_000_000
TOKEN = "a" * 32
BATCH = 20  # calls timed at once, where one is too quick for the clock


class Site:
    """The application, called as a server would call it, with one more view that does nothing."""

    def __init__(self) -> None:
        add_empty_view()
        self.application: Any = get_wsgi_application()

    def call(self, address: str, form: bytes = b"") -> bytes:
        statuses: list[str] = []
        environ = {
            "REQUEST_METHOD": "POST" if form else "GET",
            "PATH_INFO": address,
            "SERVER_NAME": "localhost",
            "SERVER_PORT": "80",
            "CONTENT_LENGTH": str(len(form)),
            "CONTENT_TYPE": "multipart/form-data; boundary=BOUNDARY",
            "HTTP_COOKIE": f"midturn_csrf={TOKEN}",
            "HTTP_ACCEPT_ENCODING": "gzip",
            "HTTP_HX_REQUEST": "true",
            "wsgi.url_scheme": "http",
            "wsgi.input": io.BytesIO(form),
        }
        response = self.application(environ, lambda status, headers: statuses.append(status))
        content = b"".join(response)
        response.close()
        if statuses != ["200 OK"]:
            sys.exit(f"{address} answered {statuses}")
        return content

    def steps(self, text: str) -> list[Callable[[], bytes]]:
        """What a paste sets off: reading it, checking and drawing it, and then finding its repairs."""
        read = partial(self.call, "/en/sandbox/read/", form_of(text=io.BytesIO(text.encode())))
        draft = read().decode()
        check = partial(self.call, "/en/sandbox/check/", form_of(draft=draft))
        # By then the page names the request that it shows. A number past the end means the last.
        return [read, check, partial(self.call, "/en/sandbox/repair/", form_of(draft=draft, request=999))]


def form_of(**fields: object) -> bytes:
    from django.test.client import encode_multipart

    return encode_multipart("BOUNDARY", {"csrfmiddlewaretoken": TOKEN, **fields})


def agent_request(messages: int) -> Body:
    *_, last = agent_log(messages // 2 + 1)
    body: Body = json.loads(last)
    return body


def faulty(body: Body) -> str:
    """With a system message between the last tool call and its result."""
    *earlier, last = body["messages"]
    return json.dumps(body | {"messages": [*earlier, {"role": "system", "content": "Be brief."}, last]})


def pastes() -> dict[str, str]:
    """Each is about 1 MB."""
    rng = random.Random(1)
    few = agent_request(10)
    long_text = " ".join(rng.choices(WORDS, k=MEGABYTE // 6))
    terse = agent_request(2)
    for turn in range(2600):
        call = {"type": "tool_use", "id": f"toolu_call_{turn}", "name": "tool_1", "input": {"path": f"{turn}.md"}}
        thought = {"type": "thinking", "thinking": "", "signature": rng.randbytes(24).hex()}
        result = {"type": "tool_result", "tool_use_id": call["id"], "content": " ".join(rng.choices(WORDS, k=8))}
        terse["messages"] += [{"role": "assistant", "content": [thought, call]}, {"role": "user", "content": [result]}]
    return {
        "long strings": faulty(few | {"system": long_text}),
        "an agent's request": faulty(agent_request(1400)),
        "a dense request": faulty(terse),
        "a log": "\n".join(agent_log(33)),
    }


def repeated(job: Callable[[], object]) -> Callable[[], object]:
    return lambda: [job() for _ in range(BATCH)]


def check_meets_target(site: Site) -> bool:
    _, check, _ = site.steps(faulty(agent_request(40)))
    own, empty = (ms / BATCH for ms in best_ms(repeated(check), repeated(partial(site.call, "/empty")), runs=15))
    print(f"Check of 40 messages: {own:.1f} ms, {own / empty:.1f} empty views (target {CHECK_TARGET})")
    return own / empty <= CHECK_TARGET


def paste_meets_target(site: Site, label: str, text: str) -> bool:
    lines = text.split("\n")
    parsing, read, check, repair = best_ms(lambda: list(map(json.loads, lines)), *site.steps(text), runs=9)
    ratio = (read + check) / parsing
    print(
        f"Paste of {label}, {len(text) / MEGABYTE:.1f} MB: read {read:.0f} ms + check {check:.0f} ms, "
        f"{ratio:.0f} times json.loads (target {PASTE_TARGET}); repairs follow in {repair:.0f} ms"
    )
    return ratio <= PASTE_TARGET


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(MIDTURN_DATA_DIR=folder, DATABASE_URL="", MIDTURN_PUBLIC_URL="")
        site = Site()
        met = [check_meets_target(site), *(paste_meets_target(site, *paste) for paste in pastes().items())]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
