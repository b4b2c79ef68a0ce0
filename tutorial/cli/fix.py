"""`midturn fix`: the repaired last request on standard output, and what was done on standard error."""

import argparse
import json
import sys

from tutorial.cli.conversations import FAILED, PASSED, Conversation, add_arguments, for_each, rule_options
from tutorial.cli.output import complain
from tutorial.formats.envelope import TOKEN_PLACEHOLDER, split
from tutorial.formats.phrases import say
from tutorial.formats.terminal import TextReport, fails
from tutorial.formats.write.layout import JSON, lay_out
from tutorial.rules import fix

__all__ = ["add_arguments", "run"]


def run(args: argparse.Namespace) -> int:
    return for_each(args, _fix)


def _fix(conversation: Conversation, args: argparse.Namespace) -> int:
    fixed = fix(conversation, **rule_options(args))
    headers, body = split(fixed.request)
    envelope = {"headers": headers, "body": body}
    # Escapes keep the JSON whole in any encoding.
    is_plain = args.format == "json" or args.each or sys.stdout.encoding.lower() != "utf-8"
    print(json.dumps(envelope) if is_plain else lay_out(envelope, JSON))

    source, lang = conversation.current, args.lang
    for verb, repairs in (("fixed", fixed.applied), ("not fixed", fixed.declined)):
        for repair in repairs:
            complain(f"{source}: {repair.path}: {say(verb, lang)} [{repair.rule}] {repair.describe(lang)}")
    if body != fixed.request["body"]:
        complain(f"{source}: {say('token replaced', lang, placeholder=TOKEN_PLACEHOLDER)}")
    if fails(fixed.report, strict=args.strict):
        complain(f"{source}: {say('still fails', lang)}")
        print("", *TextReport([fixed.report], lang=lang).findings(), sep="\n", end="", file=sys.stderr)
        return FAILED
    if not fixed.applied and not fixed.declined:
        complain(f"{source}: {say('nothing to fix', lang)}")
    return PASSED
