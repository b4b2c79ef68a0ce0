"""Files that are not text, and recordings that another program has saved again."""

import bz2
import gzip
import io
import json
import lzma
import tarfile
import zipfile

import pytest
import yaml

from tests.formats.samples import body_saying
from tests.formats.test_recordings import entry, har, log_of, refusal, vcrpy
from tutorial.formats import Log
from tutorial.formats.files import open_paths

TEXT = (json.dumps(body_saying("Forlì 😀"), ensure_ascii=False) + "\n") * 3
DATA = TEXT.encode()
PICTURE = b"\x89PNG\r\n\x1a\n"


def zipped(method):
    with zipfile.ZipFile(file := io.BytesIO(), "w", method) as archive:
        archive.writestr("calls.jsonl", DATA)
    return file.getvalue()


def tarred():
    member = tarfile.TarInfo("calls.jsonl")
    member.size = len(DATA)
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w:gz") as archive:
        archive.addfile(member, io.BytesIO(DATA))
    return file.getvalue()


def outcome(data):
    lines, skipped = log_of(data)
    return len(lines), skipped


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (zipped(zipfile.ZIP_DEFLATED), "archive"),
        (zipped(zipfile.ZIP_STORED), "archive"),
        (tarred(), "archive"),
        (bz2.compress(DATA), "archive"),
        (lzma.compress(DATA), "archive"),
        (gzip.compress(gzip.compress(DATA)), "archive"),
        (PICTURE, "not-text"),
        (b"%PDF-1.7\n", "not-text"),
    ],
    ids=lambda value: "",
)
def test_a_file_of_another_kind_is_refused_as_that(data, cause):
    error = refusal(data)
    assert error.cause == cause
    assert "UTF" not in error.message("en") + error.message("it")


def test_a_folders_picture_is_passed_over_and_its_archive_is_listed(tmp_path):
    for name, data in {"backup": tarred(), "calls.jsonl": DATA, "logo": PICTURE}.items():
        (tmp_path / name).write_bytes(data)
    log = Log(open_paths([tmp_path]))
    assert (len(list(log)), [each.error.cause for each in log.skipped]) == (3, ["archive"])


def test_a_cassette_saved_with_quoted_keys_is_read():
    assert outcome(yaml.safe_dump(vcrpy(), default_style='"')) == (1, [])


def test_a_cut_archive_that_opens_with_its_recorders_own_field_is_read_up_to_there():
    text = json.dumps({"log": {"_recorder": "x"} | json.loads(har(entry(), entry()))["log"]})
    assert outcome(text[:-50]) == (1, [("damaged-recording", 1)])
