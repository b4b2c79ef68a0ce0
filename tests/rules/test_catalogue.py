import re
from collections import Counter
from pathlib import Path

import pytest

from tests.rules.labelled import CASES, report_on
from tutorial import rules as rule_module
from tutorial.course import load_course
from tutorial.course.examples import example_of
from tutorial.rules.catalogue import PLACEHOLDER, rule, rules
from tutorial.rules.facts.tables import read_toml
from tutorial.sandbox.views.reference import family_titles
from tutorial.words import LANGUAGES

PACKAGE = Path(rule_module.__file__).parent
ENTRIES = [(file.stem, read_toml(file)) for file in sorted(PACKAGE.glob("rulebook/**/*.toml"))]
UNFILLED = re.compile(r"<[a-z_]+>|\{\w+\}")

every_rule = pytest.mark.parametrize("entry", rules().values(), ids=list(rules()))


def run(entry, which):
    example = example_of(entry, which)
    for field, count in entry.scale.items() if which == "failing" else ():
        items = example.request["body"][field]
        items += [{**items[-1], "name": f"tool_{n}"} if field == "tools" else items[-1] for n in range(count)]
    return example.result


def unfilled_words(finding):
    texts = [words(lang) for words in (finding.problem, finding.remedy) for lang in LANGUAGES]
    return UNFILLED.findall(" ".join([*texts, finding.api_error or ""]))


@every_rule
def test_the_failing_example_shows_the_rule_with_its_outcome(entry):
    findings = [finding for finding in run(entry, "failing").findings if finding.rule == entry.id]
    assert entry.outcome in [finding.outcome for finding in findings], (
        f"No check reports {entry.id} as {entry.outcome} on its failing example. "
        "Does the example have the fault, and is the check named in its Family(...)?"
    )
    assert unfilled_words(findings[0]) == [], "The check passes no value for these."


@every_rule
def test_the_passing_example_is_accepted_without_the_finding(entry):
    report = run(entry, "passing")
    assert report.verdict == "accepted"
    assert entry.id not in [finding.rule for finding in report.findings]


@every_rule
def test_a_rule_has_words_in_every_language_and_public_sources(entry):
    assert entry.lesson is None or load_course().lesson(entry.lesson), "`lesson` names no lesson."
    assert entry.family in family_titles(), "Move the file, or give its folder a title in sandbox's family_titles()."
    fixed_words = " ".join(words(lang) for words in (entry.title, entry.why) for lang in LANGUAGES)
    assert UNFILLED.findall(re.sub("`.*?`", "", fixed_words)) == [], "`title` and `why` take no parameters."
    assert len({entry.title(lang) for lang in LANGUAGES}) == len({entry.why(lang) for lang in LANGUAGES}) == 2
    assert entry.sources
    assert all(source.url.startswith("https://") for source in entry.sources)


@pytest.mark.parametrize(("rule_id", "entry"), ENTRIES, ids=[rule_id for rule_id, _ in ENTRIES])
def test_both_languages_fill_in_the_same_parameters(rule_id, entry):
    for words in (entry, *entry.get("variant", {}).values()):
        english, italian = (
            {key: set(PLACEHOLDER.findall(text)) for key, text in words.get(lang, {}).items()} for lang in LANGUAGES
        )
        assert english == italian


def test_the_index_finds_each_entry_of_the_rulebook_once():
    strays = Counter(rule_id for rule_id, _ in ENTRIES) - Counter(list(rules()))
    assert not strays, "A rule needs exactly one file, inside a folder of rulebook/."


def test_every_rule_that_a_family_reports_is_in_the_rulebook():
    reporting = re.compile(r'(?:rejected|uncertain|advice|Fault|rejected_if\([^"]*,)\(?\s*"([a-z]+(?:-[a-z]+)+)"')
    named = {rule_id for file in PACKAGE.rglob("*.py") for rule_id in reporting.findall(file.read_text("utf-8"))}
    assert len(named) > 50
    assert named - set(rules()) == set(), "These need a file in rulebook/."


def test_no_finding_on_a_labelled_case_has_a_hole_in_its_words():
    findings = [finding for case in CASES for finding in report_on(case).findings]
    assert {finding.rule: holes for finding in findings if (holes := unfilled_words(finding))} == {}


def test_the_reference_wording_has_stand_ins_for_what_varies():
    assert rule("system-empty").api_error == "messages.N: system content must contain at least one block"


def test_braces_in_a_users_text_stay_text():
    assert "`{path}`" in rule("unknown-role").problem("en", {"role": "{path}", "path": "messages.0"})


def test_no_family_imports_another():
    families = [file for file in PACKAGE.glob("families/*.py") if file.stem != "__init__"]
    assert families
    assert [file.name for file in families if "rules.families" in file.read_text("utf-8")] == []
