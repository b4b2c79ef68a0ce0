"""A lesson's pages as steps: what there is to do on each. Its labs follow them, and are no part of finishing it."""

from dataclasses import dataclass, field, replace
from typing import Literal, TypeVar

from django.http import HttpRequest

from tutorial.course import Item, Lab, Lesson, Page, Part, Text
from tutorial.course.parts import CardsPart, items_in
from tutorial.course.short_path import path_through, plan
from tutorial.site.jinja import url
from tutorial.site.language import language, per_language

Task = Literal["read", "answer", "quiz", "exercise"]
SHORT_PATH = "short-path"  # a key in a query


@dataclass(frozen=True)
class Step:
    lesson: Lesson
    number: int
    title: Text
    url: str
    on_short_path: bool = field(default=False, kw_only=True)  # then `number` and `url` are those on that path

    @property
    def route(self) -> "tuple[LessonStep | LabStep, ...]":
        """The steps that Back and Next move through."""
        return short_steps(self.lesson) if self.on_short_path else (*steps(self.lesson), *lab_steps(self.lesson))

    @property
    def overview(self) -> str:
        return url("learning:short_path") if self.on_short_path else url("learning:lesson", self.lesson.slug)

    @property
    def next(self) -> "Step | None":
        return next(iter(self.route[self.number :]), None)

    @property
    def following(self) -> str:
        """The address of the next page or lab, or of the overview, which says how it went."""
        return self.next.url if self.next else f"{self.overview}?end"

    @property
    def previous(self) -> str:
        earlier = self.route[: self.number - 1]
        return earlier[-1].url if earlier else self.overview

    def calling(self, address: str) -> str:
        """An address that this step's page calls, marked so that the reply leads along the same route."""
        return f"{address}{'&' if '?' in address else '?'}{SHORT_PATH}" if self.on_short_path else address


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


S = TypeVar("S", LessonStep, LabStep)


@per_language
def steps(lesson: Lesson) -> tuple[LessonStep, ...]:
    return tuple(_step(lesson, number, page) for number, page in enumerate(lesson.pages, 1))


@per_language
def lab_steps(lesson: Lesson) -> tuple[LabStep, ...]:
    return tuple(
        LabStep(lesson, number, lab.title, url("learning:lab", lesson.slug, lab.name), lab)
        for number, lab in enumerate(lesson.labs, len(lesson.pages) + 1)
    )


@per_language
def short_steps(lesson: Lesson) -> tuple[LessonStep | LabStep, ...]:
    """The steps of the 15-minute path. They keep the ids that they have in the lesson, and so share its record."""
    path = path_through(lesson)
    named: dict[str, LessonStep | LabStep] = {page.slug: _step(lesson, 0, page) for page in path.pages}
    named |= {step.lab.name: step for step in lab_steps(lesson) if step.lab in path.labs}
    named[path.last.slug] = _step(lesson, 0, path.last)
    return tuple(
        replace(step, number=number, url=url("learning:short_step", name), on_short_path=True)
        for number, (name, step) in enumerate(named.items(), 1)
    )


def as_reached(request: HttpRequest, step: S) -> S:
    """The same step on the 15-minute path, if its page there made this request. See `Step.calling`."""
    twins = short_steps(step.lesson) if SHORT_PATH in request.GET and step.lesson.slug == plan().lesson else ()
    return next((twin for twin in twins if isinstance(twin, type(step)) and twin.id == step.id), step)


def required_steps(lesson: Lesson) -> list[LessonStep]:
    return [step for step in steps(lesson) if not step.page.optional]


def quiz_step(lesson: Lesson) -> LessonStep | None:
    return next((step for step in steps(lesson) if step.task == "quiz"), None)


def step_of(lesson: Lesson, item: Item) -> LessonStep | None:
    return next((step for step in steps(lesson) if item in step.items), None)


def items_of(part: Part) -> tuple[Item, ...]:
    return part.cards if isinstance(part, CardsPart) else items_in(part)


def _step(lesson: Lesson, number: int, page: Page) -> LessonStep:
    parts = page.parts(language())
    items = tuple(item for part in parts for item in items_of(part))
    kinds = {part.kind for part in parts}
    task: Task = "quiz" if "quiz" in kinds else "exercise" if "exercise" in kinds else "answer" if items else "read"
    return LessonStep(
        lesson, number, page.title, url("learning:page", page.lesson, page.slug), page, task, parts, items
    )
