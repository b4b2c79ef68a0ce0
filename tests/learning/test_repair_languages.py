"""A draft is graded, recorded and shown again in the language in which it was begun."""

import html
import re

import pytest
from django.utils import translation

from tests.learning.support import PARTIAL, naming
from tests.learning.test_assessment import finish, items, start
from tests.teams.device import page_of
from tests.teams.support import address, browser_of, enrol, make_cohort
from tests.workshops.support import SCRIPT, at, go, join
from tutorial.builder.draft import Draft
from tutorial.course import Exercise, load_course
from tutorial.course.exercise_languages import in_language
from tutorial.learning.models import Attempt
from tutorial.learning.record import archive
from tutorial.workshops import repairs, rooms
from tutorial.workshops.models import Repair
from tutorial.workshops.plans import PlanStep

pytestmark = pytest.mark.django_db

STORM = load_course().items["mid-conversation-system-messages.storm-notice"]
ASKED = {"en": "Is there one this evening?", "it": "una stasera?"}
in_each_pair = pytest.mark.parametrize(("begun", "lang"), [("it", "it"), ("it", "en"), ("en", "it")])


@pytest.fixture(autouse=True)
def _in_english():
    with translation.override("en"):
        yield


def draft(lang, which="solution", exercise=STORM, named=None):
    shown = in_language(exercise, lang)
    return Draft.of([getattr(shown, which).request], translation=named or shown.translation).pack()


def draft_in(response, attribute):
    return Draft.unpack(html.unescape(re.search(f'data-{attribute}="(.*?)"', response.text, re.DOTALL)[1]))


def check(client, lang, packed):
    return client.post(f"/{lang}/exercises/{STORM.id}/", {"draft": packed}, headers=PARTIAL)


def languages_in(response):
    return [lang for lang, text in ASKED.items() if text in response.text]


def under(lang, path):
    return f"/{lang}{path[3:]}"


def test_an_italian_page_opens_on_an_italian_draft_and_offers_an_italian_solution(client):
    italian, page = in_language(STORM, "it"), client.get(under("it", page_of(STORM)))
    assert languages_in(page) == ["it"]
    assert italian.wordings.right[0] in page.text
    assert draft_in(page, "start").translation == italian.translation
    for number in range(1, len(STORM.hints) + 2):
        opened = client.post(f"/it/exercises/{STORM.id}/help/", {**naming(STORM), "help": number}, headers=PARTIAL)
    assert draft_in(opened, "load") == Draft.unpack(draft("it"))


@in_each_pair
def test_a_repair_is_graded_kept_and_retold_in_its_own_language(visitor, host, begun, lang):
    cohort = make_cohort(host)
    member = enrol(cohort, "Ada")
    client = browser_of(visitor, member.learner)
    reply = check(client, lang, draft(begun))
    assert 'data-met="false"' not in reply.text
    assert (languages_in(reply), "data-remark" in reply.text) == ([begun], begun != lang)
    assert in_language(STORM, begun).wordings.wrong[0].text in reply.text
    attempt = Attempt.objects.get()
    assert (attempt.correct, attempt.content_hash) == (True, STORM.content_hash)
    assert draft_in(client.get(under(lang, page_of(STORM))), "repair") == Draft.unpack(draft(begun))
    (imported,) = archive.unpack(archive.pack(member.learner))
    assert imported.translation == in_language(STORM, begun).translation
    retold = visitor(host).get(under(lang, address("person", cohort, member)), {"attempt": attempt.pk})
    assert languages_in(retold) == [begun]
    assert 'data-state="kept"' in retold.text


def test_a_draft_of_an_earlier_translation_is_told_so_and_such_a_repair_gets_no_verdicts(visitor, host):
    cohort = make_cohort(host)
    member = enrol(cohort, "Ada")
    client = browser_of(visitor, member.learner)
    assert "have been edited since" in check(client, "en", draft("it", named="it:earlier")).text
    attempt = Attempt.objects.get()
    Attempt.objects.update(answer=attempt.answer | {"translation": "it:earlier"})
    retold = visitor(host).get(address("person", cohort, member), {"attempt": attempt.pk}).text
    assert "Their mark stands" in retold
    assert "data-verdict=" not in retold


def test_a_translation_that_is_no_name_is_refused(client):
    assert check(client, "it", draft("it", named=["it"])).status_code == 422


@in_each_pair
def test_the_assessment_marks_and_explains_a_repair_in_its_own_language(client, begun, lang):
    take, exercise = start(client), next(item for item in items() if isinstance(item, Exercise))
    here = f"/{lang}/assessment/{exercise.id}/"
    assert draft_in(client.get(here), "start") == Draft.unpack(draft(lang, "starter", exercise))
    form = {**naming(exercise), "take": take, "draft": draft(begun, exercise=exercise)}
    assert "data-own-text" not in client.post(f"{here}draw/", form, headers=PARTIAL).text
    client.post(f"{here}hand-in/", form, headers=PARTIAL)
    assert Attempt.objects.get(item=exercise.id).correct
    finish(client, take)
    explained = client.get(f"/{lang}/assessment/results/1/{exercise.id}/").text
    assert 'id="yours' in explained  # drawn only when grading it again gives the recorded mark


def test_a_room_groups_both_languages_and_projects_a_draft_in_its_own(visitor, host):
    room, presenter = rooms.open_room(host, "Friday", [PlanStep("repair", STORM.id, 8)]), visitor(host)
    phones = {lang: join(room, lang) for lang in ASKED}
    go(room, "1.work")
    checking, projector = at("check", room, STORM.id), at("projector", room)
    for lang, phone in phones.items():
        phone.post(checking, {"draft": draft(lang, "starter")}, headers=SCRIPT)
    assert [group.people for group in repairs.standing(room, STORM).groups] == [2]
    spotlight = at("spotlight", room)
    presenter.post(spotlight, {"repair": Repair.objects.get(seat__name="it").pk})
    assert languages_in(presenter.get(projector)) == ["it"]
    assert repairs.spotlit(room, STORM).own_text == ""
    for lang, phone in phones.items():
        phone.post(checking, {"draft": draft(lang)}, headers=SCRIPT)
    assert repairs.standing(room, STORM).repaired == 2
    assert {each.translation[:2] for each in Attempt.objects.all()} == {"", "it"}
