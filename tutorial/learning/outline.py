"""A lesson's pages as steps: what there is to do on each. Its labs follow them, and are no part of finishing it."""

from dataclasses import dataclass
from typing import Literal

from tutorial.course import Item, Lab, Lesson, Page, Part, Text
from tutorial.course.parts import CardsPart, items_in
from tutorial.site.jinja import url
from tutorial.site.language import language, per_language

Task = Literal["read", "answer", "quiz", "exercise"]


@dataclass(frozen=True)
class Step:
    lesson: Lesson
    number: int
    title: Text
    url: str

    @property
    def next(self) -> "Step | None":
        return next(iter(_route(self.lesson)[self.number :]), None)

    @property
    def following(self) -> str:
        """The address of the next page or lab, or of the lesson's overview, which says how it went."""
        return self.next.url if self.next else f"{url('learning:lesson', self.lesson.slug)}?end"

    @property
    def previous(self) -> str:
        earlier = _route(self.lesson)[: self.number - 1]
        return earlier[-1].url if earlier else url("learning:lesson", self.lesson.slug)


@dataclass(frozen=True)
class LabStep(Step):
    lab: Lab

    @property
    def id(self) -> str:
        return self.lab.id


@dataclass(frozen=True)
class LessonStep(Step):
    page: Page
    task: Task
    parts: tuple[Part, ...]  # in the active language
    items: tuple[Item, ...]

    @property
    def id(self) -> str:
        """What the record calls this page once it is read. No item's id holds a slash."""
        return f"{self.page.lesson}/{self.page.slug}"


@per_language
def steps(lesson: Lesson) -> tuple[LessonStep, ...]:
    return tuple(_step(lesson, number, page) for number, page in enumerate(lesson.pages, 1))


@per_language
def lab_steps(lesson: Lesson) -> tuple[LabStep, ...]:
    return tuple(
        LabStep(lesson, number, lab.title, url("learning:lab", lesson.slug, lab.name), lab)
        for number, lab in enumerate(lesson.labs, len(lesson.pages) + 1)
    )


def required_steps(lesson: Lesson) -> list[LessonStep]:
    return [step for step in steps(lesson) if not step.page.optional]


def step_of(lesson: Lesson, item: Item) -> LessonStep | None:
    return next((step for step in steps(lesson) if item in step.items), None)


def items_of(part: Part) -> tuple[Item, ...]:
    return part.cards if isinstance(part, CardsPart) else items_in(part)


def _route(lesson: Lesson) -> tuple[Step, ...]:
    return (*steps(lesson), *lab_steps(lesson))


def _step(lesson: Lesson, number: int, page: Page) -> LessonStep:
    parts = page.parts(language())
    items = tuple(item for part in parts for item in items_of(part))
    kinds = {part.kind for part in parts}
    task: Task = "quiz" if "quiz" in kinds else "exercise" if "exercise" in kinds else "answer" if items else "read"
    return LessonStep(
        lesson, number, page.title, url("learning:page", page.lesson, page.slug), page, task, parts, items
    )
