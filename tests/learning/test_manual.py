"""docs/learning.md shows what the product does."""

import re
from pathlib import Path

import pytest

from tests.learning.test_archive import upload

pytestmark = pytest.mark.django_db

MANUAL = (Path(__file__).parents[2] / "docs" / "learning.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("address", sorted(set(re.findall(r"`(/[a-z]{2}[a-z]+/|/me/)`", MANUAL))))
def test_each_address_opens(client, address):
    assert client.get(f"/en{address}").status_code == 200


def test_the_example_record_is_imported(client):
    assert "1 entry was imported" in upload(client, re.search(r"```json\n(.*?)```", MANUAL, re.DOTALL)[1].encode()).text
