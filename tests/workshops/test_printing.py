"""A plan's handout and trainer's notes."""

import re

import pytest
from markupsafe import escape

from tests.workshops.support import asking, exercise, question_of, repairing, walking
from tutorial.course import highlight, load_course
from tutorial.course.examples import run_script
from tutorial.site.jinja import ticks
from tutorial.workshops import plans, printouts
from tutorial.workshops.models import Plan
from tutorial.workshops.plans import PlanStep

KINDS = ("handout", "notes")


@pytest.fixture
def printed(presenter, host):
    def both(*steps, lang="en", title="Mine"):
        plan = Plan.objects.create(host=host, title=title, steps=plans.stored_steps(steps))
        responses = [presenter.get(f"/{lang}/host/workshops/plans/{plan.pk}/{kind}/") for kind in KINDS]
        assert [response.status_code for response in responses] == [200, 200]
        return [response.text for response in responses]

    return both


@pytest.mark.parametrize("lang", ["en", "it"])
@pytest.mark.parametrize("lesson", load_course().lessons, ids=lambda lesson: lesson.slug)
def test_all_of_a_lesson_prints_and_only_the_notes_give_answers(printed, lesson, lang):
    handout, notes = printed(*(step for step in plans.steps_on_offer(lesson) if step.kind != "walkthrough"), lang=lang)
    tasks = (*lesson.exercises, *lesson.labs)
    asked = [question.ask.inline(lang) for question in lesson.questions] + [task.brief.html(lang) for task in tasks]
    assert all(text in handout and text in notes for text in asked)
    assert all(highlight(code, syntax) in handout for lab in lesson.labs for syntax, code in lab.starter.items())

    answers = [hint.inline(lang) for task in tasks for hint in task.hints]
    answers += [item.explanation.html(lang) for item in (*tasks, *lesson.questions) if item.explanation]
    answers += [option.why.inline(lang) for each in lesson.questions for option in getattr(each, "options", ())]
    assert [text for text in answers if text in handout or text not in notes] == []
    assert not re.search(r"data-(right|outcome|changed|cache|verdict|thinking)\b|<ins>", handout)


@pytest.mark.parametrize("kind", ["choose", "point"])
def test_the_notes_mark_the_right_option_and_keep_the_handouts_order(printed, kind):
    handout, notes = printed(asking(kind))
    offered = re.findall(r"<li><span>(.*?)</span></li>", handout)
    keyed = re.findall(r'data-right="(\w+)">.*?<div><p>(.*?)</p>', notes, re.DOTALL)
    assert [text for _right, text in keyed] == offered
    right = question_of(kind).right
    expected = f"<code>{right.id}</code>" if kind == "point" else right.text.inline("en")
    assert [text for is_right, text in keyed if is_right == "true"] == [expected]


@pytest.mark.parametrize("lang", ["en", "it"])
@pytest.mark.parametrize("plan", plans.ready_made().values(), ids=lambda plan: plan.slug)
def test_a_ready_made_plan_links_to_both_and_keeps_speaker_notes_off_the_handout(presenter, plan, lang):
    addresses = [f"/{lang}/host/workshops/plans/{plan.slug}/{kind}/" for kind in KINDS]
    assert all(address in presenter.get(f"/{lang}/host/workshops/").text for address in addresses)
    handout, notes = (presenter.get(address).text for address in addresses)
    spoken = [ticks(step.notes[lang]) for step in plan.steps if step.notes]
    assert spoken
    assert all(text in notes and text not in handout for text in spoken)


def test_the_timetable_adds_up_and_pairs_an_opening_question_with_its_closing_one():
    slots = printouts.timetable([asking(votes="before"), PlanStep("talk", minutes=58), PlanStep("talk"), repairing()])
    assert [(slot.number, slot.clock, slot.twin) for slot in slots] == [
        (1, "0:00", 5),
        (2, "0:04", None),
        (3, "1:02", None),
        (4, "1:02", None),
        (5, "1:10", 1),
    ]


def test_a_walkthrough_prints_each_of_its_states(printed):
    for page in printed(walking()):
        assert page.count('class="judged"') == len(walking().content.steps)


def test_a_repair_prints_every_request_and_every_wording(printed):
    handout, _notes = printed(repairing())
    assert handout.count("strip-paper") == len(exercise().starter.requests)
    assert all(escape(text) in handout for text in exercise().wordings.supplied)


def test_tools_are_written_out_only_when_a_definition_changes():
    sent = "tools run_tests", "user: Hello", "send"
    assert printouts.redefines_tools(run_script(*sent, "set tools.0.description Other"))
    assert not printouts.redefines_tools(run_script(*sent, "tools get_order run_tests"))


def test_a_hosts_words_stay_text_and_a_step_that_has_left_the_course_says_so(printed):
    words = {"en": "<b>bold</b>"}
    slide = PlanStep("talk", title=words, text=words, notes=words)
    for page in printed(slide, PlanStep("question", "gone.away", 3, "before"), title=words["en"]):
        assert words["en"] not in page
        assert escape(words["en"]) in page
        assert "no longer in the course" in page


def test_an_empty_plan_says_so(printed):
    assert all("no steps yet" in page for page in printed())
