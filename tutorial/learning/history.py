"""Reading a learner's self-paced attempts: the one query behind a lesson page."""

import json
from typing import NamedTuple

from django.db import connection

# Written out because the ORM takes longer to build this query than the rest of a page takes to serve.
# A repaired request can be long, and no page shows it.
# The last column is `withheld`, as lookups because PostgreSQL takes longer to plan the joins than to run the query.
# REPLACE looks for the quoted slug in the list of lessons: the two databases have no JSON operator in common.
QUERY = """
    SELECT a.lesson, a.item, a.activity, a.round, a.correct, a.help, a.content_hash, CAST(a.shown AS text),
           CASE WHEN a.kind = 'exercise' THEN 'null' ELSE CAST(a.answer AS text) END,
           a.kind NOT IN ('card', 'page') AND EXISTS (
               SELECT 1 FROM learning_enrolment e WHERE e.learner_id = a.learner_id {} AND CASE
                   WHEN EXISTS (SELECT 1 FROM learning_share WHERE enrolment_id = e.id AND attempt_id = a.id) THEN false
                   ELSE (SELECT REPLACE(CAST(lessons AS text), '"' || a.lesson || '"', '') <> CAST(lessons AS text)
                         FROM learning_sitting WHERE id = e.sitting_id)
               END
           )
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
    withheld: bool  # from a cohort that has its lesson, so the work is there to be done again

    @property
    def seed(self) -> int:
        return int(json.loads(self.shown_json).get("seed", 0))

    @property
    def answer(self) -> object:
        return json.loads(self.answer_json)


def history(token: str | None, lesson: str | None = None, *, group: int | None = None) -> list[Entry]:
    """Attempts in lessons and their quizzes, oldest first. A visitor without a token costs no query.

    Given a `group`, only what that cohort lacks counts as withheld.
    """
    if not token:
        return []
    query = QUERY.format("AND e.sitting_id = %s" if group else "", "AND a.lesson = %s" if lesson else "")
    with connection.cursor() as cursor:
        cursor.execute(query, [value for value in (group, token, lesson) if value])
        return list(map(Entry._make, cursor.fetchall()))
