import pytest
from django.test import Client
from django.utils import timezone, translation
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _english_unless_asked():
    """A request to an Italian page leaves its language active in the thread."""
    yield
    translation.deactivate()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """`-m database` picks the tests worth repeating on PostgreSQL."""
    for item in items:
        uses_database = item.get_closest_marker("django_db") or {"db", "transactional_db"} & set(item.fixturenames)
        if uses_database and "browser" not in item.fixturenames:
            item.add_marker("database")


@pytest.fixture
def host(django_user_model):
    return django_user_model.objects.create_user("lead", password="a long passphrase")


@pytest.fixture
def visitor():
    """Make a client on the server's own machine, signed in if it is given a host."""

    def make(host=None, **defaults):
        client = Client(**{"SERVER_NAME": "127.0.0.1", **defaults})
        if host:
            client.force_login(host)
        return client

    return make


@pytest.fixture
def still_clock(monkeypatch):
    """Keep a throttle's window from ending in the middle of a test."""
    now = timezone.now()
    monkeypatch.setattr(timezone, "now", lambda: now)
