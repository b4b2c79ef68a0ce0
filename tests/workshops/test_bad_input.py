"""Every form of the app, with junk in each field and with a database that fails."""

import pytest
from django.urls import reverse

from tests.junk import assert_all_or_nothing, assert_copes
from tests.workshops.support import asking, at, ballot, everything, exercise, go, join, repairing, submit
from tutorial.builder.draft import Draft
from tutorial.workshops.models import Plan, Repair

QUERIES = ["enter_code", "console", "roster", "poll"]
FORMS = ["join", "first_join", "answer", "check", "move", "spotlight", "lock", "remove", "delete"]
FORMS += ["start", "copy_plan", "new_plan", "edit_plan"]


@pytest.fixture
def requests(host, presenter, visitor, room_of):
    voting, working = room_of(asking("predict")), room_of(repairing())
    phone = join(working, phone=join(voting))
    go(voting, "1.vote1"), go(working, "1.work")
    submit(phone, working, exercise().starter.request)
    plan = Plan.objects.create(host=host, title="Mine")
    slide = {"kind": "talk", "item": "", "minutes": 3, "title": "A", "text": "B", "notes": "C", "words": ""}
    editor = {"title": "Ours", "revision": 1, "do": "up:0", "step-TOTAL_FORMS": 1, "step-INITIAL_FORMS": 1}
    editor |= {f"step-0-{name}": value for name, value in slide.items()}
    draft = Draft.of([exercise().solution.request]).pack()
    return {
        "enter_code": (visitor(), reverse("workshops:enter_code"), {"code": voting.code}),
        "console": (presenter, at("console", voting), {"seen": "0"}),
        "roster": (presenter, at("roster", voting), {"seen": "0"}),
        "poll": (phone, at("poll", voting), {"seen": "0"}),
        "join": (join(room_of()), reverse("workshops:join", args=[voting.code]), {"nickname": "Kim"}),
        "first_join": (visitor(), reverse("workshops:join", args=[voting.code]), {"nickname": "Kim"}),
        "answer": (phone, at("answer", voting), ballot(voting)),
        "check": (phone, at("check", working, exercise().id), {"draft": draft}),
        "move": (presenter, at("move", voting), {"from": "1.vote1", "to": "1.reveal"}),
        "spotlight": (presenter, at("spotlight", working), {"repair": Repair.objects.get().pk}),
        "lock": (presenter, at("lock", voting), {"locked": "yes"}),
        "remove": (presenter, at("remove", working), {"seat": working.seats.get().pk}),
        "delete": (presenter, at("delete", working), {}),
        "start": (presenter, reverse("workshops:start", args=[plan.pk]), {"nonce": "a"}),
        "copy_plan": (presenter, reverse("workshops:copy_plan", args=[plan.pk]), {"nonce": "a"}),
        "new_plan": (presenter, reverse("workshops:new_plan"), {"nonce": "a"}),
        "edit_plan": (presenter, reverse("workshops:edit_plan", args=[plan.pk]), editor),
    }


@pytest.mark.parametrize("name", QUERIES + FORMS)
def test_junk_in_any_field_breaks_nothing(requests, name):
    client, where, form = requests[name]
    assert_copes(client, "GET" if name in QUERIES else "POST", where, form)


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("name", FORMS)
def test_a_write_that_fails_is_reported_and_changes_nothing(requests, name):
    assert_all_or_nothing(*requests[name], everything)
