"""What a host may see. Every report of a cohort or a room starts from `visible_attempts`.

Nothing is worked out from dates or from who is a member now. A cohort sees an attempt because a `Share` says so, and
a room because the attempt names it.
"""

from collections.abc import Collection

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet, TextField, Value
from django.db.models.functions import Concat

from tutorial.learning.models import (
    FINISH,
    NEVER_SHARED,
    Activity,
    Attempt,
    Enrolment,
    Kind,
    LearnerGroup,
    Share,
    Start,
)
from tutorial.people.models import Learner


def visible_attempts(group: LearnerGroup) -> QuerySet[Attempt]:
    """All that the host may see. A cohort's reports read it through `Cohort.answers`, which retells it."""
    if not group.lessons:
        return Attempt.objects.filter(group=group, learner__enrolments__group=group)
    shared = Attempt.objects.filter(shares__enrolment__group=group, lesson__in=group.lessons)
    return _settled(shared, Learner.objects.filter(enrolments__group=group))


def shareable(learner: Learner, group: LearnerGroup) -> QuerySet[Attempt]:
    """The learner's work in a cohort's lessons that is private, and that they may choose to share."""
    own = learner.attempts.filter(lesson__in=group.lessons, imported=False)
    answers = own.exclude(kind__in=NEVER_SHARED).exclude(activity=Activity.WORKSHOP)
    if group.start != Start.PLACEMENT:
        answers = answers.exclude(activity=Activity.PLACEMENT)
    if learner.enrolments.filter(group=group, shares_labs=False).exists():
        answers = answers.exclude(kind=Kind.LAB)
    shared = Share.objects.filter(enrolment__learner=learner, enrolment__group=group)
    return _settled(answers.exclude(pk__in=shared.values("attempt")), [learner])


def withheld_from(enrolments: QuerySet[Enrolment]) -> Q:
    """The condition that one of these cohorts has an attempt's lesson, and may not see the attempt. Empty for none."""
    withheld = Q()
    terms = enrolments.values_list("pk", "group__lessons", "shares_labs", "group__start")
    for enrolment, lessons, shares_labs, start in terms:
        if lessons:
            unseen = NEVER_SHARED if shares_labs else (*NEVER_SHARED, Kind.LAB)  # doing these again would show nothing
            shares = Share.objects.filter(enrolment=enrolment, attempt=OuterRef("pk"))
            covered = Q() if start == Start.PLACEMENT else ~Q(activity=Activity.PLACEMENT)
            withheld |= Q(~Exists(shares), ~Q(kind__in=unseen), covered, lesson__in=lessons)
    return withheld


@transaction.atomic
def share_earlier(enrolment: Enrolment, agreed: Collection[int]) -> None:
    """Share the attempts that a page offered, and none that has become shareable since it was drawn."""
    offered = set(shareable(enrolment.learner, enrolment.group).values_list("pk", flat=True))
    shares = [Share(enrolment=enrolment, attempt_id=pk, is_earlier=True) for pk in offered.intersection(agreed)]
    Share.objects.bulk_create(shares, ignore_conflicts=True)


def _settled(attempts: QuerySet[Attempt], learners: QuerySet[Learner] | list[Learner]) -> QuerySet[Attempt]:
    """An assessment's marks wait until it is over."""
    # One list of finished takes: PostgreSQL prices a lookup per row so high that it stops to compile the query.
    take = Concat("learner", Value(" "), "round", output_field=TextField())
    finished = Attempt.objects.filter(learner__in=learners, lesson="", item=FINISH).values_list(take)
    return attempts.alias(take=take).filter(~Q(activity=Activity.ASSESSMENT) | Q(take__in=finished))
