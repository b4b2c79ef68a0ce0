"""The private work that a page offers to share with a cohort."""

from collections import Counter
from typing import NamedTuple

from tutorial.course import Lesson
from tutorial.learning.consent import shareable
from tutorial.learning.history import Entry, read
from tutorial.learning.models import Kind
from tutorial.learning.skills import is_evidence
from tutorial.people.models import Learner
from tutorial.teams.models import Cohort


class Offer(NamedTuple):
    attempts: list[int]
    lessons: list[tuple[Lesson, int, int, int]]  # each with its answers, passes of labs, and opened hints and solutions


def offer(learner: Learner | None, cohort: Cohort) -> Offer:
    """Only in lessons that the course has today, since the page could not name the others."""
    if not learner:
        return Offer([], [])
    private = shareable(learner, cohort.group).filter(lesson__in=[lesson.slug for lesson in cohort.lessons])
    attempts = read(private)
    counts = Counter((attempt.lesson, _sort_of(attempt)) for attempt in attempts)
    lessons = [
        (lesson, counts[lesson.slug, "answer"], counts[lesson.slug, "lab"], counts[lesson.slug, "help"])
        for lesson in cohort.lessons
    ]
    return Offer([attempt.pk for attempt in attempts], [line for line in lessons if any(line[1:])])


def _sort_of(attempt: Entry) -> str:
    return "help" if not is_evidence(attempt) else "lab" if attempt.kind == Kind.LAB else "answer"
