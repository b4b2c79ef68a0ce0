import copy
import json

import pytest

from tests.learning.support import PARTIAL, find_part, naming
from tests.teams.device import page_of
from tutorial.builder.draft import Draft
from tutorial.course import Exercise, load_course
from tutorial.learning.models import Attempt

pytestmark = pytest.mark.django_db

EXERCISES = [item for item in load_course().items.values() if isinstance(item, Exercise) and not item.is_for_assessment]


@pytest.fixture
def exercise():
    return find_part("exercise")[1].exercise


def check(client, exercise, request):
    return client.post(f"/en/exercises/{exercise.id}/", {"draft": Draft.of([request]).pack()}, headers=PARTIAL)


def ask(client, exercise, number):
    return client.post(f"/en/exercises/{exercise.id}/help/", {**naming(exercise), "help": number}, headers=PARTIAL)


@pytest.mark.parametrize("exercise", EXERCISES, ids=lambda exercise: exercise.id)
def test_only_the_repair_is_recorded_and_only_once(client, exercise):
    assert 'data-met="false"' in check(client, exercise, exercise.starter.request).text
    for wrong in exercise.wrong_repairs:
        assert wrong.feedback.html("en") in check(client, exercise, wrong.scenario.request).text
    assert not Attempt.objects.exists()
    for _ in range(2):
        assert exercise.explanation.html("en") in check(client, exercise, exercise.solution.request).text
    attempt = Attempt.objects.get()
    assert (attempt.correct, attempt.help) == (True, "unaided")
    assert json.loads(attempt.answer["request"]) == exercise.solution.request


def test_hints_come_one_at_a_time_and_survive_a_reload(client, exercise):
    page = find_part("exercise")[0].url
    assert ask(client, exercise, 2).status_code == 409
    for number, hint in enumerate(exercise.hints, 1):
        assert hint.html("en") not in client.get(page).text
        assert ask(client, exercise, number).text.count("hint-given") == number
        assert ask(client, exercise, number).text.count("hint-given") == number
        assert hint.html("en") in client.get(page).text
    assert "data-load" not in client.get(page).text
    assert "data-load-now" in ask(client, exercise, len(exercise.hints) + 1).text
    assert "data-load-now" not in client.get(page).text


@pytest.mark.parametrize("level", ["hinted", "shown"])
def test_a_pass_remembers_the_most_help_taken(client, exercise, level):
    for number in range(1, 2 if level == "hinted" else len(exercise.hints) + 2):
        ask(client, exercise, number)
    check(client, exercise, exercise.solution.request)
    assert Attempt.objects.get(correct=True).help == level


def test_reading_the_solution_afterwards_leaves_a_pass_unaided(client, exercise):
    check(client, exercise, exercise.solution.request)
    for number in range(1, len(exercise.hints) + 2):
        ask(client, exercise, number)
    assert "data-done" in check(client, exercise, exercise.solution.request).text
    assert Attempt.objects.get(correct=True).help == "unaided"


def test_a_pass_of_an_earlier_version_still_counts(client, exercise):
    page = find_part("exercise")[0].url
    assert "data-done" not in client.get(page).text
    check(client, exercise, exercise.solution.request)
    Attempt.objects.update(content_hash="an earlier one")
    assert "data-done" in client.get(page).text


def test_a_repair_is_kept_without_its_secrets_whatever_characters_it_holds(client, exercise):
    request = copy.deepcopy(exercise.solution.request)
    key = "sk-ant-api03-" + "a1B2" * 20
    for text in ("\0 \ud800", "\0 \u2028"):  # half a character is rejected, so only the second is a repair
        request["body"]["metadata"] = {"user_id": f"{text} {key}"}
        assert check(client, exercise, request).status_code == 200
    assert key not in Attempt.objects.get().answer["request"]


@pytest.mark.parametrize("body", [{}, {"messages": 7}, {"messages": [None, [], {"role": 3}]}])
def test_any_request_can_be_graded(client, exercise, body):
    assert 'data-met="false"' in check(client, exercise, {"body": body}).text


def test_repairing_the_home_example_does_not_move_the_place_to_continue_from(client, exercise):
    ask(client, exercise, 1)
    at_home = load_course().home_exercise
    check(client, at_home, at_home.solution.request)
    assert f'resume primary" href="{find_part("exercise")[0].url}"' in client.get("/en/").text


def test_bad_calls_are_refused(client, exercise):
    address = f"/en/exercises/{exercise.id}/"
    assert client.get(address).status_code == client.get(f"{address}help/").status_code == 405
    assert client.post(address, {"draft": "{"}).status_code == 422
    assert client.post(f"{address}help/", {**naming(exercise), "help": "x"}).status_code == 409
    assert client.post(f"/en/exercises/{find_part('check')[1].question.id}/help/").status_code == 404
    assert not Attempt.objects.exists()


@pytest.mark.parametrize(
    "stored",
    [
        "{",
        "7",
        "{}",
        '{"body": 7}',
        '{"messages": {"a": 1}}',
        '{"headers": 1, "body": {}}',
        pytest.param("[" * 9999, id="deep"),
    ],
)
def test_a_stored_repair_that_does_not_pass_is_not_offered_to_another_device(client, exercise, stored):
    page = find_part("exercise")[0].url
    check(client, exercise, exercise.solution.request)
    assert 'data-repair="{' in client.get(page).text
    Attempt.objects.update(answer={"request": stored})
    assert 'data-repair=""' in client.get(page).text
    assert "You repaired this" in client.get(page).text


@pytest.mark.parametrize("exercise", EXERCISES, ids=lambda exercise: exercise.id)
def test_every_recorded_repair_can_be_shown_on_another_device(client, exercise):
    check(client, exercise, exercise.solution.request)
    assert 'data-repair="{' in client.get("/en/" if exercise.use == "home" else page_of(exercise)).text
