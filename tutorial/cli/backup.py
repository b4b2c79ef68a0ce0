"""`midturn backup`: a consistent copy of the SQLite database."""

import argparse
from pathlib import Path

from tutorial.cli.site import CannotRunError, open_site


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", type=Path, help="default: a dated file in the data folder's backups/")


def run(args: argparse.Namespace) -> int:
    if args.file and args.file.exists():
        raise CannotRunError(f"{args.file} exists already: name a new file.")
    with open_site():
        from django.db import connection

        from tutorial.site.database import back_up

        if connection.vendor != "sqlite":
            raise CannotRunError("This site uses PostgreSQL: back it up with pg_dump.")
        print(back_up(args.file))
    return 0
