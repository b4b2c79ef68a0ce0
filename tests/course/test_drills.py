from collections import Counter
from random import Random

import pytest

from tutorial.course import load_course
from tutorial.course.drills import NO_FAULT, choose_seed, drill, variations
from tutorial.course.drills.questions import faulty_row
from tutorial.rules.catalogue import rules
from tutorial.words import LANGUAGES


def sample(form, count, weight=lambda _: 1):
    random = Random(1)
    return [drill(form, choose_seed(form, random, weight)) for _ in range(count)]


def of_one_kind(form, name):
    return sample(form, 12, lambda variation: variation.name == name)


def faults(report):
    return {finding.rule for finding in report.findings if finding.outcome != "advice"}


@pytest.mark.parametrize("name", variations())
def test_the_planted_fault_is_found_in_the_last_request_and_a_lookalike_is_not(name):
    variation = variations()[name]
    assert variation.rule in rules()
    assert variation.skill in load_course().skills
    assert set(variation.why) == set(LANGUAGES)
    for each in of_one_kind("predict", name):
        *earlier, last = each.question.scenario.report.requests
        assert not any(map(faults, earlier))
        assert not faults(last) if variation.harmless else variation.rule in faults(last)


@pytest.mark.parametrize(
    "name", [name for name, variation in variations().items() if variation.at or variation.harmless]
)
def test_the_row_that_the_rules_blame_is_the_one_that_was_spoiled(name):
    for each in of_one_kind("find", name):
        assert each.question.key == (each.planted or NO_FAULT)


def test_a_request_that_asks_for_caching_is_long_enough_to_get_it():
    for each in sample("predict", 200):
        asks = "cache_control" in each.question.scenario.request["body"]
        assert (each.question.key["cache"] != "none") == asks, each.variation.name


def test_no_constant_prediction_does_well():
    keys = [each.question.key for each in sample("predict", 400)]
    assert max(Counter(tuple(key.values()) for key in keys).values()) < 0.22 * len(keys)
    for group in keys[0]:
        shares = Counter(key[group] for key in keys)
        assert len(shares) == 3
        assert max(shares.values()) < 0.62 * len(keys), shares


def test_no_habit_of_pointing_does_well():
    questions = [each.question for each in sample("find", 400)]
    hits = Counter(question.key for question in questions)
    for question in questions:
        roles = [message["role"] for message in question.scenario.messages]
        notes = [f"messages.{place}" for place, role in enumerate(roles) if role == "system"]
        hits["the last row"] += question.key == f"messages.{len(roles) - 1}"
        hits["the last system message, or none"] += question.key == [NO_FAULT, *notes][-1]
    assert max(hits.values()) < 0.35 * len(questions), hits


def test_drills_hardly_repeat_and_a_seed_always_gives_the_same_one():
    drills = sample("predict", 200)
    assert len({each.question.content_hash for each in drills}) > 195
    assert drill.__wrapped__("find", 7).question.scenario.requests == drill("find", 7).question.scenario.requests


def outcomes(scenario):
    return [(each.verdict, each.cache_state, each.thinking_state, faults(each)) for each in scenario.report.requests]


@pytest.mark.parametrize("name", variations())
def test_a_drill_is_translated_whole_and_keeps_its_key(name):
    for each in of_one_kind("predict", name):
        script = each.question.scenario
        italian, book = script.in_language("it"), script.phrasebook
        assert set(book.passages(script.requests)) <= book.phrases["it"].keys()
        assert italian.request != script.request
        assert outcomes(italian) == outcomes(script)
        assert faulty_row(italian) == faulty_row(script)
