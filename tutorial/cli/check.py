"""`midturn check`: the three verdicts on each request of a conversation."""

import argparse
import json
import sys
from functools import partial

from tutorial.cli.conversations import FAILED, PASSED, add_arguments, for_each, rule_options
from tutorial.cli.live import LiveReport
from tutorial.cli.output import wants_colour
from tutorial.cli.progress import with_progress
from tutorial.formats import Log
from tutorial.formats.terminal import TextReport, fails, printable
from tutorial.rules import check

__all__ = ["add_arguments", "run"]


def run(args: argparse.Namespace) -> int:
    # Standard output stays one JSON value.
    live = LiveReport(rule_options(args), args.lang, sys.stderr if args.format == "json" else sys.stdout)
    status = for_each(args, partial(_check, live), live.watched)
    if live.was_interrupted:
        raise KeyboardInterrupt
    return status


def _check(live: LiveReport, log: Log, args: argparse.Namespace) -> int:
    report = check(live.following(log), progress=partial(with_progress, lang=args.lang), **rule_options(args))
    if args.format == "json":
        print(json.dumps({"source": args.source} | report.to_dict(args.lang) | log.to_dict(args.lang)))
    else:
        text = TextReport(report.requests, log.sources, lang=args.lang, colour=wants_colour())
        print(f"== {printable(args.source)}\n{text}\n" if args.each else text)
    return FAILED if any(fails(request, strict=args.strict) for request in report.requests) else PASSED
