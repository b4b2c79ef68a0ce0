"""A learner's side of a cohort: joining by its link, following its path, sharing earlier work, and leaving."""

from base64 import urlsafe_b64encode
from uuid import UUID

from django.db import transaction
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST

from tutorial.course import Course
from tutorial.learning.consent import share_earlier
from tutorial.learning.history import history
from tutorial.learning.models import Enrolment, Share
from tutorial.learning.progress import SELF_PACED, Progress
from tutorial.people.learners import become, ensure_learner, find_learner, learner_token, remembers_learner
from tutorial.people.models import Learner
from tutorial.site.errors import error_response
from tutorial.site.jinja import url
from tutorial.teams import words
from tutorial.teams.access import own_enrolments
from tutorial.teams.forms import JoinForm, NameForm, SharingForm
from tutorial.teams.grid import Grid
from tutorial.teams.models import Cohort
from tutorial.teams.offers import offer

LARGEST_COHORT = 2000


@remembers_learner
@require_http_methods(["GET", "HEAD", "POST"])
def join(request: HttpRequest, code: str) -> HttpResponse:
    cohort = Cohort.objects.select_related("group", "host").filter(code=code).first()
    if cohort and own_enrolments(request, cohort.pk).exists():
        return redirect(cohort)
    if not cohort or not cohort.is_open:
        remedy = _("Ask your lead for a new one. If you have already joined, your cohort is on your progress page.")
        return error_response(request, 404, _("This link is closed or has been replaced"), remedy)
    if cohort.group.enrolments.count() >= LARGEST_COHORT:
        remedy = _("A cohort holds %(limit)s people. Ask your lead to start another.") % {"limit": LARGEST_COHORT}
        return error_response(request, 409, _("This cohort is full"), remedy)
    form = JoinForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        chosen = form.cleaned_data
        with transaction.atomic():
            place = {"learner": _joiner(request, chosen["key"]), "group": cohort.group}
            enrolment, _is_new = Enrolment.objects.get_or_create(**place, defaults={"name": chosen["name"]})
            share_earlier(enrolment, chosen["earlier"])
        return redirect(cohort)
    context = {"cohort": cohort, "form": form, "offer": offer(find_learner(request), cohort)}
    return render(request, "teams/join.html", context, status=400 if form.errors else 200)


@remembers_learner
@require_http_methods(["GET", "HEAD", "POST"])
def path(request: HttpRequest, pk: int) -> HttpResponse:
    enrolment = own_enrolments(request, pk).select_related("learner", "group__cohort__host").first()
    grid = enrolment and Grid(enrolment.group.cohort, only=enrolment)
    if not enrolment or not grid or not grid.people:
        remedy = _("Your progress is still yours. To join, or to join again, open the link from your lead.")
        return error_response(request, 404, _("You are not in this cohort"), remedy)
    cohort = enrolment.group.cohort
    form = NameForm(request.POST if request.method == "POST" else None, initial={"name": enrolment.name})
    if form.is_valid():
        own_enrolments(request, pk).update(name=form.cleaned_data["name"])
        return redirect(cohort)
    # The path leads through whatever the lead has yet to see, even if the learner has done it in private.
    token, own_path = learner_token(request), Course(tuple(cohort.lessons))
    entries = history(token, Q(activity__in=SELF_PACED), group=cohort.group_id)
    progress = Progress(token, [entry for entry in entries if not entry.withheld])
    context = {
        "cohort": cohort,
        "form": form,
        "offer": offer(enrolment.learner, cohort),
        "withholds": len(progress.entries) < len(entries),
        "shares_earlier": enrolment.shares.filter(is_earlier=True).exists(),
        "course": own_path,
        "progress": progress,
        "resume": progress.resume(own_path),
        "grid": grid,
        "person": grid.people[0],
        "words": words,
    }
    return render(request, "teams/path.html", context, status=400 if form.errors else 200)


@remembers_learner
@require_POST
def share(request: HttpRequest, pk: int) -> HttpResponse:
    form, enrolment = SharingForm(request.POST), own_enrolments(request, pk).first()
    if enrolment and form.is_valid():
        share_earlier(enrolment, form.cleaned_data["earlier"])
    return redirect(f"{url('teams:path', pk)}#earlier")


@remembers_learner
@require_POST
def withdraw(request: HttpRequest, pk: int) -> HttpResponse:
    Share.objects.filter(enrolment__in=own_enrolments(request, pk), is_earlier=True).delete()
    return redirect(f"{url('teams:path', pk)}#earlier")


@remembers_learner
@require_POST
def leave(request: HttpRequest, pk: int) -> HttpResponse:
    own_enrolments(request, pk).delete()
    return redirect("learning:record")


def _joiner(request: HttpRequest, key: UUID) -> Learner:
    """A newcomer's double click arrives twice without a cookie, so their token is drawn from their form."""
    if find_learner(request) is None:
        secret = salted_hmac(__name__, f"{request.META.get('CSRF_COOKIE')}:{key}", algorithm="sha256").digest()
        become(request, Learner.objects.get_or_create(token=urlsafe_b64encode(secret[:24]).decode())[0])
    return ensure_learner(request)
