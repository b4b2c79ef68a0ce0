"""The 15-minute path, as lessons/short-path.toml names it."""

from dataclasses import dataclass
from functools import cache, lru_cache

import msgspec

from tutorial.course import duration
from tutorial.course.files import read_toml
from tutorial.course.labs import Lab
from tutorial.course.loading import BUILT_IN
from tutorial.course.model import Course, Lesson, Page
from tutorial.course.parts import ProsePart
from tutorial.course.text import Text


class Plan(msgspec.Struct, forbid_unknown_fields=True):
    lesson: str
    pages: list[str]
    lab: str
    last: dict[str, dict[str, str]]


@dataclass(frozen=True, eq=False)
class ShortPath:
    lesson: Lesson
    pages: tuple[Page, ...]
    labs: tuple[Lab, ...]
    last: Page  # where learners check a request of their own

    @property
    def minutes(self) -> int:
        parts = (part for page in (*self.pages, self.last) for part in page.parts("en"))
        return duration.minutes([*parts, *self.labs], own_requests=1)


@cache
def plan() -> Plan:
    return msgspec.convert(read_toml(BUILT_IN / "short-path.toml"), Plan)


def short_path(course: Course) -> ShortPath | None:
    """None while its lesson does not load."""
    lesson = course.lesson(plan().lesson)
    return path_through(lesson) if lesson else None


@lru_cache(maxsize=2)
def path_through(lesson: Lesson) -> ShortPath:
    named = plan()
    prose = (ProsePart(Text(named.last["text"])),)
    last = Page("own-request", lesson.slug, Text(named.last["title"]), dict.fromkeys(named.last["text"], prose))
    pages = tuple(filter(None, map(lesson.page, named.pages)))
    return ShortPath(lesson, pages, tuple(lab for lab in lesson.labs if lab.name == named.lab), last)
