"""The console and the projector, and what the presenter can do from them."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from tutorial.people.hosts import host_required
from tutorial.site.errors import error_response
from tutorial.site.forms import cleaned
from tutorial.site.htmx import is_htmx
from tutorial.site.spreadsheets import csv_response
from tutorial.workshops import repairs, results, rooms, screens, seats
from tutorial.workshops.forms import LockForm, MoveForm, RemoveForm, SpotlightForm
from tutorial.workshops.models import Room
from tutorial.workshops.states import RoomState


def own_room(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @host_required
    @wraps(view)
    def wrapper(request: HttpRequest, host: User, /, key: str, **kwargs: Any) -> HttpResponse:
        return view(request, get_object_or_404(Room.objects.select_related("group"), host=host, key=key), **kwargs)

    return wrapper


@require_safe
@own_room
def screen(request: HttpRequest, room: Room, name: str) -> HttpResponse:
    """The console or the projector: the page or, to a poll, its live part if that has changed."""
    stamp = screens.stamp(room)
    if request.GET.get("seen") == stamp:
        return HttpResponse(status=204)
    template = f"workshops/{name}/{'live' if 'seen' in request.GET else 'page'}.html"
    response = render(request, template, {**screens.context(request, room), "stamp": stamp})
    response["Room-Version"] = stamp
    return response


@require_safe
@own_room
def roster(request: HttpRequest, room: Room) -> HttpResponse:
    stamp = screens.roster_stamp(room)
    if request.GET.get("seen") == stamp:
        return HttpResponse(status=204)
    response = render(request, "workshops/console/roster.html", {"room": room, "seats": seats.by_name(room)})
    response["Room-Version"] = stamp
    return response


@require_POST
@own_room
def move(request: HttpRequest, room: Room) -> HttpResponse:
    sent = cleaned(MoveForm(request.POST))
    try:
        target = RoomState(room, sent["to"])
    except LookupError:
        raise Http404 from None
    rooms.move(room, sent["from"], target)
    return _done(request, room)


@require_POST
@own_room
def spotlight(request: HttpRequest, room: Room) -> HttpResponse:
    """Put a copy of one draft on the projector, or take it off."""
    chosen = cleaned(SpotlightForm(request.POST))["repair"]
    repair = repairs.repairs_in(room).filter(pk=chosen or 0, item=RoomState(room).step.item).exclude(request="").first()
    if chosen and repair is None:
        return error_response(request, 409, _("That attempt cannot be shown"), _("It is gone, or too long."))
    with transaction.atomic():
        rooms.change(room)
        repairs.project(room, repair)
    return _done(request, room)


@require_POST
@own_room
def lock(request: HttpRequest, room: Room) -> HttpResponse:
    rooms.change(room, is_locked=cleaned(LockForm(request.POST))["locked"] == "yes")
    return _done(request, room)


@require_POST
@own_room
def remove(request: HttpRequest, room: Room) -> HttpResponse:
    """The person keeps their own progress. Their answers leave the room's counts."""
    if seat := room.seats.filter(pk=cleaned(RemoveForm(request.POST))["seat"]).first():
        with transaction.atomic():
            (seat.learner if seat.is_simulated else seat).delete()
            rooms.change(room)
    return _done(request, room)


@require_safe
@own_room
def export(request: HttpRequest, room: Room) -> HttpResponse:
    kind = "rehearsal" if room.is_rehearsal else "workshop"
    return csv_response(f"{kind}-{room.created_at:%Y-%m-%d}-{room.code}.csv", results.table(room))


@require_POST
@host_required
def delete(request: HttpRequest, host: User, key: str) -> HttpResponse:
    if room := Room.objects.filter(host=host, key=key).first():  # the second of two clicks finds none
        rooms.delete(room)
    return redirect("workshops:home")


def _done(request: HttpRequest, room: Room) -> HttpResponse:
    return HttpResponse(status=204) if is_htmx(request) else redirect("workshops:console", room.key)
