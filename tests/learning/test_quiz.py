import re

import pytest

from tests.learning.support import PARTIAL, answering, find_part, first_lesson
from tutorial.course import load_course
from tutorial.learning.history import history
from tutorial.learning.models import Attempt
from tutorial.learning.outline import quiz_step, steps
from tutorial.learning.pictures import sandbox_link
from tutorial.learning.progress import Progress
from tutorial.people.learners import COOKIE

pytestmark = pytest.mark.django_db


@pytest.fixture
def quiz():
    return find_part("quiz")[0].url


def asked(response):
    return load_course().items[re.search(r'name="item" value="([^"]+)"', response.text)[1]]


def sit(client, quiz, take, marks):
    questions = []
    for right in marks:
        questions.append(asked(client.get(quiz, {"take": take})))
        assert client.post(quiz, {**answering(questions[-1], right), "take": take}).status_code == 302
    return questions


def test_the_first_take_asks_the_fixed_five_in_order(client, quiz):
    assert sit(client, quiz, 1, [True] * 5) == list(first_lesson().first_quiz)


def answer_checks(client, lesson):
    checks = [(step, part.question) for step in steps(lesson) for part in step.parts if part.kind == "check"]
    for step, question in checks:
        assert client.post(step.url, answering(question)).status_code == 302
    return [question for _, question in checks]


@pytest.mark.parametrize("lesson", load_course().lessons, ids=lambda lesson: lesson.slug)
def test_two_takes_repeat_neither_each_other_nor_a_check_that_was_answered_on_the_pages(client, lesson):
    checks = answer_checks(client, lesson)
    first, second = (sit(client, quiz_step(lesson).url, take, [True] * 5) for take in (1, 2))
    assert len({*first, *second} - set(checks)) == 10


def test_once_the_bank_runs_out_the_questions_seen_longest_ago_come_back(client, quiz):
    first, second = (sit(client, quiz, take, [True] * 5) for take in (1, 2))
    checks = answer_checks(client, first_lesson())
    by_age = [*(question for question in first + second if question not in checks), *checks]
    unseen = set(first_lesson().questions) - set(by_age)
    third = sit(client, quiz, 3, [True] * 5)
    assert set(third[: len(unseen)]) == unseen
    assert third[len(unseen) :] == by_age[: 5 - len(unseen)]
    assert sit(client, quiz, 4, [True] * 5) == by_age[5 - len(unseen) :][:5]


def test_options_are_shuffled_between_browsers_but_not_by_a_reload(client, quiz):
    def options(browser):
        return tuple(re.findall(r'<label class="option">.*', browser.get(quiz).text))

    assert options(client) == options(client)
    assert len({options(type(client)()) for _ in range(12)}) > 1


def test_one_miss_passes_and_two_do_not(client, quiz):
    sit(client, quiz, 1, [False, False, True, True, True])
    page = client.get(quiz).text
    assert 'data-passed="false"' in page
    assert "data-done" not in page
    sit(client, quiz, 2, [False, True, True, True, True])
    page = client.get(quiz).text
    assert 'data-passed="true"' in page
    assert "data-done" in page


def test_the_result_names_the_skills_missed_and_opens_each_miss_in_the_sandbox(client, quiz):
    questions = sit(client, quiz, 1, [False] * 5)
    page = client.get(quiz).text
    for question, attempt in zip(questions, Attempt.objects.order_by("pk"), strict=True):
        assert question.skill.title.inline("en") in page
        scenario = question.mark(attempt.answer).scenario
        assert scenario is None or sandbox_link(scenario) in page
    assert "#draft=" in page


def test_a_retake_draws_questions_not_yet_seen(client, quiz):
    first, second = (sit(client, quiz, take, [False] * 5) for take in (1, 2))
    assert len({question.id for question in first + second}) == 10


def test_a_stale_tab_cannot_change_an_answer(client, quiz):
    (question,) = sit(client, quiz, 1, [False])
    reply = client.post(quiz, {**answering(question, right=True), "take": 1}, headers=PARTIAL)
    assert 'data-correct="false"' in reply.text
    assert reply["HX-Replace-Url"] == f"{quiz}?take=1&question=1"
    assert Attempt.objects.count() == 1


@pytest.mark.parametrize(("place", "take"), [(3, 1), (0, 2), (0, "x"), (0, 10**30)])
def test_an_answer_out_of_turn_is_refused(client, quiz, place, take):
    assert client.post(quiz, {**answering(first_lesson().first_quiz[place]), "take": take}).status_code == 409
    assert not Attempt.objects.exists()


@pytest.mark.parametrize("query", ["question=5", "question=6", "take=2", "take=0&question=0", "take=%00&question=-1"])
def test_an_address_cannot_skip_ahead_or_show_a_key(client, quiz, query):
    response = client.get(f"{quiz}?{query}")
    assert asked(response) is first_lesson().first_quiz[0]
    assert "data-correct" not in response.text


def test_the_other_language_shows_the_same_place(client, quiz):
    sit(client, quiz, 1, [True, False])
    italian = quiz.replace("/en/", "/it/")
    assert 'data-correct="false"' in client.get(italian, {"take": 1, "question": 2}).text
    assert asked(client.get(italian)) is first_lesson().first_quiz[2]


def test_a_question_edited_mid_take_is_asked_again(client, quiz):
    first, _ = sit(client, quiz, 1, [True, True])
    Attempt.objects.filter(item=first.id).update(content_hash="before-the-edit")
    assert asked(client.get(quiz)) is first


@pytest.mark.parametrize("lesson", load_course().lessons, ids=lambda lesson: lesson.slug)
def test_no_seed_makes_a_second_take_repeat_a_check_or_the_first_take(lesson):
    checks = [question.id for question in lesson.questions if question in lesson.placed]
    for answered in ([], checks):
        first = [question.id for question in lesson.quiz(1, first=True, seen=answered)]
        for seed in range(100):
            second = {question.id for question in lesson.quiz(seed, seen=[*answered, *first])}
            assert len(second - {*checks, *first}) == 5


@pytest.mark.parametrize("take", [1, 2])
@pytest.mark.parametrize("answered", range(1, 5))
def test_checks_answered_in_the_middle_of_a_take_leave_its_other_questions_in_place(client, quiz, take, answered):
    def questions():
        token = client.cookies[COOKIE].value
        return Progress(token, history(token)).take(first_lesson(), take).questions

    if take == 2:
        sit(client, quiz, 1, [True] * 5)
    done = sit(client, quiz, take, [True] * answered)
    before = questions()
    checks = answer_checks(client, first_lesson())
    after = questions()
    for old, new in zip(before, after, strict=True):
        assert new is old if old in done or old not in checks else new not in checks
    assert done + sit(client, quiz, take, [True] * (5 - answered)) == list(after)
    assert len(set(after)) == 5
