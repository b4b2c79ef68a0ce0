"""What a repair round or a lab leaves in a participant's record, and what their phone says of it."""

import pytest

from tests.learning.labs import lab, lab_address, page_of, solve
from tests.learning.support import PARTIAL
from tests.teams.device import page_of as page_of_exercise
from tests.workshops.support import at, exercise, go, join, repairing, submit
from tutorial.builder.draft import Draft
from tutorial.learning.models import Attempt
from tutorial.site.jinja import url
from tutorial.workshops import results
from tutorial.workshops.plans import PlanStep


def pass_in_room(phone, room, kind):
    if kind == "lab":
        solve(phone, at("run_lab", room, lab().id))
    else:
        submit(phone, room, exercise().solution.request)


def pass_at_home(phone, kind, query=""):
    if kind == "lab":
        solve(phone, lab_address("run") + query)
    else:
        draft = Draft.of([exercise().solution.request]).pack()
        phone.post(url("learning:exercise", exercise().id) + query, {"draft": draft}, headers=PARTIAL)


def passes():
    return list(Attempt.objects.filter(correct=True).order_by("pk").values_list("help", flat=True))


@pytest.fixture(params=["repair", "lab"])
def kind(request):
    return request.param


@pytest.fixture
def room(room_of, kind):
    room = room_of(PlanStep("lab", lab().id, 15) if kind == "lab" else repairing())
    go(room, "1.work")
    return room


def test_a_phone_says_that_its_own_pass_is_counted(room, kind):
    passed, working = join(room), join(room, "Bo")
    pass_in_room(passed, room, kind)
    assert ["data-counted" in phone.get(at("phone", room)).text for phone in (passed, working)] == [True, False]


def test_a_pass_after_the_reveal_is_not_unaided_until_it_is_made_again(room, kind):
    phone, page = join(room), page_of() if kind == "lab" else page_of_exercise(exercise())
    go(room, "1.reveal")
    table = list(results.table(room))
    for _ in range(2):
        phone.get(at("phone", room))
    assert (Attempt.objects.count(), list(results.table(room))) == (1, table)
    assert "answered in a workshop" not in phone.get("/en/lessons/").text
    assert "hint-given" not in phone.get(page).text
    pass_at_home(phone, kind)
    assert "after seeing the solution" in phone.get(page).text
    assert "?again=1" in phone.get(page).text
    for _ in range(2):
        pass_at_home(phone, kind, "?again=1")
    assert passes() == ["shown", "unaided"]
    assert "after seeing the solution" not in phone.get(page).text


def test_a_reveal_counts_against_nobody_who_had_passed_or_had_left(room, kind):
    passed, gone = join(room), join(room, "Bo")
    pass_in_room(passed, room, kind)
    go(room, "1.reveal")
    passed.get(at("phone", room))
    for phone in (passed, gone):
        pass_at_home(phone, kind)
    assert passes() == ["unaided"] * 3
