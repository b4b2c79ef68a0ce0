"""Start a real `midturn serve` on loopback, for tests and benchmarks."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

MIDTURN = (sys.executable, "-m", "tutorial.cli")
open_url = build_opener(ProxyHandler({})).open


@dataclass
class Server:
    url: str
    process: "subprocess.Popen[bytes]"
    log: Path


def free_port() -> int:
    """A port that a server may take, and that the system gives to no other process for about a minute."""
    with socket.create_server(("127.0.0.1", 0)) as probe, socket.create_connection(probe.getsockname()):
        probe.accept()[0].close()  # The side that closes first stays in TIME_WAIT, which holds the port.
        return int(probe.getsockname()[1])


@contextmanager
def running_server(
    folder: Path, *options: str, port: int = 0, command: Sequence[str] = MIDTURN, **environment: str
) -> Iterator[Server]:
    """Serve from `folder`/data. The server leads its own process group, which `os.killpg` can end at once."""
    port = port or free_port()
    log = folder / f"server-{port}.log"
    own = {"MIDTURN_DATA_DIR": str(folder / "data"), "DATABASE_URL": ""}
    if command == MIDTURN:  # this checkout's code, whichever one is installed
        own["PYTHONPATH"] = str(Path(__file__).parents[1])
    with log.open("ab") as output:
        process = subprocess.Popen(
            [*command, "serve", "--port", str(port), *options],
            cwd=folder,
            env={**os.environ, **own, **environment},
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        server = Server(f"http://127.0.0.1:{port}", process, log)
        _wait_until_healthy(server)
        yield server
    finally:
        process.terminate()
        process.wait(timeout=30)


def _wait_until_healthy(server: Server) -> None:
    deadline = time.monotonic() + 90
    while server.process.poll() is None and time.monotonic() < deadline:
        try:
            open_url(f"{server.url}/healthz", timeout=30).close()
        except OSError:
            time.sleep(0.1)
        else:
            return
    raise RuntimeError(f"The server did not start:\n{server.log.read_text()}")
