"""What the learner's own page shows: each skill, and who can see what."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import OneToOneRel

from tutorial.course import Course, Lesson, Skill
from tutorial.course.drills import variations
from tutorial.learning.fragments import once
from tutorial.learning.ledger import Line
from tutorial.learning.models import Enrolment, LearnerGroup
from tutorial.learning.skills import Standing, standings
from tutorial.people.models import Learner
from tutorial.site.jinja import url


@dataclass(frozen=True)
class SkillRow:
    skill: Skill
    standing: Standing
    page_url: str
    has_drills: bool


@dataclass(frozen=True)
class Membership:
    enrolment: Enrolment
    group: object  # the cohort or the room
    lessons: list[Lesson]


def skills_by_lesson(course: Course, lines: Sequence[Line]) -> dict[Lesson, list[SkillRow]]:
    reached = standings(course, lines)
    return {
        lesson: [SkillRow(skill, reached.get(skill.id, "not-yet"), *_places(course)[skill]) for skill in lesson.skills]
        for lesson in course.lessons
    }


@once
def _places(course: Course) -> dict[Skill, tuple[str, bool]]:
    drilled = {variation.skill for variation in variations().values()}
    return {
        skill: (url("learning:page", lesson.slug, lesson.page_practising(skill).slug), skill.id in drilled)
        for lesson in course.lessons
        for skill in lesson.skills
    }


def memberships(learner: Learner, course: Course) -> list[Membership]:
    """Cohorts and rooms belong to apps above this one, so they are found by their link to the group."""
    owners = [link.name for link in LearnerGroup._meta.related_objects if isinstance(link, OneToOneRel)]
    enrolments = learner.enrolments.order_by("-pk")
    return [
        Membership(
            enrolment,
            next((owner for name in owners if (owner := getattr(enrolment.group, name, None))), None),
            [lesson for lesson in course.lessons if lesson.slug in enrolment.group.lessons],
        )
        for enrolment in enrolments.select_related("group", *(f"group__{name}" for name in owners))
    ]
