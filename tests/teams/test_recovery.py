"""No miss and no hint is final: practice makes every skill unaided, for the learner and for their lead."""

import re

import pytest

from tests.learning.support import answering, asked_in, first_lesson
from tests.learning.test_assessment import finish, give, items, start
from tests.teams.device import Device, checks_of, exercises_of, page_of, quiz_of
from tests.teams.support import address, make_cohort, read_csv, seen
from tutorial.course import load_course
from tutorial.learning.models import Enrolment

EXERCISE = exercises_of(first_lesson())[0]


@pytest.fixture
def laptop(db):
    return Device()


def standings(laptop, lesson):
    return set(re.findall(rf'data-skill="{lesson.slug}\.[^"]+" data-standing="(.*?)"', laptop.get("/en/me/").text))


def results(lead, cohort):
    return [row["Result"] for row in read_csv(lead.get(address("answers_csv", cohort)).content)]


def sit_assessment(laptop, lesson, right):
    take = start(laptop)
    for item in items():
        if item.lesson == lesson.slug:
            give(laptop, take, item, right)
    finish(laptop, take)


@pytest.mark.parametrize("lesson", load_course().lessons, ids=lambda lesson: lesson.slug)
def test_someone_who_got_everything_wrong_becomes_ready_without_retaking_the_assessment(laptop, host, lesson):
    laptop.join(cohort := make_cohort(host, lessons=[lesson]))
    laptop.quiz(lesson, [False] * 15)
    for item in (*checks_of(lesson), *lesson.framing):
        laptop.check(item, right=False)
    for exercise in exercises_of(lesson):
        while laptop.next_help(exercise):
            laptop.hint(exercise)
        laptop.repair(exercise)
    sit_assessment(laptop, lesson, right=False)
    assert {cell.state for cell in seen(Enrolment.objects.get()).cells.values()} == {"not-yet"}
    assert standings(laptop, lesson) == {"not-yet"}

    laptop.review_everything()
    for exercise in exercises_of(lesson):
        assert f'href="{page_of(exercise)}"' in laptop.get(address("path", cohort)).text.partition("to-redo")[2]
        laptop.repair(exercise, again=laptop.again(exercise))
    laptop.quiz(lesson, [True] * 5)
    for _ in range(200):  # which drill comes up is a matter of chance
        if seen(Enrolment.objects.get()).status != "ready":
            laptop.drill(lesson)
        else:
            break
    person = seen(Enrolment.objects.get())
    assert (person.status, {cell.state for cell in person.cells.values()}) == ("ready", {"caught-up"})
    assert standings(laptop, lesson) == {"unaided"}
    assert "to-redo" not in laptop.get(address("path", cohort)).text


def test_one_hint_and_one_wrong_pick_are_put_right(laptop, host):
    skill = load_course().skills["save-resume-release.safety"]
    lesson = load_course().lesson(skill.lesson)
    pair, exercise = (next(each for each in kind if each.skill is skill) for kind in (lesson.framing, lesson.exercises))
    laptop.join(make_cohort(host, lessons=[lesson]))
    for item in lesson.framing:
        laptop.check(item, right=item is not pair)
    laptop.hint(exercise)
    laptop.work_through(lesson)
    assert seen(Enrolment.objects.get()).status == "needs-help"
    laptop.review_everything()
    assert seen(Enrolment.objects.get()).status == "ready"


def test_each_try_at_a_repair_has_its_own_help_and_counts_once(laptop, lead, cohort):
    laptop.join(cohort)
    for _ in range(2):
        laptop.hint(EXERCISE)
    laptop.repair(EXERCISE)
    second = laptop.again(EXERCISE)
    assert laptop.next_help(EXERCISE, second) == 1
    laptop.hint(EXERCISE, second)
    for _ in range(2):
        assert "solved" in laptop.repair(EXERCISE, again=second).text
    assert laptop.next_help(EXERCISE) == 3
    laptop.repair(EXERCISE, again=laptop.again(EXERCISE))
    hint, helped = "Opened a hint", "Repaired with hints"
    assert results(lead, cohort) == [hint, hint, helped, hint, helped, "Repaired unaided"]
    assert laptop.repair(EXERCISE, again="?again=9").status_code == 409


def test_a_private_hint_in_a_later_try_leaves_no_mark(laptop, lead, cohort):
    laptop.hint(EXERCISE)
    laptop.repair(EXERCISE)
    again = laptop.again(EXERCISE)
    laptop.hint(EXERCISE, again)
    laptop.join(cohort)
    assert laptop.next_help(EXERCISE, again) == 1
    laptop.hint(EXERCISE)
    laptop.repair(EXERCISE, again=again)
    assert results(lead, cohort) == ["Opened a hint", "Repaired unaided"]


@pytest.mark.parametrize("sharing", [False, True])
def test_a_quiz_begun_before_joining_is_not_left_once_its_page_says_passed(laptop, cohort, sharing):
    lesson = first_lesson()
    laptop.quiz(lesson, [True] * 2)
    old_tab = asked_in(laptop.get(quiz_of(lesson)))
    laptop.join(cohort, sharing=sharing)
    form = old_tab | answering(load_course().items[old_tab["item"]], seed=int(old_tab["seed"]))
    assert laptop.post(quiz_of(lesson), form).status_code == (302 if sharing else 409)
    while 'data-passed="true"' not in laptop.get(quiz_of(lesson)).text:
        laptop.quiz(lesson, [True])
    assert "quiz" not in [step.task for step in seen(Enrolment.objects.get()).to_do]
