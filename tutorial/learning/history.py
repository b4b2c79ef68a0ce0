"""Reading a learner's self-paced attempts: the one query behind a lesson page."""

import json
from typing import NamedTuple

from django.db import connection

# Written out because the ORM takes longer to build this query than the rest of a page takes to serve.
# A repaired request can be long, and no page shows it.
QUERY = """
    SELECT a.lesson, a.item, a.activity, a.round, a.correct, a.help, a.content_hash, CAST(a.shown AS text),
           CASE WHEN a.kind = 'exercise' THEN 'null' ELSE CAST(a.answer AS text) END
    FROM learning_attempt a JOIN people_learner l ON a.learner_id = COALESCE(l.joined_to_id, l.id)
    WHERE l.token = %s AND a.activity IN ('lesson', 'quiz') {}
    ORDER BY a.created_at, a.id
"""


class Entry(NamedTuple):
    """An attempt, in a form that a cache can use as a key."""

    lesson: str
    item: str
    activity: str
    round: int
    correct: bool
    help: str
    content_hash: str
    shown_json: str
    answer_json: str

    @property
    def seed(self) -> int:
        return int(json.loads(self.shown_json).get("seed", 0))

    @property
    def answer(self) -> object:
        return json.loads(self.answer_json)


def history(token: str | None, lesson: str | None = None) -> list[Entry]:
    """Attempts in lessons and their quizzes, oldest first. A visitor without a token costs no query."""
    if not token:
        return []
    with connection.cursor() as cursor:
        if lesson:
            cursor.execute(QUERY.format("AND a.lesson = %s"), [token, lesson])
        else:
            cursor.execute(QUERY.format(""), [token])
        return list(map(Entry._make, cursor.fetchall()))
