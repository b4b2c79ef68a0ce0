"""Who may reach a cohort, and by which address. Someone else's looks like one that does not exist."""

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.urls import reverse

from tutorial.learning.models import Enrolment
from tutorial.people.learners import own_learner
from tutorial.site.links import others_can_reach, shared_url
from tutorial.teams.models import Cohort


def cohorts_of(host: User) -> QuerySet[Cohort]:
    return Cohort.objects.filter(host=host).select_related("group")


def own_cohort(host: User, pk: int) -> Cohort:
    return get_object_or_404(cohorts_of(host), pk=pk)


def own_enrolments(request: HttpRequest, pk: int) -> QuerySet[Enrolment]:
    """The visitor's place in this cohort, if they have one."""
    return Enrolment.objects.filter(learner=own_learner(request), group__cohort__id=pk)


def invitation(request: HttpRequest, cohort: Cohort) -> dict[str, object]:
    """The link to send. It names no language, so that it opens in each reader's own."""
    _language, slash, path = reverse("teams:join", args=[cohort.code])[1:].partition("/")
    return {"link": shared_url(request, slash + path), "reachable": others_can_reach()}
