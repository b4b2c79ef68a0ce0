"""Takes of the assessment, rebuilt from the record. A start row opens one, and a finish row says what it covered."""

import zlib
from dataclasses import dataclass, field
from datetime import datetime
from math import ceil

from django.http import HttpRequest

from tutorial.course import Course, Exercise, Item
from tutorial.learning.attempts import Answer, record
from tutorial.learning.history import Entry
from tutorial.learning.models import FINISH, START, Activity, Attempt, Kind
from tutorial.people.learners import learner_token, own_learner
from tutorial.people.models import Learner

PASS_SHARE = 0.8


def paper(course: Course) -> list[Item]:
    """Every question, then every repair."""
    return sorted(course.assessment, key=lambda item: isinstance(item, Exercise))


@dataclass
class Take:
    id: int
    number: int
    answers: dict[str, Attempt] = field(default_factory=dict)
    covered: list[str] = field(default_factory=list)  # fixed at the finish, so that later edits change no result
    finished_at: datetime | None = None
    imported: bool = False

    @property
    def right(self) -> set[str]:
        return {item for item in self.covered if item in self.answers and self.answers[item].correct}

    @property
    def score(self) -> int:
        return len(self.right)

    @property
    def pass_mark(self) -> int:
        return pass_mark(len(self.covered))

    @property
    def passed(self) -> bool:
        return self.score >= max(self.pass_mark, 1)


def pass_mark(count: int) -> int:
    return ceil(round(count * PASS_SHARE, 6))


def takes_of(request: HttpRequest) -> list[Take]:
    """Oldest first."""
    if not learner_token(request):
        return []
    takes: dict[int, Take] = {}
    attempts = Attempt.objects.filter(learner=own_learner(request), activity=Activity.ASSESSMENT)
    for attempt in attempts.order_by("created_at", "pk"):
        take = takes.setdefault(attempt.round, Take(attempt.round, len(takes) + 1))
        if take.finished_at:
            continue
        take.imported |= attempt.imported
        if attempt.item == FINISH:
            take.finished_at, take.covered = attempt.created_at, attempt.shown.get("options", [])
        elif attempt.item != START:
            take.answers.setdefault(attempt.item, attempt)
    return list(takes.values())


def open_take(takes: list[Take]) -> Take | None:
    return next((take for take in reversed(takes) if not take.finished_at), None)


def start(learner: Learner, earlier: int) -> None:
    # The id is the same for a double submit, and differs between learners, so takes stay apart when records are joined.
    id = zlib.crc32(f"{learner.token} {earlier}".encode()) % 10**9
    record(learner, Answer("", START, "", Kind.PAGE, correct=True), activity=Activity.ASSESSMENT, round=id)


def finish(learner: Learner, take: Take, course: Course) -> None:
    covered = {"options": [item.id for item in paper(course)]}
    closing = Answer("", FINISH, "", Kind.PAGE, correct=True, shown=covered)
    record(learner, closing, activity=Activity.ASSESSMENT, round=take.id)


def without_open_takes(entries: list[Entry]) -> list[Entry]:
    """What may be shown to the learner: marks of an assessment stay hidden until it is finished."""
    finished = {entry.round for entry in entries if entry.item == FINISH}
    return [entry for entry in entries if entry.activity != Activity.ASSESSMENT or entry.round in finished]
