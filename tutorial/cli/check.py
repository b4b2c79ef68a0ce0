"""`midturn check`: the three verdicts on each request of a conversation."""

import argparse
import json
import sys
from functools import partial

from tutorial.cli import conversations
from tutorial.cli.conversations import FAILED, PASSED, for_each, rule_options
from tutorial.cli.live import LiveReport
from tutorial.cli.output import screen, wants_colour
from tutorial.cli.progress import with_progress
from tutorial.formats import Log
from tutorial.formats.overview import CheckedLog, Overview
from tutorial.formats.terminal import fails
from tutorial.rules import check


def add_arguments(parser: argparse.ArgumentParser) -> None:
    conversations.add_arguments(parser)
    parser.add_argument("--verbose", action="store_true", help="list the findings even if they do not fit one screen")


def run(args: argparse.Namespace) -> int:
    # Standard output stays one JSON value.
    live = LiveReport(rule_options(args), args.lang, sys.stderr if args.format == "json" else sys.stdout)
    checked: list[CheckedLog] = []
    status = for_each(args, partial(_check, checked), live.watched, live.following)
    if checked:
        overview = Overview(checked, lang=args.lang, colour=wants_colour(), strict=args.strict)
        print(overview.text(None if args.verbose else screen()))
    if live.was_interrupted:
        raise KeyboardInterrupt
    return status


def _check(checked: list[CheckedLog], log: Log, args: argparse.Namespace) -> int:
    report = check(log, progress=partial(with_progress, lang=args.lang), **rule_options(args))
    if args.format == "json":
        print(json.dumps({"source": args.source} | report.to_dict(args.lang) | log.to_dict(args.lang)))
    else:
        checked.append(CheckedLog(args.source if args.each else None, report.requests, log.sources))
    return FAILED if any(fails(request, strict=args.strict) for request in report.requests) else PASSED
