"""`midturn fix`: the repaired last request on standard output, and what was done on standard error."""

import argparse
import json
import sys
from collections import deque
from collections.abc import Iterator

from tutorial.cli import conversations
from tutorial.cli.conversations import FAILED, PASSED, for_each, rule_options
from tutorial.cli.output import complain
from tutorial.formats import Log
from tutorial.formats.envelope import TOKEN_PLACEHOLDER, split
from tutorial.formats.phrases import say
from tutorial.formats.terminal import TextReport, fails
from tutorial.formats.write.layout import JSON, lay_out
from tutorial.formats.write.masking import Masker
from tutorial.rules import fix
from tutorial.rules.envelope import DEFAULT_PLATFORM, PLATFORM, as_envelope, is_batch_item


def add_arguments(parser: argparse.ArgumentParser) -> None:
    conversations.add_arguments(parser)
    unsafe = "also apply repairs that bring back, remove or write text that the model reads"
    parser.add_argument("--unsafe-fixes", action="store_true", help=unsafe)


def run(args: argparse.Namespace) -> int:
    return for_each(args, _fix)


def _noting(log: Log, last: deque[object]) -> Iterator[object]:
    for request in log:
        last.append(request)
        yield request


def _with_masked_url(server: object, masker: Masker) -> object:
    if isinstance(server, dict) and "url" in server:
        return {**server, **masker.value({"url": server["url"]}, "mcp_servers")}
    return server


def _fix(log: Log, args: argparse.Namespace) -> int:
    last: deque[object] = deque(maxlen=1)
    fixed = fix(_noting(log, last), unsafe_fixes=args.unsafe_fixes, **rule_options(args))
    if log.unread_ending:  # the request to repair may be that very line
        log.current, error = log.unread_ending
        raise error
    headers, body = split(fixed.request)
    lost_a_token, masker = body != fixed.request["body"], Masker()
    if isinstance(body.get("mcp_servers"), list):
        body["mcp_servers"] = [_with_masked_url(server, masker) for server in body["mcp_servers"]]
    platform = fixed.request.get(PLATFORM, DEFAULT_PLATFORM)
    envelope = ({} if platform == DEFAULT_PLATFORM else {PLATFORM: platform}) | {"headers": headers, "body": body}
    if is_batch_item(item := as_envelope(last[0])["body"]):  # it stays one, since a batch has rules of its own
        envelope["body"] = {"custom_id": item["custom_id"], "params": body}
    # Escapes keep the JSON whole in any encoding.
    is_plain = args.format == "json" or args.each or sys.stdout.encoding.lower() != "utf-8"
    print(json.dumps(envelope) if is_plain else lay_out(envelope, JSON))

    source, lang = log.sources[-1], args.lang
    for verb, repairs in (("repaired", fixed.applied), ("unsafe", fixed.withheld), ("not-repaired", fixed.declined)):
        for repair in repairs:
            words = f"{repair.describe(lang)} {repair.risk(lang)}".rstrip()
            complain(f"{source}: {repair.path}: {say(verb, lang)} [{repair.rule}] {words}")
    if fixed.withheld:
        complain(f"{source}: {say('ask-for-unsafe', lang)}")
    if masker.masks:
        complain(f"{source}: {say('address-masked', lang)}")
    if lost_a_token:
        complain(f"{source}: {say('token-replaced', lang, placeholder=TOKEN_PLACEHOLDER)}")
    if fails(fixed.report, strict=args.strict):
        complain(f"{source}: {say('still-fails', lang)}")
        # Without excerpts, which would print the very text that an edit took out.
        print("", *TextReport([fixed.report], lang=lang, excerpts=False).findings(), sep="\n", end="", file=sys.stderr)
        return FAILED
    if not (fixed.applied or fixed.withheld or fixed.declined):
        complain(f"{source}: {say('nothing-to-repair', lang)}")
    return PASSED
