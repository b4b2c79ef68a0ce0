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

from tutorial.learning.consent import share_earlier
from tutorial.learning.models import Enrolment, Help, Kind, Share
from tutorial.learning.outline import LessonStep, short_steps, steps
from tutorial.learning.paths import paths_of
from tutorial.people.learners import become, ensure_learner, find_learner, learner_token, remembers_learner
from tutorial.people.models import Learner
from tutorial.site.errors import error_response
from tutorial.site.jinja import url
from tutorial.teams import members, words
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
            learner = _joiner(request, chosen["key"])
            enrolment = members.enrol(cohort.group, learner, chosen["name"], shares_labs=chosen["labs"])
            share_earlier(enrolment, chosen["earlier"])
        return redirect(cohort)
    context = {"cohort": cohort, "form": form, "offer": offer(find_learner(request), cohort)}
    return render(request, "teams/join.html", context, status=400 if form.errors else 200)


@remembers_learner
@require_http_methods(["GET", "HEAD", "POST"])
def path(request: HttpRequest, pk: int) -> HttpResponse:
    enrolment = own_enrolments(request, pk).select_related("learner", "group__cohort__host").first()
    grid = enrolment and Grid(enrolment.group.cohort, only=enrolment)
    own_path = next((each for each in paths_of(learner_token(request)) if each.cohort == Cohort(pk=pk)), None)
    if not enrolment or not grid or not grid.people or not own_path:
        remedy = _("Your progress is still yours. To join, or to join again, open the link from your lead.")
        return error_response(request, 404, _("You are not in this cohort"), remedy)
    cohort = enrolment.group.cohort
    form = NameForm(request.POST if request.method == "POST" else None, initial={"name": enrolment.name})
    if form.is_valid():
        members.rename(enrolment, form.cleaned_data["name"])
        return _back(pk, "renamed")
    context = {
        "cohort": cohort,
        "form": form,
        "offer": offer(enrolment.learner, cohort),
        "shares_earlier": enrolment.shares.filter(is_earlier=True).exists(),
        "path": own_path,
        "to_redo": _helped_repairs(cohort, enrolment),
        "done": request.GET.get("done"),
        "grid": grid,
        "person": grid.people[0],
        "words": words,
    }
    return render(request, "teams/path.html", context, status=400 if form.errors else 200)


@remembers_learner
@require_POST
def share(request: HttpRequest, pk: int) -> HttpResponse:
    form, enrolment = SharingForm(request.POST), own_enrolments(request, pk).first()
    if not enrolment or not form.is_valid():
        return _back(pk, "unshared")
    agreed = form.cleaned_data["earlier"]
    share_earlier(enrolment, agreed)
    is_shared = agreed.intersection(enrolment.shares.values_list("attempt", flat=True))
    return _back(pk, "shared" if is_shared else "unshared")


@remembers_learner
@require_POST
def share_labs(request: HttpRequest, pk: int) -> HttpResponse:
    """For someone who joined under terms that did not name labs. Their earlier labs are then offered like any work."""
    own_enrolments(request, pk).update(shares_labs=True)
    return _back(pk, "labs")


@remembers_learner
@require_POST
def withdraw(request: HttpRequest, pk: int) -> HttpResponse:
    Share.objects.filter(enrolment__in=own_enrolments(request, pk), is_earlier=True).delete()
    return _back(pk, "withdrawn")


@remembers_learner
@require_POST
def leave(request: HttpRequest, pk: int) -> HttpResponse:
    own_enrolments(request, pk).delete()
    return redirect(f"{url('learning:record')}?done=left")


def _back(pk: int, done: str) -> HttpResponse:
    return redirect(f"{url('teams:path', pk)}?done={done}#sharing")


def _helped_repairs(cohort: Cohort, enrolment: Enrolment) -> list[LessonStep]:
    """The pages of the exercises whose latest repair, as the lead sees it, took a hint or the solution."""
    rows = cohort.answers(Q(learner=enrolment.learner_id, kind=Kind.EXERCISE)).get(enrolment.learner_id, [])
    levels = {row.item: row.help for row in rows if row.correct}
    helped = {item for item, level in levels.items() if level != Help.UNAIDED}
    short = cohort.short_path
    route = short_steps(short.lesson) if short else [step for lesson in cohort.lessons for step in steps(lesson)]
    return [step for step in route if isinstance(step, LessonStep) and any(item.id in helped for item in step.items)]


def _joiner(request: HttpRequest, key: UUID) -> Learner:
    """A newcomer's double click arrives twice without a cookie, so their token is drawn from their form."""
    if find_learner(request) is None:
        secret = salted_hmac(__name__, f"{request.META.get('CSRF_COOKIE')}:{key}", algorithm="sha256").digest()
        become(request, Learner.objects.get_or_create(token=urlsafe_b64encode(secret[:24]).decode())[0])
    return ensure_learner(request)
