from datetime import date, timedelta

from babel.dates import format_date
from django.conf import settings
from django.db import models
from django.db.models import Q, Value
from django.db.models.functions import Concat
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import get_language

from tutorial.course import Lesson
from tutorial.learning.assessment.takes import FINISH
from tutorial.learning.content import current_course
from tutorial.learning.models import Activity, Attempt, Kind, Sitting
from tutorial.people.models import Learner, new_token


def earliest_today() -> date:
    """The date in the last time zone to reach it. We know nobody's zone, and must call nobody late too soon."""
    return (timezone.now() - timedelta(hours=12)).date()


def answers_among(
    attempts: "models.QuerySet[Attempt]", people: "models.QuerySet[Learner]"
) -> "models.QuerySet[Attempt]":
    """Pages read and cards rated are the learner's own business, and an assessment's marks wait until it is over."""
    # One list of finished takes: PostgreSQL prices a lookup per row so high that it stops to compile the query.
    take = Concat("learner", Value(" "), "round", output_field=models.TextField())
    finished = Attempt.objects.filter(learner__in=people, lesson="", item=FINISH).values_list(take)
    settled = ~Q(activity=Activity.ASSESSMENT) | Q(take__in=finished)
    return attempts.alias(take=take).filter(settled).exclude(kind__in=(Kind.CARD, Kind.PAGE))


class Cohort(models.Model):
    """A team on a path of lessons. Its sitting holds the lessons and the members: delete that to delete both."""

    host = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="cohorts")
    sitting = models.OneToOneField(Sitting, models.CASCADE, related_name="cohort")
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
        return [lesson for lesson in current_course().lessons if lesson.slug in self.sitting.lessons]

    @property
    def missing_lessons(self) -> list[str]:
        return [slug for slug in self.sitting.lessons if current_course().lesson(slug) is None]

    @property
    def due_in_words(self) -> str:
        return format_date(self.due, "EEEE d MMMM y", get_language()) if self.due else ""

    @property
    def is_overdue(self) -> bool:
        return self.due is not None and self.due < earliest_today()

    def answers(self) -> "models.QuerySet[Attempt]":
        """All that the lead may see, each person's oldest first. Every report starts here."""
        people = Learner.objects.filter(enrolments__sitting=self.sitting_id)
        return answers_among(self.sitting.visible_attempts(), people).order_by("learner_id", "created_at", "pk")
