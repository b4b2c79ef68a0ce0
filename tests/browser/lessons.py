"""Working through a lesson with the keyboard, driven by the course's data and not its wording."""

import json

from playwright.sync_api import expect

from tests.browser.checks import assert_focus_kept
from tests.learning.support import tokens_for
from tutorial.course import load_course

RELATIVE_TO_FOCUS = """target => target.matches(":focus") ? 0
    : document.activeElement.compareDocumentPosition(target.getRootNode().host ?? target)"""


def tab_to(page, target):
    """Press Tab, or Shift+Tab if the target lies behind, until it has the focus."""
    expect(target).to_be_visible()
    for _ in range(150):
        position = target.evaluate(RELATIVE_TO_FOCUS)
        if not position:
            return
        page.keyboard.press("Shift+Tab" if position & 2 else "Tab")
    raise AssertionError(f"{target} cannot be reached with Tab")


def activate(page, target):
    tab_to(page, target)
    page.keyboard.press("Enter")


def question_in(part):
    """The question that a form asks, with the seed of its shuffle."""
    item, seed = (part.locator(f"[name={name}]").input_value() for name in ("item", "seed"))
    return load_course().items[item], int(seed)


def choose(page, part, right=True, posed=None):
    """`posed` is the question and its seed, for one that is not in the course."""
    question, seed = posed or question_in(part)
    tokens = tokens_for(question, seed, right)
    if question.kind == "order":
        _arrange(page, part, tokens)
    elif question.kind == "point":
        radio = part.locator(f"[type=radio][value='{tokens[0]}']")
        tab_to(page, part.locator("[type=radio]").first)
        page.keyboard.press("Space")
        for _ in range(int(tokens[0]) - 1):
            page.keyboard.press("ArrowDown")
        expect(radio).to_be_checked()
    else:
        tab_to(page, part.locator("[type=radio]").first)
        for token in tokens:
            group = part.locator(f"[type=radio][value='{token}']").get_attribute("name")
            values = part.locator(f"[name={group}]").evaluate_all("radios => radios.map(radio => radio.value)")
            page.keyboard.press(str(values.index(token) + 1))
    activate(page, part.locator(".question-foot button"))
    return question


def answer(page, part, right=True, posed=None):
    question = choose(page, part, right, posed)
    expect(part.locator(".question")).to_have_attribute("data-correct", str(right).lower())
    expect(part.locator(".question-foot [data-focus]")).to_be_focused()
    return question


def _arrange(page, part, tokens):
    for place, token in enumerate(tokens, 1):
        piece = part.locator(f".pieces > li:has([name=place-{token}])")
        for _ in range(int(piece.locator("select").input_value()) - place):
            activate(page, piece.locator("[data-move='-1']"))


def sit_quiz(page, right):
    quiz = page.locator(".part-quiz")
    questions = []
    for _ in range(5):
        questions.append(answer(page, quiz, right))
        page.keyboard.press("Enter")
        expect(quiz.locator(":is(.ask, h2):focus")).to_be_visible()
    expect(quiz.locator(".quiz-result")).to_have_attribute("data-passed", str(right).lower())
    return questions


def rate_cards(page, part, cards):
    tab_to(page, part.locator(".current [data-flip]"))
    for card in cards:
        shown = part.locator(f"[id='{card.id}']")
        expect(shown.locator("[data-flip]")).to_be_focused()
        expect(shown.locator(".card-back")).to_be_hidden()
        page.keyboard.press("Space")
        expect(shown.locator(".card-back")).to_be_visible()
        expect(page.locator("#announcer")).to_have_text(card.definition.plain("en"))
        page.keyboard.press("2")
        expect(shown.locator("[value=known]")).to_have_attribute("aria-pressed", "true")


def walk(page, part, walkthrough):
    tab_to(page, part.locator("[data-turn='1']"))
    for step in walkthrough.steps:
        expect(part.locator("h3:visible")).to_have_text(step.title.plain("en"))
        verdict = part.locator("[data-verdict=request]:visible")
        expect(verdict).to_have_attribute("data-state", step.scenario.result.verdict)
        page.keyboard.press("ArrowRight")


def pick_stronger(page, part, pairs):
    for pair in pairs:
        activate(page, part.locator(".sides button", has_text=pair.stronger.plain("en")))
        expect(part.locator(f"[id='{pair.id}']")).to_be_focused()
    expect(part.locator("tbody .outcome.ok")).to_have_count(len(pairs))


def take_all_help(page, exercise):
    expect(page.locator("#bench-root.is-ready")).to_be_visible()
    for given in range(1, len(exercise.hints) + 2):
        activate(page, page.locator("[name=help]"))
        expect(page.locator(".hint-given")).to_have_count(given)
        assert_focus_kept(page)
    expect(page.locator(".solved")).to_be_visible()


def type_repair(page, request):
    """Replace the request in the JSON tab."""
    expect(page.locator("#bench-root.is-ready")).to_be_visible()
    activate(page, page.locator("[data-tab=json]"))
    tab_to(page, page.locator("#bench-json [contenteditable=true]"))
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(json.dumps(request))
