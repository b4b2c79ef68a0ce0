from django.conf import settings
from django.db import models
from django.utils import timezone

from tutorial.learning.models import Enrolment, LearnerGroup

LONGEST_TITLE = 120


class Plan(models.Model):
    """A host's own running order. The ready-made ones are files."""

    host = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="plans")
    title = models.CharField(max_length=LONGEST_TITLE)
    steps = models.JSONField(default=list)
    revision = models.PositiveIntegerField(default=1)
    key = models.CharField(max_length=32, blank=True, help_text="The same for a form that is sent twice.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["key"], condition=~models.Q(key=""), name="one_plan_a_form")]

    def __str__(self) -> str:
        return self.title


class Room(models.Model):
    """One run of a plan. Everything that its screens show follows from this row and its group's attempts."""

    host = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="rooms")
    group = models.OneToOneField(LearnerGroup, models.CASCADE, related_name="room", db_column="sitting_id")
    key = models.CharField(max_length=32, unique=True, help_text="In addresses. Unlike the code, it cannot be guessed.")
    code = models.CharField(max_length=6, unique=True)
    title = models.CharField(max_length=LONGEST_TITLE)
    steps = models.JSONField(help_text="The room's own copy of the plan, from the lobby to the end.")
    place = models.CharField(max_length=20, default="0.show", help_text="A step's position and one of its phases.")
    version = models.PositiveIntegerField(default=1, help_text="Grows whenever a phone may have to change.")
    revealed = models.JSONField(default=list, help_text="Positions of the steps whose answer has been shown.")
    is_rehearsal = models.BooleanField(default=False)
    is_locked = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.title

    @property
    def seed(self) -> int:
        """One shuffle for the whole room, so that "number 2" means the same on every screen."""
        return int(self.key[:6], 16)

    @property
    def spaced_code(self) -> str:
        return f"{self.code[:3]} {self.code[3:]}"


class Seat(Enrolment):
    """A participant, under a nickname that nobody else in the room has."""

    room = models.ForeignKey(Room, models.CASCADE, related_name="seats", db_index=False)
    folded_name = models.TextField()
    is_simulated = models.BooleanField(default=False)
    arrival = models.CharField(max_length=64, blank=True, help_text="The same for a newcomer's join sent twice.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["room", "folded_name"], name="one_nickname_a_room")]


class Repair(models.Model):
    """Where a participant stands in a repair round or a lab: the latest draft, or the first that passed."""

    seat = models.ForeignKey(Seat, models.CASCADE, related_name="repairs", db_index=False)
    item = models.CharField(max_length=200)
    request = models.TextField(help_text="JSON as text, since PostgreSQL's JSON cannot hold every string.")
    rules = models.TextField(blank=True, help_text="Ids of the rules that it breaks, separated by spaces.")
    unmet_goals = models.TextField(blank=True, help_text="Ids of goals, likewise. Empty once it is repaired.")
    projected = models.TextField(blank=True, help_text="The copy of `request` that is on the projector, if one is.")
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["seat", "item"], name="one_repair_a_seat")]

    def __str__(self) -> str:
        return f"{self.item}: {self.unmet_goals or 'repaired'}"
