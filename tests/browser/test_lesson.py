import pytest
from playwright.sync_api import expect

from tests.browser import lessons
from tests.browser.checks import assert_accessible, assert_focus_kept, assert_no_sideways_scroll
from tests.browser.studying import PHONE
from tests.learning.support import find_part, first_lesson, tokens_for
from tutorial.course import load_course
from tutorial.learning.models import Attempt
from tutorial.learning.outline import lab_steps, steps

KINDS = ["example", "cards", "walkthrough", "framing", "check", "quiz", "exercise", "sources"]


def work_on(page, part, area):
    if part.kind == "cards":
        lessons.rate_cards(page, area, part.cards)
    elif part.kind == "walkthrough":
        lessons.walk(page, area, part.walkthrough)
    elif part.kind == "framing":
        lessons.pick_stronger(page, area, part.pairs)
    elif part.kind == "check":
        lessons.answer(page, area)
    elif part.kind == "quiz":
        failed = lessons.sit_quiz(page, right=False)
        lessons.activate(page, area.locator(".retake"))
        assert lessons.sit_quiz(page, right=True) != failed
    elif part.kind == "exercise":
        lessons.take_all_help(page, part.exercise)
    else:
        return
    assert_focus_kept(page)


def test_the_first_lesson_can_be_finished_with_the_keyboard_alone(page):
    lesson = first_lesson()
    page.goto(f"/en/lessons/{lesson.slug}/")
    for step in steps(lesson):
        lessons.activate(page, page.locator(".next"))
        page.wait_for_url(f"**{step.url}")
        for number, part in enumerate(step.page.parts("en"), 1):
            work_on(page, part, page.locator(f"#part-{number}"))
    lessons.activate(page, page.locator(".next"))
    page.wait_for_url(f"**{lab_steps(lesson)[0].url}")
    lessons.activate(page, page.locator(".next"))
    expect(page.locator("#rail")).to_have_count(0)
    page.goto(f"/en/lessons/{lesson.slug}/")
    expect(page.locator(".contents .chip")).to_have_count(len(lesson.pages))


def test_the_quiz_works_without_javascript(new_context):
    page = new_context(java_script_enabled=False).new_page()
    page.goto(find_part("quiz")[0].url)
    for right in (False, True):
        for _ in range(5):
            question, seed = lessons.question_in(page)
            for place, token in enumerate(tokens_for(question, seed, right), 1):
                if question.kind == "order":
                    page.locator(f"[name=place-{token}]").select_option(str(place))
                else:
                    page.locator(f"[type=radio][value='{token}']").check()
            page.locator(".question-foot button").click()
            page.locator(".onward").click()
        expect(page.locator(".quiz-result")).to_have_attribute("data-passed", str(right).lower())
        page.locator(".retake").click()


def test_cards_walkthroughs_and_examples_work_without_javascript(new_context):
    page = new_context(java_script_enabled=False).new_page()
    step, part = find_part("cards")
    page.goto(step.url)
    expect(page.locator(".card-back:visible")).to_have_count(len(part.cards))
    page.locator("[value=known]").last.click()
    expect(page.locator("[value=known]").last).to_have_attribute("aria-pressed", "true")
    step, part = find_part("walkthrough")
    page.goto(step.url)
    expect(page.locator(".walkthrough").first.locator(".strip:visible")).to_have_count(len(part.walkthrough.steps))
    page.goto(page_with_code())
    page.locator(".listings label", has_text="JSON").first.click()
    expect(page.locator("[data-listing=json]").first).to_be_visible()


def page_with_code():
    return next(s.url for s in steps(first_lesson()) if any(getattr(p, "code", False) for p in s.page.parts("en")))


def test_the_programming_language_is_remembered(page):
    page.goto(page_with_code())
    page.locator(".listings label", has_text="TypeScript").first.click()
    page.reload()
    expect(page.locator("[data-listing=typescript]").first).to_be_visible()
    expect(page.locator("[data-listing=python]").first).to_be_hidden()


def test_the_language_switch_keeps_the_place_in_a_walkthrough_and_nothing_jumps(page):
    step, part = find_part("walkthrough")
    page.goto(step.url)
    walkthrough = page.locator(".walkthrough").first
    page.evaluate("document.fonts.ready")
    height = walkthrough.bounding_box()["height"]
    walkthrough.locator("[data-turn='1']").click()
    assert walkthrough.bounding_box()["height"] == height
    page.locator("[data-language=it]").click()
    expect(walkthrough.locator("h3:visible")).to_have_text(part.walkthrough.steps[1].title.plain("it"))


def test_a_reload_and_the_language_switch_keep_the_place_in_the_quiz(page):
    page.goto(find_part("quiz")[0].url)
    question = lessons.answer(page, page.locator(".part-quiz"), right=False)
    assert_accessible(page)
    page.reload()
    page.locator("[data-language=it]").click()
    expect(page.locator("[data-correct=false] .ask")).to_have_text(question.ask.plain("it"))


def test_a_digit_points_at_the_message_with_that_index(page):
    assert any(question.kind == "point" for question in first_lesson().questions)
    page.goto(find_part("quiz")[0].url)
    quiz = page.locator(".part-quiz")
    # Retakes prefer unseen questions, so they reach every one in the bank.
    while lessons.question_in(quiz)[0].kind != "point":
        lessons.answer(page, quiz)
        page.keyboard.press("Enter")
        expect(quiz.locator(":is(.ask, h2):focus")).to_be_visible()
        if quiz.locator(".retake").count():
            quiz.locator(".retake").click()
    assert_accessible(page)
    question, _ = lessons.question_in(quiz)
    page.keyboard.press(question.key.split(".")[1])
    expect(quiz.locator(f"[data-path='{question.key}'] [type=radio]")).to_be_checked()


def test_the_home_example_is_repaired_on_the_spot_and_the_draft_survives_a_reload(page):
    page.goto("/en/")
    expect(page.locator("#bench-root [data-verdict=request]")).to_have_attribute("data-state", "rejected")
    lessons.type_repair(page, load_course().home_exercise.solution.request)
    expect(page.locator(".solved")).to_be_visible()
    page.reload()
    expect(page.locator(".solved")).to_be_visible()
    expect(page.locator(".resume")).to_be_visible()
    assert Attempt.objects.get().help == "unaided"
    page.locator("[data-history=reset]").click()
    expect(page.locator(".solved")).to_be_hidden()


def test_on_a_phone_in_italian_the_header_fits_and_home_opens_on_every_way_in(new_context):
    page = new_context(**PHONE).new_page()
    page.goto("/it/")
    page.evaluate("document.fonts.ready")
    ways = page.locator(".hero a")
    expect(ways).to_have_count(6)
    for link in (*page.locator(".site-header a").all(), *ways.all()):
        expect(link).to_be_in_viewport(ratio=0.99)
    expect(page.locator(".training a[href*=lab]")).to_be_visible()


def test_on_a_phone_a_known_mistake_is_explained_under_the_editor(new_context):
    page, (step, part) = new_context(**PHONE).new_page(), find_part("exercise")
    page.goto(step.url)
    expect(page.locator("#bench-root.is-ready")).to_be_visible()
    page.locator("[data-to-pane=build]").click()
    lessons.type_repair(page, part.exercise.wrong_repairs[0].scenario.request)
    expect(page.locator("[data-mistake]")).to_be_visible()


@pytest.mark.parametrize("kind", ["home", "lessons", "overview", *KINDS])
def test_each_kind_of_page_is_accessible_and_fits_a_phone(page, kind):
    fixed = {"home": "/en/", "lessons": "/en/lessons/", "overview": f"/en/lessons/{first_lesson().slug}/"}
    address = fixed.get(kind) or find_part(kind)[0].url
    page.goto(address)
    if kind == "cards":
        page.locator(".current [data-flip]").click()
    elif kind == "framing":
        page.locator(".sides button").first.click()
        expect(page.locator(".framing > table tbody")).to_be_visible()
    assert_accessible(page)
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(address.replace("/en/", "/it/"))
    assert_no_sideways_scroll(page)
