import re

import pytest

from tests.learning.labs import ask_for_help, lab, page_of, solve
from tests.learning.support import first_lesson
from tests.teams.support import address, browser_of, enrol, master, read_csv, seen, shown, tick
from tutorial.learning.models import Attempt, Enrolment, LearnerGroup
from tutorial.learning.paths import paths_of
from tutorial.learning.record import joining
from tutorial.people.models import Learner

CODE = "def</span>"  # as it is highlighted


def join_by_page(client, cohort, **more):
    page = client.get(address("join", cohort.code))
    hidden = dict(re.findall(r'type="hidden" name="(key|labs)" value="(.*?)"', page.text))
    client.post(address("join", cohort.code), {"name": "Bo", **hidden, **more})
    return Enrolment.objects.get(name="Bo")


def require_labs(cohort):
    LearnerGroup.objects.filter(pk=cohort.group_id).update(requires_labs=True)


def lab_cell(lead, cohort):
    (row,) = read_csv(lead.get(address("people_csv", cohort)).content)
    return row.get(f"Lab: {lab().title.plain('en')}")


def test_the_lead_reads_the_code_of_someone_whose_join_page_said_so(visitor, lead, cohort):
    client = visitor()
    assert "with the code that passed" in client.get(address("join", cohort.code)).text
    join_by_page(client, cohort)
    ask_for_help(client)
    assert lab_cell(lead, cohort) == "Opened help, not passed yet"
    assert "Labs: 0/" in lead.get(address("grid", cohort)).text
    solve(client)
    assert lab_cell(lead, cohort) == "Passed with hints"
    assert "Labs: 1/" in lead.get(address("grid", cohort)).text
    link = re.search(r'data-lab=".*?"><a href="(.*?)"', lead.get(address("grid", cohort)).text)[1]
    assert CODE in lead.get(link).text
    assert not re.search("No longer in the course|First attempt", lead.get(link.partition("?")[0]).text)


def test_a_member_from_before_labs_shows_none_until_they_agree(visitor, lead, cohort, ada):
    client = browser_of(visitor, ada.learner)
    ask_for_help(client)
    solve(client)
    own = client.get(address("path", cohort))
    assert (shown(cohort), tick(own), lab_cell(lead, cohort), seen(ada).status) == ([], {}, None, "not-started")
    assert "Some of your work" not in own.text
    assert "You passed this lab with hints." in client.get(page_of()).text
    passed = Attempt.objects.get(correct=True)
    client.post(address("share", cohort), {"earlier": passed.pk})
    assert lead.get(address("person", cohort, ada), {"attempt": passed.pk}).status_code == 404

    own = client.post(address("share_labs", cohort), follow=True)
    assert (shown(cohort), "1 pass of a lab, with its code" in own.text) == ([], True)
    client.post(address("share", cohort), tick(own))
    assert CODE in lead.get(address("person", cohort, ada), {"attempt": passed.pk}).text


def test_a_join_page_from_before_labs_agrees_to_no_code(visitor, cohort):
    client = visitor()
    solve(client)
    join_by_page(client, cohort, labs="", earlier=Attempt.objects.get().pk)
    solve(client, language="typescript")
    assert shown(cohort) == []


def test_a_lab_that_is_kept_private_can_be_passed_again(visitor, lead, cohort):
    client = visitor()
    ask_for_help(client)
    solve(client)
    join_by_page(client, cohort)
    assert "hint-given" not in client.get(page_of()).text
    solve(client)
    assert (len(shown(cohort)), lab_cell(lead, cohort)) == (1, "Passed unaided")


def test_agreement_survives_joining_two_records(cohort, ada):
    other = enrol(cohort, "Ada", Learner.objects.create())
    Enrolment.objects.filter(pk=other.pk).update(shares_labs=True)
    joining.join(ada.learner, other.learner)
    assert Enrolment.objects.get().shares_labs


def test_labs_decide_who_is_ready_only_on_a_path_that_requires_them(visitor, cohort):
    client = visitor()
    member = join_by_page(client, cohort)
    master(member, first_lesson())
    before = seen(member)
    ask_for_help(client, len(lab().hints) + 1)
    assert (seen(member).status, seen(member).cells) == ("ready", before.cells)
    require_labs(cohort)
    assert (seen(member).status, [step.url for step in seen(member).to_do]) == ("under-way", [page_of()])
    solve(client)
    assert (seen(member).status, seen(member).cells) == ("ready", before.cells)


def test_a_path_that_requires_labs_leads_to_them(visitor, cohort, monkeypatch):
    monkeypatch.setattr("tutorial.learning.progress.Progress.done", lambda self, lesson: (True,))
    client = visitor()
    token = join_by_page(client, cohort).learner.token
    assert paths_of(token)[0].finished == [first_lesson()]
    require_labs(cohort)
    assert (paths_of(token)[0].finished, paths_of(token)[0].resume.url) == ([], page_of())
    solve(client)
    assert paths_of(token)[0].finished == [first_lesson()]


def test_both_sides_are_told_when_required_labs_are_not_shared(visitor, lead, cohort, ada):
    require_labs(cohort)
    assert lab_cell(lead, cohort) == "Has not agreed to share labs"
    assert "count only once you share them" in browser_of(visitor, ada.learner).get(address("path", cohort)).text


@pytest.mark.parametrize(
    ("stored", "on_page", "ticked", "saved"),
    [(False, False, True, True), (True, True, False, False), (True, False, False, True), (False, True, True, False)],
)
def test_settings_save_the_choice_only_if_it_was_changed_on_the_page(lead, cohort, stored, on_page, ticked, saved):
    LearnerGroup.objects.update(requires_labs=stored)
    form = {"name": "Payments", "lessons": cohort.group.lessons, "was_requires_labs": str(on_page)}
    lead.post(address("settings", cohort), form | ({"requires_labs": "on"} if ticked else {}))
    assert LearnerGroup.objects.get().requires_labs == saved


def test_a_new_or_reused_cohort_can_require_labs(lead):
    ticked = re.compile(r'name="requires_labs"[^>]* checked')
    assert not ticked.search(lead.get(address("create")).text)
    lead.post(address("create"), {"name": "Search", "lessons": first_lesson().slug, "requires_labs": "on"})
    assert ticked.search(lead.get(address("reuse", LearnerGroup.objects.get().cohort)).text)
