"""Writing to the record. Every answer in the product goes through `record`."""

import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field

from tutorial.learning.models import Activity, Attempt, Help, Kind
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


def record(
    learner: Learner,
    answer: Answer,
    *,
    activity: Activity = Activity.LESSON,
    round: int = 1,
    sitting_id: int | None = None,
    occasion: str = "",
) -> Attempt:
    """Store an answer and return the attempt that counts, which is the earlier one if this is a repeat.

    A learner answers an item once per activity, sitting, round and `occasion`. Without a sitting the attempt is
    self-paced, and counts in every sitting that covers its lesson: see `Sitting.visible_attempts`.
    """
    # The token makes keys differ between learners, so that joining two records loses nothing.
    slot = (learner.token, answer.lesson, answer.item, answer.content_hash, activity.value, sitting_id, round, occasion)
    attempt, _ = Attempt.objects.get_or_create(
        learner=learner,
        key=uuid.uuid5(uuid.NAMESPACE_OID, repr(slot)),
        defaults={
            "lesson": answer.lesson,
            "item": answer.item,
            "kind": answer.kind,
            "activity": activity,
            "content_hash": answer.content_hash,
            "shown": answer.shown,
            "answer": answer.given,
            "correct": answer.correct,
            "help": answer.help,
            "sitting_id": sitting_id,
            "round": round,
        },
    )
    return attempt
