"""The course as this site serves it, and the system check on its files."""

from pathlib import Path
from typing import Any

from django.conf import settings
from django.core import checks
from django.http import Http404

from tutorial.course import Course, Lesson, Page, load_course, problems


def _folders() -> tuple[Path, ...]:
    return tuple(settings.LESSON_FOLDERS)


def current_course() -> Course:
    """Cheap to call on every request; an edited lesson shows within a second."""
    return load_course(_folders())


def lesson_or_404(slug: str) -> Lesson:
    lesson = current_course().lesson(slug)
    if lesson is None:
        raise Http404
    return lesson


def page_or_404(lesson: Lesson, slug: str) -> Page:
    page = lesson.page(slug)
    if page is None:
        raise Http404
    return page


def check_lessons(**_options: Any) -> list[checks.CheckMessage]:
    return [
        checks.Error(found.problem, hint=found.remedy, obj=str(found.file), id="learning.E001")
        for found in problems(_folders())
    ]
