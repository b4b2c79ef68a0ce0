"""The questions of the placement test, chosen by rule so that a new lesson is covered at once."""

from functools import lru_cache
from itertools import chain, zip_longest
from math import factorial, prod

from tutorial.course.model import Course, Lesson
from tutorial.course.questions import Question

LENGTH = 10


@lru_cache(maxsize=2)
def placement_questions(course: Course) -> tuple[Question, ...]:
    """One from every built-in lesson, then a second from the earliest ones until there are `LENGTH`."""
    ranked = [_candidates(lesson) for lesson in course.lessons if lesson.built_in]
    in_turn = [question for question in chain.from_iterable(zip_longest(*ranked)) if question]
    chosen = in_turn[: max(LENGTH, len(ranked))]
    return tuple(question for own in ranked for question in own if question in chosen)


def _candidates(lesson: Lesson) -> list[Question]:
    """The checks on its required pages come first, since quizzes avoid them and the assessment never asks them.

    Of those, the best has the most possible answers, which makes it the hardest to guess.
    """

    def rank(question: Question) -> tuple[bool, bool, int]:
        page = lesson.placed.get(question)
        return page is None or page.optional, question in lesson.first_quiz, -_possible_answers(question)

    return sorted(lesson.questions, key=rank)


def _possible_answers(question: Question) -> int:
    shown = question.present(0)
    return factorial(len(shown.ids)) if shown.kind == "order" else prod(len(group.choices) for group in shown.groups)
