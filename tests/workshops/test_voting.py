import re

import pytest
from django.db import OperationalError

from tests.workshops.support import KINDS, SCRIPT, asking, at, ballot, go, join, question_of, vote
from tutorial.learning.consent import visible_attempts
from tutorial.learning.models import Attempt
from tutorial.people.models import Learner
from tutorial.workshops import rooms, votes
from tutorial.workshops.models import Room
from tutorial.workshops.views import polling

MARKS = re.compile(r'data-correct|data-verdict|data-outcome|class="(bar|reason|outcome) ok|presenter alone')


@pytest.fixture
def room(room_of):
    room = room_of(asking())
    go(room, "1.vote1")
    return room


@pytest.fixture
def slow_clock(monkeypatch):
    """Keep a process's recent look at a room from expiring."""
    monkeypatch.setattr(rooms, "LOOKS_PER_SECOND", 0)


@pytest.mark.parametrize("kind", KINDS)
def test_both_rounds_are_counted_side_by_side(room_of, kind):
    room = room_of(asking(kind))
    phones = [join(room) for _ in range(3)]
    for place, marks in (("1.vote1", [True, False, False]), ("1.vote2", [True, True, False])):
        go(room, place)
        assert [vote(phone, room, right).status_code for phone, right in zip(phones, marks, strict=True)] == [204] * 3
    tally = votes.tally(room, question_of(kind))
    assert (tally.voters, tally.right) == ({1: 3, 2: 3}, {1: 1, 2: 2})
    assert [bar.counts for _, bars in tally.groups for bar in bars if bar.is_right] == [{1: 1, 2: 2}] * len(
        tally.groups
    )


@pytest.mark.parametrize("kind", KINDS)
def test_no_key_reaches_a_phone_or_the_projector_before_the_reveal(presenter, room_of, kind):
    room, question = room_of(asking(kind)), question_of(kind)
    phone = join(room)
    why = (question.explanation if kind in ("order", "predict") else question.right.why).inline("en")

    def screens():
        return [phone.get(at(name, room)).text for name in ("phone", "poll")] + [
            presenter.get(at("projector", room)).text
        ]

    for place in ("1.vote1", "1.discuss", "1.vote2"):
        go(room, place)
        vote(phone, room)
        assert not any(MARKS.search(page) or why in page for page in screens())
    go(room, "1.reveal")
    assert all(MARKS.search(page) and why in page for page in screens())


def test_an_answer_sent_twice_counts_once_and_the_first_stands(room):
    phone = join(room)
    assert [vote(phone, room, right).status_code for right in (False, False, True)] == [204] * 3
    assert list(Attempt.objects.values_list("correct", flat=True)) == [False]
    assert "Your answer is saved" in phone.get(at("poll", room)).text


def test_after_the_vote_a_repeat_is_acknowledged_and_a_new_answer_is_not(room):
    prompt, late, form = join(room), join(room), ballot(room)
    vote(prompt, room)
    go(room, "1.reveal")
    assert [phone.post(at("answer", room), form, headers=SCRIPT).status_code for phone in (prompt, late)] == [204, 409]
    assert Attempt.objects.count() == 1


@pytest.mark.parametrize(
    ("change", "status"),
    [({"answer": "9"}, 400), ({"answer": "\0"}, 400), ({"version": "old"}, 409)]
    + [({"place": place}, 409) for place in ("", "1.vote2", "9" * 5000, "-1.vote1", "\0")],
)
def test_a_malformed_answer_is_refused(room, change, status):
    assert join(room).post(at("answer", room), {**ballot(room), **change}, headers=SCRIPT).status_code == status
    assert not Attempt.objects.exists()


def test_an_answer_that_could_not_be_stored_is_not_acknowledged(room, monkeypatch):
    def fail(*_args, **_options):
        raise OperationalError("disk full")

    phone = join(room)
    monkeypatch.setattr(votes, "record", fail)
    assert vote(phone, room).status_code == 503
    monkeypatch.setattr(polling, "polled_ballot", fail)
    assert phone.get(at("poll", room)).status_code == 503


def test_a_vote_works_without_javascript(room):
    assert "Your answer is saved" in join(room).post(at("answer", room), ballot(room), follow=True).text


def test_people_see_their_own_answer_and_language(room):
    right, wrong = join(room), join(room)
    vote(right, room), vote(wrong, room, right=False)
    go(room, "1.reveal")
    assert "You got it right" in right.get(at("poll", room), {"seen": 1}).text
    assert "Risposta sbagliata. Ecco perché" in wrong.get(f"/it/room/{room.key}/pulse/", {"seen": 1}).text


def test_a_seat_follows_a_record_that_was_joined_to_another(room):
    phone = join(room)
    seat = room.seats.get()
    former, seat.learner = seat.learner, Learner.objects.create()
    seat.save()
    Learner.objects.filter(pk=former.pk).update(joined_to=seat.learner)
    assert vote(phone, room).status_code == 204
    assert Attempt.objects.get().learner == seat.learner
    assert "Your answer is saved" in phone.get(at("poll", room), {"seen": 1}).text


def test_a_new_private_link_gives_no_second_vote(room):
    phone = join(room)
    vote(phone, room)
    Learner.objects.update(token="n" * 32)
    phone.cookies["midturn_learner"] = "n" * 32
    assert vote(phone, room, right=False).status_code == 204
    assert Attempt.objects.get().correct


def test_polls_cost_no_query_each_and_answers_wake_no_phone(room, slow_clock, django_assert_num_queries):
    phones = [join(room) for _ in range(5)]
    with django_assert_num_queries(3):
        assert {phone.get(at("poll", room), {"seen": 1})["Room-Version"] for phone in phones} == {str(room.version)}
    vote(phones[0], room)
    with django_assert_num_queries(0):
        assert {phone.get(at("poll", room), {"seen": room.version}).status_code for phone in phones} == {204}


def test_a_process_that_is_behind_neither_turns_a_phone_back_nor_refuses_its_answer(room, slow_clock):
    phone = join(room)
    phone.get(at("poll", room))
    Room.objects.update(place="1.vote2", version=room.version + 1)
    room.refresh_from_db()
    assert phone.get(at("poll", room), {"seen": room.version}).status_code == 204
    assert vote(phone, room).status_code == 204


@pytest.mark.parametrize("seated_is_kept", [True, False])
def test_joining_two_devices_does_not_bring_back_the_votes_of_a_removed_one(room_of, presenter, seated_is_kept):
    room = room_of(asking())
    removed, seated = join(room, "Sam"), join(room, "Kim")
    go(room, "1.vote1")
    vote(removed, room)
    vote(seated, room, right=False)
    presenter.post(at("remove", room), {"seat": room.seats.get(name="Sam").pk})
    opener, kept = (removed, seated) if seated_is_kept else (seated, removed)
    opener.post(f"/en/me/link/{kept.cookies['midturn_learner'].value}/")
    assert list(visible_attempts(room.group).values_list("correct", flat=True)) == [False]
    assert Attempt.objects.count() == 2


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("votes", "place"), [("twice", "1.vote2"), ("before", "2.vote2")])
def test_a_second_vote_shows_the_first_answer_but_a_closing_one_starts_afresh(room_of, kind, votes, place):
    room = room_of(asking(kind, votes))
    voter, latecomer = join(room), join(room)
    go(room, "1.vote1")
    vote(voter, room, right=False)
    go(room, place)
    assert ("Your first answer" in voter.get(at("phone", room)).text) == (votes == "twice")
    assert not re.search("Your first answer|keep your answer", latecomer.get(at("phone", room)).text)


def test_a_late_answer_is_told_apart_from_the_vote_that_is_open_now(room):
    phone, form = join(room), ballot(room)
    go(room, "1.vote2")
    assert "A new vote is open" in phone.post(at("answer", room), form, headers=SCRIPT).text
