"""Takes of the assessment, rebuilt from the record. A start row opens one, and a finish row says what it covered."""

import zlib
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from itertools import chain
from math import ceil

from django.db import transaction
from django.http import HttpRequest

from tutorial.course import Course, Item
from tutorial.learning.assessment.papers import can_be_asked, first_paper, next_paper
from tutorial.learning.attempts import Answer, record
from tutorial.learning.history import Entry, history
from tutorial.learning.models import FINISH, START, Activity, Attempt, Kind
from tutorial.people.learners import learner_token, own_learner
from tutorial.people.models import Learner

PASS_SHARE = 0.8


@dataclass
class Take:
    ids: list[int]  # one for each record in which it was begun, the furthest along first
    number: int
    answers: dict[str, Attempt] = field(default_factory=dict)
    drawn: list[str] = field(default_factory=list)  # a retake's items, fixed at its start
    covered: list[str] = field(default_factory=list)  # fixed at the finish, so that later edits change no result
    finished_at: datetime | None = None
    imported: bool = False

    @property
    def id(self) -> int:
        return self.ids[0]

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


def paper(course: Course, take: Take | None = None) -> list[Item]:
    """What a take asks, without any item that the course has lost since its start."""
    drawn = [course.items[id] for id in dict.fromkeys(take.drawn if take else ()) if can_be_asked(course.items.get(id))]
    return drawn or first_paper(course)


def pass_mark(count: int) -> int:
    return ceil(round(count * PASS_SHARE, 6))


def takes_of(request: HttpRequest) -> list[Take]:
    """In the order of finishing, and then the open one. Takes that were open when records were joined go on as one."""
    if not learner_token(request):
        return []
    rows: dict[int, list[Attempt]] = defaultdict(list)
    finishes: dict[int, Attempt] = {}
    attempts = Attempt.objects.filter(learner=own_learner(request), activity=Activity.ASSESSMENT)
    for attempt in attempts.order_by("created_at", "pk"):
        if attempt.round not in finishes:
            rows[attempt.round].append(attempt)
            if attempt.item == FINISH:
                finishes[attempt.round] = attempt
    together: dict[str, list[int]] = defaultdict(list)
    for id, closing in finishes.items():
        together[str(closing.answer or id)].append(id)
    groups = [*together.values(), [id for id in rows if id not in finishes]]
    return [_take(number, {id: rows[id] for id in ids}) for number, ids in enumerate(filter(None, groups), 1)]


def _take(number: int, rows: dict[int, list[Attempt]]) -> Take:
    """Where two records answered one item, the first answer stands, unless it came from a file."""
    take = Take(sorted(rows, key=lambda id: (-len(rows[id]), id)), number)
    take.drawn = next((row.shown.get("options", []) for row in rows[take.id] if row.item == START), [])
    for attempt in sorted(chain(*rows.values()), key=lambda each: (each.imported, each.created_at, each.pk)):
        if attempt.item == START or attempt.item in take.answers:
            continue
        take.imported |= attempt.imported
        if attempt.item == FINISH:
            take.finished_at, take.covered = attempt.created_at, attempt.shown.get("options", [])
        else:
            take.answers[attempt.item] = attempt
    return take


def open_take(takes: list[Take]) -> Take | None:
    return next((take for take in reversed(takes) if not take.finished_at), None)


def start(learner: Learner, earlier: int, course: Course) -> None:
    # The id is the same for a double submit, and differs between learners, so takes stay apart when records are joined.
    id = zlib.crc32(f"{learner.token} {earlier}".encode()) % 10**9
    drawn = {"options": [item.id for item in next_paper(course, history(learner.token))]} if earlier else {}
    record(learner, Answer("", START, "", Kind.PAGE, correct=True, shown=drawn), activity=Activity.ASSESSMENT, round=id)


@transaction.atomic
def finish(learner: Learner, take: Take, course: Course) -> None:
    covered = {"options": [item.id for item in paper(course, take)]}
    # Rows with the same answer close one take.
    closing = Answer("", FINISH, "", Kind.PAGE, correct=True, given=str(take.id), shown=covered)
    for id in take.ids:
        record(learner, closing, activity=Activity.ASSESSMENT, round=id)


def without_open_takes(entries: list[Entry]) -> list[Entry]:
    """What may be shown to the learner: marks of an assessment stay hidden until it is finished."""
    finished = {entry.round for entry in entries if entry.item == FINISH}
    return [entry for entry in entries if entry.activity != Activity.ASSESSMENT or entry.round in finished]
