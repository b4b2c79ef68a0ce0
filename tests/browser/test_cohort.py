from playwright.sync_api import expect

from tests.browser.bench import settle
from tests.browser.checks import assert_accessible, assert_no_sideways_scroll
from tests.browser.lessons import answer, type_repair
from tests.learning.support import find_part, first_lesson
from tests.teams.support import address, enrol, give, make_cohort, master, read_csv, shown
from tutorial.course import load_course
from tutorial.people.invitations import first_invitation

PHONE = {"width": 390, "height": 844}
NAME = "=Ada <b>"


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).click()


def arrive(page, heading):
    expect(page.get_by_role("heading", name=heading).first).to_be_visible()
    assert_accessible(page)
    assert_no_sideways_scroll(page)


def create_cohort(page):
    page.goto(f"/en/host/invitations/{first_invitation().token}/")
    page.get_by_label("User name").fill("lead")
    for box in page.locator("[type=password]").all():
        box.fill("a long passphrase")
    press(page, "Create the account")
    press(page, "Cohorts", "link")
    arrive(page, "Send one link")
    press(page, "New cohort", "link")
    arrive(page, "New cohort")
    page.get_by_label("Name of the cohort").fill("Payments")
    for box in page.locator("[name=lessons]").all()[1:]:
        box.uncheck()
    expect(page.locator("[data-total]")).to_have_text(f"About {first_lesson().minutes} minutes for each person.")
    press(page, "Create and get the link")
    arrive(page, "Send this link to your team")
    return page.get_by_label("Link to join the cohort").input_value()


def join_and_miss_a_question(phone, link):
    phone.goto(link)
    arrive(phone, "Your lead sees")
    phone.get_by_label("Your name").fill(NAME)
    phone.get_by_role("button", name="Join the cohort").dblclick()
    expect(phone.get_by_role("link", name="Start the first lesson")).to_be_visible()
    phone.goto(find_part("check")[0].url)
    question = answer(phone, phone.locator(".part-check").first, right=False)
    phone.goto("/en/me/")
    phone.get_by_role("link", name="Payments").click()
    arrive(phone, "How your lead sees you")
    expect(phone.get_by_role("link", name="Continue")).to_be_visible()
    return question


def test_a_cohort_runs_from_the_first_hosts_link_to_csv(page, new_context):
    link = create_cohort(page)
    phone = new_context(viewport=PHONE).new_page()
    question = join_and_miss_a_question(phone, link)
    skill = question.skill.title.plain("en")

    page.reload()
    expect(page.locator(".cohort-summary")).to_contain_text(f"{NAME} needs help with “{skill}”.")
    arrive(page, "Payments")
    with page.expect_download() as download:
        press(page, "CSV of people", "link")
    (row,) = read_csv(download.value.path().read_bytes())
    assert (row["Name"], row["Status"], row[skill]) == (f"'{NAME}", "Needs help", "Not yet")

    page.locator("[data-state=not-yet] a").click()
    arrive(page, skill)
    expect(page.locator(".replay .question")).to_have_attribute("data-correct", "false")
    press(page, "Questions", "link")
    arrive(page, question.ask.plain("en"))
    press(page, "Link and settings", "link")
    page.get_by_text("Delete the cohort").click()
    arrive(page, "The link to send")
    press(page, "People", "link")
    page.get_by_role("table").get_by_role("link", name=NAME).click()
    page.get_by_text("Remove from the cohort").click()
    arrive(page, NAME)
    press(page, "Remove this person")
    expect(page.get_by_text("Nobody has joined yet.")).to_be_visible()
    phone.reload()
    expect(phone.get_by_role("heading", name="You are not in this cohort")).to_be_visible()


def test_a_private_repair_counts_once_it_is_made_again_and_not_when_its_draft_comes_back(page, host):
    cohort, (step, part) = make_cohort(host), find_part("exercise")
    page.goto(step.url)
    type_repair(page, part.exercise.solution.request)
    expect(page.locator(".solved")).to_be_visible()
    other_tab = page.context.new_page()
    other_tab.goto(address("join", cohort.code))
    expect(other_tab.get_by_label("Share this earlier work")).not_to_be_checked()
    arrive(other_tab, "Your lead sees")
    other_tab.get_by_label("Your name").fill("Ada")
    press(other_tab, "Join the cohort")
    expect(other_tab.get_by_role("link", name="Share it instead")).to_be_visible()
    arrive(other_tab, "What you share")

    for redraw in (page.locator("[data-tab=blocks]").click, page.reload):
        redraw()
        expect(page.locator("[data-unrecorded]")).to_be_visible()
        assert not shown(cohort)
    page.locator("[data-history=reset]").click()
    settle(page)
    type_repair(page, part.exercise.solution.request)
    expect(page.locator(".solved")).to_be_visible()
    assert len(shown(cohort)) == 1

    other_tab.get_by_label("Share this earlier work").check()
    press(other_tab, "Share it")
    expect(other_tab.get_by_role("button", name="Make it private again")).to_be_visible()
    assert len(shown(cohort)) == 2


def test_a_wide_grid_fits_a_phone_and_follows_the_arrow_keys(page, host, visitor, live_server):
    cohort = make_cohort(host, lessons=load_course().lessons)
    ada, _, cy = (enrol(cohort, name) for name in ("Ada", "Bo", "Cy" * 40))
    master(ada, first_lesson())
    exercise = first_lesson().exercises[0]
    give(cy, exercise, right=False, help="hinted", occasion="help")
    give(cy, exercise, help="hinted")
    session = visitor(host).cookies["midturn_session"]
    page.context.add_cookies([{"name": session.key, "value": session.value, "url": live_server.url}])
    page.set_viewport_size(PHONE)
    page.goto(address("grid", cohort))
    arrive(page, "Payments")
    expect(page.locator(".skill-grid a[tabindex='0']")).to_have_count(1)
    page.locator(".skill-grid a").first.focus()
    for _ in range(first_lesson().skills.index(exercise.skill) + 1):
        page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    arrive(page, "Their repair")
    expect(page.locator(".replay")).to_contain_text("Repaired with hints")
