import gzip

import pytest
from django.conf import settings

from tests.learning.support import fill_record, learner_in

GZIP = {"Accept-Encoding": "gzip, br"}


def test_a_page_unpacks_to_itself_and_its_length_varies(client):
    plain = client.get("/en/rules/")
    packed = [client.get("/en/rules/", headers=GZIP) for _ in range(8)]
    assert "Content-Encoding" not in plain
    assert {gzip.decompress(each.content) for each in packed} == {plain.content}
    assert all(int(each["Content-Length"]) == len(each.content) for each in packed)
    assert len({len(each.content) for each in packed}) > 1
    assert "Accept-Encoding" in packed[0]["Vary"]


def test_static_text_is_compressed(client):
    response = client.get(f"{settings.STATIC_URL}css/base.css", headers=GZIP)
    assert gzip.decompress(response.getvalue()) == (settings.STATIC_ROOT / "css/base.css").read_bytes()


@pytest.mark.django_db
def test_an_export_is_not_gzipped_twice(client):
    fill_record(learner_in(client), 20)
    response = client.get("/en/me/export/", headers=GZIP)
    assert response["Content-Encoding"] == "identity"
    assert gzip.decompress(response.content).startswith(b"{")
