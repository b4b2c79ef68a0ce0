"""Options and habits of output that the commands share."""

import argparse
import os
import shutil
import sys

from tutorial.formats.overview import Screen
from tutorial.formats.terminal import printable
from tutorial.words import LANGUAGES


def add_output_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=["text", "json"], default="text")
    parser.add_argument("--lang", choices=LANGUAGES, default="en")


def wants_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM", "dumb") != "dumb"


def screen() -> Screen:
    """The terminal's, less a row for the prompt. A pipe or a file gets the same report wherever it is made."""
    if not sys.stdout.isatty():
        return Screen()
    columns, rows = shutil.get_terminal_size(Screen())
    return Screen(columns, rows - 1)


def complain(line: str) -> None:
    print(printable(line), file=sys.stderr)
