"""What `check` and `fix` share: their options, and reading files as logs."""

import argparse
import gc
import json
from collections.abc import Callable

from tutorial.cli.output import add_output_options, complain
from tutorial.formats import Log, ReadError
from tutorial.formats.files import FileError, open_paths
from tutorial.formats.terminal import skipped_line
from tutorial.rules import CheckOptions, facts

PASSED, FAILED, UNREADABLE = 0, 1, 2


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="requests in the order sent; - is standard input")
    parser.add_argument("--each", action="store_true", help="check each file on its own")
    parser.add_argument("--one-conversation", action="store_true", help="the requests are all one conversation")
    parser.add_argument("--group-by", metavar="PATH", help="where each line names its conversation, as in session.id")
    parser.add_argument("--strict", action="store_true", help="also fail on an uncertain request or a lost cache")
    add_output_options(parser)
    parser.add_argument("--platform", choices=list(facts.platforms()), help="instead of the one that the input names")
    parser.add_argument("--model", metavar="M", help="check against this model instead of each request's own")
    parser.add_argument("--beta", action="append", metavar="B", help="an anthropic-beta value that is sent; repeatable")


def rule_options(args: argparse.Namespace) -> CheckOptions:
    return CheckOptions(
        platform=args.platform, model=args.model, betas=args.beta, one_conversation=args.one_conversation
    )


def for_each(args: argparse.Namespace, handle: Callable[[Log, argparse.Namespace], int]) -> int:
    """Handle every log, whether or not the others can be read, and return the worst status."""
    gc.set_threshold(200_000)  # a long log makes many objects and few cycles, so collect seldom
    status = PASSED
    for names in [[name] for name in args.files] if args.each else [args.files]:
        log = Log(open_paths(names), group_by=args.group_by)
        try:
            status = max(status, handle(log, args))
        except ReadError as error:
            file = error.name if isinstance(error, FileError) else log.current
            complain(f"{file}: {error.message(args.lang)}")
            if args.format == "json":
                print(json.dumps({"source": names[0], "error": error.to_dict(args.lang) | {"file": file}}))
            status = UNREADABLE
        else:
            for skipped in log.skipped:
                complain(skipped_line(skipped, args.lang))
                status = UNREADABLE
    return status
