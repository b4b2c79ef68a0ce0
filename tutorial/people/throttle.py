"""Limits on how often something may happen, shared by every process."""

import hashlib
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from django.conf import settings
from django.db.models import F
from django.http import HttpRequest
from django.utils import timezone

from tutorial.people.models import Tally


@dataclass(frozen=True)
class Throttle:
    name: str
    limit: int
    window: timedelta

    def spend(self, who: str) -> bool:
        """Count one more use, unless that would pass the limit."""
        tally = self._tally(who)
        with_room = Tally.objects.filter(key=tally.key, count__lt=self.limit)
        if with_room.update(count=F("count") + 1):
            return True
        Tally.objects.filter(expires_at__lte=timezone.now()).delete()
        Tally.objects.bulk_create([tally], ignore_conflicts=True)
        return bool(with_room.update(count=F("count") + 1))

    def refund(self, who: str) -> None:
        """Take back a use that turned out well. Spending first keeps simultaneous guesses within the limit."""
        Tally.objects.filter(key=self._tally(who).key, count__gt=0).update(count=F("count") - 1)

    def is_spent(self, who: str) -> bool:
        return Tally.objects.filter(key=self._tally(who).key, count__gte=self.limit).exists()

    def _tally(self, who: str) -> Tally:
        seconds = self.window.total_seconds()
        ends = (timezone.now().timestamp() // seconds + 1) * seconds
        key = hashlib.sha256(ascii((self.name, who, ends)).encode()).hexdigest()
        return Tally(key=key, expires_at=datetime.fromtimestamp(ends, UTC))


def client_address(request: HttpRequest) -> str:
    """The visitor's address. A whole room may share it."""
    # Only the entry that our own HTTPS proxy appended can be believed.
    forwarded = request.headers.get("X-Forwarded-For", "") if settings.SECURE_COOKIES else ""
    return forwarded.rpartition(",")[2].strip() or str(request.META.get("REMOTE_ADDR", ""))
