"""Once the room has seen an answer, nothing that anyone sends changes its results."""

import pytest

from tests.workshops.support import SCRIPT, asking, at, ballot, exercise, go, join, repairing, route, submit, vote
from tutorial.learning.models import Attempt
from tutorial.workshops.models import Room
from tutorial.workshops.states import RoomState


@pytest.mark.parametrize("votes", ["twice", "once", "before"])
@pytest.mark.parametrize("phase", ["", ".vote1", ".discuss", ".vote2"])
def test_every_way_back_to_a_revealed_question_shows_its_reveal(presenter, room_of, votes, phase):
    room = room_of(asking(votes=votes))
    phone, unsent = join(room), []
    for place in list(route(room)):
        go(room, place)
        unsent += [ballot(room)] if RoomState(room).round else []
    for position in range(1, len(room.steps) - 1):
        presenter.post(at("move", room), {"from": room.place, "to": f"{position}{phase}"})
        room.refresh_from_db()
        assert room.place == f"{position}.reveal"
        assert "Here is the answer" in phone.get(at("phone", room)).text
        assert "Do not give the answer" not in presenter.get(at("console", room)).text
        assert {phone.post(at("answer", room), form, headers=SCRIPT).status_code for form in unsent} == {409}
    assert not Attempt.objects.exists()


def test_a_solution_that_was_shown_ends_its_round_for_good(room_of):
    room = room_of(repairing())
    phone = join(room)
    for place in ("1.reveal", "2", "1.work"):
        go(room, place)
    assert (room.place, submit(phone, room, exercise().solution.request).status_code) == ("1.reveal", 409)


def test_back_and_next_pass_over_revealed_steps_one_at_a_time(room_of):
    room = room_of(asking("point", "before"), asking(), repairing())
    for place in list(route(room)):
        go(room, place)
    places = [room.place]
    while back := RoomState(room, places[-1]).back:
        places.append(back.place)
    assert places == ["5.show", "4.reveal", "3.reveal", "2.reveal", "1.reveal", "0.show"]
    go(room, "0")
    assert list(route(room)) == places[::-1]


def test_a_vote_can_be_reopened_until_its_reveal(room_of):
    room = room_of(asking())
    for place in ("1.discuss", "2", "1"):
        go(room, place)
    assert vote(join(room), room).status_code == 204


def test_a_room_that_was_stored_in_a_reopened_vote_shows_the_reveal_and_moves_on(room_of):
    room = room_of(asking())
    Room.objects.update(place="1.vote1", revealed=[1])
    assert RoomState(Room.objects.get()).is_revealed
    go(room, "2")
    assert room.place == "2.show"


@pytest.mark.parametrize("right", [True, False])
@pytest.mark.parametrize(("votes", "last_step"), [("before", 2), ("twice", 1)])
def test_a_first_answer_is_not_passed_off_as_the_second(room_of, votes, last_step, right):
    room = room_of(asking(votes=votes))
    absent, present = join(room), join(room)
    go(room, "1.vote1")
    vote(absent, room, right)
    go(room, f"{last_step}.vote2")
    if votes == "twice":  # it is held only if someone votes, whereas a closing vote always is
        vote(present, room)
    go(room, f"{last_step}.reveal")
    page = absent.get(at("phone", room)).text
    assert "You did not vote the second time." in page
    assert f"Your first answer was {'right' if right else 'wrong'}." in page
    assert not any(words in page for words in ("You got it right", "Not this time", "Your answer"))
