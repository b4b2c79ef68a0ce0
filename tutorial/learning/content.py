"""The course as this site serves it, and how an author hears of mistakes in its files."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any

from django.conf import settings
from django.core import checks
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from tutorial.course import Course, Lesson, Problem, load_course
from tutorial.course.validation import lesson_problems
from tutorial.site.links import others_can_reach


def current_course() -> Course:
    """Cheap to call on every request; an edited lesson shows within a second."""
    return load_course(settings.LESSON_FOLDERS)


def lesson_or_404(slug: str) -> Lesson:
    lesson = current_course().lesson(slug)
    if lesson is None:
        raise Http404
    return lesson


@lru_cache(maxsize=1)
def authors_problems(course: Course) -> list[Problem]:
    """Lessons that did not load, and mistakes in a team's own. The test suite vouches for the built-in ones."""
    own = [lesson for lesson in course.lessons if not lesson.built_in]
    return [*course.skipped, *(problem for lesson in own for problem in lesson_problems(lesson, course))]


def shown_problems() -> list[Problem]:
    """A mistake's description can give an answer away, so a server with learners on it shows only what did not load."""
    course = current_course()
    return list(course.skipped) if others_can_reach() else authors_problems(course)


def explains_broken_lesson(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """An author who reloads a lesson that no longer loads is told why, in place of a 404."""

    @wraps(view)
    def wrapper(request: HttpRequest, slug: str, **others: str) -> HttpResponse:
        course = current_course()
        found = [problem for problem in course.skipped if problem.file.parent.name == slug]
        if found and request.method != "POST" and not course.lesson(slug):
            return render(request, "learning/broken.html", {"problems": found}, status=503)
        return view(request, slug, **others)

    return wrapper


def check_lessons(**_options: Any) -> list[checks.CheckMessage]:
    """Warnings, because an error would stop every command, `migrate` included."""
    return [
        checks.Warning(found.problem, hint=found.remedy, obj=str(found.file), id="learning.W001")
        for found in authors_problems(current_course())
    ]
