import pytest

from tutorial.course import Text, load_course, problems
from tutorial.course.contents import every
from tutorial.course.guessing import TOLERANCE, guessing_scores, word_cues
from tutorial.rules.catalogue import rules
from tutorial.words import LANGUAGES

COURSE = load_course()


def test_every_claim_key_exercise_and_translation_holds():
    assert [str(problem) for problem in problems()] == []


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize("habit", ["longest", "shortest", "first"])
def test_guessing_by_the_look_of_an_option_scores_near_chance(lang, habit):
    scores = guessing_scores(COURSE.items.values(), lang)
    assert abs(scores[habit] - scores["chance"]) <= TOLERANCE


@pytest.mark.parametrize("lang", LANGUAGES)
def test_no_word_gives_answers_away(lang):
    assert word_cues(COURSE.items.values(), lang) == []


@pytest.mark.parametrize("lesson", COURSE.lessons, ids=lambda lesson: lesson.slug)
def test_every_rule_that_names_a_lesson_has_a_page(lesson):
    named = [rule.id for rule in rules().values() if rule.lesson == lesson.slug]
    assert [rule for rule in named if COURSE.page_teaching(rule) is None] == []


@pytest.mark.parametrize("lang", LANGUAGES)
def test_no_markup_is_left_unrendered(lang):
    for lesson in COURSE.lessons:
        texts = [part.text for page in lesson.pages for part in page.parts(lang) if part.kind == "prose"]
        for text in [*texts, *(text for _, text in every(Text, lesson))]:
            assert not any(mark in text.html(lang) for mark in ("///", "**", "](")), text.source(lang)


def test_the_first_quiz_is_fixed_and_a_retake_prefers_unseen_questions():
    lesson = COURSE.lessons[0]
    first = lesson.quiz(1, first=True)
    assert [question.key for question in first] == ["hash-order", "split", "edit-or-move", "reword", "media"]
    retake = lesson.quiz(1, seen={question.id for question in first})
    assert len(set(retake) - set(first)) == 5


def test_assessment_and_home_items_appear_in_no_lesson():
    shown = {item for lesson in COURSE.lessons for item in (*lesson.questions, *lesson.exercises)}
    assert COURSE.assessment
    assert COURSE.home_exercise
    assert shown.isdisjoint([*COURSE.assessment, COURSE.home_exercise])


def test_a_finding_and_a_missed_skill_each_lead_to_a_page():
    lesson = COURSE.lessons[0]
    assert COURSE.page_teaching("system-first").slug == "placement"
    assert lesson.page_practising(COURSE.skills[f"{lesson.slug}.cache"]).slug == "prefix"


def test_every_rule_that_a_page_teaches_names_its_lesson():
    assert [rule.id for rule in rules().values() if COURSE.page_teaching(rule.id) and not rule.lesson] == []
