import random
import re

import pytest

from tests.learning.support import PARTIAL, answer_to, answering, asked_in, enrol, naming
from tutorial.builder.draft import Draft
from tutorial.course import Exercise, load_course
from tutorial.course.check_outcomes import reworded
from tutorial.learning.assessment.takes import paper
from tutorial.learning.attempts import record
from tutorial.learning.models import Activity, Attempt

pytestmark = pytest.mark.django_db

HOME = "/en/assessment/"
TELLS = ("data-outcome", "data-changed", "data-verdict=", "data-correct", "data-rule", "data-met", "data-cache")


def items():
    return paper(load_course())


def start(client):
    return asked_in(client.post(HOME, {"start": 1}, follow=True))["take"]


def draft(exercise, right):
    return Draft.of([(exercise.solution if right else exercise.starter).request]).pack()


def give(client, take, item, right=True):
    if isinstance(item, Exercise):
        form = {**naming(item), "take": take, "draft": draft(item, right)}
        return client.post(f"{HOME}{item.id}/hand-in/", form, headers=PARTIAL)
    return client.post(f"{HOME}{item.id}/", {**answering(item, right), "take": take})


def finish(client, take):
    return client.post(HOME, {"finish": 1, "take": take}, follow=True).text


def test_it_has_a_question_and_a_repair_from_every_lesson():
    kinds = {(item.lesson, isinstance(item, Exercise)) for item in items()}
    assert len(kinds) == 2 * len(load_course().lessons)


@pytest.mark.parametrize("right", [True, False])
def test_a_whole_take_is_marked_only_at_the_end_and_then_explained(client, right):
    take = start(client)
    for item in items():
        pages = [client.get(f"{HOME}{item.id}/").text]
        if isinstance(item, Exercise):
            pages.append(client.post(f"{HOME}{item.id}/draw/", {"draft": draft(item, right)}).text)
            assert item.explanation.html("en") not in pages[0]
        give(client, take, item, right)
        pages.append(client.get(f"{HOME}{item.id}/").text)
        assert not [tell for tell in TELLS for page in pages if tell in page], item.id
    assert 'data-standing="unaided"' not in client.get("/en/me/").text
    assert client.get(f"{HOME}results/1/").status_code == 404
    assert client.get(f"{HOME}results/1/{items()[0].id}/").status_code == 404

    result = finish(client, take)
    assert f"<strong>{len(items()) * right}</strong>/{len(items())}" in result
    assert f'data-passed="{str(right).lower()}"' in result
    assert "First take" in result
    assert ('data-standing="unaided"' in client.get("/en/me/").text) == right
    for item in items():
        assert ("Not quite" in client.get(f"{HOME}results/1/{item.id}/").text) != right, item.id


def deadline():
    return load_course().items["long-conversations.improved-summary"]


def drawn_with(client, text):
    form = {"draft": Draft.of([reworded(deadline(), text)]).pack(), "open": "messages.5"}
    return client.post(f"{HOME}{deadline().id}/draw/", form).text


def test_nothing_tells_a_right_wording_from_a_wrong_one(client):
    start(client)
    wordings = deadline().wordings
    pages = [drawn_with(client, text) for text in wordings.supplied]
    assert all("Use a supplied wording" in page for page in pages)
    any_wording = "|".join(map(re.escape, wordings.supplied))
    assert len({re.sub(rf'{any_wording}|aria-pressed="\w+"', "", page) for page in pages}) == 1
    task = client.get(f"{HOME}{deadline().id}/").text
    assert all(text in task for text in wordings.supplied)
    assert not any(wrong.feedback.plain("en")[:20] in task for wrong in wordings.wrong)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("The deadline is Friday, not Monday.", "plan for the wrong day"),
        ("<b>Monday \ud800", "You have added “&lt;b&gt;Monday"),
    ],
)
def test_a_wrong_wording_or_ones_own_is_marked_wrong_and_explained(client, text, reason):
    take = start(client)
    assert (reason in drawn_with(client, text)) == (text not in deadline().wordings.supplied)
    form = {**naming(deadline()), "take": take, "draft": Draft.of([reworded(deadline(), text)]).pack()}
    client.post(f"{HOME}{deadline().id}/hand-in/", form, headers=PARTIAL)
    assert "<strong>0</strong>" in finish(client, take)
    assert reason in client.get(f"{HOME}results/1/{deadline().id}/").text


def test_a_mark_that_todays_grading_would_not_give_stands_and_is_not_contradicted(client):
    take = start(client)
    give(client, take, deadline(), right=False)
    Attempt.objects.filter(item=deadline().id).update(correct=True)
    assert "<strong>1</strong>" in finish(client, take)
    page = client.get(f"{HOME}results/1/{deadline().id}/").text
    assert "Your mark is unchanged" in page
    assert "Not quite" not in page


def test_the_first_answer_stands_and_skipped_items_count_as_wrong(client):
    take = start(client)
    first, second = items()[:2]
    give(client, take, first, right=False)
    give(client, take, first, right=True)
    assert client.post(HOME, {"start": 1}).url == f"{HOME}{second.id}/"
    give(client, take, second)
    assert f"<strong>1</strong>/{len(items())}" in finish(client, take)
    for skipped in (items()[2], items()[-1]):
        page = client.get(f"{HOME}results/1/{skipped.id}/").text
        assert "You did not answer this one" in page
        assert "Your answer" not in page


def test_a_retake_says_so_and_a_stale_tab_changes_neither_take(client):
    first = start(client)
    finish(client, first)
    second = start(client)
    assert give(client, first, items()[0]).status_code == 409
    assert "First take" in finish(client, first)
    give(client, second, on_paper(client)[-1])
    result = finish(client, second)
    assert "Retake: take 2" in result
    assert "<strong>1</strong>" in result
    assert "<strong>0</strong>" in client.get(f"{HOME}results/1/").text


def test_nothing_is_asked_marked_or_hinted_outside_a_take(client):
    question, repair = items()[0], items()[-1]
    assert client.get(f"{HOME}{question.id}/").url == HOME
    assert give(client, 1, question).status_code == give(client, 1, repair).status_code == 409
    assert client.post(f"/en/exercises/{repair.id}/help/", {**naming(repair), "help": 1}).status_code == 404
    assert client.get(f"{HOME}{load_course().lessons[0].questions[0].id}/").status_code == 404


def on_paper(client):
    ids = re.findall(rf'<li><a href="{HOME}([^/]+)/"', client.get(HOME).text)
    return [load_course().items[id] for id in ids]


def test_a_retake_asks_other_questions_as_far_as_each_bank_allows(client):
    finish(client, start(client))
    take, second = start(client), on_paper(client)
    assert [item.lesson for item in second] == [item.lesson for item in items()]
    for lesson in load_course().lessons:
        spare = set(lesson.questions) - set(lesson.placed)
        wanted = sum(item.lesson == lesson.slug and not isinstance(item, Exercise) for item in items())
        assert len(spare.intersection(second)) == min(len(spare), wanted)
        assert not set(lesson.placed).intersection(second)
    assert give(client, take, items()[0]).status_code == 409
    assert client.get(f"{HOME}{items()[0].id}/").url == HOME

    give(client, take, second[0], right=False)
    assert "item" not in asked_in(client.get("/en/review/?ahead")), "review would give the mark away"
    for item in second[1:]:
        give(client, take, item)
    assert on_paper(client) == second
    assert f"<strong>{len(second) - 1}</strong>/{len(second)}" in finish(client, take)
    assert "Not quite" in client.get(f"{HOME}results/2/{second[0].id}/").text
    assert asked_in(client.get("/en/review/?ahead"))["item"] == second[0].id
    start(client)
    assert on_paper(client)[0] not in (items()[0], second[0])


@pytest.mark.parametrize("seed", range(25))
def test_a_second_take_shares_no_item_with_the_first_whatever_was_answered_before(client, me, seed):
    rng = random.Random(seed)
    bank = [question for lesson in load_course().lessons for question in lesson.questions]
    for question in rng.sample(bank, len(bank) * seed // 24):
        record(me, answer_to(question), activity=Activity.QUIZ)
    take, first = start(client), on_paper(client)
    for item in rng.sample(first, 2):
        give(client, take, item, right=rng.random() < 0.5)
    finish(client, take)
    start(client)
    second = on_paper(client)
    assert len(set(second) - set(first)) == len(first) == len(items())
    assert [(item.lesson, isinstance(item, Exercise)) for item in second] == [
        (item.lesson, isinstance(item, Exercise)) for item in first
    ]


def held_back():
    return [item for item in load_course().items.values() if item.use == "retake"]


def test_a_repair_for_a_retake_is_not_given_away_before_it(client):
    take = start(client)
    for repair in held_back():
        assert client.get(f"{HOME}{repair.id}/").url == HOME
        assert give(client, take, repair).status_code == 409
        assert client.post(f"/en/exercises/{repair.id}/help/", {**naming(repair), "help": 1}).status_code == 404


def test_a_retake_begun_with_the_repairs_of_the_first_take_keeps_them(client):
    finish(client, start(client))
    take = start(client)
    Attempt.objects.filter(round=take).update(shown={"options": [item.id for item in items()]})
    assert on_paper(client) == items()
    finish(client, take)
    start(client)
    assert [item for item in on_paper(client) if isinstance(item, Exercise)] == held_back()


def test_a_retake_prefers_a_question_that_no_quiz_has_asked(client, me):
    lesson = load_course().lessons[0]
    *quizzed, unseen = [question for question in lesson.questions if question not in lesson.placed]
    for question in quizzed:
        record(me, answer_to(question), activity=Activity.QUIZ)
    finish(client, start(client))
    start(client)
    assert on_paper(client)[0] is unseen


def test_a_take_kept_from_a_cohort_does_not_sway_the_next(client, me):
    take = start(client)
    give(client, take, items()[0])
    finish(client, take)
    enrol(me, items()[0].lesson)
    start(client)
    assert set(on_paper(client)) == set(items())


@pytest.mark.parametrize("place", [0, -1], ids=["question", "repair"])
def test_a_second_answer_is_refused_aloud_unless_it_repeats_the_first(client, place):
    take, item = start(client), items()[place]
    assert all(give(client, take, item, right=False).status_code < 400 for _ in range(2))
    changed = give(client, take, item)
    assert (changed.status_code, "this one was not recorded" in changed.text) == (409, True)
    assert not Attempt.objects.get(item=item.id).correct
