"""Walks a lesson for its words and scenarios, with the table in which each is written."""

from collections.abc import Container, Iterator
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from typing import TypeVar

from tutorial.course.exercises import Exercise
from tutorial.course.items import Card, FramingPair, Item, Skill, Walkthrough
from tutorial.course.labs import Lab
from tutorial.course.model import Lesson, Problem
from tutorial.course.scenario import Scenario

T = TypeVar("T")

_TABLES = {Card: "card", FramingPair: "framing", Walkthrough: "walkthrough", Exercise: "exercise", Lab: "lab"}


@dataclass(frozen=True)
class Place:
    file: Path
    table: str

    def problem(self, problem: str, remedy: str) -> Problem:
        return Problem(self.file, f"{self.table}: {problem}", remedy)


def place(lesson: Lesson, table: str) -> Place:
    return Place(lesson.files.get(table, lesson.folder / "lesson.toml"), table)


def place_of(lesson: Lesson, thing: Item | Walkthrough) -> Place:
    return place(lesson, f"{_TABLES.get(type(thing), 'question')}.{thing.id.rpartition('.')[2]}")


def pages_file(lesson: Lesson, lang: str) -> Path:
    return lesson.folder / f"pages.{lang}.md"


def every(kind: type[T], lesson: Lesson, named: Container[Scenario] | None = None) -> Iterator[tuple[Place, T]]:
    """Each value of `kind` in the lesson's TOML, once. `named` limits the table `scenario` to these."""
    scenarios = {name: each for name, each in lesson.scenarios.items() if named is None or each in named}
    things: tuple[Item | Walkthrough, ...] = (*lesson.items, *lesson.labs, *lesson.walkthroughs)
    holders: list[tuple[Place, object]] = [
        *((place(lesson, key), getattr(lesson, key)) for key in ("title", "summary", "objectives", "takeaways")),
        (place(lesson, "sources"), lesson.sources),
        (place(lesson, "skills"), tuple(skill.title for skill in lesson.skills)),
        *((place(lesson, f"scenario.{name}"), scenario) for name, scenario in scenarios.items()),
        *((place_of(lesson, thing), thing) for thing in things),
    ]
    found: dict[T, Place] = {}
    for where, holder in holders:
        for value in _within(kind, holder):
            found.setdefault(value, where)
    return ((where, value) for value, where in found.items())


def _within(kind: type[T], holder: object) -> Iterator[T]:
    if isinstance(holder, kind):
        yield holder
    elif isinstance(holder, tuple):
        for value in holder:
            yield from _within(kind, value)
    elif is_dataclass(holder) and not isinstance(holder, Scenario | Skill):
        yield from _within(kind, tuple(getattr(holder, field.name) for field in fields(holder)))
