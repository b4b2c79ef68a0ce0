import json
from dataclasses import replace
from functools import partial

import pytest

from tests.labs.support import LABS, OTHERS, each_language
from tutorial.course import load_course
from tutorial.course.check_labs import disproofs
from tutorial.labs import play
from tutorial.labs.suite import SUFFIXES

each_lab = pytest.mark.parametrize("lab", LABS.values(), ids=LABS)


def test_every_lesson_has_a_lab_in_both_languages_with_help():
    course = load_course()
    for lesson in course.lessons:
        (lab,) = lesson.labs
        assert lab.starter.keys() == lab.solution.keys() == SUFFIXES.keys()
        assert len(lab.hints) >= 2
        assert len(lab.mistakes) >= 3
        assert course.labs[lab.id] is lab
        assert lab.id not in course.items


@each_lab
@each_language
def test_the_starter_fails_as_stated_and_each_mistake_gets_its_own_feedback(lab, language, run):
    assert list(disproofs(lab, language, run, seeds=(2, 3))) == []


@each_lab
@each_language
def test_the_solution_and_a_differently_built_one_pass_over_many_seeds(lab, language, run):
    other = (OTHERS / f"builder.{SUFFIXES[language]}").read_text()
    for code in (lab.solution[language], other):
        for seed in range(10, 16):
            story = play(lab.suite, seed, partial(run, code)).story
            assert not story, story.text("en")


@each_lab
@pytest.mark.parametrize("language", ["python"])
def test_a_run_takes_few_rounds_that_are_far_below_the_paste_limit(lab, run):
    def measured(code, job):
        outcomes = run(code, job)
        sizes.append(max(len(json.dumps(job)), len(json.dumps(outcomes))))
        return outcomes

    for code in (lab.solution["python"], lab.starter["python"]):
        sizes = []
        story = play(lab.suite, 4, partial(measured, code)).story
        assert max(sizes) < 1_000_000
        assert len(sizes) <= (lab.suite.rounds if story else 1)
        assert not story or len(story.events) <= 12


@each_language
def test_the_framework_lab_fails_while_its_window_is_on(language, run):
    lab = next(lab for lab in LABS.values() if lab.name == "wrap-framework")
    code = lab.solution[language].replace("(start, window=None)", "(start)").replace("(start, null)", "(start)")
    for seed in range(3):
        assert "reply-missing" in play(lab.suite, seed, partial(run, code)).story.tags


@pytest.mark.parametrize("language", ["python"])
@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("fetched-pages", "self.pages.append({", "self.append_page({"),
        ("swap-summary", "self.messages[self.summarised :]", "[]"),
        ("swap-summary", "self.notices = list(self.standing)", ""),
    ],
)
def test_a_bug_that_needs_rare_timing_fails_on_every_seed_before_the_random_scenarios(name, right, wrong, run):
    lab = LABS[name]
    suite, code = replace(lab.suite, runs=9, rounds=1), lab.solution["python"].replace(right, wrong)
    assert [seed for seed in range(20) if play(suite, seed, partial(run, code)).passed] == []


@each_language
def test_restating_many_notices_between_two_summaries_is_no_fault(language, run):
    lab = LABS["survive-restarts"]
    assert not play(lab.suite, 146116878, partial(run, lab.solution[language])).story
