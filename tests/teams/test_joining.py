import uuid

import pytest

from tests.learning.support import first_lesson
from tests.teams.support import address, browser_of, enrol, give, make_cohort, master, question_of, shown
from tutorial.course import load_course
from tutorial.learning.attempts import Answer, record
from tutorial.learning.models import Activity, Enrolment, Kind
from tutorial.people.learners import COOKIE
from tutorial.people.models import Learner
from tutorial.teams.views import joining


@pytest.fixture
def link(cohort):
    return address("join", cohort.code)


def test_the_terms_come_before_the_name_and_reading_them_stores_nothing(visitor, link):
    page = visitor().get(link).text
    assert page.index("Your lead sees") < page.index("Your lead does not see") < page.index('name="name"')
    assert not Learner.objects.exists()


def test_the_link_opens_in_the_readers_language(visitor, cohort):
    response = visitor().get(f"/cohorts/join/{cohort.code}/", headers={"Accept-Language": "it"})
    assert response.url == f"/it/cohorts/join/{cohort.code}/"


def test_joining_leads_to_the_path_and_so_does_the_link_afterwards(visitor, cohort, link):
    client = visitor()
    assert "Start the first lesson" in client.post(link, {"name": "Ada"}, follow=True).text
    assert client.get(link).url == cohort.get_absolute_url()


def test_a_double_click_by_a_newcomer_makes_one_member(visitor, link):
    form = {"name": "Ada", "key": uuid.uuid4()}
    first, second = (visitor().post(link, form) for _ in range(2))
    assert first.cookies[COOKIE].value == second.cookies[COOKIE].value == Enrolment.objects.get().learner.token


def test_the_same_form_from_another_browser_is_another_learner(visitor, link):
    form = {"name": "Ada", "key": uuid.uuid4()}
    for secret in "ab":
        client = visitor()
        client.cookies["midturn_csrf"] = secret * 32
        client.post(link, form)
    assert Learner.objects.count() == 2


@pytest.mark.parametrize(("typed", "kept"), [(" Ada\n Byron ", "Ada Byron"), ("\u202eAda\x00", "Ada"), ("李", "李")])
def test_a_name_is_kept_as_one_clean_line(visitor, link, typed, kept):
    visitor().post(link, {"name": typed})
    assert Enrolment.objects.get().name == kept


def test_a_blank_name_is_refused_and_makes_no_learner(visitor, link):
    assert visitor().post(link, {"name": " "}).status_code == 400
    assert not Learner.objects.exists()


def test_a_full_cohort_says_so(visitor, link, ada, monkeypatch):
    monkeypatch.setattr(joining, "LARGEST_COHORT", 1)
    assert "This cohort is full" in visitor().post(link, {"name": "Bo"}).text
    assert Enrolment.objects.count() == 1


def test_the_lead_sees_nothing_that_the_terms_keep_private(lead, visitor, cohort, ada):
    lesson, card = first_lesson(), first_lesson().cards[0]
    private = [
        record(ada.learner, Answer(lesson.slug, card.id, card.content_hash, Kind.CARD, False, "again")),
        record(ada.learner, Answer(lesson.slug, f"{lesson.slug}/{lesson.pages[0].slug}", "", Kind.PAGE, True)),
        give(ada, load_course().lessons[1].questions[0]),
        give(ada, question_of("choose"), activity=Activity.WORKSHOP),
    ]
    forged = {"earlier": " ".join(str(attempt.pk) for attempt in private)}
    browser_of(visitor, ada.learner).post(address("share", cohort), forged)
    assert not shown(cohort)
    for attempt in private:
        assert lead.get(address("person", cohort, ada), {"attempt": attempt.pk}).status_code == 404


def test_an_answer_counts_once_in_each_of_two_cohorts(host, cohort, ada):
    other = make_cohort(host, "Search")
    enrol(other, "A. B.", ada.learner)
    attempt = give(ada, question_of("choose"))
    assert shown(cohort) == shown(other) == [attempt.pk]


def test_continue_stays_on_the_path(visitor, host):
    lesson = load_course().lessons[1]
    ada = enrol(make_cohort(host, lessons=[lesson]), "Ada")
    give(ada, first_lesson().exercises[0])
    page = browser_of(visitor, ada.learner).get(ada.group.cohort.get_absolute_url()).text
    assert f' primary" href="/en/lessons/{lesson.slug}/' in page
    assert f"/lessons/{first_lesson().slug}/" not in page


def test_the_path_says_when_the_lead_sees_a_member_as_ready(visitor, cohort, ada):
    master(ada, first_lesson())
    assert "Your lead sees you as ready." in browser_of(visitor, ada.learner).get(address("path", cohort)).text


def test_leaving_hides_the_answers_and_keeps_them(visitor, cohort, ada):
    give(ada, question_of("choose"))
    client = browser_of(visitor, ada.learner)
    for _ in range(2):
        assert client.post(address("leave", cohort)).status_code == 302
    assert not shown(cohort)
    assert ada.learner.attempts.count() == 1
    assert "You are not in this cohort" in client.get(address("path", cohort)).text
