"""A member's way through their cohort's lessons."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Q

from tutorial.course import Course, Lesson
from tutorial.learning.content import current_course
from tutorial.learning.history import Entry, history, placement_answers
from tutorial.learning.models import NEVER_SHARED, Activity, Kind, Share, Start
from tutorial.learning.outline import LabStep, LessonStep, Step, quiz_step
from tutorial.learning.placement import Placing, placings
from tutorial.learning.progress import SELF_PACED, Progress
from tutorial.learning.record.memberships import Membership, memberships
from tutorial.learning.short_path import ShortProgress
from tutorial.people.learners import owner_of


@dataclass(frozen=True)
class Path:
    """It leads through whatever the lead has yet to see, even if the learner has done it in private."""

    cohort: object  # from an app above this one
    course: Course  # only the cohort's lessons
    progress: Progress
    withholds: bool
    requires_labs: bool
    short: ShortProgress | None = None  # if the cohort takes only the 15-minute path
    placings: Sequence[Placing] = ()  # if it begins with the placement test

    @property
    def awaits_placement(self) -> bool:
        return any(placing.open for placing in self.placings)

    @property
    def is_finished(self) -> bool:
        return not self.short.next_step if self.short else len(self.finished) == len(self.course.lessons)

    def quiz_instead(self, lesson: Lesson) -> LessonStep | None:
        """The quiz that stands for the whole lesson, where the placement test suggests skipping it."""
        return quiz_step(lesson) if any(each.lesson is lesson and each.may_skip for each in self.placings) else None

    @property
    def finished(self) -> list[Lesson]:
        return [lesson for lesson in self._read_through if not self._labs_left(lesson)]

    @property
    def resume(self) -> Step | None:
        if self.short:
            return self.short.next_step
        labs = (step for lesson in self._read_through for step in self._labs_left(lesson))
        if not self.placings:
            return next(labs, None) or self.progress.resume(self.course)
        left = [lesson for lesson in self.course.lessons if lesson not in self._read_through]
        step = self.progress.resume(Course(tuple(left))) or (self.progress.next_step(left[0]) if left else None)
        return next(labs, None) or (step and (self.quiz_instead(step.lesson) or step))

    @property
    def _read_through(self) -> list[Lesson]:
        return [lesson for lesson in self.course.lessons if self._is_read_through(lesson)]

    def _is_read_through(self, lesson: Lesson) -> bool:
        quiz = self.quiz_instead(lesson)
        return self.progress.is_done(quiz) if quiz else all(self.progress.done(lesson))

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
    in_placement = (
        placement_answers(token) if any(each.enrolment.group.start == Start.PLACEMENT for each in joined) else []
    )
    activities = (*SELF_PACED, Activity.PLACEMENT)
    shares = Share.objects.filter(enrolment__in=[each.enrolment for each in joined], attempt__activity__in=activities)
    shared = set(shares.values_list("enrolment", "attempt"))

    def path(membership: Membership) -> Path:
        enrolment = membership.enrolment
        work = [entry for entry in entries if entry.activity in SELF_PACED and entry.lesson in enrolment.group.lessons]
        if not enrolment.shares_labs:
            work = [entry for entry in work if entry.kind != Kind.LAB]
        counted = [entry for entry in work if entry.kind in NEVER_SHARED or (enrolment.pk, entry.pk) in shared]
        course, progress = Course(tuple(membership.lessons)), Progress(token, counted)
        group, placed = enrolment.group, []
        if group.start == Start.PLACEMENT:
            seen = [entry for entry in in_placement if (enrolment.pk, entry.pk) in shared]
            placed = [each for each in placings(current_course(), seen) if each.lesson.slug in group.lessons]
        short = ShortProgress.of(course, progress) if group.start == Start.SHORT_PATH else None
        return Path(membership.owner, course, progress, len(counted) < len(work), group.requires_labs, short, placed)

    return list(map(path, joined))
