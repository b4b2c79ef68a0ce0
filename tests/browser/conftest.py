"""Browser tests use the Chromium on PATH, and fail on any script error or CSP violation."""

import shutil

import pytest
from django.core.servers.basehttp import WSGIRequestHandler

from tests.programs import give_up

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
# The live server writes headers and body apart, and TCP would hold each body back for 40 ms.
WSGIRequestHandler.disable_nagle_algorithm = True


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args):
    if not CHROMIUM:
        give_up("Browser tests need Chromium on PATH (Debian: sudo apt install chromium).")
    # room.test is loopback under a name that the browser does not trust, as a laptop's address is to a phone.
    arguments = ["--disable-quic", "--no-proxy-server", "--host-resolver-rules=MAP room.test 127.0.0.1"]
    return {**browser_type_launch_args, "executable_path": CHROMIUM, "args": arguments}


@pytest.fixture
def new_context(new_context, live_server):
    """Make a browser profile whose relative addresses lead to the live server."""
    faults = []

    def note_violation(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def watched_context(**options):
        context = new_context(**{"base_url": live_server.url, "reduced_motion": "reduce", **options})
        context.on("weberror", lambda fault: faults.append(str(fault.error)))
        context.on("console", note_violation)
        return context

    yield watched_context
    assert faults == []
