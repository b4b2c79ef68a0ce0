"""`midturn explain`: from the API's error to the rule behind it."""

import argparse
import json
import sys

from tutorial.cli.output import add_output_options, complain
from tutorial.course.examples import example_of
from tutorial.formats.errors import MEGABYTE
from tutorial.formats.outside import outside_the_rules
from tutorial.formats.phrases import say
from tutorial.formats.terminal import labelled, page_address
from tutorial.rules.catalogue import Rule, rule
from tutorial.rules.explain import explain_variants


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", nargs="+", metavar="TEXT", help="the error as you got it; - is standard input")
    add_output_options(parser)


def run(args: argparse.Namespace) -> int:
    text = _standard_input() if args.text == ["-"] else " ".join(args.text)
    variants = explain_variants(text)
    rule_ids = list(variants)
    if args.format == "json":
        print(json.dumps({"rules": rule_ids}))
    elif rule_ids:
        print(_describe(rule_ids, variants[rule_ids[0]], args.lang))
    else:
        complain(outside_the_rules(text, args.lang) or say("no-rule", args.lang))
    return 0 if rule_ids else 1


def _standard_input() -> str:
    data = sys.stdin.buffer.read()[-MEGABYTE:]  # in a log, the error comes last
    return data.decode(json.detect_encoding(data), errors="replace")


def _describe(rule_ids: list[str], variant: str | None, lang: str) -> str:
    likeliest, others, params = rule(rule_ids[0]), rule_ids[1:], {"variant": variant}
    details = [
        (say("remedy", lang), likeliest.remedy(lang, params)),
        (say("example", lang), _remedy_in_example(likeliest, variant, lang)),
        ("API", likeliest.error(params)),
        page_address(lang, likeliest.id, likeliest.lesson),
    ]
    lines = [f"{likeliest.title(lang)} [{likeliest.id}]", f"  {likeliest.why(lang)}", *labelled(details)]
    return "\n".join([*lines, "", say("other-rules", lang, rules=", ".join(others))] if others else lines)


def _remedy_in_example(entry: Rule, variant: str | None, lang: str) -> str | None:
    """Without a request, a remedy may have stand-ins such as `<beta>`. The rule's own example fills them in."""
    general = entry.remedy(lang, {"variant": variant})
    for finding in example_of(entry, "failing").result.findings:
        is_same = finding.rule == entry.id and entry.remedy(lang, {"variant": finding.params.get("variant")}) == general
        if is_same and (filled := entry.remedy(lang, finding.params)) != general:
            return filled
    return None
