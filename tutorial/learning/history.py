"""Reading attempts. Pages, review, reports and rooms all get them from `read`, as `Entry` rows."""

import json
from typing import Any, NamedTuple

from django.db.models import Case, Q, QuerySet, TextField, Value, When
from django.db.models.functions import Cast

from tutorial.learning.consent import withheld_from
from tutorial.learning.models import Activity, Attempt, Enrolment, Kind
from tutorial.people.learners import owner_of


class Entry(NamedTuple):
    """An attempt as a light row. A report reads 200,000, so JSON and times stay text until they are asked for."""

    pk: int
    learner_id: int
    lesson: str
    item: str
    kind: str
    activity: str
    round: int
    correct: bool
    help: str
    content_hash: str
    time: str  # in UTC, beginning like "2027-01-02 09:30:00"
    shown_json: str
    answer_json: str  # null for an exercise or a lab: it can be long, so it is read from its `Attempt`
    withheld: bool = False  # from a cohort that has its lesson, so the work is there to be done again

    @property
    def day(self) -> str:
        return self.time[:10]

    @property
    def seed(self) -> int:
        return int(json.loads(self.shown_json).get("seed", 0))

    @property
    def options(self) -> list[str]:
        return list(json.loads(self.shown_json).get("options", []))

    @property
    def answer(self) -> Any:
        return json.loads(self.answer_json)


_AS_TEXT = {
    "time": Cast("created_at", TextField()),
    "shown_json": Cast("shown", TextField()),
    "answer_json": Case(
        When(kind__in=(Kind.EXERCISE, Kind.LAB), then=Value("null")),
        default=Cast("answer", TextField()),
        output_field=TextField(),
    ),
}


def read(attempts: QuerySet[Attempt], withheld: Q | None = None) -> list[Entry]:
    """Oldest first. What a host is to see must come from `consent.visible_attempts`."""
    columns: list[Any] = [_AS_TEXT.get(name, name) for name in Entry._fields if name != "withheld"]
    if withheld:
        columns.append(withheld)
    rows = attempts.order_by("created_at", "pk").values_list(*columns)
    return [Entry(*row) for row in rows]


def history(token: str | None, *only: Q) -> list[Entry]:
    """A learner's own attempts, but for the placement test, which is too short to count towards anything."""
    return _own(token, ~Q(activity=Activity.PLACEMENT), *only)


def placement_answers(token: str | None) -> list[Entry]:
    return _own(token, Q(activity=Activity.PLACEMENT))


def _own(token: str | None, *only: Q) -> list[Entry]:
    """A visitor without a token costs no query."""
    if not token:
        return []
    learner = owner_of(token)
    enrolments = Enrolment.objects.filter(learner=learner)
    return read(Attempt.objects.filter(*only, learner=learner), withheld_from(enrolments))
