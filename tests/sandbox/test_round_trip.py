"""An export that is pasted back gets the verdict that its draft had, in every format and on every platform."""

import json
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from tests.notation import conversation, examples
from tests.recordings import request as recorded_request
from tests.rules.labelled import CASES
from tests.sandbox.asking import ask, edited_prompt, paste
from tutorial.builder.draft import Draft
from tutorial.formats import read
from tutorial.rules import check, facts
from tutorial.sandbox.exports import FORMATS

PROGRAMS = ["python", "typescript", "curl"]
CONVERSATIONS = [list(each.requests) for rule, each in examples() if not rule.scale]
# An export leaves out the API's answers, and so what only they show.
# The example of a varying prompt is three conversations, which an export would make one.
PREDICTED = [
    list(each.requests)
    for rule, each in examples()
    if not rule.scale and not rule.id.startswith("recorded-") and rule.id != "cache-prompt-varies"
]
BODIES = [requests[-1]["body"] for requests in CONVERSATIONS] + [case["requests"][-1] for case in CASES]
REMINDER = ["user: Hello", "system: <once> Be brief."]
OLD_MODEL = {"model": "claude-sonnet-4-6"}


def export(client, draft, name):
    return ask(client, "export", [], draft=draft.pack(), format=name, request=len(draft.requests) - 1).json()


def result_of(draft):
    return check(draft.requests, **draft.options).requests[-1]


def faults(result):
    return {(each.rule, each.outcome, each.path) for each in result.findings if each.outcome != "advice"}


def pasted_back(client, answer):
    """As a log, which is how the sandbox and the command take it."""
    return replace(Draft.unpack(paste(client, answer["text"]).text), one_conversation=False)


def assert_kept(client, draft, name):
    answer = export(client, draft, name)
    back = pasted_back(client, answer)
    assert back.platform == draft.platform
    assert faults(result_of(back)) == faults(result_of(draft))
    assert check(read(answer["text"])).requests[-1].verdict == result_of(draft).verdict
    assert "differs from your draft" not in answer["html"]
    return answer


headers = st.none() | st.fixed_dictionaries(
    {},
    optional={
        "anthropic-version": st.sampled_from(facts.VERSIONS),
        "anthropic-beta": st.sampled_from(sorted(names[0] for names in facts.betas().values())),
    },
)
extras = st.fixed_dictionaries({}, optional={"temperature": st.just(1), "stream": st.booleans()})


@pytest.mark.parametrize("platform", facts.platforms())
@pytest.mark.parametrize("name", FORMATS)
@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(body=st.sampled_from(BODIES), headers=headers, extras=extras)
def test_any_request_keeps_its_faults_and_its_platform(client, name, platform, body, headers, extras):
    assume(name != "typescript" or "output_format" not in body)
    assert_kept(client, Draft.of([{"headers": headers, "body": body | extras}], platform=platform), name)


@pytest.mark.parametrize("platform", facts.platforms())
@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(requests=st.sampled_from([each for each in PREDICTED if len(each) > 1]))
def test_the_test_keeps_the_faults_of_a_whole_conversation(client, platform, requests):
    assert_kept(client, Draft.of(requests, platform=platform), "pytest")


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("headers", [None, {"anthropic-version": facts.STRICT_VERSION}])
@pytest.mark.parametrize("field", [{"betas": ["compact-2026-09-04"]}, {"timeout": 30}, {"extra_body": {"top_k": 1}}])
def test_an_argument_of_the_sdk_that_was_sent_stays_refused(client, name, headers, field):
    draft = Draft.unpack(paste(client, json.dumps({"headers": headers, "body": recorded_request() | field})).text)
    assert result_of(draft).verdict == "rejected"
    if name == "typescript" and "betas" in field:  # that SDK has no way to send it
        assert "differs from your draft" in export(client, draft, name)["html"]
    else:
        assert_kept(client, draft, name)


def test_the_dialog_names_a_fault_that_only_the_record_shows(client):
    draft = Draft.of([{"body": recorded_request(), "status": 400}])
    assert "recorded-rejection" in export(client, draft, "pytest")["html"]


def test_the_test_keeps_the_pause_in_which_a_cache_expired(client):
    draft = Draft.of([{"timestamp": f"2027-01-02T10:{minute}:00Z", "body": recorded_request()} for minute in (10, 30)])
    assert result_of(draft).cache_state == "expired"
    assert_kept(client, draft, "pytest")


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize(
    ("request_", "verdict"),
    [
        (conversation(**OLD_MODEL, temperature=0.5, headers=False)[0], "accepted"),
        (conversation(**OLD_MODEL, temperature=0.5, version=facts.STRICT_VERSION)[0], "rejected"),
        (conversation(messages=REMINDER, headers=False)[0], "accepted"),
        (conversation(messages=REMINDER, version=facts.STRICT_VERSION)[0], "rejected"),
        (conversation(**OLD_MODEL, thinking={"type": "enabled", "budget_tokens": 4096}, headers=False)[0], "accepted"),
        (conversation(messages=REMINDER)[0]["body"]["messages"], "accepted"),
        (conversation(messages=["user: Hello", "assistant: Well,"])[0]["body"]["messages"], "accepted"),
    ],
    ids=[
        "unknown version",
        "strict version",
        "unknown betas",
        "missing beta",
        "budget",
        "only messages",
        "only a prefill",
    ],
)
def test_what_a_draft_leaves_open_does_not_change_its_verdict(client, name, request_, verdict):
    draft = Draft.of([request_])
    assert result_of(draft).verdict == verdict
    assert_kept(client, draft, name)


@pytest.mark.parametrize("platform", facts.platforms())
@pytest.mark.parametrize("name", PROGRAMS)
def test_a_program_has_all_that_it_needs_to_run_and_the_dialog_says_what_was_added(client, name, platform):
    draft = Draft.of([conversation(messages=REMINDER)[0]["body"]["messages"]], platform=platform)
    answer = assert_kept(client, draft, name)
    [request] = pasted_back(client, answer).requests
    beta, model = facts.betas()["clear-at"][0], facts.platforms()[platform].spell(facts.DEFAULT_MODEL)
    assert (request["headers"]["anthropic-beta"], request["body"]["model"]) == (beta, model)
    for added in (f"anthropic-beta: {beta}", f"model: {model}", f"max_tokens: {request['body']['max_tokens']}"):
        assert f"<code>{added}</code>" in answer["html"]


@pytest.mark.parametrize("name", PROGRAMS)
def test_the_dialog_says_when_no_whole_request_keeps_the_verdict(client, name):
    addition = {"type": "tool_addition", "tool": {"type": "tool_reference", "name": "declared_elsewhere"}}
    draft = Draft.of([[{"role": "user", "content": "Hello"}, {"role": "system", "content": [addition]}]])
    answer = export(client, draft, name)
    assert (result_of(draft).verdict, result_of(pasted_back(client, answer)).verdict) == ("accepted", "rejected")
    assert "differs from your draft in the finding" in answer["html"]


def test_the_dialog_says_when_the_typescript_sdk_would_rewrite_the_faulty_field(client):
    draft = Draft.of(conversation(output_format={"type": "json_schema", "schema": {"type": "object"}}))
    assert "in the finding <code>beta-missing</code>" in export(client, draft, "typescript")["html"]


@pytest.mark.parametrize("name", FORMATS)
def test_the_dialog_says_when_a_fault_needs_the_earlier_request(client, name):
    first, edited = edited_prompt()
    appended = edited | {"body": edited["body"] | {"system": first["body"]["system"]}}
    line = "shows only together with request 1"
    assert (line in export(client, Draft.of([first, edited]), name)["html"]) == (name != "pytest")
    assert line not in export(client, Draft.of([first, appended]), name)["html"]


def test_the_test_keeps_an_item_of_a_batch_in_its_batch(client):
    draft = Draft.of([{"custom_id": "one", "params": request["body"]} for request in edited_prompt()])
    assert result_of(draft).findings[0].outcome == "thinking-lost"
    assert_kept(client, draft, "pytest")
