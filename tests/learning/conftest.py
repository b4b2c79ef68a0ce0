from datetime import timedelta
from uuid import uuid4

import pytest

from tests.learning.support import learner_in


@pytest.fixture
def me(client, db):
    """The learner behind `client`."""
    return learner_in(client)


@pytest.fixture
def days_pass(me):
    """Age the record, which to a schedule is the same as waiting."""

    def age(days):
        for attempt in me.attempts.all():
            attempt.created_at -= timedelta(days=days)
            attempt.key = uuid4()  # a review's key holds its day
            attempt.save()

    return age
