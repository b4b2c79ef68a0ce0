"""Who holds a seat, and how they voted on the present question. A whole room asks within a second."""

from collections import defaultdict
from functools import lru_cache

from django.db.models import Q

from tutorial.course import Question
from tutorial.learning.history import read
from tutorial.learning.models import Attempt
from tutorial.people.learners import owner_of
from tutorial.people.models import Learner
from tutorial.workshops.states import RoomState

Ballot = tuple[tuple[int, str], ...]  # each round in which someone voted, with their answer as JSON


def seated_learner(state: RoomState, token: str | None) -> Learner | None:
    seated = Learner.objects.filter(enrolments__group=state.room.group_id)
    # Only the token of a record that was joined to another needs the second, slower query.
    return next(iter(seated.filter(token=token or "") or seated.filter(pk=owner_of(token))), None)


def own_ballot(state: RoomState, learner: Learner) -> Ballot:
    return _ballots(state, Q(learner=learner)).get(learner.pk, ())


def polled_ballot(state: RoomState, token: str | None, *, afresh: bool) -> Ballot | None:
    """As it stood when the room reached its version, unless it is wanted `afresh`. None without a seat."""
    learners, ballots = _on_arrival(state, state.room.version)
    learner = learners.get(token or "")
    if learner and not afresh:
        return ballots.get(learner.pk, ())
    learner = learner or seated_learner(state, token)
    return own_ballot(state, learner) if learner else None


@lru_cache(maxsize=16)
def _on_arrival(state: RoomState, _version: int) -> tuple[dict[str, Learner], dict[int, Ballot]]:
    seated = Learner.objects.filter(enrolments__group=state.room.group_id)
    return {learner.token: learner for learner in seated}, _ballots(state, Q())


def _ballots(state: RoomState, whose: Q) -> dict[int, Ballot]:
    answers: dict[int, dict[int, str]] = defaultdict(dict)
    if isinstance(question := state.content, Question):
        named = {"lesson": question.lesson, "item": question.id, "content_hash": question.content_hash}
        for vote in read(Attempt.objects.filter(whose, group=state.room.group_id, **named)):
            answers[vote.learner_id].setdefault(vote.round, vote.answer_json)
    return {learner: tuple(sorted(own.items())) for learner, own in answers.items()}
