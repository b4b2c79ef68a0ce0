"""Every address of the app, tried by everyone to whom it does not belong."""

import re

import pytest
from django.urls import reverse

from tests.workshops.support import asking, at, ballot, everything, exercise, go, join, repairing, submit, vote
from tutorial.builder.draft import Draft
from tutorial.workshops.models import Plan, Repair
from tutorial.workshops.urls import urlpatterns

HOST_PATTERNS = [pattern for pattern in urlpatterns if str(pattern.pattern).startswith("host/")]
SEAT_PATTERNS = [pattern for pattern in urlpatterns if str(pattern.pattern).startswith("room/")]
SECRETS = re.compile("Friday|Secret plan|Samantha|presenter alone")


def named(pattern):
    return pattern.name


@pytest.fixture
def scene(host, room_of):
    room = room_of(repairing(), asking())
    plan = Plan.objects.create(host=host, title="Secret plan")
    phone = join(room, "Samantha")
    go(room, "1.work")
    submit(phone, room, exercise().starter.request)
    go(room, "2.vote1")
    vote(phone, room)
    return room, plan


def try_everything(client, pattern, room, plan):
    """The statuses of a GET, a poll and a well-formed POST, none of which may show or change anything."""
    values = {"key": room.key, "number": plan.pk, "name": str(plan.pk), "item": exercise().id}
    address = reverse(f"workshops:{pattern.name}", kwargs={name: values[name] for name in pattern.pattern.converters})
    form = {
        **ballot(room),
        **{"from": room.place, "to": "3.show", "locked": "yes", "title": "Mine", "revision": plan.revision},
        "seat": room.seats.get().pk,
        "repair": Repair.objects.get().pk,
        "draft": Draft.of([exercise().solution.request]).pack(),
    }
    before = everything()
    responses = [client.get(address), client.get(address, {"seen": 1}), client.post(address, form)]
    for response in responses:
        assert not SECRETS.search(response.text)
        assert room.code not in response.text
    assert everything() == before
    return {response.status_code for response in responses}


def test_only_the_join_pages_are_open_to_all():
    assert {pattern.name for pattern in {*urlpatterns} - {*HOST_PATTERNS, *SEAT_PATTERNS}} == {"enter_code", "join"}


@pytest.mark.parametrize("pattern", HOST_PATTERNS, ids=named)
def test_a_participant_is_sent_to_sign_in(pattern, scene, visitor):
    phone = visitor()
    phone.cookies["midturn_learner"] = scene[0].seats.get().learner.token
    assert try_everything(phone, pattern, *scene) - {405} == {302}


@pytest.mark.parametrize("pattern", HOST_PATTERNS, ids=named)
def test_the_host_is_refused_over_the_rooms_network(pattern, scene, visitor, host):
    assert try_everything(visitor(host, REMOTE_ADDR="192.0.2.7"), pattern, *scene) - {405} == {403}


@pytest.mark.parametrize("pattern", [each for each in HOST_PATTERNS if each.pattern.converters], ids=named)
def test_another_host_finds_nothing(pattern, scene, visitor, django_user_model):
    other = visitor(django_user_model.objects.create_user("other"))
    # Deleting what is not there leads back to the list, so that a second click is no error.
    assert try_everything(other, pattern, *scene) - {405} == {302 if "delete" in pattern.name else 404}


def test_a_host_lists_only_their_own(scene, visitor, presenter, django_user_model):
    other = visitor(django_user_model.objects.create_user("other"))
    assert not SECRETS.search(other.get(reverse("workshops:home")).text)
    assert {"Friday", "Secret plan"} <= set(SECRETS.findall(presenter.get(reverse("workshops:home")).text))


@pytest.mark.parametrize("pattern", SEAT_PATTERNS, ids=named)
@pytest.mark.parametrize("who", ["stranger", "someone from another room", "the host"])
def test_a_phones_address_needs_a_seat_in_that_room(pattern, who, scene, visitor, host, room_of):
    client = (
        join(room_of(), "Kim") if who == "someone from another room" else visitor(host if who == "the host" else None)
    )
    assert try_everything(client, pattern, *scene) - {405} == {410 if pattern.name == "poll" else 404}


def test_a_host_cannot_reach_into_another_room_through_their_own(scene, presenter, room_of):
    own = room_of(repairing())
    go(own, "1.work")
    before = everything()
    presenter.post(at("remove", own), {"seat": scene[0].seats.get().pk})
    assert presenter.post(at("spotlight", own), {"repair": Repair.objects.get().pk}).status_code == 409
    assert everything() == before
