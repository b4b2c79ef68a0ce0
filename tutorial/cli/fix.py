"""`midturn fix`: the repaired last request on standard output, and what was done on standard error."""

import argparse
import json
import sys
from collections.abc import Iterable, Iterator

from tutorial.cli.conversations import FAILED, PASSED, Conversation, add_arguments, for_each, rule_options
from tutorial.cli.output import complain
from tutorial.formats import Request
from tutorial.formats.envelope import TOKEN_PLACEHOLDER, split
from tutorial.formats.phrases import say
from tutorial.formats.terminal import TextReport, fails
from tutorial.formats.write.layout import JSON, lay_out
from tutorial.rules import Replay, fix

__all__ = ["add_arguments", "run"]


def run(args: argparse.Namespace) -> int:
    return for_each(args, _fix)


def _fix(conversation: Conversation, args: argparse.Namespace) -> int:
    replay = Replay(**rule_options(args))
    fixed = fix(_replaying_all_but_last(conversation, replay), **rule_options(args))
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
    report = replay.send(envelope)
    if fails(report, strict=args.strict):
        complain(f"{source}: {say('still fails', lang)}")
        print("", *TextReport([report], lang=lang).findings(), sep="\n", end="", file=sys.stderr)
        return FAILED
    if not fixed.applied and not fixed.declined:
        complain(f"{source}: {say('nothing to fix', lang)}")
    return PASSED


def _replaying_all_but_last(requests: Iterable[Request], replay: Replay) -> Iterator[Request]:
    """Standard input can be read only once, and the repaired request is checked after these."""
    previous = None
    for request in requests:
        if previous is not None:
            replay.send(previous)
        previous = request
        yield request
