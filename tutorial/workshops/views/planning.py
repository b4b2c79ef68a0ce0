"""A host's plans and rooms: listing, copying, editing, printing and starting."""

import secrets
from dataclasses import asdict
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import BadRequest
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from tutorial.course import highlight
from tutorial.learning.content import current_course
from tutorial.learning.exercises import on_page
from tutorial.learning.labs import screen
from tutorial.learning.pictures import platform_name
from tutorial.learning.questions import pose, review
from tutorial.people.hosts import host_required
from tutorial.site.forms import cleaned, whole_number
from tutorial.site.jinja import url
from tutorial.site.links import others_can_reach
from tutorial.workshops import plans, printouts, rooms
from tutorial.workshops.forms import PlanForm, StartForm, StepFormSet
from tutorial.workshops.models import LONGEST_TITLE, Plan, Room
from tutorial.workshops.states import RoomState


@require_safe
@host_required
def home(request: HttpRequest, host: User) -> HttpResponse:
    own_rooms = Room.objects.filter(host=host).annotate(people=Count("seats")).order_by("-pk")
    context = {
        "ready_made": plans.ready_made().values(),
        "own_plans": [(plan, plans.read_steps(plan.steps)) for plan in Plan.objects.filter(host=host).order_by("-pk")],
        "states": [RoomState(room) for room in own_rooms],
        "total_minutes": plans.total_minutes,
        "localised": plans.localised,
        "reachable": others_can_reach(),
        "port": request.get_port(),
        "nonce": secrets.token_hex(8),
    }
    return render(request, "workshops/home.html", context)


@require_POST
@host_required
def start(request: HttpRequest, host: User, name: str) -> HttpResponse:
    return _open(request, host, *_plan_named(host, name), is_rehearsal=cleaned(StartForm(request.POST))["rehearse"])


@require_POST
@host_required
def copy(request: HttpRequest, host: User, name: str) -> HttpResponse:
    title, steps = _plan_named(host, name)
    title = (_("Copy of %(title)s") % {"title": title})[:LONGEST_TITLE]
    return redirect("workshops:edit_plan", _create(request, host, title=title, steps=plans.stored_steps(steps)).pk)


@require_POST
@host_required
def new(request: HttpRequest, host: User) -> HttpResponse:
    return redirect("workshops:edit_plan", _create(request, host, title=_("My workshop")).pk)


@require_http_methods(["GET", "HEAD", "POST"])
@host_required
def edit(request: HttpRequest, host: User, number: int) -> HttpResponse:
    plan = Plan.objects.filter(host=host, pk=number).first() or _in_place_of_deleted(request, host)
    if request.method != "POST":
        return _editor(request, plan, *_filled_in(plan.title, plans.read_steps(plan.steps)))
    form, formset = PlanForm(request.POST), StepFormSet(request.POST, prefix="step")
    counts = cleaned(formset.management_form)
    if counts["TOTAL_FORMS"] != counts["INITIAL_FORMS"]:  # the page sends them alike, and a miscount would drop steps
        raise BadRequest
    if not all([form.is_valid(), formset.is_valid()]):
        return _editor(request, plan, form, formset, status=400)
    title, revision, action = (
        form.cleaned_data["title"] or plan.title,
        form.cleaned_data["revision"],
        form.cleaned_data["do"],
    )
    steps = plans.without_repeats([each.step for each in formset])
    landing, stored = plans.change(steps, action), plans.stored_steps(steps)
    if not Plan.objects.filter(pk=plan.pk, revision=revision).update(title=title, steps=stored, revision=revision + 1):
        plan.refresh_from_db()
        if (plan.title, plan.steps) != (title, stored):  # otherwise it is the same form, sent twice
            return _editor(request, plan, *_filled_in(title, steps), status=409)
    if action in ("start", "rehearse"):
        return _open(request, host, title, steps, is_rehearsal=action == "rehearse")
    lesson = action.removeprefix("add:").partition(".")[0] if action.startswith("add:") else ""
    query = f"saved&lesson={lesson}" if current_course().lesson(lesson) else "saved"
    query += "&anew" if plan.pk != number else ""
    return redirect(f"{url('workshops:edit_plan', plan.pk)}?{query}{'' if landing is None else f'#step-{landing}'}")


@require_POST
@host_required
def delete(request: HttpRequest, host: User, number: int) -> HttpResponse:
    Plan.objects.filter(host=host, pk=number).delete()  # the second of two clicks finds none
    return redirect("workshops:home")


@require_safe
@host_required
def printout(request: HttpRequest, host: User, name: str, kind: str) -> HttpResponse:
    title, steps = _plan_named(host, name)
    context = {
        "title": title,
        "minutes": plans.total_minutes(steps),
        "slots": printouts.timetable(steps),
        "paper": printouts,
        "on_page": on_page,
        "pose": pose,
        "review": review,
        "screen": screen,
        "highlight": highlight,
        "platform_name": platform_name,
    }
    return render(request, f"workshops/print/{kind}.html", context)


def _plan_named(host: User, name: str) -> tuple[str, list[plans.PlanStep]]:
    """A ready-made plan by its slug, or the host's own by its number."""
    if ready := plans.ready_made().get(name):
        return plans.localised(ready.title), list(ready.steps)
    plan = get_object_or_404(Plan, host=host, pk=whole_number(name) or 0)
    return plan.title, plans.read_steps(plan.steps)


def _open(
    request: HttpRequest, host: User, title: str, steps: list[plans.PlanStep], *, is_rehearsal: bool
) -> HttpResponse:
    room = rooms.open_room(host, title, steps, key=_key(request, host, is_rehearsal), is_rehearsal=is_rehearsal)
    return redirect("workshops:console", room.key)


def _create(request: HttpRequest, host: User, **fields: Any) -> Plan:
    return Plan.objects.get_or_create(host=host, key=_key(request, host), defaults=fields)[0]


def _key(request: HttpRequest, host: User, is_rehearsal: bool = False) -> str:
    """It follows from the form, so a double click opens one room, or makes one plan."""
    asked = (host.pk, request.path, is_rehearsal, cleaned(StartForm(request.POST))["nonce"] or secrets.token_hex(8))
    return salted_hmac("room key", ascii(asked), algorithm="sha256").hexdigest()[:32]


def _in_place_of_deleted(request: HttpRequest, host: User) -> Plan:
    """An editor that was still open holds the only copy of its plan, so it gets a new one to save into."""
    if not StepFormSet(request.POST, prefix="step").management_form.is_valid():
        raise Http404
    return _create(request, host, title=_("My workshop"), revision=whole_number(request.POST.get("revision")) or 1)


def _filled_in(title: str, steps: list[plans.PlanStep]) -> tuple[PlanForm, Any]:
    initial = [asdict(step) | {"words": step.words} | {part: step.said(part) for part in plans.PARTS} for step in steps]
    return PlanForm(initial={"title": title}), StepFormSet(initial=initial, prefix="step")


def _editor(request: HttpRequest, plan: Plan, form: PlanForm, formset: Any, status: int = 200) -> HttpResponse:
    steps = [each.step for each in formset]
    context = {
        "plan": plan,
        "form": form,
        "formset": formset,
        # A form with an error is still as old as it was, so that saving it again cannot replace a newer plan unseen.
        "revision": form["revision"].value() if form.is_bound and not form.has_error("revision") else plan.revision,
        "steps": steps,
        "minutes": plans.total_minutes(steps),
        "offers": {lesson: plans.steps_on_offer(lesson) for lesson in current_course().lessons},
        "is_outdated": status == 409,
        "nonce": secrets.token_hex(8),
    }
    return render(request, "workshops/plan.html", context, status=status)
