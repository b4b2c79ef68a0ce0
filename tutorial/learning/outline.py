"""A lesson's pages as steps: what there is to do on each."""

from dataclasses import dataclass
from typing import Literal

from django.utils.translation import get_language

from tutorial.course import Item, Lesson, Page, Part
from tutorial.course.parts import CardsPart, items_in
from tutorial.learning.content import current_course
from tutorial.learning.fragments import once
from tutorial.site.jinja import url

Task = Literal["read", "answer", "quiz", "exercise"]


@dataclass(frozen=True)
class LessonStep:
    number: int
    page: Page
    url: str
    task: Task
    parts: tuple[Part, ...]  # in the active language
    items: tuple[Item, ...]

    @property
    def id(self) -> str:
        """What the record calls this page once it is read. No item's id holds a slash."""
        return f"{self.page.lesson}/{self.page.slug}"


@once
def steps(lesson: Lesson) -> tuple[LessonStep, ...]:
    return tuple(_step(number, page) for number, page in enumerate(lesson.pages, 1))


def following(lesson: Lesson, step: LessonStep) -> str:
    """The address of the next page, or of the next lesson, or of the course."""
    if later := steps(lesson)[step.number :]:
        return later[0].url
    lessons = current_course().lessons[lesson.number :]
    return url("learning:lesson", lessons[0].slug) if lessons else url("learning:lessons")


def items_of(part: Part) -> tuple[Item, ...]:
    return part.cards if isinstance(part, CardsPart) else items_in(part)


def _step(number: int, page: Page) -> LessonStep:
    parts = page.parts(get_language() or "en")
    items = tuple(item for part in parts for item in items_of(part))
    kinds = {part.kind for part in parts}
    task: Task = "quiz" if "quiz" in kinds else "exercise" if "exercise" in kinds else "answer" if items else "read"
    return LessonStep(number, page, url("learning:page", page.lesson, page.slug), task, parts, items)
