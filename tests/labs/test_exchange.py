import json
import random
from dataclasses import replace
from functools import partial

import pytest

from tests.labs.support import LABS, each_language
from tutorial.labs import Result, Round, advance, begin, play, runner
from tutorial.labs.events import Moment, possible_part
from tutorial.labs.scenarios import scenario
from tutorial.words import LANGUAGES

LAB = LABS["hold-notices"]
SUITE = replace(LAB.suite, runs=8)


def outcomes_of(code, job):
    return json.loads(runner.run_code(code, json.dumps(job)))


def second_round():
    first = begin(SUITE, 1)
    return advance(SUITE, first.ticket, outcomes_of(LAB.starter["python"], first.job))


def test_the_requests_that_passed_with_one_seed_fail_with_another():
    recorded = outcomes_of(LAB.solution["python"], begin(SUITE, 1).job)
    assert advance(SUITE, begin(SUITE, 1).ticket, recorded).passed
    assert isinstance(advance(SUITE, begin(SUITE, 2).ticket, recorded), Round)


def test_a_later_round_cannot_pass():
    later = second_round()
    result = advance(SUITE, later.ticket, outcomes_of(LAB.solution["python"], later.job))
    assert (result.passed, result.story.fault.name) == (False, "unsteady")


def test_a_story_has_the_request_that_broke_and_can_be_played_alone():
    story = play(SUITE, 1, partial(outcomes_of, LAB.starter["python"])).story
    assert sorted(line.method for line in story.lines("en")) == ["notice", "request", "user"]
    assert story.report.requests[-1].findings[0] == story.fault.finding
    assert outcomes_of(LAB.starter["python"], story.job) == [{"requests": story.requests}]


@pytest.mark.parametrize(
    "change",
    [
        {"kept": []},
        {"kept": [10**5]},
        {"kept": [2, 1, 0]},
        {"round": 0},
        {"round": 99},
        {"unmet": []},
        {"unmet": ["x"]},
    ],
    ids=repr,
)
def test_an_impossible_ticket_is_refused(change):
    later = second_round()
    with pytest.raises(ValueError, match="ticket"):
        advance(SUITE, json.dumps(json.loads(later.ticket) | change), outcomes_of(LAB.starter["python"], later.job))


@pytest.mark.parametrize("ticket", ["", "[]", "\ud800", '{"seed": null}'], ids=ascii)
def test_what_is_no_ticket_is_refused(ticket):
    with pytest.raises(ValueError, match="ticket"):
        advance(SUITE, ticket, [])


@pytest.mark.parametrize(
    "outcomes",
    [
        None,
        [],
        [{}] * 8,
        [{"requests": []}] * 7,
        [{"requests": [], "error": {"event": 999, "name": "", "message": ""}}] * 8,
    ],
)
def test_what_no_runner_sends_is_refused(outcomes):
    with pytest.raises(ValueError, match="outcome"):
        advance(SUITE, begin(SUITE, 1).ticket, outcomes)


def spoil(value, chance):
    """Replace one value, at any depth."""
    keys = list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    if not keys or chance.random() < 0.1:
        return chance.choice([None, 1, True, "", "\ud800`", [], [[]], {}, {"type": []}, [{"type": "tool_result"}]])
    key = "messages" if "messages" in keys and chance.random() < 0.7 else chance.choice(keys)
    value[key] = spoil(value[key], chance)
    return value


@pytest.mark.parametrize("name", ["survive-restarts", "forward-requests"])
def test_any_json_in_a_request_gets_a_result_with_words(name):
    lab, chance = LABS[name], random.Random(0)
    suite = replace(lab.suite, runs=4, rounds=1)
    for seed in range(100):
        first = begin(suite, seed)
        outcomes = outcomes_of(lab.solution["python"], first.job)
        for requests in (outcome["requests"] for outcome in outcomes):
            requests[-1] = spoil(requests[-1], chance)
        result = advance(suite, first.ticket, outcomes)
        assert isinstance(result, Result)
        assert result.passed or all(result.story.text(lang).encode() for lang in LANGUAGES)


def test_any_part_of_a_scenario_is_one_that_can_happen():
    chance, suite = random.Random(0), LABS["survive-restarts"].suite
    for number in range(60):
        whole = scenario(suite, 0, number)
        assert tuple(possible_part(whole, range(len(whole.events))).values()) == whole.events
        kept = possible_part(whole, [each for each in range(len(whole.events)) if chance.random() < 0.8])
        assert possible_part(whole, kept) == kept
        moment = Moment(whole.start)
        for event in kept.values():
            assert moment.allows(event)
            moment.advance(event)


BROKEN = {
    "python": {
        "syntax": ("self.notices.append(text)", "self.notices.append(text))", "SyntaxError"),
        "raises": ("self.notices.append(text)", "self.notice_list.append(text)", "AttributeError"),
    },
    "typescript": {
        "syntax": ("this.notices.push(text)", "this.notices.push(text))", "SyntaxError"),
        "raises": ("this.notices.push(text)", "this.noticeList.push(text)", "TypeError"),
    },
}


@each_language
@pytest.mark.parametrize(("kind", "last"), [("syntax", []), ("raises", ["notice"])])
def test_an_error_points_at_the_learners_line(language, run, kind, last):
    old, new, name = BROKEN[language][kind]
    code = LAB.solution[language]
    result = play(SUITE, 1, partial(run, code.replace(old, new)))
    assert (result.story.error.name, result.story.error.line) == (name, code[: code.index(old)].count("\n") + 1)
    assert [line.method for line in result.story.lines("it", language)][-1:] == last
    assert result.goals == dict.fromkeys(SUITE.goals) | {"runs": False}


@each_language
def test_code_without_a_builder_is_told_its_name(language, run):
    assert "Builder" in play(SUITE, 1, partial(run, "")).story.problem("en")


@each_language
def test_a_change_to_start_is_noticed(language, run):
    old, new = {
        "python": ("self.notices.append(text)", 'self.notices.append(text); self.start["max_tokens"] = 99'),
        "typescript": ("this.notices.push(text)", "this.notices.push(text); this.start.max_tokens = 99"),
    }[language]
    assert play(SUITE, 1, partial(run, LAB.solution[language].replace(old, new))).story.fault.name == "start-changed"
