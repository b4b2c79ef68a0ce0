"""Who holds a seat, and how they voted on the present question."""

from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from tutorial.course import Question
from tutorial.learning.history import read
from tutorial.learning.models import Attempt
from tutorial.people.learners import owner_of
from tutorial.people.models import Learner
from tutorial.workshops.states import RoomState


class Ballot(NamedTuple):
    learner: Learner
    answers: dict[int, str]  # JSON, by round


def own_ballot(state: RoomState, token: str | None) -> Ballot | None:
    """None if the token holds no seat."""
    for learner in Learner.objects.filter(pk=owner_of(token), enrolments__group=state.room.group_id):
        return Ballot(learner, _answers(state, learner=learner)[learner.pk])
    return None


def ballot_on_arrival(state: RoomState, token: str | None) -> Ballot | None:
    """As it stood when the room reached its version. The whole room asks within a second, and shares one reading."""
    return _every_ballot(state, state.room.version).get(token or "") or own_ballot(state, token)


@lru_cache(maxsize=16)
def _every_ballot(state: RoomState, _version: int) -> dict[str, Ballot]:
    answers, seated = _answers(state), Learner.objects.filter(enrolments__group=state.room.group_id)
    return {learner.token: Ballot(learner, answers[learner.pk]) for learner in seated}


def _answers(state: RoomState, **whose: Learner) -> dict[int, dict[int, str]]:
    answers: dict[int, dict[int, str]] = defaultdict(dict)
    if isinstance(question := state.content, Question):
        named = {"lesson": question.lesson, "item": question.id, "content_hash": question.content_hash}
        for vote in read(Attempt.objects.filter(group=state.room.group_id, **named, **whose)):
            answers[vote.learner_id].setdefault(vote.round, vote.answer_json)
    return answers
