"""The other language opens where the reader was, with what they had chosen, typed and opened."""

from playwright.sync_api import expect

from tests.browser.bench import button, settle
from tests.browser.lessons import answer
from tests.browser.studying import browser_of, missed_yesterday
from tests.browser.test_wordings import STORM_PAGE, storm
from tests.learning.support import find_part, first_lesson
from tests.teams.device import checks_of, page_of
from tests.teams.support import address, make_cohort
from tutorial.course.exercise_languages import in_language
from tutorial.learning.models import Attempt

CHECKS = {check.kind: check for check in checks_of(first_lesson())}


def switch(page):
    page.locator("[data-language]").click()
    page.wait_for_url("**/it/**")


def values(controls):
    return controls.evaluate_all("controls => controls.map(control => `${control.name}=${control.value}`)")


def test_a_chosen_answer_stays_chosen_but_not_after_a_later_visit(page):
    question = CHECKS["predict"]
    page.goto(page_of(question))
    part = page.locator(f"[id='{question.id}']")
    for group in part.locator(".options").all():
        group.locator("label").last.click()
    chosen = values(page.locator("form :checked"))
    switch(page)
    assert values(page.locator("form :checked")) == chosen != []
    page.goto("/it/lessons/")
    page.goto(page_of(question).replace("/en/", "/it/"))
    expect(part.locator(":checked")).to_have_count(0)


def test_a_sorted_order_stays_sorted(page):
    page.goto(page_of(CHECKS["order"]))
    before = values(page.locator(".pieces select"))
    page.locator(".pieces > li").last.locator("[data-move='-1']").click()
    page.locator(".pieces > li").first.locator("[data-move='1']").click()
    order = values(page.locator(".pieces select"))
    switch(page)
    assert values(page.locator(".pieces select")) == order != before


def test_an_opened_reason_stays_open(page):
    question = CHECKS["choose"]
    page.goto(page_of(question))
    part = page.locator(f"[id='{question.id}']")
    answer(page, part)
    part.locator(".reason:not([open]) summary").first.click()
    switch(page)
    expect(part.locator(".reason[open]")).to_have_count(2)


def test_a_flipped_card_stays_flipped(page):
    page.goto(find_part("cards")[0].url)
    page.locator(".deck [data-turn='1']").click()
    page.locator(".current [data-flip]").click()
    switch(page)
    expect(page.locator(".card").nth(1).locator(".card-back")).to_be_visible()


def test_the_explanation_of_a_review_or_a_drill_stays_until_the_next(new_context, live_server):
    page = browser_of(missed_yesterday(CHECKS["choose"]), new_context, live_server)
    for training in ("/en/review/", "/en/drills/"):
        page.goto(training)
        for group in page.locator(".options").all():
            group.locator("label").first.click()
        page.locator(".question-foot button").click()
        expect(page.locator("[data-correct]")).to_be_visible()
        switch(page)
        page.locator("[data-correct] .onward").click()
        expect(page.locator("[data-correct]")).to_have_count(0)
        page.reload()
        expect(page.locator("[data-correct]")).to_have_count(0)


def test_a_typed_name_is_kept_and_a_tick_of_consent_is_not(new_context, live_server, host):
    page = browser_of(missed_yesterday(CHECKS["choose"]), new_context, live_server)
    page.goto(address("join", make_cohort(host).code))
    page.locator("[name=name]").fill("Ada")
    page.locator("[name=earlier]").check()
    switch(page)
    expect(page.locator("[name=name]")).to_have_value("Ada")
    expect(page.locator("[name=earlier]")).not_to_be_checked()


def test_a_repair_stays_in_the_language_in_which_it_was_begun(page):
    english, italian = storm().wordings.right[0], in_language(storm(), "it").wordings.right[0]
    editor, wordings, remark = (page.locator(each) for each in ("#bench-editor", "#wording-list", "[data-remark]"))

    def press(*names):
        for name in names:
            button(page, name).click()
            settle(page)

    page.goto(STORM_PAGE)
    settle(page)
    press("Compare", "Put back system", "Blocks")
    switch(page)
    expect(remark).to_be_visible()
    expect(editor).to_contain_text("Is there one this evening?")
    expect(wordings).to_contain_text(english)

    page.locator("[data-history=reset]").click()
    expect(editor).to_contain_text("una stasera?")
    expect(wordings).to_contain_text(italian)
    expect(remark).to_have_count(0)
    page.locator("[data-history=undo]").click()
    expect(editor).to_contain_text("Is there one this evening?")
    expect(editor).not_to_contain_text("A storm")
    page.locator("[data-history=redo]").click()
    expect(editor).to_contain_text("una stasera?")

    page.locator("[data-language]").click()
    page.wait_for_url("**/en/**")
    expect(remark).to_be_visible()
    settle(page)
    press("Compare", "Put back system", "Blocks", "system", italian)
    expect(page.locator(".solved")).to_be_visible()
    assert Attempt.objects.get().translation == in_language(storm(), "it").translation
