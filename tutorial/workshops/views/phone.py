"""A participant's page, and what it sends."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe
from markupsafe import Markup

from tutorial.builder.draft import Draft
from tutorial.builder.workbench import Workbench, takes_workbench
from tutorial.course import Exercise, Item, Lab, Question, grade
from tutorial.learning import pictures
from tutorial.learning.content import current_course
from tutorial.learning.exercises import drafted_in, graded_bench, language_remark, on_page, opening
from tutorial.learning.forms import sent_answer
from tutorial.learning.labs import screen
from tutorial.learning.labs.results import checklist
from tutorial.learning.labs.runs import Run, answer_run
from tutorial.people.learners import learner_token, own_learner, remembers_learner
from tutorial.people.models import Learner
from tutorial.site.errors import error_response
from tutorial.site.htmx import is_htmx
from tutorial.site.pool import runs_apart
from tutorial.workshops import labs, repairs, results, rooms, votes
from tutorial.workshops.ballots import own_ballot, seated_learner
from tutorial.workshops.forms import VoteForm
from tutorial.workshops.models import Room, Seat
from tutorial.workshops.plans import read_steps
from tutorial.workshops.stage import draw_stage
from tutorial.workshops.states import ROUNDS, RoomState


def seat_required(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Call `view(request, seat=...)` for a participant. Anyone else learns nothing, not even that the room exists."""

    @remembers_learner
    @wraps(view)
    def wrapper(request: HttpRequest, /, key: str, **kwargs: Any) -> HttpResponse:
        own = Seat.objects.filter(room__key=key, learner=own_learner(request))
        try:
            seat = own.select_related("room", "learner").get()
        except Seat.DoesNotExist:
            return _not_seated(request)
        return view(request, seat=seat, **kwargs)

    return wrapper


def _not_seated(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        return error_response(request, 404, _("You are not in this room"), _("Join it again with its code."))
    return render(request, "workshops/phone/outside.html", status=404)


@require_safe
@seat_required
def phone(request: HttpRequest, seat: Seat) -> HttpResponse:
    room, state = seat.room, RoomState(seat.room)
    stage = draw_stage(state, own_ballot(state, seat.learner))
    context = {"seat": seat, "room": room, "state": state, "stage": Markup(stage)}
    if state.kind == "end":
        return render(request, "workshops/phone/end.html", {**context, **_own_results(seat)})
    if isinstance(state.content, Exercise | Lab):
        context["has_passed"] = has_passed = repairs.has_passed(seat, state.content)
        if state.is_revealed and not has_passed:
            repairs.note_solution_shown(seat, state.content)
    if isinstance(state.content, Lab):
        context |= {"lab": state.content, "goals": checklist(state.content), "screen": screen}
        return render(request, f"workshops/phone/{'lab_solution' if state.is_revealed else 'lab'}.html", context)
    if not isinstance(state.content, Exercise):
        return render(request, "workshops/phone/room.html", context)
    if state.is_revealed:
        picture = pictures.illustration(on_page(state.content).solution, "solution")
        return render(request, "workshops/phone/solution.html", {**context, "picture": picture})
    return render(request, "workshops/phone/repair.html", {**context, "opening": opening(state.content)})


@require_POST
@remembers_learner
def answer(request: HttpRequest, key: str) -> HttpResponse:
    """Acknowledge a vote once it is committed. A repeat is acknowledged too, even after the vote has closed."""
    form, state = VoteForm(request.POST), rooms.recent_state(key)
    place, version = (form.cleaned_data["place"], form.cleaned_data["version"]) if form.is_valid() else ("", "")
    if state and (place, version) != (state.place, state.content_hash):
        state = rooms.present_state(key)
    learner = state and seated_learner(state, learner_token(request))
    if not state or not learner:
        return _not_seated(request)
    if (place, version) == (state.place, state.content_hash) and state.round and isinstance(state.content, Question):
        given = sent_answer(request.POST, state.content, state.room.seed)
        votes.cast_once(state.room, learner, given, state.round)
    elif not _was_counted(state.room, learner, place):
        return _too_late(request, state)
    return HttpResponse(status=204) if is_htmx(request) else redirect("workshops:phone", key)


def _too_late(request: HttpRequest, state: RoomState) -> HttpResponse:
    if state.round:  # the notice will stand above another vote
        title = _("Your answer to the earlier vote arrived too late to count")
        return error_response(request, 409, title, _("A new vote is open."))
    return error_response(request, 409, _("That vote had closed"), _("Your answer arrived too late to count."))


def _was_counted(room: Room, learner: Learner, place: str) -> bool:
    try:
        step = RoomState(room, place).step
    except LookupError:
        return False
    round = ROUNDS.get(place.partition(".")[2], 0)  # not the state's, since a reveal takes its votes away
    return learner.attempts.filter(group=room.group_id, item=step.item, round=round).exists()


@seat_required
@takes_workbench
def check(request: HttpRequest, posted: Workbench, seat: Seat, item: str) -> HttpResponse:
    state = RoomState(seat.room)
    exercise = state.content
    if not isinstance(exercise, Exercise) or exercise.id != item or state.is_revealed:
        return _after_the_round(request, posted, seat, item)
    begun = drafted_in(exercise, posted)
    result = grade(begun, posted.last_request)
    repairs.keep(seat.room, seat, begun, result)
    bench = graded_bench(result, posted.viewpoint, language_remark(exercise, posted))
    return bench.reply(request, "workshops/phone/repair_reply.html", {"grade": result})


def _after_the_round(request: HttpRequest, posted: Workbench, seat: Seat, item: str) -> HttpResponse:
    """Hand back edits that came too late. A draft that the room already has is acknowledged, like a repeated vote."""
    exercise = next((step.content for step in read_steps(seat.room.steps) if step.item == item), None)
    if not isinstance(exercise, Exercise):
        return error_response(request, 409, _("This repair round is over"), _("Your page will move on by itself."))
    begun = drafted_in(exercise, posted)
    draft = begun.starter.ending_in(posted.last_request)
    if repairs.adds_nothing(seat, begun, draft):
        return HttpResponse(status=204)
    remedy = render_to_string("workshops/phone/late_repair.html", {"link": Draft.of_scenario(draft).sandbox_url()})
    return error_response(request, 409, _("Your last edits were not counted"), Markup(remedy))


@runs_apart
@require_POST
@seat_required
def run_lab(request: HttpRequest, seat: Seat, item: str) -> HttpResponse:
    state = RoomState(seat.room)
    lab = state.content
    if not isinstance(lab, Lab) or lab.id != item or state.is_revealed:
        remedy = _("This run was not counted. Your code is kept in this browser, for the lab’s page in its lesson.")
        return error_response(request, 409, _("This lab is over"), remedy)

    def conclude(run: Run) -> dict[str, object]:
        labs.keep(seat, lab, run)
        return {}

    return answer_run(request, lab, conclude)


def _own_results(seat: Seat) -> dict[str, object]:
    course, marks = current_course(), results.marks_in(seat.room, seat.learner_id)
    last_marks = {item: correct for (_learner, item, _round), correct in sorted(marks.items())}
    missed = (course.items.get(item) for item, correct in last_marks.items() if not correct)
    skills = dict.fromkeys(item.skill for item in missed if isinstance(item, Item))
    pages = {skill: lesson.page_practising(skill) for skill in skills if (lesson := course.lesson(skill.lesson))}
    return {"comparisons": results.comparisons(seat.room, marks), "revisit": pages, "stays_up": settings.PUBLIC_URL}
