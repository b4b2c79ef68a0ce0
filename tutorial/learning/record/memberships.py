"""The cohorts and rooms that a learner is in: who can see what."""

from dataclasses import dataclass

from django.db.models import OneToOneRel, Subquery

from tutorial.course import Course, Lesson
from tutorial.learning.models import Enrolment, LearnerGroup
from tutorial.people.models import Learner


@dataclass(frozen=True)
class Membership:
    enrolment: Enrolment
    owner: object  # the cohort or the room
    lessons: list[Lesson]


def memberships(learner: Learner | Subquery, course: Course) -> list[Membership]:
    """Cohorts and rooms belong to apps above this one, so they are found by their link to the group."""
    owners = [link.name for link in LearnerGroup._meta.related_objects if isinstance(link, OneToOneRel)]
    enrolments = Enrolment.objects.filter(learner=learner).order_by("-pk")
    return [
        Membership(
            enrolment,
            next((owner for name in owners if (owner := getattr(enrolment.group, name, None))), None),
            [lesson for lesson in course.lessons if lesson.slug in enrolment.group.lessons],
        )
        for enrolment in enrolments.select_related("group", *(f"group__{name}" for name in owners))
    ]
