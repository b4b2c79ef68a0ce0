"""What `check` and `fix` share: their options, and reading files as conversations."""

import argparse
import gc
import json
import sys
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from typing import Any

from tutorial.cli.output import add_output_options, complain
from tutorial.formats import ReadError, Request, read_file
from tutorial.formats.phrases import say
from tutorial.rules import facts

PASSED, FAILED, UNREADABLE = 0, 1, 2


class FileError(ReadError):
    """A file that the system would not hand over."""

    def __init__(self, reason: str | None) -> None:
        super().__init__("file")
        self.reason = reason

    def message(self, lang: str = "en") -> str:
        return say("cannot open", lang, reason=self.reason)


class Conversation:
    """The requests of some files, read as they are needed. `sources` grows by a file name for each."""

    def __init__(self, files: list[str]) -> None:
        self.files = files
        self.current = files[0]
        self.sources: list[str] = []

    def __iter__(self) -> Iterator[Request]:
        for name in self.files:
            self.current = name
            try:
                with nullcontext(sys.stdin.buffer) if name == "-" else open(name, "rb") as file:  # noqa: PTH123
                    for request in read_file(file):
                        self.sources.append(name)
                        yield request
            except OSError as error:
                raise FileError(error.strerror) from None


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="requests in the order sent; - is standard input")
    parser.add_argument("--each", action="store_true", help="treat each file as a conversation of its own")
    parser.add_argument("--strict", action="store_true", help="also fail on an uncertain request or a lost cache")
    add_output_options(parser)
    parser.add_argument("--platform", choices=list(facts.platforms()), default="claude-api")
    parser.add_argument("--model", metavar="M", help="check against this model instead of each request's own")
    parser.add_argument("--beta", action="append", metavar="B", help="an anthropic-beta value that is sent; repeatable")


def rule_options(args: argparse.Namespace) -> dict[str, Any]:
    return {"platform": args.platform, "model": args.model, "betas": args.beta}


def for_each(args: argparse.Namespace, handle: Callable[[Conversation, argparse.Namespace], int]) -> int:
    """Handle every conversation, whether or not the others can be read, and return the worst status."""
    gc.set_threshold(200_000)  # a long log makes many objects and few cycles, so collect seldom
    status = PASSED
    for files in [[name] for name in args.files] if args.each else [args.files]:
        conversation = Conversation(files)
        try:
            status = max(status, handle(conversation, args))
        except ReadError as error:
            _report_unreadable(conversation, error, args)
            status = UNREADABLE
    return status


def _report_unreadable(conversation: Conversation, error: ReadError, args: argparse.Namespace) -> None:
    complain(f"{conversation.current}: {error.message(args.lang)}")
    if args.format == "json":
        details = error.to_dict(args.lang) | {"file": conversation.current}
        print(json.dumps({"source": conversation.files[0], "error": details}))
