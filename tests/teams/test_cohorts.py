import re
import uuid
from datetime import UTC, date, datetime
from html import unescape

import pytest
from django.utils import timezone

from tests.learning.support import first_lesson
from tests.teams.support import address, browser_of, give, make_cohort, question_of, shown
from tutorial.course import load_course
from tutorial.learning.models import Enrolment, LearnerGroup
from tutorial.teams.models import Cohort
from tutorial.words import LANGUAGES


def filled(**fields):
    return {"key": uuid.uuid4(), "name": "Payments", "due": "2999-01-08", "lessons": [first_lesson().slug], **fields}


def test_creating_a_cohort_leads_to_its_link(lead):
    page = lead.post(address("create"), filled(name="  Payments \t team "), follow=True).text
    cohort = Cohort.objects.get()
    assert (cohort.name, cohort.due, cohort.lessons) == ("Payments team", date(2999, 1, 8), [first_lesson()])
    assert f'value="http://127.0.0.1/cohorts/join/{cohort.code}/"' in page
    assert "works only on this computer" in page


def test_a_server_on_the_network_hands_out_its_network_address(lead, cohort, settings):
    settings.NETWORK_NAMES = ["192.0.2.5"]
    page = lead.get(address("grid", cohort)).text
    assert f"http://192.0.2.5/cohorts/join/{cohort.code}/" in page
    assert "works only on this computer" not in page


def test_a_form_sent_twice_makes_one_cohort_unless_it_was_changed(lead):
    form = filled()
    assert lead.post(address("create"), form).url == lead.post(address("create"), form).url
    assert LearnerGroup.objects.count() == 1
    lead.post(address("create"), {**form, "name": "Search"})
    assert Cohort.objects.count() == 2


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"name": " \u200b\x00 "}, "Type a name."),
        ({"name": "x" * 81}, "at most 80 characters"),
        ({"due": "2001-01-01"}, "That date has passed."),
        ({"due": "03/04/2999"}, "Enter a valid date."),
        ({"lessons": []}, "Pick at least one lesson."),
        ({"lessons": ["gone"]}, "Pick the lessons again."),
    ],
)
def test_a_bad_form_says_why_and_keeps_the_rest(lead, fault, message):
    response = lead.post(address("create"), filled(**fault))
    assert response.status_code == 400
    assert message in response.text
    assert "due" in fault or 'value="2999-01-08"' in response.text
    assert not LearnerGroup.objects.exists()


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_suggested_date_is_a_friday_that_leaves_time(lead, monkeypatch, language):
    monkeypatch.setattr(timezone, "now", lambda: datetime(2020, 1, 2, 9, tzinfo=UTC))  # a Thursday
    assert 'value="2020-01-10"' in lead.get(f"/{language}/host/cohorts/new/").text


@pytest.mark.parametrize(("hour", "overdue"), [(11, False), (12, True)])
def test_a_cohort_is_overdue_once_its_day_has_ended_everywhere(monkeypatch, hour, overdue):
    monkeypatch.setattr(timezone, "now", lambda: datetime(2020, 1, 11, hour, tzinfo=UTC))
    assert Cohort(due=date(2020, 1, 10)).is_overdue is overdue


def test_an_overdue_cohort_can_be_edited_without_moving_its_date(lead, host):
    cohort, last = make_cohort(host, due=date(2001, 1, 1)), load_course().lessons[-1]
    lead.post(address("settings", cohort), filled(name="Search", due="2001-01-01", lessons=[last.slug]))
    cohort = Cohort.objects.get()
    assert (cohort.name, cohort.due, cohort.lessons) == ("Search", date(2001, 1, 1), [last])


def test_a_lesson_missing_from_the_course_is_named_and_survives_an_edit(lead, cohort, ada):
    LearnerGroup.objects.update(lessons=["in-house"])
    page = lead.get(address("grid", cohort)).text
    assert "in-house" in page
    assert "Nobody is ready yet." in page
    lead.post(address("settings", cohort), filled())
    assert Cohort.objects.get().missing_lessons == ["in-house"]


def test_reusing_a_path_ticks_its_lessons_and_copies_no_people(lead, cohort, ada):
    page = lead.get(address("reuse", cohort)).text
    assert page.partition('class="lesson-picks"')[2].count(" checked") == 1
    lead.post(address("reuse", cohort), filled(name="Autumn"))
    copy = Cohort.objects.get(name="Autumn")
    assert copy.code != cohort.code
    assert not copy.group.enrolments.exists()


def test_renewing_ends_the_old_link_once_and_keeps_the_members(lead, visitor, cohort, ada):
    renewal = {"action": "renew", "code": cohort.code}
    lead.post(address("link", cohort), renewal)
    new_code = Cohort.objects.get().code
    lead.post(address("link", cohort), renewal)
    assert visitor().get(address("join", cohort.code)).status_code == 404
    assert visitor().get(address("join", new_code)).status_code == 200
    assert browser_of(visitor, ada.learner).get(address("path", cohort)).status_code == 200


def test_a_closed_link_admits_nobody_new_until_it_is_opened(lead, visitor, cohort, ada):
    link = address("join", cohort.code)
    lead.post(address("link", cohort), {"action": "close"})
    assert "This link is closed" in visitor().post(link, {"name": "Bo"}).text
    assert browser_of(visitor, ada.learner).get(link).url == address("path", cohort)
    assert Enrolment.objects.count() == 1
    lead.post(address("link", cohort), {"action": "open"})
    assert visitor().get(link).status_code == 200


def test_a_removed_person_leaves_the_reports_and_keeps_their_progress(lead, cohort, ada):
    attempt = give(ada, question_of("choose"))
    for _ in range(2):
        assert lead.post(address("remove", cohort, ada)).url.startswith(address("grid", cohort))
    assert not shown(cohort)
    assert list(ada.learner.attempts.all()) == [attempt]


def test_deleting_a_cohort_drops_the_names_and_keeps_the_progress(lead, cohort, ada):
    attempt = give(ada, question_of("choose"))
    for _ in range(2):
        assert lead.post(address("delete", cohort)).url == address("cohorts")
    assert (Cohort.objects.count(), LearnerGroup.objects.count(), Enrolment.objects.count()) == (0, 0, 0)
    assert list(ada.learner.attempts.all()) == [attempt]


def settings_tab(page):
    """What the settings form sends if nothing in it is touched."""
    form = page.text.partition('/settings/">\n')[2]
    fields = {name: unescape(value) for name, value in re.findall(r'name="(name|due|was_\w+)"[^>]*value="(.*?)"', form)}
    return fields | {"lessons": re.findall(r'name="lessons" value="([^"]*)"[^>]* checked', form)}


def test_a_stale_settings_tab_changes_only_what_was_changed_in_it(lead, host):
    first, second, third, fourth = (lesson.slug for lesson in load_course().lessons[:4])
    cohort = make_cohort(host, lessons=load_course().lessons[:2], due=date(2020, 1, 3))
    tab = settings_tab(lead.get(address("settings", cohort)))
    lead.post(address("settings", cohort), tab | {"due": "2099-01-02", "lessons": [first, third]})
    lead.post(address("settings", cohort), tab | {"name": "Search", "lessons": [first, second, fourth]})
    cohort = Cohort.objects.get()
    assert (cohort.name, cohort.due) == ("Search", date(2099, 1, 2))
    assert set(cohort.group.lessons) == {first, third, fourth}


def test_a_setting_changed_in_two_tabs_is_replaced_only_after_a_warning(lead, cohort):
    tab = settings_tab(lead.get(address("settings", cohort)))
    for _ in range(2):
        assert lead.post(address("settings", cohort), tab | {"name": "Search"}).status_code == 302
    warning = lead.post(address("settings", cohort), tab | {"name": "Billing"})
    assert "changed to “Search”" in warning.text
    assert Cohort.objects.get().name == "Search"
    lead.post(address("settings", cohort), settings_tab(warning))
    assert Cohort.objects.get().name == "Billing"


def test_two_tabs_cannot_empty_the_path_between_them(lead, host):
    cohort = make_cohort(host, lessons=load_course().lessons[:2])
    tab = settings_tab(lead.get(address("settings", cohort)))
    lead.post(address("settings", cohort), tab | {"lessons": tab["lessons"][:1]})
    warning = lead.post(address("settings", cohort), tab | {"lessons": tab["lessons"][1:]})
    assert Cohort.objects.get().group.lessons == tab["lessons"][:1]
    lead.post(address("settings", cohort), settings_tab(warning))
    assert Cohort.objects.get().group.lessons == tab["lessons"][1:]


def test_replacing_a_closed_link_leaves_it_closed(lead, host):
    cohort = make_cohort(host, is_open=False)
    page = lead.post(address("link", cohort), {"action": "renew", "code": cohort.code}, follow=True).text
    renewed = Cohort.objects.get()
    assert (renewed.code == cohort.code, renewed.is_open) == (False, False)
    assert "The link is closed" in page


def test_saving_and_removing_are_confirmed(lead, cohort, ada):
    tab = settings_tab(lead.get(address("settings", cohort)))
    assert "Your changes are saved" in lead.post(address("settings", cohort), tab, follow=True).text
    assert "has been removed" in lead.post(address("remove", cohort, ada), follow=True).text
