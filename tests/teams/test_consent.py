"""What a lead sees of someone who worked before joining, case by case. See also test_consent_sequences.py."""

import re

import pytest

from tests.junk import assert_all_or_nothing
from tests.learning.support import answering, asked_in, first_lesson, naming
from tests.teams.device import Device, checks_of, exercises_of, page_of, quiz_of
from tests.teams.support import address, everything, make_cohort, read_csv, seen, shown, tick
from tutorial.course import load_course
from tutorial.learning.models import Attempt, Enrolment

LESSON, OTHER_LESSON = load_course().lessons[:2]
CHECK, EXERCISE = checks_of(LESSON)[0], exercises_of(LESSON)[0]


@pytest.fixture
def laptop(db):
    return Device()


@pytest.fixture
def results(lead, cohort):
    return lambda: [row["Result"] for row in read_csv(lead.get(address("answers_csv", cohort)).content)]


def test_the_box_is_unticked_and_says_what_it_would_share(laptop, cohort):
    laptop.check(CHECK)
    laptop.hint(EXERCISE)
    laptop.check(checks_of(OTHER_LESSON)[0])
    join_page = laptop.get(address("join", cohort.code)).text
    laptop.join(cohort)
    for page in (join_page, laptop.get(address("path", cohort)).text):
        assert "checked" not in re.search(r'<input[^>]*name="earlier"[^>]*>', page)[0]
        assert re.search(r"1 answer,\s+1 opened hint or solution", page)
    assert not shown(cohort)


def test_earlier_work_is_seen_only_while_it_is_shared_and_a_new_name_changes_nothing(laptop, cohort, results):
    laptop.check(CHECK, right=False)
    laptop.join(cohort, sharing=True)
    laptop.repair(EXERCISE)
    laptop.post(address("path", cohort), {"name": "Ada B."})
    assert (Enrolment.objects.get().name, results()) == ("Ada B.", ["Wrong", "Repaired unaided"])
    laptop.post(address("withdraw", cohort))
    assert results() == ["Repaired unaided"]
    laptop.share(cohort)
    assert results() == ["Wrong", "Repaired unaided"]


def test_a_stale_tab_shares_only_what_it_listed(laptop, cohort, results):
    laptop.check(CHECK, right=False)
    form = tick(laptop.get(address("join", cohort.code)))
    laptop.repair(EXERCISE)
    laptop.post(address("join", cohort.code), {"name": "Ada", **form})
    assert results() == ["Wrong"]


def test_nobody_can_share_another_persons_work(laptop, cohort):
    Device().check(CHECK)
    laptop.post(address("join", cohort.code), {"name": "Ada", "earlier": Attempt.objects.get().pk})
    assert not shown(cohort)


def test_an_added_lesson_counts_from_then_on(laptop, lead, cohort, results):
    laptop.check(CHECK)
    laptop.check(checks_of(OTHER_LESSON)[0], right=False)
    laptop.join(cohort, sharing=True)
    laptop.hint(exercises_of(OTHER_LESSON)[0])
    lead.post(address("settings", cohort), {"name": "Payments", "lessons": [LESSON.slug, OTHER_LESSON.slug]})
    assert results() == ["Right"]
    laptop.repair(exercises_of(OTHER_LESSON)[0])
    assert results() == ["Right", "Repaired unaided"]


@pytest.mark.parametrize("member_is_kept", [True, False])
def test_joining_two_devices_shows_nothing_new(laptop, cohort, results, member_is_kept):
    phone = Device()
    laptop.repair(EXERCISE)
    laptop.join(cohort, sharing=True)
    phone.check(CHECK, right=False)
    opener, kept = (phone, laptop) if member_is_kept else (laptop, phone)
    assert "Payments" in opener.get(f"/en/me/link/{kept.cookies['midturn_learner'].value}/").text
    opener.open_link_of(kept)
    assert results() == ["Repaired unaided"]
    phone.check(CHECK)
    assert results() == ["Repaired unaided", "Right"]


def test_a_private_hint_leaves_no_mark_until_it_is_shared(laptop, cohort, results):
    laptop.hint(EXERCISE)
    laptop.join(cohort)
    laptop.repair(EXERCISE)
    assert results() == ["Repaired unaided"]
    assert f'data-skill="{EXERCISE.skill.id}" data-standing="hinted"' in laptop.get("/en/me/").text
    laptop.share(cohort)
    assert results() == ["Opened a hint", "Repaired with hints"]


def test_private_hints_close_so_that_the_next_gives_nothing_away(laptop, cohort, results):
    laptop.hint(EXERCISE)
    laptop.join(cohort)
    assert laptop.post(f"/en/exercises/{EXERCISE.id}/help/", {**naming(EXERCISE), "help": 2}).status_code == 409
    assert laptop.next_help(EXERCISE) == 1
    laptop.hint(EXERCISE)
    laptop.repair(EXERCISE)
    assert (laptop.next_help(EXERCISE), results()) == (2, ["Opened a hint", "Repaired with hints"])


def test_help_opened_as_a_member_still_counts_when_earlier_help_is_made_private(laptop, cohort, results):
    laptop.hint(EXERCISE)
    laptop.join(cohort, sharing=True)
    laptop.hint(EXERCISE)
    laptop.repair(EXERCISE)
    laptop.post(address("withdraw", cohort))
    assert results() == ["Opened a hint", "Repaired with hints"]
    assert laptop.next_help(EXERCISE) == 3


def test_the_home_page_closes_private_hints_too(laptop, host):
    exercise = load_course().home_exercise
    laptop.post(f"/en/exercises/{exercise.id}/help/", {**naming(exercise), "help": 1})
    assert 'name="help" value="2"' in laptop.get("/en/").text
    laptop.join(make_cohort(host, lessons=[load_course().lesson(exercise.lesson)]))
    assert 'name="help" value="1"' in laptop.get("/en/").text


@pytest.mark.parametrize("answered", [2, 5, 12])
def test_a_quiz_after_private_takes_looks_like_a_first_take(laptop, cohort, answered):
    first_page = asked_in(laptop.get(quiz_of(LESSON)))
    laptop.quiz(LESSON, [False] * answered)
    laptop.join(cohort)
    assert asked_in(laptop.get(quiz_of(LESSON))) == first_page
    laptop.quiz(LESSON, [True] * 5)
    (rows,) = cohort.answers().values()
    assert [(row.item, row.round) for row in rows] == [(question.id, 1) for question in LESSON.first_quiz]


def test_a_review_is_seen_only_after_the_miss_that_booked_it(laptop, cohort, results):
    laptop.check(CHECK, right=False)
    laptop.join(cohort)
    laptop.review(CHECK)
    assert results() == []
    laptop.share(cohort)
    assert results() == ["Wrong", "Right"]


@pytest.mark.parametrize("history", ["before joining", "before rejoining", "imported"])
def test_someone_who_keeps_their_work_private_becomes_ready_by_doing_it_again(laptop, cohort, history):
    worker = Device() if history == "imported" else laptop
    if history == "before rejoining":
        laptop.join(cohort)
    for _ in range(len(EXERCISE.hints) + 1):
        worker.hint(EXERCISE)
    worker.work_through(LESSON)
    laptop.import_from(worker)
    laptop.post(address("leave", cohort))
    laptop.join(cohort)
    assert seen(Enrolment.objects.get()).status == "not-started"
    assert "is private, and does not count here" in laptop.get(address("path", cohort)).text
    laptop.work_through(LESSON)
    person = seen(Enrolment.objects.get())
    assert (person.status, {cell.state for cell in person.cells.values()}) == ("ready", {"unaided"})


def test_work_done_again_counts_once(laptop, cohort, results):
    laptop.check(CHECK)
    laptop.repair(EXERCISE)
    laptop.join(cohort)
    for right in (False, True):
        laptop.post(page_of(CHECK), answering(CHECK, right))
        laptop.repair(EXERCISE)
    assert results() == ["Wrong", "Repaired unaided"]


def test_a_cohort_on_other_lessons_reopens_nothing(laptop, host):
    laptop.check(CHECK)
    laptop.join(make_cohort(host, lessons=[OTHER_LESSON]))
    assert not laptop.is_asked(CHECK)


def test_a_restored_draft_is_not_a_repair(laptop, cohort, results):
    laptop.repair(EXERCISE)
    assert "data-unrecorded" not in laptop.repair(EXERCISE, edited="false").text
    laptop.join(cohort)
    assert "data-unrecorded" in laptop.repair(EXERCISE, edited="false").text
    assert (results(), Attempt.objects.count()) == ([], 1)


def test_each_path_leads_through_what_its_own_lead_lacks(laptop, host, cohort):
    laptop.join(cohort)
    laptop.check(CHECK)
    laptop.join(later := make_cohort(host, "Search", [first_lesson()]))
    assert "is private" not in laptop.get(address("path", cohort)).text
    assert "is private" in laptop.get(address("path", later)).text


@pytest.mark.django_db(transaction=True)
def test_an_answer_and_its_share_are_stored_together_or_not_at_all(laptop, cohort):
    laptop.join(cohort)
    assert_all_or_nothing(laptop, page_of(CHECK), answering(CHECK), everything)
