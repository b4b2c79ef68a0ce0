"""The home page, the course index and a lesson's overview."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from tutorial.course import Course, Lesson
from tutorial.learning.content import current_course, explains_broken_lesson, lesson_or_404, shown_problems
from tutorial.learning.fragments import Visit, once, with_csrf
from tutorial.learning.ledger import ledger
from tutorial.learning.outline import steps
from tutorial.learning.progress import Progress
from tutorial.learning.study.schedule import schedule
from tutorial.learning.views.exercises import workbench
from tutorial.people.learners import remembers_learner


@require_safe
@remembers_learner
def home(request: HttpRequest) -> HttpResponse:
    course, progress = current_course(), Progress.of(request)
    context: dict[str, object] = {"course": course, "progress": progress, "resume": progress.resume(course)}
    context["due"] = _due(request, course)
    if course.home_exercise:
        context["bench"] = with_csrf(request, workbench(course.home_exercise, progress))
    return render(request, "learning/home.html", context)


@require_safe
@remembers_learner
def lessons(request: HttpRequest) -> HttpResponse:
    course, progress = current_course(), Progress.of(request)
    context = {"course": course, "progress": progress, "resume": progress.resume(course)}
    return render(
        request, "learning/lessons.html", {**context, "due": _due(request, course), "problems": shown_problems()}
    )


@require_safe
@remembers_learner
@explains_broken_lesson
def lesson(request: HttpRequest, slug: str) -> HttpResponse:
    found = lesson_or_404(slug)
    progress = Progress.of(request, found)
    next_step = progress.next_step(found)
    return HttpResponse(_overview(found, progress.done(found), next_step.number if next_step else 0, Visit.of(request)))


@once
def _overview(lesson: Lesson, done: tuple[bool, ...], next_number: int, visit: Visit) -> str:
    next_step = steps(lesson)[next_number - 1] if next_number else None
    return visit.page("lesson", lesson=lesson, steps=steps(lesson), done=done, next_step=next_step)


def _due(request: HttpRequest, course: Course) -> int:
    return len(schedule(course, ledger(request)).due)
