"""Adding attempts to a record, from another device or from a file, without losing any."""

from collections import defaultdict
from collections.abc import Sequence

from django.db import DEFAULT_DB_ALIAS, connections, transaction
from django.db.models import Case, F, Q, When

from tutorial.learning.models import Activity, Attempt, Enrolment
from tutorial.people.models import Learner

QuizAnswer = tuple[str, int, str]  # lesson, take, question


@transaction.atomic
def join(kept: Learner, other: Learner) -> None:
    """Move everything of `other` to `kept`. The tokens of both go on working, and no host sees more than before."""
    # Locked, and read again, so that two devices opening each other's links at once cannot form a ring.
    both = (kept.pk, other.pk)
    if len(Learner.objects.select_for_update().filter(pk__in=both, joined_to=None).order_by("pk")) < 2:
        return
    # A key on both sides means that one is an imported copy. The original stays, because hosts may see it.
    kept.attempts.filter(imported=True, key__in=other.attempts.values("key")).delete()
    other.attempts.filter(key__in=kept.attempts.values("key")).delete()
    for side in (kept, other):
        # Answers from a room that this side was removed from must not come back under the other side's nickname.
        in_rooms = side.attempts.filter(group__isnull=False)
        in_rooms.exclude(group__in=side.enrolments.values("group")).update(group=None)
    shifts = _shifts(_quiz_answers(kept), _quiz_answers(other))
    moved = [When(activity=Activity.QUIZ, lesson=slug, then=F("round") + by) for slug, by in shifts.items()]
    other.attempts.update(learner=kept, round=Case(*moved, default=F("round"), output_field=Attempt.round.field))

    earliest: dict[int, Enrolment] = {}
    for enrolment in Enrolment.objects.filter(learner__in=both).order_by("pk"):
        if (first := earliest.setdefault(enrolment.group_id, enrolment)) != enrolment:
            enrolment.shares.update(enrolment=first)
            if enrolment.shares_labs:
                Enrolment.objects.filter(pk=first.pk).update(shares_labs=True)
            enrolment.delete()
    other.enrolments.update(learner=kept)
    Learner.objects.filter(Q(pk=other.pk) | Q(joined_to=other)).update(joined_to=kept)


def add_imported(learner: Learner, attempts: Sequence[Attempt]) -> int:
    """Store those that the record lacks, and return how many they were."""
    known = set(learner.attempts.values_list("key", flat=True))
    fresh = list({attempt.key: attempt for attempt in attempts if attempt.key not in known}.values())
    in_quizzes = [attempt for attempt in fresh if attempt.activity == Activity.QUIZ]
    shifts = _shifts(_quiz_answers(learner), {(each.lesson, each.round, each.item) for each in in_quizzes})
    for attempt in in_quizzes:
        attempt.round += shifts.get(attempt.lesson, 0)
    for attempt in fresh:
        attempt.learner, attempt.imported = learner, True
    _insert(fresh)
    return len(fresh)


def _insert(attempts: Sequence[Attempt]) -> None:
    """All or none. `bulk_create` would convert its values under SQLite's write lock, and hold up votes for seconds."""
    database = connections[DEFAULT_DB_ALIAS]
    fields = [field for field in Attempt._meta.concrete_fields if not field.primary_key]
    rows = [[field.get_db_prep_save(getattr(each, field.attname), database) for field in fields] for each in attempts]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    slots = ", ".join(["%s"] * len(fields))
    statement = f"INSERT INTO {Attempt._meta.db_table} ({columns}) VALUES ({slots}) ON CONFLICT DO NOTHING"
    with transaction.atomic(), database.cursor() as cursor:
        cursor.executemany(statement, rows)


def _quiz_answers(learner: Learner) -> set[QuizAnswer]:
    return set(learner.attempts.filter(activity=Activity.QUIZ).values_list("lesson", "round", "item"))


def _shifts(present: set[QuizAnswer], arriving: set[QuizAnswer]) -> dict[str, int]:
    """Where both sides took a quiz, how far to renumber the arriving takes so that no two are mixed into one."""
    last_take: dict[str, int] = defaultdict(int)
    for lesson, take, _ in present:
        last_take[lesson] = max(last_take[lesson], take)
    return {lesson: last_take[lesson] for lesson, _, _ in present & arriving}
