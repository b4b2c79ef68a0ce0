"""From a code to a seat."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from tutorial.learning.questions import browser_secret
from tutorial.people.learners import become, find_learner, own_learner, remembers_learner
from tutorial.people.throttle import client_address
from tutorial.workshops import seats
from tutorial.workshops.forms import NicknameForm
from tutorial.workshops.models import Room, Seat
from tutorial.workshops.rooms import CODE_LENGTH
from tutorial.workshops.states import RoomState


@require_safe
@remembers_learner
def enter_code(request: HttpRequest) -> HttpResponse:
    if "code" not in request.GET:
        return _code_page(request)
    code = seats.tidy_code(request.GET["code"])
    if len(code) != CODE_LENGTH or not code.isascii():
        return _code_page(request, request.GET["code"], _("A code has six letters and digits."), 400)
    return redirect("workshops:join", code)


@require_http_methods(["GET", "HEAD", "POST"])
@remembers_learner
def join(request: HttpRequest, code: str) -> HttpResponse:
    code, address = seats.tidy_code(code), client_address(request)
    room = Room.objects.filter(code=code).first()
    if room and room.seats.filter(learner=own_learner(request)).exists():
        return redirect("workshops:phone", room.key)
    # Past the limit a right code is refused too, or the refusal itself would tell right from wrong.
    if seats.WRONG_CODES.is_spent(address) if room else not seats.WRONG_CODES.spend(address):
        return _code_page(request, code, _("Too many wrong codes from this network. Try again in ten minutes."), 429)
    if room is None:
        return _code_page(request, code, _("No room has this code. Compare it with the one on the screen."), 404)
    form = NicknameForm(request.POST if request.method == "POST" else None)
    refusal = _why_closed(room)
    if form.is_valid() and (seat := _seat(request, room, form.cleaned_data["nickname"], is_closed=bool(refusal))):
        become(request, seat.learner)
        return redirect("workshops:phone", room.key)
    if refusal:
        return _code_page(request, code, refusal, 403)
    context = {"room": room, "field": form["nickname"], "longest": seats.LONGEST_NICKNAME}
    return render(request, "workshops/phone/nickname.html", context, status=400 if form.errors else 200)


def _seat(request: HttpRequest, room: Room, nickname: str, *, is_closed: bool) -> Seat | None:
    """A join that is sent again finds the seat of the first, even if the room has closed in between."""
    if learner := find_learner(request):
        return None if is_closed else seats.take_seat(room, learner, nickname)
    arrival = salted_hmac("arrival", ascii((browser_secret(request), nickname)), algorithm="sha256").hexdigest()
    return seats.unused_seat(room, arrival) if is_closed else seats.seat_newcomer(room, nickname, arrival)


def _why_closed(room: Room) -> str:
    if RoomState(room).kind == "end":
        return _("This workshop has ended.")
    if room.is_locked:
        return _("This room is locked. Ask the presenter to let people in.")
    return _("This room is full.") if room.seats.count() >= seats.MOST_SEATS else ""


def _code_page(request: HttpRequest, typed: str = "", error: str = "", status: int = 200) -> HttpResponse:
    own = Seat.objects.filter(learner=own_learner(request)).select_related("room")
    context = {"typed": typed, "error": error, "last_seat": own.order_by("-pk").first()}
    return render(request, "workshops/phone/code.html", context, status=status)
