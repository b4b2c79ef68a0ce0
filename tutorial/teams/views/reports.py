"""What a lead reads: the grid, the results by question, a person and an attempt."""

from collections.abc import Mapping

from django.contrib.auth.models import User
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from tutorial.course import Lab, Skill
from tutorial.learning.consent import visible_attempts
from tutorial.learning.content import current_course
from tutorial.learning.history import Entry
from tutorial.learning.models import Enrolment
from tutorial.learning.skills import skill_of
from tutorial.people.hosts import host_required
from tutorial.people.names import plain_name
from tutorial.teams import words
from tutorial.teams.access import invitation, own_cohort
from tutorial.teams.cells import first_attempts
from tutorial.teams.grid import Grid
from tutorial.teams.models import Cohort
from tutorial.teams.replay import replay
from tutorial.teams.results import most_missed, results

PEOPLE_TO_A_PAGE = 50
QUESTIONS_TO_A_PAGE = 15


@host_required
@require_safe
def grid(request: HttpRequest, host: User, pk: int) -> HttpResponse:
    cohort = own_cohort(host, pk)
    whole = Grid(cohort)
    # `show` is a status, or a skill that people need help with.
    show, name = request.GET.get("show", ""), request.GET.get("name", "").strip()
    skill = next((skill for skill in whole.skills if skill.id == show), None)
    people = whole.needing_help(skill) if skill else whole.with_status(show) if show else whole.people
    if sought := plain_name(name):
        people = [person for person in people if sought in plain_name(person.name)]
    page = Paginator(people, PEOPLE_TO_A_PAGE).get_page(request.GET.get("page"))
    context = {"grid": whole, "page": page, "chosen": {"show": show, "name": name}, **invitation(request, cohort)}
    return _report(request, "grid", cohort, context)


@host_required
@require_safe
def questions(request: HttpRequest, host: User, pk: int) -> HttpResponse:
    cohort = own_cohort(host, pk)
    lesson = next((slug for slug in cohort.group.lessons if slug == request.GET.get("lesson")), "")
    whole = Grid(cohort)
    items = most_missed(whole, lesson)
    alone = [item for item in items if item.id == request.GET.get("item")]  # with every name, however many
    page = Paginator(alone or items, QUESTIONS_TO_A_PAGE).get_page(request.GET.get("page"))
    named = {person.enrolment.learner_id: (person.enrolment.pk, person.name) for person in whole.people}
    context = {"page": page, "results": results(cohort, page, named), "chosen": {"lesson": lesson}, "members": named}
    return _report(request, "questions", cohort, context | {"is_alone": bool(alone)})


@host_required
@require_safe
def person(request: HttpRequest, host: User, pk: int, member: int) -> HttpResponse:
    """A person's skills or, with `?attempt=`, one of their attempts among the others at its skill."""
    cohort = own_cohort(host, pk)
    enrolment = get_object_or_404(cohort.group.enrolments, pk=member)
    own, attempts = Grid(cohort, only=enrolment), _by_skill(cohort, enrolment)
    if not own.people:  # they left this instant
        raise Http404
    first = {attempt.pk for listed in attempts.values() for attempt in first_attempts(listed)}
    context = {"grid": own, "person": own.people[0], "attempts": attempts, "first": first}
    if "attempt" not in request.GET:
        return _report(request, "person", cohort, context)
    for skill, listed in attempts.items():
        for attempt in (attempt for attempt in listed if str(attempt.pk) == request.GET["attempt"]):
            whole = get_object_or_404(visible_attempts(cohort.group), pk=attempt.pk)
            context |= {"skill": skill, "attempt": attempt, "made_at": whole.created_at, "replay": replay(whole)}
            return _report(request, "attempt", cohort, context)
    raise Http404


def _by_skill(cohort: Cohort, enrolment: Enrolment) -> dict[Skill | Lab | None, list[Entry]]:
    """A lab has a list of its own. Attempts at items that the course no longer has come under `None`."""
    course = current_course()
    attempts: dict[Skill | Lab | None, list[Entry]] = {}
    for attempt in cohort.answers(Q(learner=enrolment.learner_id)).get(enrolment.learner_id, []):
        attempts.setdefault(course.labs.get(attempt.item) or skill_of(course, attempt.item), []).append(attempt)
    return attempts


def _report(request: HttpRequest, name: str, cohort: Cohort, context: Mapping[str, object]) -> HttpResponse:
    return render(
        request, f"teams/{name}.html", {"cohort": cohort, "words": words, "course": current_course(), **context}
    )
