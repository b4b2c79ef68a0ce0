"""Part of a record, told as if it were the whole, so that it gives away nothing of the rest."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from tutorial.learning.history import Entry
from tutorial.learning.models import Activity, Help

# Plain strings, because a report compares them for each of a cohort's answers.
LESSON, QUIZ, REVIEW, UNAIDED = Activity.LESSON.value, Activity.QUIZ.value, Activity.REVIEW.value, Help.UNAIDED.value


def retell(rows: Iterable[Entry]) -> Iterator[Entry]:
    """One person's attempts, oldest first, with whatever refers to an attempt that is not among them put right.

    A repair counts as helped only by the hints here that belong to its try, and the takes of a quiz are numbered
    from 1. A review without the miss or the hint that led to it is left out.
    """
    levels: dict[str, str] = {}  # of help, by exercise
    later_levels: dict[str, str] = {}  # the same for a try after the first
    missed: set[str] = set()
    takes: dict[str, dict[int, int]] = defaultdict(dict)
    for row in rows:
        if not row.correct and row.help != UNAIDED:  # a hint or the solution was opened
            opened = later_levels if row.activity == REVIEW else levels
            if opened.get(row.item) != Help.SHOWN:
                opened[row.item] = row.help
        elif row.activity == LESSON:
            if row.help != (level := levels.get(row.item, UNAIDED)):
                row = row._replace(help=level)
        elif row.activity == QUIZ:
            numbers = takes[row.lesson]
            if row.round != (number := numbers.setdefault(row.round, len(numbers) + 1)):
                row = row._replace(round=number)
        elif row.activity == REVIEW:
            if row.item not in missed:
                continue
            if row.help != (level := later_levels.pop(row.item, UNAIDED)):
                row = row._replace(help=level)
        if not row.correct:
            missed.add(row.item)
        yield row
