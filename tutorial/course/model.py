"""The course, its lessons and their pages."""

import random
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tutorial.course import duration
from tutorial.course.exercises import Exercise
from tutorial.course.items import Card, FramingPair, Item, Skill, Use, Walkthrough
from tutorial.course.labs import Lab
from tutorial.course.parts import Part, RecipePart, Source, items_in
from tutorial.course.questions import Question
from tutorial.course.scenario import Scenario
from tutorial.course.text import Text, in_language

QUIZ_LENGTH = 5


@dataclass(frozen=True)
class Problem:
    """A mistake in a lesson's files."""

    file: Path
    problem: str
    remedy: str

    def __str__(self) -> str:
        return f"{self.file}: {self.problem} {self.remedy}"


@dataclass(frozen=True, eq=False)
class Page:
    slug: str
    lesson: str
    title: Text
    versions: Mapping[str, tuple[Part, ...]]
    rules: tuple[str, ...] = ()  # ids of the rules that this page teaches
    optional: bool = False  # a rare case, which a reader may skip

    def parts(self, lang: str) -> tuple[Part, ...]:
        return in_language(self.versions, lang)

    @property
    def items(self) -> tuple[Item, ...]:
        """What it asks the learner to answer."""
        return tuple(item for part in self.parts("en") for item in items_in(part))


@dataclass(frozen=True, kw_only=True, eq=False)
class Lesson:
    slug: str
    number: int  # its place in the course, from 1
    folder: Path
    built_in: bool
    languages: tuple[str, ...]
    title: Text
    summary: Text
    stated_minutes: int | None  # an author's own figure
    objectives: tuple[Text, ...]
    takeaways: tuple[Text, ...]
    sources: tuple[Source, ...]
    skills: tuple[Skill, ...]
    pages: tuple[Page, ...]
    scenarios: Mapping[str, Scenario]
    walkthroughs: tuple[Walkthrough, ...]
    items: tuple[Item, ...]  # all of them, whatever their `use`
    labs: tuple[Lab, ...]  # apart from the items and the pages, so that a lesson can be finished without them
    first_quiz: tuple[Question, ...]
    files: Mapping[str, Path]  # where each table is written, such as "question.split-call"
    recipes: tuple[RecipePart, ...] = ()

    @cached_property
    def minutes(self) -> int:
        """Without the optional pages and the labs."""
        required = (part for page in self.pages if not page.optional for part in page.parts("en"))
        return duration.minutes(required) if self.stated_minutes is None else self.stated_minutes

    @cached_property
    def lab_minutes(self) -> int:
        return duration.minutes(self.labs)

    @cached_property
    def placed(self) -> Mapping[Item, Page]:
        """The items that a page asks, each with that page."""
        return {item: page for page in self.pages for item in page.items}

    @cached_property
    def cards(self) -> tuple[Card, ...]:
        return tuple(item for item in self.items if isinstance(item, Card))

    @cached_property
    def framing(self) -> tuple[FramingPair, ...]:
        return tuple(item for item in self.items if isinstance(item, FramingPair))

    @cached_property
    def questions(self) -> tuple[Question, ...]:
        """The quiz bank."""
        return tuple(item for item in self.items if isinstance(item, Question) and item.use == "lesson")

    @cached_property
    def exercises(self) -> tuple[Exercise, ...]:
        return tuple(item for item in self.items if isinstance(item, Exercise) and item.use == "lesson")

    def page(self, slug: str) -> Page | None:
        return next((page for page in self.pages if page.slug == slug), None)

    def page_practising(self, skill: Skill) -> Page:
        """The first page with something to answer on `skill`: where to send a learner who missed it."""
        for page in self.pages:
            if any(item.skill is skill for item in page.items):
                return page
        return self.pages[0]

    def quiz(self, seed: int | str, *, first: bool = False, seen: Sequence[str] = ()) -> tuple[Question, ...]:
        """`seen` holds the ids of what was answered, oldest first.

        Unseen questions come first, led by those that no page asks. Then come those that were seen longest ago.
        """
        if first and self.first_quiz:
            return self._first_quiz_without(seen)
        bank = random.Random(f"{self.slug}:{seed}").sample(self.questions, len(self.questions))
        last_seen = {id: moment for moment, id in enumerate(seen, 1)}

        def last_resort(question: Question) -> tuple[int, bool, bool]:
            page = self.placed.get(question)
            return last_seen.get(question.id, 0), page is not None, page is not None and page.optional

        return tuple(sorted(bank, key=last_resort)[:QUIZ_LENGTH])

    def _first_quiz_without(self, seen: Collection[str]) -> tuple[Question, ...]:
        """A seen question gives its place to one that no page asks, of the same skill if there is one."""
        spare = [each for each in self.questions if each not in self.placed and each not in self.first_quiz]
        quiz = list(self.first_quiz)
        for place, question in enumerate(self.first_quiz):
            if question.id in seen and spare:
                quiz[place] = next((each for each in spare if each.skill is question.skill), spare[0])
                spare.remove(quiz[place])
        return tuple(quiz)


@dataclass(frozen=True, eq=False)
class Course:
    lessons: tuple[Lesson, ...]
    skipped: tuple[Problem, ...] = ()  # why a folder could not be loaded

    @cached_property
    def items(self) -> Mapping[str, Item]:
        return {item.id: item for lesson in self.lessons for item in lesson.items}

    @cached_property
    def labs(self) -> Mapping[str, Lab]:
        return {lab.id: lab for lesson in self.lessons for lab in lesson.labs}

    @cached_property
    def skills(self) -> Mapping[str, Skill]:
        return {skill.id: skill for lesson in self.lessons for skill in lesson.skills}

    @property
    def assessment(self) -> tuple[Item, ...]:
        """The questions and exercises of a first take, which no lesson shows."""
        return self._used_for("assessment")

    @property
    def home_exercise(self) -> Exercise | None:
        return next((item for item in self._used_for("home") if isinstance(item, Exercise)), None)

    def lesson(self, slug: str) -> Lesson | None:
        return next((lesson for lesson in self.lessons if lesson.slug == slug), None)

    def page_teaching(self, rule: str) -> Page | None:
        """The first page that teaches a rule, for a finding to link to."""
        return next((page for lesson in self.lessons for page in lesson.pages if rule in page.rules), None)

    def _used_for(self, use: Use) -> tuple[Item, ...]:
        return tuple(item for item in self.items.values() if item.use == use)
