"""A lead's cohorts: making, changing and ending them."""

import uuid
from datetime import date, timedelta

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from tutorial.course.short_path import short_path
from tutorial.learning.content import current_course
from tutorial.learning.models import LearnerGroup, Start
from tutorial.people.hosts import host_required
from tutorial.people.models import new_token
from tutorial.site.forms import cleaned
from tutorial.site.jinja import url
from tutorial.teams.access import cohorts_of, invitation, own_cohort
from tutorial.teams.forms import CohortForm, LinkForm, NewCohortForm, SettingsForm
from tutorial.teams.models import Cohort

FRIDAY = 4


@host_required
@require_safe
def cohorts(request: HttpRequest, host: User) -> HttpResponse:
    listed = cohorts_of(host).annotate(size=Count("group__enrolments")).order_by("-pk")
    return render(request, "teams/cohorts.html", {"cohorts": list(listed)})


@host_required
@require_http_methods(["GET", "HEAD", "POST"])
def create(request: HttpRequest, host: User, pk: int | None = None) -> HttpResponse:
    """A new cohort, on the whole course or on the path of an earlier one."""
    model = own_cohort(host, pk) if pk is not None else None
    lessons = model.lessons if model else current_course().lessons
    initial: dict[str, object] = {"due": _coming_friday(), "lessons": [lesson.slug for lesson in lessons]}
    initial["requires_labs"] = bool(model and model.group.requires_labs)
    initial["start"] = model.group.start if model else Start.LESSONS
    form = NewCohortForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        return redirect("teams:grid", _create_once(host, form).pk)
    return _form_page(request, "teams/create.html", form, model=model, short=short_path(current_course()))


@host_required
@require_http_methods(["GET", "HEAD", "POST"])
def settings(request: HttpRequest, host: User, pk: int) -> HttpResponse:
    cohort = own_cohort(host, pk)
    form = SettingsForm(request.POST if request.method == "POST" else None, cohort)
    if form.is_valid():
        chosen = form.cleaned_data
        with transaction.atomic():
            group = LearnerGroup.objects.filter(pk=cohort.group_id)
            group.update(lessons=chosen["lessons"], requires_labs=chosen["requires_labs"])
            Cohort.objects.filter(pk=pk).update(name=chosen["name"], due=chosen["due"])
        return redirect(f"{url('teams:grid', pk)}?done=saved")
    return _form_page(request, "teams/settings.html", form, cohort=cohort, **invitation(request, cohort))


@host_required
@require_POST
def change_link(request: HttpRequest, host: User, pk: int) -> HttpResponse:
    cohort, sent = own_cohort(host, pk), cleaned(LinkForm(request.POST))
    action = sent["action"]
    if action in ("open", "close"):
        Cohort.objects.filter(pk=pk).update(is_open=action == "open")
    elif sent["code"] == cohort.code:
        # Only the link that the page showed, so that a second click does not end the new one.
        Cohort.objects.filter(pk=pk, code=cohort.code).update(code=new_token())
    return redirect(f"{url('teams:settings', pk)}{'?renewed' if action == 'renew' else ''}#link")


@host_required
@require_POST
def remove(request: HttpRequest, host: User, pk: int, member: int) -> HttpResponse:
    own_cohort(host, pk).group.enrolments.filter(pk=member).delete()
    return redirect(f"{url('teams:grid', pk)}?done=removed")


@host_required
@require_POST
def delete(request: HttpRequest, host: User, pk: int) -> HttpResponse:
    """The members' attempts belong to them, and stay."""
    LearnerGroup.objects.filter(cohort__id=pk, cohort__host=host).delete()
    return redirect("teams:cohorts")


def _form_page(request: HttpRequest, template: str, form: CohortForm, **context: object) -> HttpResponse:
    context |= {"form": form, "course": current_course()}
    return render(request, template, context, status=400 if form.errors else 200)


def _create_once(host: User, form: CohortForm) -> Cohort:
    name, due, lessons = form.cleaned_data["name"], form.cleaned_data["due"], sorted(set(form.cleaned_data["lessons"]))
    requires_labs, start = form.cleaned_data["requires_labs"], form.cleaned_data["start"]
    key = uuid.uuid5(form.cleaned_data["key"], ascii((host.pk, name, due, lessons, requires_labs, start)))
    try:
        with transaction.atomic():
            group = LearnerGroup.objects.create(lessons=lessons, requires_labs=requires_labs, start=start)
            return Cohort.objects.create(host=host, group=group, key=key, name=name, due=due)
    except IntegrityError:
        return Cohort.objects.get(key=key)


def _coming_friday() -> date:
    """The first that leaves at least three days."""
    soonest = timezone.localdate() + timedelta(days=3)
    return soonest + timedelta(days=(FRIDAY - soonest.weekday()) % 7)
