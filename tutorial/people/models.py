import secrets

from django.conf import settings
from django.db import models
from django.utils import timezone


def new_token() -> str:
    return secrets.token_urlsafe(24)


class Learner(models.Model):
    """Someone who has answered something. There is no sign-up: whoever holds the token is the learner."""

    token = models.CharField(max_length=32, unique=True, default=new_token, editable=False)
    # Set when two records are joined, or while a link is being replaced: this row then only keeps its token working.
    joined_to = models.ForeignKey("self", models.CASCADE, null=True, related_name="former_selves")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Learner {self.pk}"


class Invitation(models.Model):
    """A link that makes one host. The first host's has no sender."""

    token = models.CharField(max_length=32, unique=True, default=new_token, editable=False)
    sender = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="invitations")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Invitation {self.pk}"


class Tally(models.Model):
    """How often something has happened in one window of time. In the database, so that all processes share it."""

    key = models.CharField(max_length=64, primary_key=True)
    count = models.IntegerField(default=0)
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"{self.count} until {self.expires_at}"
