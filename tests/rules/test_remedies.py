"""No remedy advises what the request's model or platform refuses."""

import re
from functools import cache

import pytest

from tests.notation import conversation
from tests.rules.families.notation import ASK, SAY
from tutorial.course import load_course
from tutorial.course.examples import example_of
from tutorial.rules import check, facts, fix
from tutorial.rules.catalogue import rules

MODELS = [*facts.models(), *(model.id for model in facts.retired_models())]
TARGETS = [(platform.spell(model), platform.id) for platform in facts.platforms().values() for model in MODELS]
TARGETS += [(f"anthropic.{model}", "bedrock") for model in MODELS]
# How a remedy advises a feature, and a request that uses it.
ADVICE = {
    r"(?i)(append|add|move|put|send|merge|use|set)[^.]* (a|the|one|plain) (plain )?system message|Use `system` for": {
        "messages": [ASK, SAY]
    },
    r"`tool_addition`|send the tool change|by reference": {
        "messages": [ASK, "system: <remove a>"],
        "tools": ["a"],
        "betas": ["tool-changes"],
    },
    r"definition in a `tool_addition`": {
        "messages": [ASK, "system: <define b>"],
        "tools": ["a"],
        "betas": ["inline-tools"],
    },
    r"effort message|message with `output_config.effort`|effort in a system": {
        "messages": [ASK, "system: <effort low>"],
        "betas": ["effort-messages"],
    },
    r"`file_id`|by id or URL|HTTPS address": {"messages": ["user: <image> https://example.com/a.png"]},
}
# These rules are reported only on models that have what their remedy advises.
OWN_MODELS = {
    r"`adaptive`": {"thinking": {"type": "adaptive"}},
    r"computer_toolset": {"tools": [{"type": "computer_toolset_20260801"}]},
}


@cache
def refused_on(model, platform):
    """The patterns of the advice that does not pass there."""
    return [
        pattern
        for pattern, fields in (ADVICE | OWN_MODELS).items()
        if check(conversation(model=model, **fields), platform=platform).requests[0].verdict == "rejected"
    ]


@cache
def lacking_on(model, platform):
    return check(conversation(model=model, messages=[]), platform=platform).requests[0].findings[0].lacking


def bad_advice(remedy, patterns):
    advised = re.sub(r"(?i)(or )?move to a[^.]*", "", remedy)
    return [pattern for pattern in patterns if re.search(pattern, advised)]


@pytest.mark.parametrize("entry", rules().values(), ids=list(rules()))
def test_no_wording_of_a_remedy_advises_what_a_model_or_platform_refuses(entry):
    for model, platform in TARGETS:
        refused = [pattern for pattern in refused_on(model, platform) if pattern in ADVICE]
        for variant in entry.variants:
            remedy = entry.remedy("en", {"variant": variant}, lacking_on(model, platform))
            assert bad_advice(remedy, refused) == [], (model, platform, remedy)


@pytest.mark.parametrize("entry", rules().values(), ids=list(rules()))
def test_no_finding_on_an_example_advises_what_its_model_refuses(entry):
    example = example_of(entry, "failing")
    for model in MODELS:
        report = check(example.requests, platform=example.platform, model=model, one_conversation=True)
        for finding in report.requests[-1].findings:
            assert bad_advice(finding.remedy(), refused_on(model, example.platform)) == [], (model, finding.remedy())


def test_the_patterns_find_each_kind_of_advice():
    remedies = [entry.remedy("en", {"variant": variant}) for entry in rules().values() for variant in entry.variants]
    unused = [pattern for pattern in ADVICE | OWN_MODELS if not any(re.search(pattern, each) for each in remedies)]
    assert unused == []


@pytest.mark.parametrize(
    ("model", "words"), [("claude-sonnet-4-6", "newest user message"), ("claude-sonnet-5-6", "in a system message")]
)
def test_a_date_in_the_prompt_gets_the_remedy_that_its_model_can_follow(model, words):
    (finding,) = check(conversation(model=model, system="Today is 2027-01-02.")).requests[0].findings
    assert words in finding.remedy()


def test_the_remedy_for_temperature_speaks_of_temperature():
    (finding,) = check(conversation(temperature=1, version="2026-10-21")).requests[0].findings
    assert finding.remedy().startswith("Remove `temperature`")


SUMMARY = {"compaction": {"type": "summarize"}, "betas": ["on-demand-compaction"]}
FORCED = {"tools": ["a"], "tool_choice": {"type": "any"}}
HAIKU = {"model": "claude-haiku-4-5"}
THREAD = {"thread": {"type": "create"}}


@pytest.mark.parametrize(
    ("fields", "refused"),
    [
        (HAIKU | THREAD | {"messages": ["user: " + "the port is shut " * 100_000]}, "context editing"),
        (THREAD | {"platform": "bedrock"}, "anthropic-beta|tool of your own"),
        ({"platform": "vertex", "fallbacks": [{"model": "claude-opus-5"}]}, "anthropic-beta|tool of your own"),
        (SUMMARY | {"platform": "bedrock", "model": "global.anthropic.claude-opus-5-6"}, "Use bedrock-mantle"),
        (SUMMARY | {"platform": "bedrock", "model": "anthropic.claude-opus-5-6"}, "Use Bedrock's other"),
        (SUMMARY | FORCED, "output_config.format"),
        (FORCED | {"max_tokens": 0}, "use `output_config.format`"),
        (HAIKU | {"thinking": {"type": "adaptive"}, "max_tokens": 500}, "enabled"),
        (HAIKU | FORCED | {"thinking": {"type": "adaptive"}}, "enabled"),
        (HAIKU | {"thinking": {"type": "enabled", "budget_tokens": 1024}, "max_tokens": 500}, "lower"),
    ],
)
def test_no_remedy_advises_what_the_rest_of_the_request_rules_out(fields, refused):
    findings = check(conversation(**fields), platform=fields.get("platform")).requests[0].findings
    assert findings
    assert [each.remedy() for each in findings if re.search(refused, each.remedy())] == []


@pytest.mark.parametrize("fields", [{"max_tokens": 500}, FORCED])
def test_thinking_is_turned_off_where_a_budget_cannot_replace_it(fields):
    fixed = fix(conversation(**HAIKU, **fields, thinking={"type": "adaptive"}))
    assert (fixed.request["body"]["thinking"], fixed.report.verdict) == ({"type": "disabled"}, "accepted")


def starter_findings(name):
    exercise = next(item for key, item in load_course().items.items() if key.endswith(name))
    return {finding.rule: finding for finding in exercise.starter.result.findings}


def test_an_edit_that_newer_thinking_rests_on_is_to_be_kept():
    assert starter_findings("off-drop-block")["thinking-prefix-mismatch"].remedy().startswith("Keep the edit")


def test_a_removed_reminder_is_shown_by_its_text():
    assert starter_findings("stripped-reminder")["thinking-prefix-mismatch"].change.before.startswith("Lint your")
