"""Everything that can be wrong with a lesson that loads. Each check yields problems with a file and a remedy."""

from tutorial.course import check_conversations, check_outcomes, check_words
from tutorial.course.loading import Folders, read_course
from tutorial.course.model import Course, Lesson, Problem

_CHECKS = (
    check_words.translations,
    check_conversations.translations,
    check_words.links,
    check_words.placement,
    check_words.shape,
    check_outcomes.rule_ids,
    check_outcomes.claims,
    check_outcomes.walkthroughs,
    check_outcomes.questions,
    check_outcomes.exercises,
)


def problems(folders: Folders = ()) -> list[Problem]:
    """Check the built-in lessons and those of `folders`."""
    course = read_course(folders)
    return [*course.skipped, *(problem for lesson in course.lessons for problem in lesson_problems(lesson, course))]


def lesson_problems(lesson: Lesson, course: Course) -> list[Problem]:
    return list(dict.fromkeys(problem for check in _CHECKS for problem in check(lesson, course)))
