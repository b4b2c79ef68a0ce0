import pytest

from tests.teams.support import enrol, make_cohort


@pytest.fixture
def cohort(host):
    return make_cohort(host)


@pytest.fixture
def lead(visitor, host):
    return visitor(host)


@pytest.fixture
def ada(cohort):
    return enrol(cohort, "Ada")
