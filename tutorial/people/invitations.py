"""Hosts are made only through one-time links."""

from datetime import timedelta
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.auth.models import User
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils import timezone

from tutorial.people.models import Invitation
from tutorial.site.environment import is_loopback

LIFETIME = timedelta(days=7)


def open_invitations() -> QuerySet[Invitation]:
    recent = Q(sender__isnull=False, created_at__gt=timezone.now() - LIFETIME)
    return Invitation.objects.filter(recent if User.objects.exists() else Q(sender__isnull=True))


def first_invitation() -> Invitation | None:
    """The link that start-up prints until there is a host."""
    return None if User.objects.exists() else open_invitations().first() or Invitation.objects.create()


def invitation_origin(request: HttpRequest) -> str:
    """The public address, unless host pages are closed there because it is plain HTTP."""
    if settings.PUBLIC_URL.startswith("https://") or is_local(settings.PUBLIC_URL):
        return str(settings.PUBLIC_URL)
    return f"{request.scheme}://{request.get_host()}"


def is_local(origin: str) -> bool:
    return is_loopback(urlsplit(origin).hostname or "")
