"""Turn 0.1.0's dates and flag into shares, as far as the stored rows prove an agreement.

That release did not note when two records were joined, or when a cohort gained a lesson. What is in doubt stays
private, and the member's path page offers to share it.
"""

import uuid
from typing import Any

from django.db import migrations
from django.db.models import Q


def was_made_by(attempt: Any, token: str) -> bool:
    """Whether this is the key that 0.1.0 gave such an attempt on the record with this token."""
    occasions = {
        "lesson": ["", "help"],
        "review": [f"{attempt.created_at:%Y-%m-%d}"],
        "drill": ["predict", "find"],
    }.get(attempt.activity, [""])
    # Joining two records renumbered the takes of a quiz, upwards.
    rounds = range(attempt.round, 0, -1) if attempt.activity == "quiz" else [attempt.round]
    named = (token, attempt.lesson, attempt.item, attempt.content_hash, attempt.activity, None)
    slots = ((*named, round, occasion) for round in rounds for occasion in occasions)
    return any(uuid.uuid5(uuid.NAMESPACE_OID, repr(slot)) == attempt.key for slot in slots)


def agreed(enrolment: Any, records: list[Any], attempts: list[Any]) -> list[Any]:
    """`records` are the learner's and those joined to it, and `attempts` all that a cohort could ever be shown."""
    # If two records existed when the person joined the cohort, nothing tells which of them did.
    members = [record for record in records if record.created_at <= enrolment.created_at]
    if len(members) != 1:
        return []
    own = [attempt for attempt in attempts if was_made_by(attempt, members[0].token)]
    earlier = [attempt for attempt in own if attempt.created_at < enrolment.created_at]
    later = [attempt for attempt in own if attempt.created_at >= enrolment.created_at]
    # The box appeared only if there were earlier answers in the cohort's lessons. So if one lesson has them all, the
    # box counted that lesson. Joining records copied the flag, and the box skipped an unfinished assessment.
    is_certain = len(records) == 1 and own == attempts and len({attempt.lesson for attempt in earlier}) == 1
    if enrolment.shares_earlier and is_certain:
        return [*(attempt for attempt in earlier if attempt.activity != "assessment"), *later]
    return later


def store_shares(apps: Any, _editor: Any) -> None:
    attempts, enrolments, shares = (apps.get_model("learning", name) for name in ("Attempt", "Enrolment", "Share"))
    learners = apps.get_model("people", "Learner")
    answers = attempts.objects.filter(imported=False).exclude(kind__in=("card", "page")).exclude(activity="workshop")
    columns = "pk", "key", "lesson", "item", "content_hash", "activity", "round", "created_at"
    for enrolment in enrolments.objects.exclude(sitting__lessons=[]).select_related("sitting").order_by("pk"):
        records = list(learners.objects.filter(Q(pk=enrolment.learner_id) | Q(joined_to=enrolment.learner_id)))
        own = list(answers.filter(learner=enrolment.learner_id).order_by("pk").values_list(*columns, named=True))
        shares.objects.bulk_create(
            shares(enrolment=enrolment, attempt_id=attempt.pk, is_earlier=attempt.created_at < enrolment.created_at)
            for attempt in agreed(enrolment, records, own)
            if attempt.lesson in enrolment.sitting.lessons
        )


class Migration(migrations.Migration):
    dependencies = [("learning", "0002_share"), ("people", "0001_initial")]

    operations = [migrations.RunPython(store_shares, migrations.RunPython.noop)]
