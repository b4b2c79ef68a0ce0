"""What the placement test suggests. Its answers count towards no page, skill or review: `history` leaves them out."""

from collections.abc import Sequence
from dataclasses import dataclass

from tutorial.course import Course, Lesson, Question
from tutorial.course.placement import placement_questions
from tutorial.learning.history import Entry


@dataclass(frozen=True)
class Placing:
    """One lesson's part of the test."""

    lesson: Lesson
    marks: tuple[bool, ...]
    open: tuple[Question, ...]

    @property
    def may_skip(self) -> bool:
        return not self.open and all(self.marks)


def placings(course: Course, answers: Sequence[Entry]) -> list[Placing]:
    """The first answers stand, even to questions that the test has since lost, so an edit never reopens it."""
    found = []
    for lesson in course.lessons:
        if asked := [question for question in placement_questions(course) if question.lesson == lesson.slug]:
            first: dict[str, bool] = {}
            for entry in answers:
                if entry.lesson == lesson.slug and len(first) < len(asked):
                    first.setdefault(entry.item, bool(entry.correct))
            left = [question for question in asked if question.id not in first][: len(asked) - len(first)]
            found.append(Placing(lesson, tuple(first.values()), tuple(left)))
    return found
