"""The labelled cases in cases/. Their requests were written for this project and their labels are model-labelled."""

import json
from pathlib import Path

from tutorial.rules import check

CASES = [
    json.loads(line)
    for file in sorted(Path(__file__).with_name("cases").glob("*.jsonl"))
    for line in file.read_text(encoding="utf-8").splitlines()
]
# The API refused these for what lies inside a signature. The same requests with genuine signatures are valid.
HIDDEN_IN_SIGNATURES = ("wild-gemini-signature-as-redacted", "wild-assistant-turns-concatenated")
DECIDABLE = [case for case in CASES if case["id"] not in HIDDEN_IN_SIGNATURES]


def report_on(case):
    requests = [{"conversation_id": case["id"], "headers": case["headers"], "body": body} for body in case["requests"]]
    return check(requests, platform=case["platform"]).requests[-1]


def case_id(case):
    return case["id"]
