"""A member's way through their cohort's lessons."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Q

from tutorial.course import Course, Lesson
from tutorial.learning.content import current_course
from tutorial.learning.history import Entry, history
from tutorial.learning.models import NEVER_SHARED, Kind, Share
from tutorial.learning.outline import LabStep, Step
from tutorial.learning.progress import SELF_PACED, Progress
from tutorial.learning.record.memberships import Membership, memberships
from tutorial.people.learners import owner_of


@dataclass(frozen=True)
class Path:
    """It leads through whatever the lead has yet to see, even if the learner has done it in private."""

    cohort: object  # from an app above this one
    course: Course  # only the cohort's lessons
    progress: Progress
    withholds: bool
    requires_labs: bool

    @property
    def finished(self) -> list[Lesson]:
        return [lesson for lesson in self._read_through if not self._labs_left(lesson)]

    @property
    def resume(self) -> Step | None:
        labs = (step for lesson in self._read_through for step in self._labs_left(lesson))
        return next(labs, None) or self.progress.resume(self.course)

    @property
    def _read_through(self) -> list[Lesson]:
        return [lesson for lesson in self.course.lessons if all(self.progress.done(lesson))]

    def _labs_left(self, lesson: Lesson) -> list[LabStep]:
        return [step for step, passed in self.progress.labs(lesson) if self.requires_labs and not passed]


def paths_of(token: str | None, entries: Sequence[Entry] | None = None) -> list[Path]:
    """The latest cohort first. A page that has read the learner's whole history passes it as `entries`."""
    everywhere = memberships(owner_of(token), current_course()) if token else []
    joined = [each for each in everywhere if each.owner and each.enrolment.group.lessons]
    if not joined:
        return []
    if entries is None:
        entries = history(token, Q(activity__in=SELF_PACED))
    shares = Share.objects.filter(enrolment__in=[each.enrolment for each in joined], attempt__activity__in=SELF_PACED)
    shared = set(shares.values_list("enrolment", "attempt"))

    def path(membership: Membership) -> Path:
        enrolment = membership.enrolment
        work = [entry for entry in entries if entry.activity in SELF_PACED and entry.lesson in enrolment.group.lessons]
        if not enrolment.shares_labs:
            work = [entry for entry in work if entry.kind != Kind.LAB]
        counted = [entry for entry in work if entry.kind in NEVER_SHARED or (enrolment.pk, entry.pk) in shared]
        course, progress = Course(tuple(membership.lessons)), Progress(token, counted)
        return Path(membership.owner, course, progress, len(counted) < len(work), enrolment.group.requires_labs)

    return list(map(path, joined))
