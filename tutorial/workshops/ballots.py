"""Who holds a seat, and how they voted on the present question.

Read whenever a phone redraws or answers, and in SQL because the ORM would cost more than the rest of the request.
"""

from functools import lru_cache
from typing import NamedTuple

from django.db import connection

from tutorial.course import Question
from tutorial.workshops.states import RoomState

# The `+` keeps the planner off the group's index, which would scan the whole room for each seat.
QUERY = """
    SELECT holder.token, owner.id, owner.token, a.round, CAST(a.answer AS text)
    FROM people_learner holder
    JOIN people_learner owner ON owner.id = {}
    JOIN learning_enrolment e ON e.learner_id = owner.id AND e.sitting_id = %s
    LEFT JOIN learning_attempt a ON a.learner_id = owner.id AND a.lesson = %s AND a.item = %s
        AND +a.sitting_id = e.sitting_id AND a.content_hash = %s
    {}
    ORDER BY a.id DESC
"""
ONE_SEAT = QUERY.format("COALESCE(holder.joined_to_id, holder.id)", "WHERE holder.token = %s")
EVERY_SEAT = QUERY.format("holder.id", "")


class Ballot(NamedTuple):
    learner_id: int
    learner_token: str
    answers: dict[int, str]  # JSON, by round


def own_ballot(state: RoomState, token: str | None) -> Ballot | None:
    """None if the token holds no seat."""
    return _read(ONE_SEAT, *_subject(state), token).get(token) if token else None


def ballot_on_arrival(state: RoomState, token: str | None) -> Ballot | None:
    """As it stood when the room reached its version. The whole room asks within a second, and shares one query."""
    return _every_ballot(state.room.key, state.room.version, _subject(state)).get(token or "") or own_ballot(
        state, token
    )


@lru_cache(maxsize=16)
def _every_ballot(_key: str, _version: int, subject: tuple[int, str, str, str]) -> dict[str, Ballot]:
    return _read(EVERY_SEAT, *subject)


def _subject(state: RoomState) -> tuple[int, str, str, str]:
    question = state.content
    named = (question.lesson, question.id, question.content_hash) if isinstance(question, Question) else ("", "", "")
    return (state.room.group_id, *named)


def _read(query: str, *parameters: int | str) -> dict[str, Ballot]:
    ballots: dict[str, Ballot] = {}
    with connection.cursor() as cursor:
        cursor.execute(query, parameters)
        for token, learner_id, learner_token, round, answer in cursor.fetchall():
            answers = ballots.setdefault(token, Ballot(learner_id, learner_token, {})).answers
            if round:
                answers[round] = answer
    return ballots
