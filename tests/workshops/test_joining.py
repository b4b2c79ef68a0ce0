from dataclasses import replace

import pytest

from tests.workshops.support import asking, at, go, join, vote
from tutorial.learning.models import Attempt
from tutorial.people.models import Learner
from tutorial.site.links import qr_code
from tutorial.workshops import seats


def names(room):
    return list(room.seats.order_by("pk").values_list("name", flat=True))


@pytest.mark.parametrize("style", ["{}{}", " {} {} ", "{}-{}", "{}\u00a0{}"])
def test_a_code_may_be_typed_in_any_case_with_spaces(client, room_of, style):
    room = room_of()
    page = client.get("/en/join/", {"code": style.format(room.code[:3].lower(), room.code[3:])}, follow=True)
    assert 'name="nickname"' in page.text


@pytest.mark.parametrize(
    ("code", "status"), [("", 400), ("ABC", 400), ("àèìòùé", 400), ("\0" * 6, 400), ("AAAAAA", 404)]
)
def test_a_wrong_code_says_what_is_wrong(client, db, code, status):
    page = client.get("/en/join/", {"code": code}, follow=True)
    assert (page.status_code, 'id="problem"' in page.text) == (status, True)


def test_the_address_on_the_screen_opens_in_the_phones_language(client, room_of):
    room = room_of()
    assert client.get("/join", headers={"Accept-Language": "it"}).url == "/it/join/"
    assert client.get(f"/join/{room.code}/", headers={"Accept-Language": "it"}).url == f"/it/join/{room.code}/"


def test_the_qr_code_carries_the_network_address(presenter, room_of, settings):
    room, settings.NETWORK_NAMES = room_of(), ["192.0.2.10"]
    page = presenter.get(at("projector", room), headers={"Host": "127.0.0.1:8000"}).text
    assert qr_code(f"http://192.0.2.10:8000/join/{room.code}/") in page
    assert "cannot reach" not in presenter.get(at("console", room)).text


def test_the_console_says_how_to_leave_loopback(presenter, room_of):
    assert "--host 0.0.0.0" in presenter.get(at("console", room_of())).text


def test_a_taken_nickname_gets_a_number(room_of):
    room = room_of()
    for nickname in ["Sam", " sam ", "Sam 2", "ＳＡＭ", "Zoë", "Zoe\u0308"]:
        join(room, nickname)
    assert names(room) == ["Sam", "sam 2", "Sam 2 2", "ＳＡＭ 3", "Zoë", "Zoë 2"]


@pytest.mark.parametrize("nickname", ["", "  ", "\0", "\u202e\u200d", "x" * 25])
def test_a_nickname_that_cannot_be_shown_is_refused(client, room_of, nickname):
    room = room_of()
    assert client.post(f"/en/join/{room.code}/", {"nickname": nickname}).status_code == 400
    assert names(room) == []


def test_a_nickname_stays_text(presenter, room_of):
    room = room_of()
    phone = join(room, "<i>x</i>\u202e")
    for page in (phone.get(at("phone", room)), presenter.get(at("roster", room))):
        assert "&lt;i&gt;x&lt;/i&gt;<" in page.text


def test_joining_again_keeps_the_seat_even_in_a_locked_room(presenter, room_of, client):
    room = room_of()
    phone = join(room)
    presenter.post(at("lock", room), {"locked": "yes"})
    join(room, "Another name", phone)
    assert client.post(f"/en/join/{room.code}/", {"nickname": "Late"}).status_code == 403
    assert names(room) == ["Sam"]


def test_a_latecomer_votes_on_the_open_question_but_an_ended_room_takes_nobody(room_of, client):
    room = room_of(asking())
    go(room, "1.vote1")
    join(room, "Early").get(at("poll", room), {"seen": 1})
    late = join(room, "Late")
    assert "Send my answer" in late.get(at("poll", room), {"seen": 1}).text
    assert vote(late, room).status_code == 204
    go(room, "2")
    assert "has ended" in client.get(f"/en/join/{room.code}/").text


def test_a_removed_person_leaves_the_counts_and_keeps_their_answers(presenter, room_of):
    room = room_of(asking())
    phone = join(room)
    go(room, "1.vote1")
    vote(phone, room)
    presenter.post(at("remove", room), {"seat": room.seats.get().pk})
    assert phone.get(at("poll", room), {"seen": room.version}).status_code == 410
    assert 'data-count="answers">0 ' in presenter.get(at("console", room)).text
    assert Attempt.objects.count() == 1


def test_wrong_codes_are_throttled_and_right_ones_cost_nothing(client, room_of, monkeypatch, still_clock):
    assert seats.WRONG_CODES.limit > 2 * seats.MOST_SEATS
    monkeypatch.setattr(seats, "WRONG_CODES", replace(seats.WRONG_CODES, limit=2))
    room = room_of()
    phones = [join(room) for _ in range(3)]
    assert [client.get("/en/join/AAAAAA/").status_code for _ in range(3)] == [404, 404, 429]
    assert client.get(f"/en/join/{room.code}/").status_code == 429
    assert client.get(f"/en/join/{room.code}/", REMOTE_ADDR="192.0.2.7").status_code == 200
    assert phones[0].get(f"/en/join/{room.code}/").url == at("phone", room)


def at_the_nickname_page(visitor, room):
    """A browser that has no record yet. Each call of the result sends its form, as if no reply had reached it."""
    phone = visitor()
    phone.get(f"/en/join/{room.code}/")

    def send():
        phone.cookies.pop("midturn_learner", None)
        return phone.post(f"/en/join/{room.code}/", {"nickname": "Sam"})

    return phone, send


def test_a_join_whose_reply_was_lost_takes_the_same_seat_even_once_the_room_is_locked(visitor, presenter, room_of):
    room = room_of()
    phone, send = at_the_nickname_page(visitor, room)
    send(), send()
    presenter.post(at("lock", room), {"locked": "yes"})
    assert send().url == at("phone", room)
    assert (names(room), Learner.objects.count(), phone.get(at("phone", room)).status_code) == (["Sam"], 1, 200)


def test_two_browsers_with_one_nickname_are_two_people(visitor, room_of):
    room = room_of()
    for _browser in range(2):
        at_the_nickname_page(visitor, room)[1]()
    assert names(room) == ["Sam", "Sam 2"]


def test_sending_a_join_again_never_opens_a_record_that_holds_answers(visitor, room_of):
    room = room_of(asking())
    phone, send = at_the_nickname_page(visitor, room)
    send()
    go(room, "1.vote1")
    vote(phone, room)
    send()
    assert phone.cookies["midturn_learner"].value != Attempt.objects.get().learner.token
