from datetime import timedelta

import pytest
from django.utils import timezone

from tutorial.people.models import Tally
from tutorial.people.throttle import Throttle, client_address

TWICE = Throttle("test", limit=2, window=timedelta(minutes=1))


@pytest.mark.django_db
@pytest.mark.usefixtures("still_clock")
def test_a_limit_holds_for_one_key_and_one_window(monkeypatch):
    assert [TWICE.spend("a") for _ in range(3)] == [True, True, False]
    assert TWICE.is_spent("a")
    assert TWICE.spend("b")
    later = timezone.now() + TWICE.window
    monkeypatch.setattr(timezone, "now", lambda: later)
    assert TWICE.spend("a")
    assert Tally.objects.count() == 1


def test_a_forwarded_address_counts_only_behind_our_proxy(rf, settings):
    request = rf.get("/", headers={"X-Forwarded-For": "claimed, 192.0.2.9"})
    assert client_address(request) == "127.0.0.1"
    settings.SECURE_COOKIES = True
    assert client_address(request) == "192.0.2.9"
