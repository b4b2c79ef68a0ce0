"""Recordings in the sandbox and over HTTP."""

import gzip
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.formats.test_recordings import FORMS
from tests.recordings import KEY, OVERRULED, REPLY, request
from tests.sandbox.asking import as_log, ask, drop, paste
from tutorial.builder.draft import Draft
from tutorial.builder.workbench import Workbench
from tutorial.formats import read


def verdicts(packed):
    return [each.verdict for each in Workbench(Draft.unpack(packed)).report.requests]


@pytest.mark.parametrize("form", ["HAR, gzipped", "vcrpy, gzip", "go-vcr", "response with headers"])
def test_a_recording_is_read_with_its_answer_and_without_its_key(client, form):
    data = FORMS[form] if isinstance(FORMS[form], bytes) else FORMS[form].encode()
    packed = drop(client, {"calls": data}).content.decode()
    answer = client.post("/api/check", data, content_type="application/octet-stream")
    assert Draft.unpack(packed).requests[0]["response"] == REPLY
    assert answer.json()["agreement"]["verdicts"]["agreed"] == 1
    assert KEY not in packed + answer.content.decode()


def test_gzip_may_expand_to_the_servers_limit_and_no_further(client, settings):
    text = as_log([request()] * 10).encode()
    for limit, status, sandbox_status in ((2 * len(text), 200, 200), (len(text) - 1, 413, 422)):
        settings.PASTE_LIMIT = limit
        assert client.post("/api/check", gzip.compress(text), content_type="text/plain").status_code == status
        assert drop(client, {"log.gz": gzip.compress(text)}).status_code == sandbox_status


def test_a_folders_other_files_are_passed_over(client):
    files = [SimpleUploadedFile(name, json.dumps(value).encode()) for name, value in (("a", request()), ("b", REPLY))]
    assert len(Draft.unpack(client.post("/en/sandbox/read/", {"folder": files}).content.decode()).requests) == 1


def test_the_timeline_shows_predicted_beside_recorded(client):
    page = ask(client, "check", OVERRULED, request="1").content.decode()
    for words in ("<del>rejected</del>", "<b>accepted (200)</b>", "record: 1 of 2.", "Input tokens, recorded"):
        assert words in page


@pytest.mark.parametrize(
    ("old", "new"), [("Tuesday", "Friday"), ('"max_tokens":1024', '"max_tokens":99'), ("It is Monday", "It is Sunday")]
)
def test_after_an_edit_to_a_request_or_one_before_it_the_verdict_is_predicted(client, old, new):
    packed = paste(client, as_log(OVERRULED)).content.decode()
    assert verdicts(packed) == ["accepted", "accepted"]
    assert verdicts(packed.replace(old, new, 1)) == ["accepted", "rejected"]


def test_a_simulated_request_has_no_record(client):
    assert ask(client, "send", OVERRULED).json()["request"].keys() == {"body"}


def test_a_record_is_shared_only_with_the_text(client):
    assert [set(line) & {"response", "timestamp"} for line in read(ask(client, "share", OVERRULED).json()["text"])] == [
        set(),
        set(),
    ]
    assert read(ask(client, "share", OVERRULED, text="true").json()["text"])[1]["response"] == OVERRULED[1]["response"]
