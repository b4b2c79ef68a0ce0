"""The `midturn` command. Each subcommand is a module with `add_arguments` and `run`, imported only when chosen."""

import argparse
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from types import ModuleType

COMMANDS = {
    "serve": "run the tutorial and the sandbox",
    "check": "give the three verdicts on a request or a log of requests",
    "explain": "name the rule behind an error from the API",
    "fix": "print the last request of a conversation, repaired",
    "lessons": "check lessons for mistakes while you write them",
    "password": "set a new password for a host",
    "backup": "copy the SQLite database, even while it is in use",
}
_INTERRUPTED, _BROKEN_PIPE = 130, 141  # as a shell reports these signals


def _import_for_good(name: str) -> ModuleType:
    """Import what lives as long as the process. Searching that for garbage slows a short check."""
    gc.disable()
    module = import_module(name)
    gc.freeze()
    gc.enable()
    return module


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    parser = argparse.ArgumentParser(prog="midturn", description="Learn and debug steering a Claude conversation.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    chosen = [name for name in words[:1] if name in COMMANDS]
    for name in chosen or COMMANDS:
        summary = COMMANDS[name]
        command = commands.add_parser(name, help=summary, description=summary[0].upper() + summary[1:] + ".")
        if chosen:
            module = (_import_for_good if argv is None else import_module)(f"{__name__}.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    args = parser.parse_args(words or ["--help"])
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status: int = args.run(args)
        sys.stdout.flush()
    except OSError as error:
        # Python flushes again on exit, which would print a second error.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return _BROKEN_PIPE
        print(f"midturn: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return _INTERRUPTED
    except (MemoryError, SystemError):  # the second is Python 3.11 with no room for a call
        pass  # leaving the handler frees what filled the memory
    else:
        return status
    gc.collect()
    from tutorial.formats.phrases import say

    print(f"midturn: {say('out-of-memory', getattr(args, 'lang', 'en'))}", file=sys.stderr)
    return 2
