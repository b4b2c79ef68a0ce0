"""`midturn check`: the three verdicts on each request of a conversation."""

import argparse
import json

from tutorial.cli.conversations import FAILED, PASSED, Conversation, add_arguments, for_each, rule_options
from tutorial.cli.output import wants_colour
from tutorial.formats.terminal import TextReport, fails, printable
from tutorial.rules import check

__all__ = ["add_arguments", "run"]


def run(args: argparse.Namespace) -> int:
    return for_each(args, _check)


def _check(conversation: Conversation, args: argparse.Namespace) -> int:
    report = check(conversation, **rule_options(args))
    if args.format == "json":
        print(json.dumps({"source": conversation.files[0]} | report.to_dict(args.lang)))
    else:
        text = TextReport(report.requests, conversation.sources, lang=args.lang, colour=wants_colour())
        print(f"== {printable(conversation.files[0])}\n{text}\n" if args.each else text)
    return FAILED if any(fails(request, strict=args.strict) for request in report.requests) else PASSED
