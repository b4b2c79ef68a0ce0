"""How far a learner has come, read from the record. Attempts at items that no longer exist are ignored."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from django.db.models import Q
from django.http import HttpRequest

from tutorial.course import Course, Item, Lesson
from tutorial.learning.history import Entry, history
from tutorial.learning.models import Activity, Kind
from tutorial.learning.outline import LabStep, LessonStep, lab_steps, required_steps, steps
from tutorial.learning.quiz import Take, pass_mark, rebuild_take
from tutorial.learning.skills import is_evidence
from tutorial.people.learners import learner_token

SELF_PACED = (Activity.LESSON.value, Activity.QUIZ.value)


class Progress:
    def __init__(self, token: str | None, entries: Sequence[Entry]) -> None:
        self.token = token
        self.entries = [entry for entry in entries if entry.activity in SELF_PACED]  # oldest first
        in_pages = [entry for entry in self.entries if entry.activity == Activity.LESSON]
        self.at_exercises = [entry for entry in entries if entry.kind == Kind.EXERCISE]  # later tries included
        self.at_labs = [entry for entry in entries if entry.kind == Kind.LAB]
        self._in_rooms = [entry for entry in entries if entry.activity == Activity.WORKSHOP and is_evidence(entry)]
        self._answers = [*self._in_rooms, *in_pages]  # a room's answer stands until the page has one
        self.latest = {entry.item: entry for entry in self._answers}
        self.solved = {entry.item for entry in self._answers if entry.correct}

    @classmethod
    def of(cls, request: HttpRequest, lesson: Lesson) -> "Progress":
        token = learner_token(request)
        on_pages = Q(activity__in=(*SELF_PACED, Activity.WORKSHOP)) | Q(kind__in=(Kind.EXERCISE, Kind.LAB))
        return cls(token, history(token, on_pages, Q(lesson=lesson.slug)))

    def answer_to(self, item: Item) -> Entry | None:
        """The last answer given on the item's page or in a room, unless it is withheld or the item has changed."""
        entry = self._on_show.get(item.id)
        return entry if entry and entry.content_hash == item.content_hash else None

    def answers_to(self, items: Sequence[Item]) -> list[Entry | None]:
        return [self.answer_to(item) for item in items]

    def answered_in_rooms(self, lesson: Lesson) -> int:
        return len({entry.item for entry in self._in_rooms if entry.lesson == lesson.slug})

    def next_occasion(self, item: Item) -> str:
        """Tells a new attempt on the item's page from the earlier ones, and is the same for a double submit."""
        return f"after {sum(entry.item == item.id for entry in self.entries)}"

    def take(self, lesson: Lesson, wanted: int | None) -> Take:
        # Private work and a room's answers are left out: the questions would tell a cohort's host of them.
        checked = [entry for entry in self.entries if entry.activity == Activity.LESSON and not entry.withheld]
        return rebuild_take(lesson, self._in_quiz(lesson), checked, str(self.token), wanted)

    def is_done(self, step: LessonStep | LabStep) -> bool:
        if isinstance(step, LabStep):
            return step.id in self.solved
        if step.task == "quiz":
            return self.best_score(step.lesson) >= pass_mark(len(step.lesson.questions))
        if step.task == "read":
            return step.id in self.latest
        needed = self.solved if step.task == "exercise" else self.latest
        return all(item.id in needed for item in step.items)

    def done(self, lesson: Lesson) -> tuple[bool, ...]:
        """One value for each page that is needed to finish the lesson."""
        return self.each_done(required_steps(lesson))

    def each_done(self, route: Sequence[LessonStep | LabStep]) -> tuple[bool, ...]:
        return tuple(map(self.is_done, route))

    def labs(self, lesson: Lesson) -> list[tuple[LabStep, bool]]:
        """Each with whether it is passed."""
        return [(step, self.is_done(step)) for step in lab_steps(lesson)]

    def best_score(self, lesson: Lesson) -> int:
        takes = defaultdict(set)
        for entry in self._in_quiz(lesson):
            if entry.correct:
                takes[entry.round].add(entry.item)
        return max(map(len, takes.values()), default=0)

    def next_step(self, lesson: Lesson) -> LessonStep | None:
        """The first unfinished page from where the learner last worked, or else from the start."""
        last = self._last_step([lesson])
        left_at = last.number if last else 0
        unfinished = [step for step in required_steps(lesson) if not self.is_done(step)]
        return min(unfinished, key=lambda step: step.number < left_at, default=None)

    def resume(self, course: Course) -> LessonStep | None:
        """Where "continue" leads: nowhere before the first answer, or after the last."""
        if not self.entries:
            return None
        last = self._last_step(course.lessons)
        left_at = last.lesson.number if last else 0
        onward = sorted(course.lessons, key=lambda lesson: lesson.number < left_at)
        return next(filter(None, map(self.next_step, onward)), None)

    @cached_property
    def _on_show(self) -> dict[str, Entry]:
        return {entry.item: entry for entry in self._answers if not entry.withheld}

    def _last_step(self, lessons: Sequence[Lesson]) -> LessonStep | None:
        """The page of the latest attempt that has one: the home page's example and removed items have none."""
        by_slug = {lesson.slug: lesson for lesson in lessons}
        for entry in reversed(self.entries):
            lesson = by_slug.get(entry.lesson)
            if lesson and (step := next((step for step in steps(lesson) if _belongs(entry, step)), None)):
                return step
        return None

    def _in_quiz(self, lesson: Lesson) -> list[Entry]:
        return [entry for entry in self.entries if entry.lesson == lesson.slug and entry.activity == Activity.QUIZ]


def _belongs(entry: Entry, step: LessonStep) -> bool:
    if entry.activity == Activity.QUIZ:
        return step.task == "quiz"
    return entry.item == step.id or any(item.id == entry.item for item in step.items)
