from pathlib import Path

import pytest
from django.test import Client
from django.utils import timezone, translation
from hypothesis import HealthCheck, is_hypothesis_test, settings

# Nothing is timed, since the other workers keep the machine busy.
settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _english_unless_asked():
    """A request to an Italian page leaves its language active in the thread."""
    yield
    translation.deactivate()


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers(config):
    """Workers would swallow what `-s` prints, and take longer to start than most files take to run."""
    one_file = len(config.args) == 1 and not Path(config.args[0]).is_dir()
    return 0 if one_file or config.getoption("capture") == "no" else None


def _is_costly(item):
    starts_a_program = {"browser", "server"} & set(item.fixturenames) or hasattr(item.module, "running_server")
    return starts_a_program or is_hypothesis_test(item.function)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Give out the markers that pyproject.toml describes, so that a new test needs none."""
    seen = set()
    for item in items:
        if item.function not in seen and not _is_costly(item):
            item.add_marker("quick")
        seen.add(item.function)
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
