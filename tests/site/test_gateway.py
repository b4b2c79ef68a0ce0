"""Nothing that one client sends keeps a real server from answering the others."""

import json
import os
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

from tests.cli.samples import MISPLACED
from tests.learning import labs
from tests.programs import eventually
from tests.server import running_server
from tests.visitor import Presenter, Visitor, vote
from tutorial.site.gateway import HELD_PASTES, SMALL_BODY, THREADS
from tutorial.site.routes import match_of

MEGABYTE = 1024 * 1024
LARGE = b" " * (SMALL_BODY + 1)
REQUEST = json.dumps(MISPLACED).encode()
only_on_linux = pytest.mark.skipif(sys.platform != "linux", reason="Needs Linux's /proc and its cap on memory")


def costly_server(folder, **environment):
    command = (sys.executable, "-m", "tests.site.costly_server")
    own = {"PYTHONPATH": str(Path(__file__).parents[2]), "MIDTURN_PASTE_LIMIT_MB": "1", "MIDTURN_CHECK_SECONDS": "200"}
    return running_server(folder, command=command, **own | environment)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with costly_server(tmp_path_factory.mktemp("gateway")) as running:
        yield running


@pytest.fixture(scope="module")
def join_address(server):
    return Presenter(server.url).open_room(server)


@pytest.fixture
def ask(server):
    return Visitor(server.url).ask


@contextmanager
def unfinished_post(server, path, length, sent=b"", header="Accept: */*"):
    with socket.create_connection(("127.0.0.1", urlsplit(server.url).port), timeout=60) as line:
        line.sendall(
            f"POST {path} HTTP/1.1\r\nHost: 127.0.0.1\r\n{header}\r\nContent-Length: {length}\r\n\r\n".encode()
        )
        line.sendall(sent)
        yield line


def status_on(line):
    return int(line.recv(4096).split()[1])


@pytest.mark.parametrize(
    "path",
    [
        *(f"/it/sandbox/{step}/" for step in ("read", "check", "send", "repair", "export", "share")),
        f"/en/room/{'0' * 32}/repair/item/check/",
        f"/en/room/{'0' * 32}/lab/item/run/",
        "/en/labs/item/run/",
        "/en/search/",
        "/api/check",
        "/api/practice/secret/v1/messages",
        "/api/practice/secret/v1/messages/count_tokens",
    ],
)
def test_a_view_that_checks_what_it_is_sent_is_marked_for_the_pool(path):
    assert match_of(path).func.runs_apart


def test_a_lab_is_graded_in_the_pools(tmp_path):
    with running_server(tmp_path, MIDTURN_PASTE_LIMIT_MB="2") as server:
        learner = Visitor(server.url)
        learner.ask(labs.page_of())
        browser = SimpleNamespace(post=learner.ask)
        assert "story-events" in labs.run(browser, labs.lab().starter["python"])["regions"]["lab-result"]
        labs.solve(browser)
        assert "You passed this lab" in learner.ask(labs.page_of()).text


def test_marked_views_and_large_bodies_run_in_other_processes(ask):
    answers = [ask("/api/echo"), ask("/api/costly"), ask("/api/echo", LARGE)]
    assert len({answer.json()["pid"] for answer in answers}) == 3


def test_stalled_uploads_keep_nobody_from_voting_or_checking_and_can_still_finish(server, join_address, ask):
    with ExitStack() as stack:
        lines = [
            stack.enter_context(unfinished_post(server, "/api/check", len(REQUEST), REQUEST[:9]))
            for _ in range(3 * THREADS)
        ]
        assert "Your answer is saved." in vote(Visitor(server.url), join_address).text
        assert ask("/api/check", REQUEST).json()["requests"][0]["verdict"] == "rejected"
        lines[0].sendall(REQUEST[9:])
        assert status_on(lines[0]) == 200
    assert ask("/healthz").status == 200
    assert "Traceback" not in server.log.read_text()


def test_a_full_pool_says_busy_while_votes_and_small_checks_go_on(server, join_address, ask, tmp_path):
    holds = [tmp_path / "first", tmp_path / "second"]
    with ThreadPoolExecutor() as threads:
        held = [threads.submit(ask, f"/api/costly?hold={hold}", LARGE) for hold in holds]
        try:
            eventually(lambda: all(hold.exists() for hold in holds))
            pasted = threads.submit(ask, "/it/sandbox/read/", LARGE, {"HX-Request": "true"})
            refused = ask("/api/check", REQUEST + LARGE)
            assert "Your answer is saved." in vote(Visitor(server.url), join_address).text
            assert ask("/api/check", REQUEST).status == 200
            assert (pasted.result().status, "Il server è occupato" in pasted.result().text) == (503, True)
        finally:
            for hold in holds:
                hold.unlink(missing_ok=True)
    assert (refused.status, refused.headers["Retry-After"], refused.json()["error"]["cause"]) == (503, "2", "busy")
    assert [each.result().status for each in held] == [200, 200]
    assert ask("/api/check", REQUEST + LARGE).status == 200


def test_only_so_many_uploads_are_held_in_memory(server, ask):
    nearly_all = b" " * (MEGABYTE - 1)

    def is_refused_beside_them():
        """A probe that overlaps the end of one of them gets that one refused instead, so they are all sent anew."""
        with ExitStack() as stack:
            for _ in range(HELD_PASTES):
                stack.enter_context(unfinished_post(server, "/api/echo", MEGABYTE, nearly_all))
            is_refused = any(ask("/api/echo", LARGE).status == 503 for _ in range(20))
            assert ask("/api/check", REQUEST).status == 200
            return is_refused

    eventually(is_refused_beside_them)
    eventually(lambda: ask("/api/echo", LARGE).status == 200)


@only_on_linux
def test_a_request_that_passes_the_memory_cap_is_refused_and_the_next_is_answered(ask):
    refused = ask("/api/costly?megabytes=600")
    assert (refused.status, refused.json()["error"]["cause"]) == (413, "too-costly")
    assert ask("/api/costly?megabytes=100").status == 200


@only_on_linux
def test_a_process_is_replaced_once_it_has_grown_and_not_before(ask):
    pids = [ask(f"/api/costly?megabytes={size}").json()["pid"] for size in (200, 1, 1)]
    assert pids[0] != pids[1] == pids[2]


def test_a_request_that_overruns_is_ended_and_so_is_an_upload_that_never_arrives(tmp_path):
    with costly_server(tmp_path, MIDTURN_CHECK_SECONDS="3", UPLOAD_SECONDS="3") as server:
        ask = Visitor(server.url).ask
        worker = ask("/api/costly").json()["pid"]
        with unfinished_post(server, "/api/check", 100, b"{") as line:
            refused = ask(f"/api/costly?hold={tmp_path / 'never'}")
            assert status_on(line) == 408
        assert (refused.status, refused.json()["error"]["cause"]) == (413, "too-costly")
        with pytest.raises(ProcessLookupError):
            os.kill(worker, 0)
        assert ask("/api/costly").status == 200


@pytest.mark.parametrize("path", ["/api/check", "/en/sandbox/read/"])
@pytest.mark.parametrize("is_chunked", [False, True])
def test_an_oversize_body_gets_its_413_though_it_is_sent_whole_before_anything_is_read(ask, path, is_chunked):
    pieces = [b"x" * MEGABYTE] * 40
    refused = ask(path, iter(pieces) if is_chunked else b"".join(pieces))
    assert (refused.status, "up to 1 MB" in refused.text) == (413, True)


def test_a_sender_who_asks_first_is_refused_before_sending_too_much(server):
    with unfinished_post(server, "/api/check", MEGABYTE + 1, header="Expect: 100-continue") as line:
        assert status_on(line) == 413


def test_a_chunked_body_is_read(ask):
    assert ask("/api/check", iter([REQUEST[:9], REQUEST[9:]])).json()["requests"][0]["verdict"] == "rejected"


def test_a_header_spelled_with_underscores_does_not_pass_for_the_proxys(ask):
    sent = {"X-Forwarded-For": "192.0.2.1", "X_Forwarded_For": "192.0.2.2", "X_Forwarded_Proto": "https"}
    seen = ask("/api/echo", headers=sent).json()["headers"]
    assert (seen["X-Forwarded-For"], "X-Forwarded-Proto" in seen) == ("192.0.2.1", False)


@only_on_linux
def test_a_killed_server_leaves_no_process_and_frees_its_port(tmp_path):
    def is_running(pid):
        try:
            return "zombie" not in Path(f"/proc/{pid}/status").read_text()
        except OSError:
            return False

    with costly_server(tmp_path) as server:
        pids = [Visitor(server.url).ask(path).json()["pid"] for path in ("/api/echo", "/api/costly")]
        assert all(map(is_running, pids))
        server.process.kill()
        eventually(lambda: not any(map(is_running, pids)))
    socket.create_server(("127.0.0.1", urlsplit(server.url).port)).close()
