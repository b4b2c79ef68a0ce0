"""Writing to the record. Every answer in the product goes through `record`."""

import uuid
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import Any

from django.db import transaction

from tutorial.course import Item
from tutorial.learning.models import NEVER_SHARED, Activity, Attempt, Help, Kind, Share, Start
from tutorial.people.models import Learner


@dataclass(frozen=True)
class Answer:
    """A marked answer to one item, ready to be recorded."""

    lesson: str
    item: str
    content_hash: str
    kind: Kind
    correct: bool
    given: object = ""
    shown: Mapping[str, object] = field(default_factory=dict)
    help: Help = Help.UNAIDED

    @classmethod
    def to(cls, item: Item, kind: Kind, correct: bool, given: object, **others: Any) -> "Answer":
        return cls(item.lesson, item.id, item.content_hash, kind, correct, given, **others)


def record(
    learner: Learner,
    answer: Answer,
    *,
    activity: Activity = Activity.LESSON,
    round: int = 1,
    group_id: int | None = None,
    occasion: str = "",
) -> Attempt:
    """Store an answer and return the attempt that counts, which is the earlier one if this is a repeat.

    A learner answers an item once per activity, group, round and `occasion`. Without a group the attempt is
    self-paced, and is shared with each of the learner's cohorts that has its lesson at this moment.
    """
    # The token makes keys differ between learners, so that joining two records loses nothing.
    slot = (learner.token, answer.lesson, answer.item, answer.content_hash, activity.value, group_id, round, occasion)
    fields = {**vars(answer), "activity": activity, "group_id": group_id, "round": round}
    fields["answer"] = fields.pop("given")
    is_private = activity == Activity.WORKSHOP or answer.kind in NEVER_SHARED
    audience = [] if is_private else _covering(learner, answer, activity)
    with transaction.atomic() if audience else nullcontext():
        key = uuid.uuid5(uuid.NAMESPACE_OID, repr(slot))
        attempt, is_new = Attempt.objects.get_or_create(learner=learner, key=key, defaults=fields)
        if is_new:
            Share.objects.bulk_create(Share(enrolment_id=enrolment, attempt=attempt) for enrolment in audience)
    return attempt


def _covering(learner: Learner, answer: Answer, activity: Activity) -> list[int]:
    """The learner's enrolments in cohorts that have the answer's lesson and, for a lab, their agreement to see it."""
    enrolments = learner.enrolments.filter(shares_labs=True) if answer.kind == Kind.LAB else learner.enrolments
    if activity == Activity.PLACEMENT:  # only the terms of these cohorts name the test
        enrolments = enrolments.filter(group__start=Start.PLACEMENT)
    return [pk for pk, lessons in enrolments.values_list("pk", "group__lessons") if answer.lesson in lessons]
