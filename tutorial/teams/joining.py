"""A learner's side of a cohort: joining by its link, following its path, and leaving."""

from base64 import urlsafe_b64encode
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST

from tutorial.course import Course
from tutorial.learning.models import Activity, Attempt, Enrolment
from tutorial.learning.progress import Progress
from tutorial.people.learners import become, ensure_learner, find_learner, own_learner, remembers_learner
from tutorial.people.models import Learner
from tutorial.site.errors import error_response
from tutorial.teams import words
from tutorial.teams.access import own_enrolments
from tutorial.teams.forms import MemberForm
from tutorial.teams.grid import Grid
from tutorial.teams.models import Cohort, answers_among

LARGEST_COHORT = 2000


@remembers_learner
@require_http_methods(["GET", "HEAD", "POST"])
def join(request: HttpRequest, code: str) -> HttpResponse:
    cohort = Cohort.objects.select_related("sitting", "host").filter(code=code).first()
    if cohort and own_enrolments(request, cohort.pk).exists():
        return redirect(cohort)
    if not cohort or not cohort.is_open:
        remedy = _("Ask your lead for a new one. If you have already joined, your cohort is on your progress page.")
        return error_response(request, 404, _("This link is closed or has been replaced"), remedy)
    if cohort.sitting.enrolments.count() >= LARGEST_COHORT:
        remedy = _("A cohort holds %(limit)s people. Ask your lead to start another.") % {"limit": LARGEST_COHORT}
        return error_response(request, 409, _("This cohort is full"), remedy)
    form = MemberForm(request.POST if request.method == "POST" else None, initial={"shares_earlier": True})
    if form.is_valid():
        learner = _joiner(request, form.cleaned_data.pop("key"))
        Enrolment.objects.get_or_create(learner=learner, sitting=cohort.sitting, defaults=form.cleaned_data)
        return redirect(cohort)
    context = {"cohort": cohort, "form": form, "earlier": _own_answers(request, cohort).count()}
    return render(request, "teams/join.html", context, status=400 if form.errors else 200)


@remembers_learner
@require_http_methods(["GET", "HEAD", "POST"])
def path(request: HttpRequest, pk: int) -> HttpResponse:
    enrolment = own_enrolments(request, pk).select_related("sitting__cohort__host").first()
    grid = enrolment and Grid(enrolment.sitting.cohort, only=enrolment)
    if not enrolment or not grid or not grid.people:
        remedy = _("Your progress is still yours. To join, or to join again, open the link from your lead.")
        return error_response(request, 404, _("You are not in this cohort"), remedy)
    cohort = enrolment.sitting.cohort
    initial = {"name": enrolment.name, "shares_earlier": enrolment.shares_earlier}
    form = MemberForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        own_enrolments(request, pk).update(**{field: form.cleaned_data[field] for field in initial})
        return redirect(cohort)
    progress, own_path = Progress.of(request), Course(tuple(cohort.lessons))
    context = {
        "cohort": cohort,
        "form": form,
        "earlier": _own_answers(request, cohort).filter(created_at__lt=enrolment.created_at).count(),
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
def leave(request: HttpRequest, pk: int) -> HttpResponse:
    own_enrolments(request, pk).delete()
    return redirect("learning:record")


def _joiner(request: HttpRequest, key: UUID) -> Learner:
    """A newcomer's double click arrives twice without a cookie, so their token is drawn from their form."""
    if find_learner(request) is None:
        secret = salted_hmac(__name__, f"{request.META.get('CSRF_COOKIE')}:{key}", algorithm="sha256").digest()
        become(request, Learner.objects.get_or_create(token=urlsafe_b64encode(secret[:24]).decode())[0])
    return ensure_learner(request)


def _own_answers(request: HttpRequest, cohort: Cohort) -> QuerySet[Attempt]:
    """What the visitor has to share with this cohort."""
    own = Attempt.objects.filter(learner=own_learner(request), lesson__in=cohort.sitting.lessons, imported=False)
    return answers_among(own, Learner.objects.filter(pk=own_learner(request))).exclude(activity=Activity.WORKSHOP)
