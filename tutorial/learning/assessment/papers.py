"""Which items a take of the assessment asks."""

from collections import Counter
from collections.abc import Sequence

from tutorial.course import Course, Exercise, Item, Lesson, Question
from tutorial.learning.history import Entry
from tutorial.learning.models import FINISH, Activity


def first_paper(course: Course) -> list[Item]:
    """Every question, then every repair."""
    return sorted(course.assessment, key=lambda item: isinstance(item, Exercise))


def next_paper(course: Course, entries: Sequence[Entry]) -> list[Item]:
    """As many items from each lesson as a first take has: those that earlier takes asked least.

    Repairs may also be those held back for a retake, and questions may come from the part of a quiz bank that no page
    asks, where one that the learner has never answered goes first. Work that is withheld from a cohort sways nothing,
    because the choice of items would give it away.
    """
    private = {entry.round for entry in entries if entry.withheld and entry.activity == Activity.ASSESSMENT}
    closings = (entry for entry in entries if entry.item == FINISH and entry.round not in private)
    asked = Counter(item for closing in closings for item in closing.options)
    answered = {entry.item for entry in entries if not entry.withheld}
    first = first_paper(course)

    def draw(lesson: Lesson, kind: type[Item], spare: list[Item]) -> list[Item]:
        own = [item for item in first if isinstance(item, kind) and item.lesson == lesson.slug]
        pool = sorted([*own, *spare], key=lambda item: (asked[item.id], item not in own, item.id in answered))
        return pool[: len(own)]

    questions: list[Item] = []
    repairs: list[Item] = []
    for lesson in course.lessons:
        questions += draw(lesson, Question, [each for each in lesson.questions if each not in lesson.placed])
        repairs += draw(lesson, Exercise, [each for each in lesson.items if each.use == "retake"])
    return [*questions, *repairs]


def can_be_asked(item: Item | None) -> bool:
    return isinstance(item, Question) or (isinstance(item, Exercise) and item.is_for_assessment)
