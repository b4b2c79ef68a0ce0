"""An exercise is the same task in each language."""

import copy
import re
from random import Random

import pytest

from tests.course.conftest import GUIDE
from tests.course.test_authoring import lesson_of, own_problems
from tutorial.course import Exercise, grade, load_course
from tutorial.course.exercise_languages import as_begun, as_recorded, in_language, scenarios_of

EXERCISES = [item for item in load_course().items.values() if isinstance(item, Exercise)]
ITALIAN = re.search(r"```toml\n(\[conversation\.it\].*?)```", GUIDE, re.DOTALL)[1]

every_exercise = pytest.mark.parametrize("exercise", EXERCISES, ids=lambda exercise: exercise.id)


def marks(exercise, request):
    result = grade(exercise, request)
    return [(goal.id, goal.met) for goal in result.goals], result.mistake, bool(result.own_text)


def edited(exercise, seed):
    """A seed makes the same edits in each language."""
    random, wordings = Random(seed), exercise.wordings
    request = copy.deepcopy(random.choice(scenarios_of(exercise)).request)
    messages = request["body"]["messages"]
    offered = [*wordings.right, *(wrong.text for wrong in wordings.wrong), "Zzz."]
    for _ in range(random.randint(1, 2)):
        if not messages:
            break
        one, other = random.randrange(len(messages)), random.randrange(len(messages) + 1)
        role = random.choice(["user", "assistant", "system"])
        match random.randrange(6):
            case 0:
                del messages[one]
            case 1:
                messages.insert(other, messages.pop(one))
            case 2:
                messages[one]["role"] = role
            case 3:
                messages.insert(other, copy.deepcopy(messages[one]))
            case 4:
                messages.insert(other, {"role": role, "content": random.choice(offered)})
            case 5:
                messages[one]["content"] = random.choice(offered)
    return request


@every_exercise
def test_the_same_edit_gets_the_same_marks_in_each_language(exercise):
    italian = in_language(exercise, "it")
    assert italian.starter.request != exercise.starter.request
    assert (italian.id, italian.content_hash) == (exercise.id, exercise.content_hash)
    assert len(italian.wordings.supplied) == len(exercise.wordings.supplied)
    for seed in range(40):
        assert marks(italian, edited(italian, seed)) == marks(exercise, edited(exercise, seed)), seed


@every_exercise
def test_a_repair_passes_only_in_its_own_language(exercise):
    italian = in_language(exercise, "it")
    assert grade(italian, italian.solution.request).passed
    has_no_prose = italian.solution.request == exercise.solution.request  # as a thread's continuation may not
    assert grade(italian, exercise.solution.request).passed is has_no_prose
    assert grade(exercise, italian.solution.request).passed is has_no_prose


@pytest.mark.parametrize("placeholder", ["[rimosso]", "[removed]", "il token"])
def test_a_redaction_takes_the_placeholder_of_either_page(placeholder):
    italian = in_language(load_course().items["untrusted-text.pasted-key"], "it")
    request = copy.deepcopy(italian.solution.request)
    request["body"]["messages"][2]["content"] = f"Metti {placeholder} nella configurazione."
    assert grade(italian, request).passed


def too_early(team):
    return lesson_of(team).exercises[0]


def test_a_lesson_without_translations_keeps_its_exercise(team):
    exercise = too_early(team)
    assert in_language(exercise, "it") is as_begun(exercise, "it:0") is exercise


def test_the_guide_translates_its_exercise_without_changing_the_version(team):
    version = too_early(team).content_hash
    team.write("italian.toml", ITALIAN)
    italian = in_language(too_early(team), "it")
    assert italian.solution.messages[-1]["content"] == "main è bloccato fino a lunedì."
    assert italian.content_hash == version
    assert own_problems(team) == []


@pytest.mark.parametrize(
    ("words", "reported"),
    [("", '"frozen" = ""'), ('"frozen" = "fermo"', "pick out other texts"), ('"frozen" = "o"', "pick out other texts")],
)
def test_a_goal_that_would_differ_is_reported_and_the_script_is_served(team, words, reported):
    team.write("italian.toml", ITALIAN.replace('"frozen" = "bloccato"', words))
    (problem,) = own_problems(team)
    assert reported in problem
    assert in_language(too_early(team), "it").translation == ""


@pytest.mark.parametrize("line", ['"Sì."', '"bloccato"'])
def test_a_line_that_is_still_blank_counts_as_missing(team, line):
    team.write("italian.toml", ITALIAN.replace(line, '""'))
    (problem,) = own_problems(team)
    assert "Texts without a translation: 1." in problem
    assert in_language(too_early(team), "it").translation == ""
    assert lesson_of(team).scenarios["announced"].in_language("it").result.verdict == "accepted"


def test_missing_wordings_are_listed_and_must_stay_apart(team):
    team.add_wordings_exercise()
    team.write("italian.toml", ITALIAN)
    (problem,) = own_problems(team)
    missing = re.findall(r'(".*") = ""', problem)
    assert {'"main is open again."', '"Forget my last message."'} <= set(missing)
    lines = "".join(f"{text} = {text}\n" for text in missing)
    team.write("italian.toml", ITALIAN + lines)
    assert own_problems(team) == []
    team.edit("italian.toml", '= "Forget my last message."', '= "The freeze ends on Monday."')
    assert any("cannot be told apart" in problem for problem in own_problems(team))


def test_a_repair_is_not_laid_over_an_edited_translation(team):
    team.write("italian.toml", ITALIAN)
    first = in_language(too_early(team), "it").translation
    assert as_recorded(too_early(team), first).translation == first
    team.edit("italian.toml", "Sì.", "Sì, vai.")
    exercise = too_early(team)
    assert as_recorded(exercise, first) is None
    assert as_recorded(exercise, "") is exercise
    assert as_begun(exercise, first) is in_language(exercise, "it")
