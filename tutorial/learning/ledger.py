"""Reading a learner's whole record in one light query, for review, drills and skills."""

from typing import NamedTuple

from django.db import connection
from django.http import HttpRequest

from tutorial.people.learners import learner_token

# Written out, and the day left as text, because making model values of thousands of rows would take most of the time.
QUERY = """
    SELECT a.item, a.kind, a.correct, a.help, a.activity, a.round, SUBSTR(CAST(a.created_at AS text), 1, 10)
    FROM learning_attempt a JOIN people_learner l ON a.learner_id = COALESCE(l.joined_to_id, l.id)
    WHERE l.token = %s
    ORDER BY a.created_at, a.id
"""


class Line(NamedTuple):
    item: str
    kind: str
    correct: bool
    help: str
    activity: str
    round: int
    day: str  # ISO, in UTC


def ledger(request: HttpRequest) -> list[Line]:
    """Every attempt, oldest first. A visitor without a token costs no query."""
    token = learner_token(request)
    if not token:
        return []
    with connection.cursor() as cursor:
        cursor.execute(QUERY, [token])
        return list(map(Line._make, cursor.fetchall()))
