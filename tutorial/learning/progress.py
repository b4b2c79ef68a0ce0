"""How far a learner has come, read from the record. Attempts at items that no longer exist are ignored."""

import json
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Max, QuerySet

from tutorial.course import Course, Item, Lesson
from tutorial.course.model import QUIZ_LENGTH
from tutorial.learning.models import Activity, Attempt
from tutorial.learning.outline import Step, steps

MISSES_ALLOWED = 1  # in a quiz that is passed


class Fact(NamedTuple):
    """An attempt without its answer."""

    lesson: str
    item: str
    activity: str
    round: int
    correct: bool
    help: str


class Given(NamedTuple):
    """A stored answer, in a form that a cache can use as a key."""

    seed: int
    answer_json: str
    correct: bool

    @property
    def answer(self) -> object:
        return json.loads(self.answer_json)

    @classmethod
    def of(cls, attempt: Attempt) -> "Given":
        return cls(attempt.shown.get("seed", 0), json.dumps(attempt.answer), attempt.correct)


def attempts_of(token: str) -> QuerySet[Attempt]:
    return Attempt.objects.filter(learner__token=token)


def latest_answers(token: str, lesson: str, items: Collection[Item]) -> dict[str, Given]:
    """The last answer in the lesson's pages to each item, unless the item has changed since."""
    versions = {item.id: item.content_hash for item in items}
    attempts = attempts_of(token).filter(lesson=lesson, item__in=versions, activity=Activity.LESSON)
    return {
        attempt.item: Given.of(attempt)
        for attempt in attempts.order_by("created_at")
        if attempt.content_hash == versions[attempt.item]
    }


@dataclass(frozen=True)
class Place:
    lesson: Lesson
    step: Step


class Progress:
    """One query for a learner, none for a visitor."""

    def __init__(self, facts: Sequence[Fact] = ()) -> None:
        self.facts = facts  # oldest first
        self.tried = {fact.item for fact in facts if fact.activity == Activity.LESSON}
        self.solved = {fact.item for fact in facts if fact.activity == Activity.LESSON and fact.correct}

    @classmethod
    def load(cls, token: str | None, lesson: Lesson | None = None) -> "Progress":
        if not token:
            return cls()
        attempts = attempts_of(token).filter(activity__in=[Activity.LESSON, Activity.QUIZ])
        if lesson:
            attempts = attempts.filter(lesson=lesson.slug)
        rows = attempts.values_list(*Fact._fields).annotate(last=Max("created_at")).order_by("last")
        return cls([Fact._make(row[:-1]) for row in rows])

    def is_done(self, lesson: Lesson, step: Step) -> bool:
        if step.task == "quiz":
            return self.best_score(lesson) >= max(min(QUIZ_LENGTH, len(lesson.questions)) - MISSES_ALLOWED, 1)
        if step.task == "read":
            return step.id in self.tried
        needed = self.solved if step.task == "exercise" else self.tried
        return all(item.id in needed for item in step.items)

    def done(self, lesson: Lesson) -> tuple[bool, ...]:
        return tuple(self.is_done(lesson, step) for step in steps(lesson))

    def best_score(self, lesson: Lesson) -> int:
        takes = defaultdict(set)
        for fact in self.facts:
            if fact.activity == Activity.QUIZ and fact.correct and fact.lesson == lesson.slug:
                takes[fact.round].add(fact.item)
        return max(map(len, takes.values()), default=0)

    def next_step(self, lesson: Lesson) -> Step | None:
        """The first unfinished page from where the learner last worked, or else from the start."""
        last = next((fact for fact in reversed(self.facts) if fact.lesson == lesson.slug), None)
        left_at = next((step.number for step in steps(lesson) if last and _belongs(last, step)), 0)
        unfinished = [step for step in steps(lesson) if not self.is_done(lesson, step)]
        return min(unfinished, key=lambda step: step.number < left_at, default=None)

    def resume(self, course: Course) -> Place | None:
        """Where "continue" leads: nowhere before the first answer, or after the last."""
        if not self.facts:
            return None
        latest = course.lesson(self.facts[-1].lesson)
        for lesson in sorted(course.lessons, key=lambda lesson: bool(latest and lesson.number < latest.number)):
            if step := self.next_step(lesson):
                return Place(lesson, step)
        return None


def _belongs(fact: Fact, step: Step) -> bool:
    if fact.activity == Activity.QUIZ:
        return step.task == "quiz"
    return fact.item == step.id or any(item.id == fact.item for item in step.items)
