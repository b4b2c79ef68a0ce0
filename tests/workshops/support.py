"""Rooms built from whatever the course holds, and people to put in them."""

from django.test import Client
from django.urls import reverse

from tests.learning.support import answering, first_lesson
from tutorial.builder.draft import Draft
from tutorial.learning.models import Attempt
from tutorial.workshops import rooms
from tutorial.workshops.models import Plan, Repair, Room, Seat
from tutorial.workshops.plans import PlanStep
from tutorial.workshops.states import RoomState

SCRIPT = {"HX-Request": "true"}
KINDS = ["choose", "predict", "point", "order"]


def question_of(kind="choose"):
    return next(question for question in first_lesson().questions if question.kind == kind)


def asking(kind="choose", votes="twice"):
    return PlanStep("question", question_of(kind).id, 4, votes, notes={"en": "A note for the presenter alone"})


def exercise():
    return next(each for each in first_lesson().exercises if each.starter.result.verdict == "rejected")


def repairing():
    return PlanStep("repair", exercise().id, 8)


def walking():
    return PlanStep("walkthrough", first_lesson().walkthroughs[0].id, 5)


def at(name, room, *more):
    return reverse(f"workshops:{name}", args=[room.key, *more])


def go(room, place):
    room.refresh_from_db()
    rooms.move(room, RoomState(room).place, RoomState(room, place))
    room.refresh_from_db()


def route(room):
    state = RoomState(room)
    yield state.place
    while state.onward:
        state = RoomState(room, state.onward.place)
        yield state.place


def join(room, nickname="Sam", phone=None):
    phone = phone or Client(SERVER_NAME="127.0.0.1")
    assert phone.post(f"/en/join/{room.code}/", {"nickname": nickname}).url == at("phone", room)
    return phone


def ballot(room, right=True):
    return {**answering(RoomState(room).content, right, room.seed), "place": room.place}


def vote(phone, room, right=True):
    return phone.post(at("answer", room), ballot(room, right), headers=SCRIPT)


def submit(phone, room, request):
    draft = Draft.of([request], platform=exercise().starter.platform).pack()
    return phone.post(at("check", room, exercise().id), {"draft": draft}, headers=SCRIPT)


def everything():
    return [list(model.objects.order_by("pk").values()) for model in (Plan, Room, Seat, Repair, Attempt)]
