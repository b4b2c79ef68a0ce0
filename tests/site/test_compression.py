import gzip

import pytest
from django.conf import settings
from django.http import HttpResponse

from tutorial.site.compression import CompressionMiddleware

GZIP = {"Accept-Encoding": "gzip, br"}


def test_a_page_unpacks_to_itself_and_its_length_varies(client):
    plain = client.get("/en/rules/")
    packed = [client.get("/en/rules/", headers=GZIP) for _ in range(8)]
    assert "Content-Encoding" not in plain
    assert {gzip.decompress(each.content) for each in packed} == {plain.content}
    assert all(int(each["Content-Length"]) == len(each.content) for each in packed)
    assert len({len(each.content) for each in packed}) > 1
    assert "Accept-Encoding" in packed[0]["Vary"]


@pytest.mark.parametrize(("path", "encoding"), [("css/base.css", "gzip"), ("vendor/fonts/inter.woff2", None)])
def test_static_text_is_compressed_and_fonts_are_not(client, path, encoding):
    response = client.get(settings.STATIC_URL + path, headers=GZIP)
    body = response.getvalue()
    assert response.get("Content-Encoding") == encoding
    assert (gzip.decompress(body) if encoding else body) == (settings.STATIC_ROOT / path).read_bytes()


def test_a_reply_that_names_its_encoding_is_left_alone(rf):
    reply = HttpResponse("a" * 10_000, headers={"Content-Encoding": "identity"})
    assert CompressionMiddleware(lambda request: reply)(rf.get("/", headers=GZIP)).content == b"a" * 10_000
