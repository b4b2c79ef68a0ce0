"""Marking questions and grading exercises."""

from copy import deepcopy
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tutorial.course import Question, grade, load_course
from tutorial.course.conditions import VOCABULARY, parse_condition
from tutorial.course.exercises import Goal

LESSON = load_course().lessons[0]
ITEMS = {item.name: item for item in LESSON.items}
QUESTIONS = [item for item in LESSON.items if isinstance(item, Question)]
ONE_OF_EACH = [ITEMS[name] for name in ("silent-miss", "split-call", "predict-tidy", "loop-order")]

WORDS = st.sampled_from(["body", "messages", "role", "content", "type", "text", "user", "tool_result", "\ud800", ""])
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=8,
)


@pytest.mark.parametrize("question", QUESTIONS, ids=lambda question: question.name)
def test_the_key_can_be_given_through_the_tokens_shown(question):
    shown = question.present(7)
    if question.kind == "predict":
        tokens = [f"{name}-{value}" for name, value in question.key.items()]
    else:
        token_of = {option: token for token, option in shown.ids.items()}
        tokens = [token_of[option] for option in (question.key if question.kind == "order" else [question.key])]
    assert question.mark(shown.answer(tokens)).correct
    assert shown.answer(tokens[1:]) is None
    assert shown.answer([*tokens, tokens[0]]) is None


def test_the_key_takes_every_place_and_tokens_tell_nothing():
    question = ITEMS["silent-miss"]
    shown = [question.present(seed) for seed in range(40)]
    assert {tuple(choice.token for choice in each.groups[0].choices) for each in shown} == {("1", "2", "3", "4")}
    assert {each.ids["1"] for each in shown} == {option.id for option in question.options}
    assert question.present(3).ids == shown[3].ids


def test_messages_to_order_never_arrive_in_a_right_order():
    question = ITEMS["loop-order"]
    for shown in map(question.present, range(20)):
        assert not question.mark(shown.answer(list(shown.ids))).correct
        assert len(shown.scenario.messages) == 1


def test_a_wrong_answer_gets_the_reason_for_what_was_chosen():
    mark = ITEMS["silent-miss"].mark("marker")
    assert not mark.correct
    assert [(r.option.id, r.right) for r in mark.reasons if r.chosen or r.right] == [
        ("marker", False),
        ("reword", True),
    ]


def test_a_prediction_needs_all_three_verdicts():
    assert not ITEMS["predict-tidy"].mark({"verdict": "rejected", "cache": "lost", "thinking": "valid"}).correct


@settings(max_examples=40)
@given(JSON)
def test_any_other_json_is_a_wrong_answer(answer):
    assert not any(question.mark(answer).correct for question in ONE_OF_EACH)


@pytest.mark.parametrize(
    "repair",
    [
        "delete 2\nsystem: the budget for this task is  down to 4,000 TOKENS",
        "move 2 3\nset max_tokens 2000",
    ],
)
def test_any_repair_with_the_right_outcome_passes(run, repair):
    exercise = ITEMS["budget-notice"]
    assert grade(exercise, run(repair, exercise.starter).request).passed


def test_a_summary_may_move_to_a_message_of_the_other_role(run):
    exercise = load_course().items["long-conversations.half-a-swap"]
    assert grade(exercise, run("set 0.role user", exercise.solution).request).passed


@pytest.mark.parametrize(
    ("script", "mistake"),
    [
        ("delete 0-2", "turns"),
        ("delete system", "turns"),
        ("model claude-opus-5", "model"),
        ("delete cache_control", "cache"),
        ("delete 2.content.0", "thinking"),
        ("betas block-binding\nmismatch drop_block", "drop_block"),
    ],
)
def test_giving_something_up_fails_with_its_own_feedback_unless_allowed(run, script, mistake):
    exercise = replace(ITEMS["reworded-rule"], goals=(), wrong_repairs=())
    request = run(script, exercise.solution).request
    result = grade(exercise, request)
    assert (result.passed, result.mistake) == (False, mistake)
    assert result.feedback.plain("en") != result.feedback.plain("it")
    assert grade(replace(exercise, allowed={mistake, "thinking"}), request).passed


def test_leaving_out_the_headers_does_not_excuse_a_missing_beta(run):
    exercise = ITEMS["budget-notice"]
    body = run("set 3.clear_at next_user_message", exercise.solution).request["body"]
    assert not grade(exercise, body).passed


EVERY_CONDITION = [
    *("accepted", "cache kept", "cache reads system", "thinking valid", "rule x", "says x in new user", "order a < b"),
    *("gone x", "block text", "tool x", "beta x", "effort low", "has messages.0.role user", "same tools", "appends"),
    *("wording in new system", "keeps a ... b in user"),
]


def places(value):
    children = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, child in children:
        yield value, key
        yield from places(child)


@settings(max_examples=150, deadline=None)
@given(JSON, st.integers(0, 200))
def test_grading_never_raises_whatever_is_put_wherever(junk, position):
    assert len(EVERY_CONDITION) == len(VOCABULARY)
    goals = tuple(Goal(source, LESSON.title, (parse_condition(source, ["x"]),)) for source in EVERY_CONDITION)
    exercise = replace(ITEMS["late-follow-up"], goals=goals)
    request = deepcopy(exercise.solution.request)
    spots = list(places(request))
    holder, key = spots[position % len(spots)]
    holder[key] = junk
    assert not grade(exercise, request).passed
    assert not grade(exercise, junk).passed


def test_a_deeply_nested_request_fails_without_raising():
    nested = []
    for _ in range(5000):
        nested = [nested]
    assert not grade(ITEMS["budget-notice"], {"messages": nested}).passed
