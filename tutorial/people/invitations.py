"""Hosts are made only through one-time links."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet
from django.utils import timezone

from tutorial.people.models import Invitation

LIFETIME = timedelta(days=7)


def open_invitations() -> QuerySet[Invitation]:
    recent = Q(sender__isnull=False, created_at__gt=timezone.now() - LIFETIME)
    return Invitation.objects.filter(recent if User.objects.exists() else Q(sender__isnull=True))


def first_invitation() -> Invitation | None:
    """The link that start-up prints until there is a host."""
    return None if User.objects.exists() else open_invitations().first() or Invitation.objects.create()
