import json
from typing import Any

from django.db import models
from django.utils import timezone

from tutorial.people.models import Learner


class Start(models.TextChoices):
    """How a cohort begins. It never changes, because the terms that members agree to depend on it."""

    LESSONS = "lessons"
    PLACEMENT = "placement"
    SHORT_PATH = "short-path"


class LearnerGroup(models.Model):
    """The people whose attempts a host may see. A cohort or a room points to one."""

    lessons = models.JSONField(default=list, help_text="Slugs of the lessons whose self-paced attempts count here.")
    requires_labs = models.BooleanField(default=False, help_text="Whether a member must pass those lessons' labs too.")
    start = models.CharField(max_length=12, choices=Start, default=Start.LESSONS)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        db_table = "learning_sitting"  # this and the `sitting_id` columns keep the names that they were released with

    def __str__(self) -> str:
        return f"Group {self.pk}"


class Enrolment(models.Model):
    """A learner's place in a group, under the name that they gave its host."""

    learner = models.ForeignKey(Learner, models.CASCADE, related_name="enrolments", db_index=False)
    group = models.ForeignKey(LearnerGroup, models.CASCADE, related_name="enrolments", db_column="sitting_id")
    name = models.CharField(max_length=80)
    number = models.PositiveIntegerField(default=1, help_text="Among namesakes in a cohort. It stays when they leave.")
    shares_labs = models.BooleanField(default=False, help_text="Whether they agreed to show a cohort their labs' code.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["learner", "group"], name="enrolled_once")]

    def __str__(self) -> str:
        return self.name


class Kind(models.TextChoices):
    QUESTION = "question"
    CARD = "card"
    FRAMING = "framing"
    EXERCISE = "exercise"
    LAB = "lab"
    PAGE = "page"


NEVER_SHARED = (Kind.CARD, Kind.PAGE)  # cards rated and pages read are the learner's own business


class Activity(models.TextChoices):
    LESSON = "lesson"
    QUIZ = "quiz"
    REVIEW = "review"
    DRILL = "drill"
    ASSESSMENT = "assessment"
    WORKSHOP = "workshop"
    PLACEMENT = "placement"


START, FINISH = "assessment/start", "assessment/finish"  # the items of the rows that open and close an assessment


class Help(models.TextChoices):
    UNAIDED = "unaided"
    HINTED = "hinted"
    SHOWN = "shown"


class Attempt(models.Model):
    """One answer, never changed afterwards. Progress, review and reports are queries over these rows.

    Content is named by id only, so a row may outlive its item; `content_hash` tells whether the item has changed.
    """

    learner = models.ForeignKey(Learner, models.CASCADE, related_name="attempts", db_index=False)
    key = models.UUIDField(help_text="The same for a repeated submit, and kept by an export.")
    lesson = models.CharField(max_length=100)
    item = models.CharField(max_length=200)
    kind = models.CharField(max_length=12, choices=Kind)
    activity = models.CharField(max_length=12, choices=Activity, default=Activity.LESSON)
    content_hash = models.CharField(max_length=64)
    shown = models.JSONField(default=dict, help_text="The seed of the shuffle, and the ids in the order shown.")
    answer = models.JSONField()
    correct = models.BooleanField()
    help = models.CharField(max_length=8, choices=Help, default=Help.UNAIDED)
    group = models.ForeignKey(
        LearnerGroup, models.SET_NULL, null=True, related_name="attempts", db_index=False, db_column="sitting_id"
    )
    imported = models.BooleanField(default=False, help_text="It came from a file, so no host is shown it.")
    round = models.PositiveIntegerField(default=1, help_text="Which take of a quiz, vote in a room or hint.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["learner", "key"], name="attempt_counts_once")]
        indexes = [
            models.Index(fields=["learner", "lesson", "item"], name="attempts_of_a_learner"),
            models.Index(
                fields=["group", "item", "round"],
                name="attempts_of_a_sitting",
                condition=models.Q(group__isnull=False),
            ),
        ]

    def __str__(self) -> str:
        return f"{self.item}: {'right' if self.correct else 'wrong'}"

    @property
    def seed(self) -> int:
        return int(self.shown.get("seed", 0))

    @property
    def repair(self) -> Any:
        """The request that was handed in. An opened hint has none, and a very long one is stored cut short."""
        try:
            return json.loads(self.answer["request"])
        except (ValueError, LookupError, TypeError, RecursionError):
            return None

    @property
    def translation(self) -> str:
        """The one that a repair was made in. Empty for the script's own texts."""
        return str(self.answer.get("translation", "")) if isinstance(self.answer, dict) else ""


class Share(models.Model):
    """A member's agreement that their cohort's lead may see one attempt. It ends with the enrolment."""

    # Unconstrained, so that answering and leaving at once cannot fail. A share without its enrolment shows nothing.
    enrolment = models.ForeignKey(Enrolment, models.CASCADE, related_name="shares", db_index=False, db_constraint=False)
    attempt = models.ForeignKey(Attempt, models.CASCADE, related_name="shares")
    is_earlier = models.BooleanField(default=False, help_text="It was private at first, and can be made so again.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["enrolment", "attempt"], name="shared_once")]

    def __str__(self) -> str:
        return f"Attempt {self.attempt_id} in enrolment {self.enrolment_id}"
