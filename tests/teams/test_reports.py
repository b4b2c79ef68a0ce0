from dataclasses import replace

import pytest
from django.urls import reverse

from tests.learning.support import answering, first_lesson
from tests.teams.support import (
    address,
    answer_to,
    browser_of,
    enrol,
    give,
    make_cohort,
    question_of,
    read_csv,
    seen,
    shown,
)
from tutorial.course import Card, load_course
from tutorial.course.drills import drill
from tutorial.learning.assessment import takes
from tutorial.learning.attempts import record
from tutorial.learning.models import Activity, Attempt, Help
from tutorial.teams.grid import Grid
from tutorial.teams.results import most_missed, results


@pytest.fixture
def opened(lead, cohort, ada):
    return lambda attempt: lead.get(address("person", cohort, ada), {"attempt": attempt.pk}).text


def test_a_question_opens_in_the_order_shown_with_the_choice_marked(ada, opened):
    question = question_of("choose")
    attempt = give(ada, question, right=False)
    page = opened(attempt)
    places = [
        page.index(f"<span>{choice.text.inline('en')}</span>") for choice in question.present(5).groups[0].choices
    ]
    assert places == sorted(places)
    chosen = next(option for option in question.wrong if option.id == attempt.answer)
    assert page.partition(f"<span>{chosen.text.inline('en')}</span>")[2].lstrip().startswith("<small>Their answer")


def test_a_repair_opens_in_the_strip_with_its_text_as_text(ada, opened):
    answer = answer_to(first_lesson().exercises[0])
    request = '{"body": {"messages": [{"role": "user", "content": "<b>my words</b> \\ud800"}]}}'
    page = opened(record(ada.learner, replace(answer, given={"request": request})))
    assert 'id="repair' in page
    assert "&lt;b&gt;my words" in page


def test_a_repair_that_was_cut_short_says_so(ada, opened):
    answer = replace(answer_to(first_lesson().exercises[0]), given={"request": '{"body": {"mess'})
    assert "too long to keep whole" in opened(record(ada.learner, answer))


def test_an_opened_hint_shows_the_hint(ada, opened):
    exercise = first_lesson().exercises[0]
    assert exercise.hints[0].html("en") in opened(give(ada, exercise, False, Help.HINTED))


def test_a_changed_item_keeps_its_mark_and_is_not_replayed(lead, cohort, ada, opened):
    question = question_of("choose")
    attempt = give(ada, question)
    Attempt.objects.update(content_hash="earlier")
    assert "has changed since they answered" in opened(attempt)
    assert "Their answer" not in opened(attempt)
    assert seen(ada).cells[question.skill.id].state == "unaided"
    assert "1 answer to an earlier version is left out." in lead.get(address("questions", cohort)).text


def test_the_repair_of_a_changed_exercise_is_still_drawn(ada, opened):
    attempt = give(ada, first_lesson().exercises[0])
    Attempt.objects.update(content_hash="earlier")
    assert 'id="repair' in opened(attempt)
    assert "data-verdict" not in opened(attempt)


@pytest.mark.parametrize("form", ["predict", "find"])
def test_a_drill_is_generated_again_as_it_was_met(visitor, ada, opened, form):
    seed = next(seed for seed in range(500) if drill(form, seed).variation.lesson == first_lesson().slug)
    sent = answering(drill(form, seed).question, right=False, seed=seed)
    browser_of(visitor, ada.learner).post(f"{reverse('learning:drills')}?form={form}", sent)
    assert "Their answer" in opened(Attempt.objects.get())


def test_an_assessment_shows_nothing_until_it_is_finished(cohort, ada):
    item = next(item for item in first_lesson().items if item.use == "assessment")
    attempt = give(ada, item, activity=Activity.ASSESSMENT, round=7)
    takes.finish(ada.learner, takes.Take([8], 1), load_course())
    takes.finish(enrol(cohort, "Bo").learner, takes.Take([7], 1), load_course())
    assert not shown(cohort)
    assert seen(ada).status == "not-started"
    takes.finish(ada.learner, takes.Take([7], 2), load_course())
    assert shown(cohort) == [attempt.pk]
    assert seen(ada).status == "under-way"


def test_an_item_that_is_gone_is_still_listed_and_counts_for_nothing(lead, cohort, ada, opened):
    attempt = give(ada, question_of("choose"))
    Attempt.objects.update(item=f"{attempt.lesson}.gone")
    assert f"?attempt={attempt.pk}" in lead.get(address("person", cohort, ada)).text
    assert "no longer in the course" in opened(attempt)
    assert {cell.state for cell in seen(ada).cells.values()} == {"untried"}
    assert most_missed(Grid(cohort)) == []


@pytest.mark.parametrize("lesson", load_course().lessons, ids=lambda lesson: lesson.slug)
def test_every_item_of_a_lesson_can_be_reported_and_opened(lead, host, lesson):
    cohort = make_cohort(host, lessons=[lesson])
    ada = enrol(cohort, "Ada")
    items = [item for item in lesson.items if not isinstance(item, Card)]
    for item in items:
        attempt = give(ada, item, right=getattr(item, "kind", "") == "exercise")
        assert "data-replay" in lead.get(address("person", cohort, ada), {"attempt": attempt.pk}).text
    answered = most_missed(Grid(cohort))
    shares = [share for result in results(cohort, answered, cohort.answers()) for share in result.groups()]
    assert set(answered) == set(items)
    assert all(share.label or share.options or share.order for share in shares)


def test_results_count_first_attempts_and_put_the_common_mistake_first(lead, cohort, ada):
    question = question_of("choose")
    rare, common = question.wrong[:2]
    give(ada, question)
    give(ada, first_lesson().framing[0])
    for name, option in [("Bo", rare), ("Cy", common), ("Di", common)]:
        member = enrol(cohort, name)
        record(member.learner, replace(answer_to(question, False), given=option.id))
        give(member, question, activity=Activity.QUIZ)
    worst, _framing = results(cohort, most_missed(Grid(cohort)), cohort.answers())
    counted = [(share.options[0][1], len(share.replies)) for share in worst.groups()]
    assert counted == [(question.right.text, 1), (common.text, 2), (rare.text, 1)]
    page = lead.get(address("questions", cohort)).text
    assert "3 of 4 missed it" in page
    assert common.why.html("en") in page.partition("Most common mistake")[2]


def test_the_spreadsheets_hold_each_person_and_each_answer(lead, cohort, ada):
    question = question_of("choose")
    give(ada, question, right=False)
    give(ada, question, activity=Activity.QUIZ)
    enrol(cohort, "Zoë")
    first, second = read_csv(lead.get(address("people_csv", cohort)).content)
    assert (first["First attempts"], first["First attempts right without help"]) == ("1", "0")
    assert first[question.skill.title.plain("en")] == "Unaided after practice"
    assert (second["Name"], second["Status"]) == ("Zoë", "Not started")
    answers = read_csv(lead.get(address("answers_csv", cohort)).content)
    assert [(row["Name"], row["Item"], row["First attempt"], row["Result"]) for row in answers] == [
        ("Ada", question.id, "1", "Wrong"),
        ("Ada", question.id, "0", "Right"),
    ]
    assert answers[0]["Time (UTC)"] == f"{Attempt.objects.earliest('pk').created_at:%Y-%m-%d %H:%M:%S}"


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", '@SUM(A1);"x",y'])
@pytest.mark.parametrize("sheet", ["people_csv", "answers_csv"])
def test_a_name_that_looks_like_a_formula_stays_text(lead, cohort, name, sheet):
    give(enrol(cohort, name), question_of("choose"))
    assert [row["Name"] for row in read_csv(lead.get(address(sheet, cohort)).content)] == [f"'{name}"]


def test_markup_in_names_stays_text_on_every_page(lead, visitor, host):
    markup = '"><img src=x> %(num)s {{ 7 }}'
    cohort = make_cohort(host, markup)
    member = enrol(cohort, markup)
    attempt = give(member, question_of("choose"), right=False)
    person = address("person", cohort, member)
    pages = [
        *(lead.get(address(name, cohort), {"name": markup}) for name in ("grid", "questions", "settings", "reuse")),
        *map(lead.get, [address("cohorts"), person, f"{person}?attempt={attempt.pk}"]),
        visitor().get(address("join", cohort.code)),
        browser_of(visitor, member.learner).get(address("path", cohort)),
    ]
    for page in pages:
        assert "<img src=x" not in page.text
        assert "&lt;img src=x&gt; %(num)s {{ 7 }}" in page.text
    download = lead.get(address("people_csv", cohort))["Content-Disposition"]
    assert download == 'attachment; filename="img-srcx-nums-7-people.csv"'
