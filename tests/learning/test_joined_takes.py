"""Takes of the assessment that were begun in two records, which are then joined."""

import pytest
from django.test import Client

from tests.learning.test_archive import upload
from tests.learning.test_assessment import HOME, finish, give, items, start
from tutorial.people.learners import COOKIE

pytestmark = pytest.mark.django_db


def join(kept, other):
    other.post(f"/en/me/link/{kept.cookies[COOKIE].value}/")


@pytest.mark.parametrize("laptop_is_kept", [True, False])
def test_takes_begun_on_two_devices_go_on_as_one_first_take(client, laptop_is_kept):
    phone, take = Client(), start(client)
    for item in items()[:3]:
        give(client, take, item)
    on_phone = start(phone)
    give(phone, on_phone, items()[0], right=False)
    give(phone, on_phone, items()[3])
    join(*((client, phone) if laptop_is_kept else (phone, client)))
    for device in (client, phone):
        assert f"4 of {len(items())} answered" in device.get(HOME).text
    give(phone, on_phone, items()[4])
    result = finish(phone, on_phone)
    assert "<strong>5</strong>" in result
    assert "First take" in result
    assert "Retake the assessment" in client.get(HOME).text
    assert "Retake: take 2" in finish(client, start(client))

    elsewhere = Client()
    upload(elsewhere, client.get("/en/me/export/").content)
    assert "<strong>5</strong>" in elsewhere.get(f"{HOME}results/1/").text


def test_a_result_stays_a_first_take_when_a_take_begun_earlier_is_joined_to_it(client):
    phone, half_done = Client(), start(client)
    give(client, half_done, items()[0])
    finish(phone, start(phone))
    join(client, phone)
    assert "First take" in phone.get(f"{HOME}results/1/").text
    assert f"1 of {len(items())} answered" in phone.get(HOME).text
    assert "Retake: take 2" in finish(client, half_done)


def test_an_imported_half_of_a_take_replaces_no_answer_and_is_declared(client):
    other = Client()
    elsewhere = start(other)
    for item in items()[:2]:
        give(other, elsewhere, item)
    take = start(client)
    give(client, take, items()[0], right=False)
    upload(client, other.get("/en/me/export/").content)
    result = finish(client, take)
    assert "<strong>1</strong>" in result
    assert "First take · imported from a file" in result
