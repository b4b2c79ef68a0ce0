"""`midturn check`: the three verdicts on each request of a conversation."""

import argparse
import json

from tutorial.cli.conversations import FAILED, PASSED, add_arguments, for_each, rule_options
from tutorial.cli.output import wants_colour
from tutorial.formats import Log
from tutorial.formats.terminal import TextReport, fails, printable
from tutorial.rules import check

__all__ = ["add_arguments", "run"]


def run(args: argparse.Namespace) -> int:
    return for_each(args, _check)


def _check(log: Log, args: argparse.Namespace) -> int:
    report = check(log, **rule_options(args))
    if args.format == "json":
        print(json.dumps({"source": log.sources[0]} | report.to_dict(args.lang) | log.to_dict(args.lang)))
    else:
        text = TextReport(report.requests, log.sources, lang=args.lang, colour=wants_colour())
        print(f"== {printable(log.sources[0])}\n{text}\n" if args.each else text)
    return FAILED if any(fails(request, strict=args.strict) for request in report.requests) else PASSED
