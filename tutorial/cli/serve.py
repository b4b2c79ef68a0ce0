"""`midturn serve`: migrate, then serve the site. Django loads only when it runs."""

import argparse
import errno
import os
import sys


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets a room reach it (default: %(default)s)")
    parser.add_argument("--port", type=int, default=8000, help="default: %(default)s")
    parser.add_argument("--workers", type=int, default=1, help="server processes (default: %(default)s)")


def run(args: argparse.Namespace) -> int:
    os.environ["MIDTURN_HOST"] = args.host
    os.environ["DJANGO_SETTINGS_MODULE"] = "tutorial.settings"
    try:
        address = _free_address(args.host, args.port)
        _prepare_site()
    except CannotStartError as problem:
        print(problem, file=sys.stderr)
        return 2
    _serve(address, args.port, args.workers)
    return 0


class CannotStartError(Exception):
    """Says what to mend, in one line."""


def _free_address(host: str, port: int) -> str:
    import socket

    if not 0 < port < 65536:
        raise CannotStartError(f"{port} is not a port: choose one from 1 to 65535, such as --port 8000.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        # granian shares a port with any other granian, so it would not notice that one is busy.
        with socket.create_server((host, port), family=family) as probe:
            return str(probe.getsockname()[0])
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise CannotStartError(f"Port {port} is in use: stop what uses it, or add --port {port + 1}.") from error
        raise CannotStartError(f"Cannot listen on {host}:{port} ({error}): choose another --host or --port.") from error


def _prepare_site() -> None:
    import sqlite3

    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.db import Error, connections

    try:
        django.setup()
        from tutorial.site.database import migrate

        backup = migrate()
    except ImproperlyConfigured as error:
        hint = ": install Midturn with its [postgres] extra." if "psycopg" in str(error) else ""
        raise CannotStartError(f"{error}{hint}") from error
    except (OSError, Error, sqlite3.Error) as error:
        cause = " ".join(str(error).split())
        remedy = "check DATABASE_URL, or point MIDTURN_DATA_DIR at a writable folder with free space"
        raise CannotStartError(f"Cannot open Midturn's data ({cause}): {remedy}.") from error
    if backup:
        print(f"The database was upgraded. Its earlier state is in {backup}")
    connections.close_all()  # A connection must not cross the fork into the workers.


def _announce(port: int) -> None:
    from django.conf import settings

    from tutorial.site.environment import local_name

    print(f"Midturn is at {settings.PUBLIC_URL or f'http://{local_name(settings.BOUND_HOST)}:{port}'}/")
    if settings.NETWORK_NAMES and not settings.PUBLIC_URL:
        print(f"Other devices on this network reach it at http://{settings.NETWORK_NAMES[0]}:{port}/")
    print("Press Ctrl+C to stop.", flush=True)


def _serve(address: str, port: int, workers: int) -> None:
    from granian import Granian
    from granian.constants import Interfaces
    from granian.log import LogLevels

    server = Granian(
        "tutorial.wsgi:application",
        address=address,
        port=port,
        interface=Interfaces.WSGI,
        workers=workers,
        # More threads only fight over the interpreter; a room's burst waits in the queue instead of getting a 503.
        blocking_threads=4,
        backlog=4096,
        backpressure_timeout=10_000,
        websockets=False,
        log_level=LogLevels.error,
        respawn_failed_workers=True,
        workers_kill_timeout=5,
    )
    server.on_startup(lambda: _announce(port))
    server.serve()
