from base64 import b64encode

import pytest

from tests.rules.families.notation import ASK, CALL, CITATION, REPLY, faults, findings, message, result, text
from tests.rules.pdfs import pdf
from tests.rules.pictures import bmp, gif, jpeg, png, webp

HAIKU = "claude-haiku-4-5"
FORMAT = {"format": {"type": "json_schema", "schema": {"type": "string"}}}
NOTE = {"type": "document", "source": {"type": "text", "media_type": "text/plain", "data": "Open at nine."}}
FOUND = {"type": "search_result", "source": "wiki", "title": "Hours", "content": [text("Nine.")]}


def image(data, media_type="image/png"):
    return {"type": "image", "source": {"type": "base64", "media_type": media_type, "data": data}}


def document(data):
    return {"type": "document", "source": {"type": "base64", "media_type": "application/pdf", "data": data}}


SMALL, WIDE = image(png(10, 10)), image(png(2001, 10))


@pytest.mark.parametrize(
    ("block", "expected"),
    [
        (image(png(8000, 8000)), []),
        (image(jpeg(9, 9), "image/jpeg"), []),
        (image(png(1, 8001)), ["image-too-large"]),
        (image(jpeg(8001, 1, metadata_segments=2), "image/jpeg"), ["image-too-large"]),
        (image(webp(8001, 1), "image/webp"), ["image-too-large"]),
        (image(gif(1, 1)), ["image-data-refused"]),
        (image(bmp(1, 1)), ["image-data-refused"]),
        (image(b64encode(b"<html>Not found").decode()), ["image-data-refused"]),
        (image(""), ["image-data-refused"]),
        (image(f"data:image/png;base64,{png(1, 1)}"), ["image-data-refused"]),
        (image("<left out>"), ["image-data-refused?"]),
        (image(png(1, 1), "image/bmp"), ["value-not-allowed"]),
        (document(pdf(2)), []),
        (document(png(1, 1)), ["pdf-unreadable"]),
        (document(pdf(1, password="secret")), ["pdf-unreadable"]),
        (document(pdf(1, password="")), ["pdf-unreadable?"]),
        (document(pdf(3, cut=200)), ["pdf-unreadable?"]),
        (document("JVBERi0..."), ["pdf-unreadable?"]),
    ],
    ids=lambda value: "",
)
def test_a_file_is_judged_alike_in_a_turn_and_in_a_result(block, expected):
    assert faults(message("user", block)) == faults(ASK, CALL, result([block])) == expected


@pytest.mark.parametrize(
    ("images", "platform", "expected"),
    [
        ([WIDE] * 20, "claude-api", []),
        ([SMALL] * 20 + [WIDE], "claude-api", ["image-too-large"]),
        ([image(gif(1, 1))], "claude-api", ["image-data-refused"]),
        ([image(jpeg(1, 1), "image/jpg")], "claude-api", ["value-not-allowed"]),
        ([{"type": "image", "source": {"type": "file", "file_id": "file_1"}}], "vertex", ["feature-not-on-platform"]),
    ],
    ids=lambda value: "",
)
def test_an_image_inside_a_document_is_judged_like_any_other(images, platform, expected):
    holder = {"type": "document", "source": {"type": "content", "content": [text("Figure 1"), *images]}}
    assert faults(message("user", holder), platform=platform) == expected
    assert faults(ASK, CALL, result([holder]), platform=platform) == expected


def test_the_remedy_for_a_document_of_another_type_is_not_a_new_label():
    source = {"type": "base64", "media_type": "text/csv", "data": "YSxi"}
    (finding,) = findings(message("user", {"type": "document", "source": source}))
    assert "Send plain text as a `text` source" in finding.remedy("en")


def test_a_damaged_pdf_is_quoted_in_no_log(caplog):
    faults(message("user", document(b64encode(b"junk %PDF-1.4 1 0 obj secret").decode())))
    assert caplog.records == []


@pytest.mark.parametrize(
    ("length", "platform", "expected"),
    [
        (10 * 2**20, "claude-api", []),
        (10 * 2**20 + 4, "claude-api", ["image-too-large"]),
        (5 * 2**20, "bedrock", []),
        (5 * 2**20 + 4, "vertex", ["image-too-large"]),
    ],
)
def test_the_size_of_an_image_is_that_of_its_base64(length, platform, expected):
    assert faults(message("user", image(png(1, 1).ljust(length, "A"))), platform=platform) == expected


@pytest.mark.parametrize(
    ("others", "fields", "expected"),
    [
        ([SMALL] * 19, {}, []),
        ([SMALL] * 20, {}, ["image-too-large"]),
        ([SMALL] * 19 + [NOTE], {}, []),
        ([SMALL] * 19 + [NOTE], {"platform": "bedrock"}, ["image-too-large"]),
        ([SMALL] * 20, {"context_management": {}, "betas": ["context-editing"]}, ["image-too-large?"]),
    ],
)
def test_more_than_twenty_images_lower_the_limit_for_earlier_ones_too(others, fields, expected):
    assert faults(message("user", WIDE), CALL, result(others), **fields) == expected


@pytest.mark.parametrize(
    ("images", "pages", "fields", "expected"),
    [
        (100, 0, {"model": HAIKU}, []),
        (101, 0, {"model": HAIKU}, ["too-many-images"]),
        (0, 101, {"model": HAIKU}, ["too-many-images"]),
        (60, 60, {"model": HAIKU}, ["too-many-images?"]),
        (101, 0, {"model": HAIKU, "betas": ["context-1m-2025-08-07"]}, ["too-many-images?"]),
        (0, 600, {}, []),
        (0, 601, {}, ["too-many-images"]),
    ],
)
def test_the_window_sets_the_number_of_images_and_pages(images, pages, fields, expected):
    found = faults(message("user", *[SMALL] * images, *[document(pdf(pages))] * bool(pages)), **fields)
    assert [fault for fault in found if fault != "prompt-too-long?"] == expected


@pytest.mark.parametrize(
    ("toolset", "size", "expected"),
    [
        ("computer", (1920, 1080), []),
        ("computer", (2577, 100), ["image-too-large"]),
        ("browser", (2500, 2500), ["image-too-large"]),
        (None, (2500, 2500), []),
    ],
)
def test_a_screenshot_for_a_toolset_is_not_scaled(toolset, size, expected):
    call = {"type": "tool_use", "id": "toolu_1", "name": "screenshot", "input": {}, "toolset_name": toolset}
    assert faults(ASK, message("assistant", call), result([image(png(*size))])) == expected


def test_an_error_result_holds_only_text():
    assert faults(ASK, CALL, result([text("Failed."), SMALL], is_error=True)) == ["error-result-not-text"]
    assert faults(ASK, CALL, result([text("Failed."), SMALL], is_error=False)) == []


def test_citations_exclude_an_output_format():
    def cited(enabled):
        return message("user", NOTE | {"citations": {"enabled": enabled}})

    assert faults(cited(True), REPLY, ASK, output_config=FORMAT) == ["citations-with-format"]
    assert faults(cited(False), output_config=FORMAT) == faults(cited(True)) == []


def test_the_newer_version_refuses_citations_on_the_text_of_a_search_result():
    cited = message("user", FOUND | {"content": [text("Nine.", citations=[CITATION])]})
    assert faults(cited, version="2026-10-21") == ["removed-in-api-version"]
    assert faults(cited) == faults(message("user", FOUND), version="2026-10-21") == []
