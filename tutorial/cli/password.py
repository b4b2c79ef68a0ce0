"""`midturn password`: set a host's password without a mail server."""

import argparse

from tutorial.cli.site import CannotRunError, open_site


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("host", help="the name that the host signs in with")


def run(args: argparse.Namespace) -> int:
    with open_site():
        from django.contrib.auth.models import User
        from django.core.management import CommandError, call_command

        host = User.objects.filter(username__iexact=args.host).first()
        if host is None:
            known = ", ".join(User.objects.order_by("username").values_list("username", flat=True)) or "none yet"
            raise CannotRunError(f"No host is called {args.host!r}. Hosts: {known}.")
        try:
            call_command("changepassword", host.username)
        except (CommandError, EOFError) as error:
            raise CannotRunError("The password was not changed.") from error
    return 0
