import re
from dataclasses import replace

import pytest

from tests.learning.support import answering, asked_in, naming
from tests.learning.test_archive import upload
from tutorial.course import Course, load_course
from tutorial.course.placement import placement_questions
from tutorial.learning.models import Attempt

pytestmark = pytest.mark.django_db

HOME = "/en/placement/"


def sit(client, knows=lambda question: True):
    """Answer whatever is open, and return the result."""
    while "item" in (asked := asked_in(page := client.get(HOME))):
        question = load_course().items[asked["item"]]
        assert "data-correct" not in page.text
        assert client.post(HOME, answering(question, knows(question))).status_code == 302
    return page.text


def skips(page):
    return [each == "true" for each in re.findall(r'data-skip="(\w+)"', page)]


def test_it_covers_every_lesson_and_asks_nothing_of_the_assessment_or_a_fixed_quiz():
    course = load_course()
    paper = placement_questions(course)
    assert len(set(paper)) == 10
    assert {question.lesson for question in paper} == {lesson.slug for lesson in course.lessons}
    for question in paper:
        lesson = course.lesson(question.lesson)
        assert question in lesson.placed
        assert question not in lesson.first_quiz


def test_it_grows_with_the_built_in_lessons_and_not_with_a_teams():
    lesson = load_course().lessons[0]
    twelve = [replace(lesson, items=(question,)) for question in lesson.questions[:12]]
    assert len(placement_questions(Course(tuple(twelve)))) == 12
    assert placement_questions(Course((replace(lesson, built_in=False),))) == ()


def test_one_miss_keeps_a_lesson_and_the_result_says_how_little_it_proves(client):
    page = sit(client, lambda question: question is not placement_questions(load_course())[0])
    assert skips(page) == [False] + [True] * (len(load_course().lessons) - 1)
    assert "prove little" in page
    assert "dicono poco" in client.get("/it/placement/").text


@pytest.mark.parametrize("right", [True, False])
def test_it_leaves_no_mark_on_lessons_skills_or_review(client, me, right):
    def state():
        pages = [client.get(address).text for address in ("/en/lessons/", "/en/review/?ahead")]
        standings = re.findall(r'data-standing="(.*?)"', client.get("/en/me/").text)
        return [re.sub(r'(value|content)="\w{64}"', "", page) for page in pages], standings

    before = state()
    sit(client, lambda question: right)
    assert state() == before


def test_not_knowing_is_a_miss_and_an_answer_is_final(client):
    first = placement_questions(load_course())[0]
    assert [client.post(HOME, {**naming(first), "unknown": 1}).status_code for _ in range(2)] == [302, 302]
    assert "this one was not recorded" in client.post(HOME, answering(first)).text
    assert Attempt.objects.get().correct is False
    assert skips(sit(client))[0] is False


def test_half_an_answer_or_another_question_is_refused(client):
    assert client.post(HOME, naming(placement_questions(load_course())[0])).status_code == 400
    assert client.post(HOME, answering(load_course().assessment[0])).status_code == 409
    assert not Attempt.objects.exists()


def test_an_edit_to_the_lessons_does_not_reopen_it(client):
    before = skips(sit(client))
    Attempt.objects.filter(item=placement_questions(load_course())[0].id).update(item="gone.question")
    assert skips(client.get(HOME).text) == before


def test_the_result_travels_in_an_export(client):
    client.post(HOME, {**naming(placement_questions(load_course())[0]), "unknown": 1})
    before, other = skips(sit(client)), type(client)()
    upload(other, client.get("/en/me/export/").content)
    assert skips(other.get(HOME).text) == before
