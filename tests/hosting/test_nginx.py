"""The HTTPS set-up of docs/deployment.md, with the manual's own `location` block in a real nginx."""

import json
import os
import re
import ssl
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.cli.samples import MISPLACED
from tests.programs import eventually, is_listening, program, running
from tests.server import free_port, running_server
from tests.visitor import Presenter, Visitor, vote

MANUAL = Path(__file__).parents[2] / "docs" / "deployment.md"
CONFIGURATION = """
daemon off;
master_process off;
pid nginx.pid;
error_log error.log;
events {{}}
http {{
    access_log access.log;
    client_body_temp_path spool; proxy_temp_path spool; fastcgi_temp_path spool; uwsgi_temp_path spool;
    scgi_temp_path spool;
    server {{
        listen 127.0.0.1:{plain};
        listen 127.0.0.1:{secure} ssl;
        ssl_certificate certificate.pem;
        ssl_certificate_key key.pem;
        {location}
    }}
}}
"""


class Proxy:
    def __init__(self, folder):
        self.folder, self.plain, self.secure, self.upstream = folder, free_port(), free_port(), free_port()
        self.url = f"https://localhost:{self.secure}"
        signing = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out certificate.pem -subj /CN=localhost"
        command = [program("openssl", "openssl"), *signing.split(), "-addext", "subjectAltName=DNS:localhost"]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        self.tls = ssl.create_default_context(cafile=folder / "certificate.pem")

    @contextmanager
    def running(self):
        location = re.search(r"```nginx\n(.*?)```", MANUAL.read_text(), re.DOTALL)[1]
        location = location.replace("127.0.0.1:8000", f"127.0.0.1:{self.upstream}")
        text = CONFIGURATION.format(plain=self.plain, secure=self.secure, location=location)
        (self.folder / "nginx.conf").write_text(text)
        with running(program("nginx", "nginx-light"), "-p", self.folder, "-c", "nginx.conf", "-e", "error.log"):
            eventually(lambda: is_listening(self.secure))
            yield self

    def visitor(self):
        return Visitor(self.url, self.tls)


@pytest.fixture(scope="module")
def proxy(tmp_path_factory):
    with Proxy(tmp_path_factory.mktemp("nginx")).running() as proxy:
        yield proxy


@pytest.fixture(scope="module")
def server(proxy):
    with running_server(proxy.folder, port=proxy.upstream, MIDTURN_PUBLIC_URL=proxy.url) as server:
        yield server


def test_a_host_signs_up_and_a_phone_votes_with_secure_cookies(proxy, server):
    presenter, phone = Presenter(proxy.url, proxy.tls), proxy.visitor()
    join_address = presenter.open_room(server)
    page = vote(phone, join_address)
    assert join_address.startswith(proxy.url)
    assert "Your answer is saved." in page.text
    assert presenter.count_answers() == 1
    assert "max-age=31536000" in page.headers["Strict-Transport-Security"]
    assert {cookie.secure for cookie in [*presenter.cookies, *phone.cookies]} == {True}


def test_plain_http_is_redirected_even_if_it_claims_to_be_secure(proxy, server):
    claims = {"Host": f"localhost:{proxy.secure}", "X-Forwarded-Proto": "https", "X_Forwarded_Proto": "https"}
    page = proxy.visitor().ask(f"http://127.0.0.1:{proxy.plain}/en/", headers=claims)
    assert (page.status, page.url) == (200, f"{proxy.url}/en/")


def test_a_visitor_cannot_choose_the_address_that_throttles_count(proxy, server):
    visitor = proxy.visitor()
    form = visitor.ask("/en/host/").url

    def guess(number):
        claimed = dict.fromkeys(["X-Forwarded-For", "X_Forwarded_For"], f"192.0.2.{number}")
        return visitor.ask(form, {"username": "nobody", "password": "wrong"}, claimed).status

    # Ten close the name for one address, and a window of the throttle may end along the way.
    assert 429 in map(guess, range(25))


@pytest.mark.parametrize("is_chunked", [False, True])
def test_a_paste_does_not_reach_the_proxys_disk_and_an_oversize_one_gets_our_refusal(proxy, server, is_chunked):
    def post(size):
        body = json.dumps(MISPLACED | {"system": "x" * size}).encode()
        return proxy.visitor().ask("/api/check", iter([body]) if is_chunked else body)

    spool = proxy.folder / "spool"
    os.utime(spool, ns=(0, 0))  # it moves even for a file that is deleted again
    assert post(1_900_000).json()["requests"][0]["verdict"] == "rejected"
    refused = post(9_000_000)
    assert (refused.status, "up to 2 MB" in refused.text) == (413, True)
    assert spool.stat().st_mtime_ns == 0


def test_an_outage_leaves_no_private_link_in_the_proxys_logs(tmp_path):
    key = "7f" * 16
    with Proxy(tmp_path).running() as proxy:
        assert proxy.visitor().ask(f"/en/room/{key}/pulse/").status == 502
    assert [key in (tmp_path / name).read_text() for name in ("access.log", "error.log")] == [False, False]
