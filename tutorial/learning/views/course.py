"""The home page, the course index and a lesson's overview."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from tutorial.course.placement import placement_questions
from tutorial.learning.content import current_course, explains_broken_lesson, lesson_or_404, shown_problems
from tutorial.learning.exercises import opening
from tutorial.learning.history import history
from tutorial.learning.outline import steps
from tutorial.learning.paths import paths_of
from tutorial.learning.progress import Progress
from tutorial.learning.short_path import ShortProgress
from tutorial.learning.study.schedule import schedule
from tutorial.learning.tries import Try
from tutorial.people.learners import learner_token, remembers_learner


@require_safe
@remembers_learner
def home(request: HttpRequest) -> HttpResponse:
    context = _course_context(request)
    if exercise := context["course"].home_exercise:
        this_try = Try.on_page(request, context["progress"], exercise)
        context |= {"exercise": exercise, "opening": opening(exercise), "this_try": this_try}
    return render(request, "learning/home.html", context)


@require_safe
@remembers_learner
def lessons(request: HttpRequest) -> HttpResponse:
    return render(request, "learning/lessons.html", _course_context(request) | {"problems": shown_problems()})


@require_safe
@remembers_learner
@explains_broken_lesson
def lesson(request: HttpRequest, slug: str) -> HttpResponse:
    found = lesson_or_404(slug)
    progress = Progress.of(request, found)
    context = {
        "lesson": found,
        "steps": steps(found),
        "progress": progress,
        "done": progress.done(found),
        "labs": progress.labs(found),
        "next_step": progress.next_step(found),
        "at_end": "end" in request.GET,
        "following": next(iter(current_course().lessons[found.number :]), None),
        "paths": paths_of(progress.token),
    }
    return render(request, "learning/lesson.html", context)


def _course_context(request: HttpRequest) -> dict[str, Any]:
    course, token = current_course(), learner_token(request)
    entries = history(token)
    progress, due = Progress(token, entries), len(schedule(course, entries).due)
    resume, paths = progress.resume(course), paths_of(token, entries)
    ways_in = {"short": ShortProgress.of(course, progress), "placement_length": len(placement_questions(course))}
    return {"course": course, "progress": progress, "resume": resume, "due": due, "paths": paths, **ways_in}
