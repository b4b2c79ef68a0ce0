"""The SDK's own arguments are unknown fields in a body that was sent, and arguments anywhere else."""

import json

import pytest

from tests.formats.test_recordings import BEDROCK_BODY, URL, entry, har, in_yaml, invocation, vcrpy
from tests.recordings import request
from tutorial.formats import read
from tutorial.rules import check, fix
from tutorial.rules.envelope import CLIENT_OPTIONS

BETA, VERSION = "compact-2026-09-04", {"anthropic-version": "2023-06-01"}
BODY = request() | {"betas": [BETA]}
TEXT = json.dumps(BODY)


def filtered_cassette():
    cassette = vcrpy(headers={})
    cassette["interactions"][0]["request"]["body"] = TEXT
    return in_yaml(cassette)


SENT = {
    "HAR": har(entry(text=TEXT, headers=VERSION)),
    "cassette without headers": filtered_cassette(),
    "curl": f"curl {URL} -H 'anthropic-version: 2023-06-01' -d @- <<'END'\n{TEXT}\nEND",
    "curl with unknown headers": f"curl {URL} -H @headers.txt -d @- <<'END'\n{TEXT}\nEND",
    "Bedrock": invocation(body=BEDROCK_BODY | {"betas": [BETA]}),
    "line": json.dumps({"headers": VERSION, "body": BODY}),
    "line with unknown headers": json.dumps({"headers": None, "body": BODY}),
    "batch": json.dumps({"custom_id": "a", "params": BODY}),
    "debug log": repr({"url": "/v1/messages", "json_data": request(), "extra_json": {"betas": [BETA]}}),
    "extra_body": f"client.messages.create(**{request()!r}, extra_body={{'betas': ['{BETA}']}})",
}
ARGUMENTS = {
    "bare": TEXT,
    "logged": json.dumps({"timestamp": 1798884000, "request": BODY}),
    "logged beside headers": json.dumps({"headers": VERSION, "params": BODY}),
    "Python": f"client.beta.messages.create(**{BODY!r}, timeout=5)",
    "TypeScript": f"client.beta.messages.create({TEXT}, {{timeout: 5}})",
}


def refused(requests):
    unrecorded = [{name: each[name] for name in each.keys() - {"status", "response"}} for each in requests]
    return [(each.rule, each.path) for each in check(unrecorded).requests[-1].findings if each.outcome == "rejected"]


@pytest.mark.parametrize("form", SENT)
def test_what_was_sent_is_judged_as_sent(form):
    assert refused(read(SENT[form])) == [("unknown-field", "betas")]


@pytest.mark.parametrize("form", ARGUMENTS)
def test_the_arguments_of_a_call_are_applied(form):
    requests = read(ARGUMENTS[form])
    assert (refused(requests), fix(requests).request["headers"]["anthropic-beta"]) == ([], BETA)


@pytest.mark.parametrize("name", CLIENT_OPTIONS)
def test_each_argument_is_refused_in_a_body(name):
    assert refused([{"headers": VERSION, "body": request() | {name: {}}}]) == [("unknown-field", name)]


def test_the_repair_moves_the_betas_and_says_so():
    fixed = fix([{"headers": VERSION, "body": BODY | {"timeout": 30, "extra_headers": {"x-trace": "1"}}}])
    assert fixed.request == {"headers": VERSION | {"anthropic-beta": BETA}, "body": request()}
    assert [repair.rule for repair in fixed.applied] == ["unknown-field"]


def test_a_recorded_refusal_of_them_was_predicted():
    [result] = check(read(har(entry(text=TEXT, headers=VERSION, status=400)))).requests
    assert result.recorded.verdict_agrees
