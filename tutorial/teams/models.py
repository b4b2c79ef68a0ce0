from collections import defaultdict
from datetime import date, timedelta

from babel.dates import format_date
from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import get_language

from tutorial.course import Lesson
from tutorial.course.short_path import ShortPath, short_path
from tutorial.learning.consent import visible_attempts
from tutorial.learning.content import current_course
from tutorial.learning.history import Entry, read
from tutorial.learning.models import Activity, LearnerGroup, Start
from tutorial.learning.retelling import retell
from tutorial.people.models import new_token


def earliest_today() -> date:
    """The date in the last time zone to reach it. We know nobody's zone, and must call nobody late too soon."""
    return (timezone.now() - timedelta(hours=12)).date()


class Cohort(models.Model):
    """A team on a path of lessons. Its group holds the lessons and the members: delete that to delete both."""

    host = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="cohorts")
    group = models.OneToOneField(LearnerGroup, models.CASCADE, related_name="cohort", db_column="sitting_id")
    key = models.UUIDField(unique=True, help_text="The same for a repeated submit.")
    name = models.CharField(max_length=80)
    due = models.DateField(null=True)
    code = models.CharField(max_length=32, unique=True, default=new_token, help_text="The secret in the link.")
    is_open = models.BooleanField(default=True, help_text="Whether the link lets new people in.")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        """A member's page, not the lead's."""
        return reverse("teams:path", args=[self.pk])

    @property
    def lessons(self) -> list[Lesson]:
        """Those that the course still has, in its order."""
        return [lesson for lesson in current_course().lessons if lesson.slug in self.group.lessons]

    @property
    def short_path(self) -> ShortPath | None:
        return short_path(current_course()) if self.group.start == Start.SHORT_PATH else None

    @property
    def has_placement(self) -> bool:
        return self.group.start == Start.PLACEMENT

    @property
    def missing_lessons(self) -> list[str]:
        return [slug for slug in self.group.lessons if current_course().lesson(slug) is None]

    @property
    def due_in_words(self) -> str:
        return format_date(self.due, "EEEE d MMMM y", get_language()) if self.due else ""

    @property
    def is_overdue(self) -> bool:
        return self.due is not None and self.due < earliest_today()

    def answers(self, *only: models.Q) -> dict[int, list[Entry]]:
        """What the lead is shown, by learner and oldest first. Every report starts here."""
        return self._records(~models.Q(activity=Activity.PLACEMENT), *only)

    def placement_answers(self, *only: models.Q) -> dict[int, list[Entry]]:
        """Kept apart from `answers`, because they count towards no skill."""
        return self._records(models.Q(activity=Activity.PLACEMENT), *only) if self.has_placement else {}

    def _records(self, *only: models.Q) -> dict[int, list[Entry]]:
        records = defaultdict(list)
        for entry in read(visible_attempts(self.group).filter(*only)):
            records[entry.learner_id].append(entry)
        return {learner: list(retell(records[learner])) for learner in sorted(records)}
