"""Other programs that tests run."""

import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress

import pytest


def give_up(reason):
    """CI installs every program, so there a missing one is a failure."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def program(name, package):
    found = shutil.which(name, path=os.pathsep.join([os.environ["PATH"], "/usr/sbin"]))
    return found or give_up(f"This test needs {name} (Debian: sudo apt install {package}).")


@contextmanager
def running(*command, **options):
    """The program leads a process group of its own, which is ended with it."""
    with subprocess.Popen(command, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGTERM)


def eventually(condition):
    deadline = time.monotonic() + 90
    while not (result := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.05)
    return result


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
