"""A lesson's pages as steps: what there is to do on each."""

from dataclasses import dataclass
from typing import Literal

from tutorial.course import Item, Lesson, Page, Part
from tutorial.course.parts import CardsPart, items_in
from tutorial.site.jinja import url
from tutorial.site.language import language, per_language

Task = Literal["read", "answer", "quiz", "exercise"]


@dataclass(frozen=True)
class LessonStep:
    lesson: Lesson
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

    @property
    def following(self) -> str:
        """The address of the next page, or of the lesson's overview, which says how it went."""
        if later := steps(self.lesson)[self.number :]:
            return later[0].url
        return f"{url('learning:lesson', self.lesson.slug)}?end"


@per_language
def steps(lesson: Lesson) -> tuple[LessonStep, ...]:
    return tuple(_step(lesson, number, page) for number, page in enumerate(lesson.pages, 1))


def step_of(lesson: Lesson, item: Item) -> LessonStep | None:
    return next((step for step in steps(lesson) if item in step.items), None)


def items_of(part: Part) -> tuple[Item, ...]:
    return part.cards if isinstance(part, CardsPart) else items_in(part)


def _step(lesson: Lesson, number: int, page: Page) -> LessonStep:
    parts = page.parts(language())
    items = tuple(item for part in parts for item in items_of(part))
    kinds = {part.kind for part in parts}
    task: Task = "quiz" if "quiz" in kinds else "exercise" if "exercise" in kinds else "answer" if items else "read"
    return LessonStep(lesson, number, page, url("learning:page", page.lesson, page.slug), task, parts, items)
