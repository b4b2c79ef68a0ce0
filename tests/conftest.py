import pytest
from django.utils import translation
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
