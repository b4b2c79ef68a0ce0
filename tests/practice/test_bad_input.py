import pytest
from django.db import OperationalError

from tests.practice.agents import opening
from tests.sandbox.test_bad_input import ODD, PLACES, replaced
from tutorial.practice.models import Call


@pytest.mark.parametrize("place", [place for place in PLACES if place.startswith("body.")])
def test_an_odd_value_gets_a_reply_or_a_400_and_is_kept_readably(practice, place):
    sound = practice.grow(1) | {"stream": True}
    for odd in ODD:
        body = replaced(sound, place.split(".")[1:], odd)
        assert practice.post(body).status_code in (200, 400)
        assert practice.post(body, to="messages/count_tokens").status_code in (200, 400)
    assert len(practice.kept()) == practice.state()["count"] > 1


def test_a_failing_database_gets_a_status_that_the_sdk_retries_and_loses_no_call(practice, monkeypatch):
    def fail(*arguments, **options):
        raise OperationalError("database or disk is full")

    second = practice.grow(1)
    with monkeypatch.context() as patch:
        patch.setattr(Call, "save", fail)
        response = practice.post(second)
    assert response.status_code == 503
    assert response.json()["error"]["message"]
    practice.reply(second)
    assert [request["body"] for request in practice.kept()] == [opening(), second]
