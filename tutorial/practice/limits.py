"""How much the practice endpoint takes and keeps. docs/practice.md lists these figures."""

from datetime import timedelta

from django.conf import settings

from tutorial.people.throttle import Throttle

MEGABYTE = 1024 * 1024

LIFETIME = timedelta(hours=24)  # of a URL and of its calls
MOST_CALLS = 500  # kept for one URL
MOST_URLS = 200_000
MOST_BYTES = 512 * MEGABYTE  # kept for all URLs together

CALL_RATE = Throttle("practice call", 300, timedelta(minutes=1))
# A room of 1,000 behind one address can make ten each.
NEW_URLS = Throttle("practice URL", 10_000, timedelta(days=1))


def request_bytes() -> int:
    return min(8 * MEGABYTE, int(settings.PASTE_LIMIT) // 2)


def kept_bytes() -> int:
    """For one URL. The sandbox posts all its calls for a check, so they must fit in a paste."""
    return request_bytes() * 3 // 2
