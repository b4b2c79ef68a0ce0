"""`midturn serve`: migrate, then serve the site. Django loads only when it runs."""

import argparse
import errno
import os

from tutorial.cli.site import CannotRunError, open_site


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets a room reach it (default: %(default)s)")
    parser.add_argument("--port", type=int, default=8000, help="default: %(default)s")
    parser.add_argument("--workers", type=int, default=1, help="server processes (default: %(default)s)")


def run(args: argparse.Namespace) -> int:
    os.environ["MIDTURN_HOST"] = args.host
    address = _free_address(args.host, args.port)
    with open_site():
        greeting = _greeting(args.port)
    _serve(address, args.port, args.workers, greeting)
    return 0


def _free_address(host: str, port: int) -> str:
    import socket

    if not 0 < port < 65536:
        raise CannotRunError(f"{port} is not a port: choose one from 1 to 65535, such as --port 8000.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        # granian shares a port with any other granian, so it would not notice that one is busy.
        with socket.create_server((host, port), family=family) as probe:
            return str(probe.getsockname()[0])
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise CannotRunError(f"Port {port} is in use: stop what uses it, or add --port {port + 1}.") from error
        raise CannotRunError(f"Cannot listen on {host}:{port} ({error}): choose another --host or --port.") from error


def _greeting(port: int) -> str:
    from django.conf import settings
    from django.urls import reverse

    from tutorial.learning.content import authors_problems, current_course
    from tutorial.people.invitations import first_invitation
    from tutorial.site.environment import local_name

    here = f"http://{local_name(settings.BOUND_HOST)}:{port}"
    lines = [f"Midturn is at {settings.PUBLIC_URL or here}/"]
    if settings.NETWORK_NAMES and not settings.PUBLIC_URL:
        lines.append(f"Other devices on this network reach it at http://{settings.NETWORK_NAMES[0]}:{port}/")
    if invitation := first_invitation():
        link = (settings.PUBLIC_URL if settings.SECURE_COOKIES else here) + reverse(
            "people:invitation", args=[invitation.token]
        )
        lines.append(f"To lead a cohort or a workshop, become the first host (the link works once): {link}")
    lines += [f"A lesson needs repairing. {problem}" for problem in authors_problems(current_course())]
    return "\n".join([*lines, "Press Ctrl+C to stop."])


def _serve(address: str, port: int, workers: int, greeting: str) -> None:
    from granian import Granian
    from granian.constants import Interfaces
    from granian.log import LogLevels

    server = Granian(
        "tutorial.asgi:application",
        address=address,
        port=port,
        interface=Interfaces.ASGINL,
        workers=workers,
        # A room's burst waits in the queue instead of getting a 503.
        backlog=4096,
        backpressure_timeout=10_000,
        websockets=False,
        log_level=LogLevels.error,
        respawn_failed_workers=True,
        workers_kill_timeout=5,
    )
    server.on_startup(lambda: print(greeting, flush=True))
    server.serve()
