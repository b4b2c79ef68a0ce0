"""The learner's own page, and everything that they can do with their record."""

from datetime import timedelta

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from tutorial.course.drills import variations
from tutorial.learning.assessment.takes import without_open_takes
from tutorial.learning.content import current_course
from tutorial.learning.forms import ImportForm, LeaveForm, ReplaceLinkForm, stale
from tutorial.learning.history import history
from tutorial.learning.labs.work import telling_attempts
from tutorial.learning.models import Attempt, Enrolment
from tutorial.learning.record import archive, joining
from tutorial.learning.record.memberships import memberships
from tutorial.learning.skills import is_evidence, standings
from tutorial.people import learners
from tutorial.people.learners import find_learner, own_learner, remembers_learner
from tutorial.people.throttle import Throttle, client_address
from tutorial.site.errors import error_response
from tutorial.site.forms import cleaned, whole_number
from tutorial.site.jinja import url
from tutorial.site.links import others_can_reach, qr_code, shared_url
from tutorial.site.pool import runs_apart

IMPORTS = Throttle("import", limit=60, window=timedelta(hours=1))


@require_safe
@never_cache
@remembers_learner
def own_page(request: HttpRequest) -> HttpResponse:
    return _own_page(request)


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
@remembers_learner
def link(request: HttpRequest, token: str) -> HttpResponse:
    """Only a POST changes anything, so that a chat's link preview or a stray tap joins nothing."""
    linked, present = learners.learner_with(token), find_learner(request)
    if not linked:
        remedy = _("It may be cut short or replaced, or its record deleted. Copy it again from “Your progress”.")
        return error_response(request, 404, _("This private link leads to no record"), remedy)
    if request.method == "POST":
        if present and present != linked:
            joining.join(linked, present)
        learners.become(request, linked)
        return _back("joined" if present and present != linked else "linked")
    if present == linked:
        return _back("linked")
    shared_with = [each for side in (linked, present) if side for each in memberships(side, current_course())]
    context = {"present": present, "shared_with": shared_with}
    return render(request, "learning/record/link.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
@remembers_learner
def replace_link(request: HttpRequest) -> HttpResponse:
    """The browser gets its new token one step before the old ones end, so a lost reply never locks it out."""
    learner = find_learner(request)
    if not learner or request.method != "POST":
        return redirect("learning:record")
    token = cleaned(ReplaceLinkForm(request.POST), stale)["token"]
    if not token:
        successor = learner.former_selves.create()
        learners.become(request, successor)
        return render(request, "learning/record/replace.html", {"token": successor.token})
    if token != learners.learner_token(request):
        raise stale()
    learners.keep_only(learner, token)
    return _back("replaced")


@require_safe
@never_cache
@remembers_learner
def export(request: HttpRequest) -> HttpResponse:
    learner = find_learner(request)
    if not learner:
        return redirect("learning:record")
    name = content_disposition_header(True, f"midturn-record-{timezone.now():%F}.json.gz")
    # Gzipped a second time on its way, a download may be saved with both layers.
    headers = {"Content-Disposition": name, "Content-Encoding": "identity"}
    return HttpResponse(archive.pack(learner), "application/gzip", headers=headers)


@runs_apart
@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
@remembers_learner
def import_record(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":  # after a refusal the page has this address, and its language can be switched
        return redirect("learning:record")
    if not IMPORTS.spend(client_address(request)):
        return _own_page(request, _("Too many imports have come from this network. Try again in an hour."), 429)
    form = ImportForm(files=request.FILES)
    try:
        attempts = archive.unpack(form.cleaned_data["file"].read() if form.is_valid() else b"")
    except archive.ArchiveError as error:
        return _own_page(request, str(error), 400)
    if Attempt.objects.filter(learner=own_learner(request), imported=True).count() > archive.MOST_ATTEMPTS:
        return _own_page(request, _("This record is too large to import."), 400)
    added = joining.add_imported(learners.ensure_learner(request), attempts) if attempts else 0
    return _back(f"imported&count={added}")


@require_POST
@remembers_learner
def leave(request: HttpRequest) -> HttpResponse:
    """Leave a cohort. A room's answers belong to an event that has happened, and go only with the record."""
    group = cleaned(LeaveForm(request.POST), stale)["group"]
    Enrolment.objects.filter(learner=own_learner(request), group=group).exclude(group__lessons=[]).delete()
    return _back("left")


@require_http_methods(["GET", "HEAD", "POST"])
@remembers_learner
def delete(request: HttpRequest) -> HttpResponse:
    learner = find_learner(request)
    if request.method != "POST":
        return render(request, "learning/record/delete.html") if learner else redirect("learning:record")
    if learner:
        learner.delete()
    return learners.forget(request, _back("deleted"))


def _back(done: str) -> HttpResponse:
    return redirect(f"{url('learning:record')}?done={done}")


def _own_page(request: HttpRequest, refusal: str = "", status: int = 200) -> HttpResponse:
    course, learner = current_course(), find_learner(request)
    entries = without_open_takes(history(learners.learner_token(request)))
    address = shared_url(request, url("learning:link", learner.token)) if learner else ""
    context = {
        "course": course,
        "standings": standings(course, entries),
        "labs": telling_attempts(entries),
        "drilled": {variation.skill for variation in variations().values()},
        "answers": sum(map(is_evidence, entries)),
        "memberships": memberships(learner, course) if learner else [],
        "link": address,
        "qr": qr_code(address) if learner else "",
        "reachable": others_can_reach(),
        "done": request.GET.get("done"),
        "count": whole_number(request.GET.get("count")) or 0,
        "refusal": refusal,
    }
    return render(request, "learning/record/own.html", context, status=status)
