"""A marker in a 5 MB paste reaches no database, log or temporary file of a real server."""

import io
import json
import sys
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request

from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from tests.builder.conversations import LOOP
from tests.notation import conversation
from tests.server import open_url, running_server
from tutorial.builder.draft import Draft

MARKER = "planted-7f3a9c"
TOKEN = "a" * 32


def post(address, content, token=TOKEN):
    if isinstance(content, dict):
        content = encode_multipart(BOUNDARY, content)
    headers = {"Content-Type": MULTIPART_CONTENT, "Cookie": f"midturn_csrf={TOKEN}", "X-CSRFToken": token}
    try:
        response = open_url(Request(address, content, headers), timeout=120)
    except HTTPError as refusal:
        response = refusal
    with response:
        return response.status, response.read().decode()


def test_a_paste_leaves_no_trace_whether_it_is_read_refused_or_the_cause_of_a_crash(tmp_path):
    text = f"{MARKER} {'more' * 25} " * 46_000  # long words, so that it is not too many tokens to send
    requests = conversation(messages=[f"user: {text}", *LOOP[1:]])
    pasted, draft = json.dumps(requests[0]).encode(), {"draft": Draft.of(requests).pack(), "text": "true"}
    assert len(pasted) > 5 * 1024 * 1024
    spool = tmp_path / "temporary"
    spool.mkdir()
    environment = {"TMPDIR": str(spool), "PYTHONPATH": str(Path(__file__).parents[2])}
    command = (sys.executable, "-m", "tests.sandbox.failing_server")
    with running_server(tmp_path, command=command, **environment) as server:
        sandbox = f"{server.url}/en/sandbox"
        untouched = spool.stat().st_mtime_ns  # moves even for a file that is deleted again
        read = [post(f"{sandbox}/read/", {name: io.BytesIO(pasted)}) for name in ("text", "file")]
        asked = [post(f"{sandbox}/{question}/", draft) for question in ("check", "send", "export", "share")]
        assert [(status, MARKER in answer) for status, answer in read + asked] == [(200, True)] * 6
        others = [
            post(f"{sandbox}/repair/", draft),
            post(f"{server.url}/api/check", {"log": io.BytesIO(pasted)}),
            post(f"{sandbox}/read/", {"text": io.BytesIO(pasted[:-9])}),
            post(f"{sandbox}/check/", {"draft": text}),
            post(f"{sandbox}/check/", draft, token="b" * 32),
            post(f"{sandbox}/check/?fail", draft),
        ]
        assert [status for status, _ in others] == [200, 200, 422, 422, 403, 500]
        assert spool.stat().st_mtime_ns == untouched
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert {server.log, tmp_path / "data" / "midturn.sqlite3"} <= set(files)
    assert [path for path in files if MARKER.encode() in path.read_bytes()] == []
    log = server.log.read_text()
    assert log.index("/sandbox/check/") < log.index("KeyError") < log.index("raise ValueError")
