"""What `check` and `fix` share: their options, and reading files as logs."""

import argparse
import gc
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from tutorial.cli.output import add_output_options, complain
from tutorial.cli.progress import opened_with_progress
from tutorial.formats import Log, ReadError
from tutorial.formats.files import FileError, Source, files_in, is_folder
from tutorial.formats.order import Line
from tutorial.formats.phrases import say
from tutorial.formats.terminal import printable, skipped_line
from tutorial.rules import CheckOptions, facts
from tutorial.rules.ignoring import UnknownRuleError, known_rules

PASSED, FAILED, UNREADABLE = 0, 1, 2


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="+",
        metavar="FILE",
        help="files or folders, oldest first unless they have times; - is standard input",
    )
    parser.add_argument("--each", action="store_true", help="check each file on its own")
    parser.add_argument("--one-conversation", action="store_true", help="the requests are all one conversation")
    parser.add_argument("--group-by", metavar="PATH", help="where each line names its conversation, as in session.id")
    parser.add_argument("--strict", action="store_true", help="also fail on an uncertain request or a lost cache")
    parser.add_argument(
        "--ignore", action="append", type=_rule_id, metavar="RULE", help="leave this rule out; repeatable"
    )
    add_output_options(parser)
    parser.add_argument("--platform", choices=list(facts.platforms()), help="instead of the one that the input names")
    parser.add_argument("--model", metavar="M", help="check against this model instead of each request's own")
    parser.add_argument("--beta", action="append", metavar="B", help="an anthropic-beta value that is sent; repeatable")


def _rule_id(given: str) -> str:
    try:
        known_rules([given])
    except UnknownRuleError as error:
        raise argparse.ArgumentTypeError(printable(str(error))) from None
    return given


def rule_options(args: argparse.Namespace) -> CheckOptions:
    return CheckOptions(
        platform=args.platform,
        model=args.model,
        betas=args.beta,
        one_conversation=args.one_conversation,
        ignore=args.ignore,
    )


def for_each(
    args: argparse.Namespace,
    handle: Callable[[Log, argparse.Namespace], int],
    watched: Callable[[Source], Source] = lambda source: source,
    watch: Callable[[Iterable[Line]], Iterable[Line]] = iter,
) -> int:
    """Handle every log, whether or not the others can be read, and return the worst status."""
    gc.set_threshold(200_000)  # a long log makes many objects and few cycles, so collect seldom
    status = PASSED
    for names in _one_by_one(args.files) if args.each else [args.files]:
        log = Log(map(watched, opened_with_progress(names, args.lang)), group_by=args.group_by, watch=watch)
        args.source = names[0]
        try:
            status = max(status, handle(log, args))
        except ReadError as error:
            file = error.name if isinstance(error, FileError) else log.current
            complain(f"{file}: {error.message(args.lang)}")
            if args.format == "json":
                print(json.dumps({"source": names[0], "error": error.to_dict(args.lang) | {"file": file}}))
            status = UNREADABLE
        else:
            if log.was_reordered:
                complain(f"{names[0]}: {say('reordered', args.lang)}")
            for skipped in log.skipped:
                complain(skipped_line(skipped, args.lang))
                status = UNREADABLE
    return status


def _one_by_one(paths: list[str]) -> Iterator[list[str]]:
    """A folder stands for its files. One that has none to give is left for the reader to refuse."""
    for path in paths:
        names: list[str] = []
        with suppress(FileError):
            names = files_in(path) if is_folder(path) else []
        yield from ([name] for name in names or [path])
