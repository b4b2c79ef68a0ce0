"""A finished take: a sheet to print, and each answer with its explanation."""

from collections import defaultdict

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from tutorial.course import Exercise, Question, grade
from tutorial.course.exercise_languages import as_recorded
from tutorial.learning import pictures, questions
from tutorial.learning.assessment.papers import can_be_asked
from tutorial.learning.assessment.takes import Take, takes_of
from tutorial.learning.content import current_course
from tutorial.learning.exercises import on_page
from tutorial.people.learners import remembers_learner
from tutorial.rules import facts
from tutorial.site.pool import runs_apart


@require_safe
@remembers_learner
def result(request: HttpRequest, number: int) -> HttpResponse:
    take = _finished_or_404(request, number)
    by_lesson = defaultdict(list)
    for item_id in take.covered:
        by_lesson[item_id.rpartition(".")[0]].append(item_id)
    context = {"take": take, "by_lesson": by_lesson, "course": current_course(), "checked": facts.checked()}
    return render(request, "learning/assessment/result.html", context | {"can_be_asked": can_be_asked})


@runs_apart
@require_safe
@remembers_learner
def explanation(request: HttpRequest, number: int, item: str) -> HttpResponse:
    take, found = _finished_or_404(request, number), current_course().items.get(item)
    if item not in take.covered or not isinstance(found, Question | Exercise) or not can_be_asked(found):
        raise Http404
    given = take.answers.get(item)
    # An answer to an earlier version of the item keeps its mark, but cannot be laid over the new one.
    changed = bool(given and given.content_hash != found.content_hash)
    shown = None if changed else given
    context: dict[str, object] = {"take": take, "item": found, "given": given, "changed": changed}
    if isinstance(found, Question):
        context["marked"] = questions.review(found, take.id, shown.answer if shown else found.key)
    else:
        handed_in = shown and shown.repair
        begun = as_recorded(found, shown.translation) if shown else None
        graded = grade(begun, handed_in) if begun and handed_in else None
        # Made in an earlier translation, or marked by an earlier release.
        if shown and (not begun or (graded and graded.passed != shown.correct)):
            graded, context["changed"] = None, True
        context["grade"] = graded
        context["yours"] = pictures.judged(graded.scenario, "yours", findings=True) if graded else None
        context["solution"] = pictures.judged((begun or on_page(found)).solution, "solution")
    return render(request, "learning/assessment/explanation.html", context)


def _finished_or_404(request: HttpRequest, number: int) -> Take:
    take = next((take for take in takes_of(request) if take.number == number and take.finished_at), None)
    if not take:
        raise Http404
    return take
