"""Each folder here holds what one release stored. Add a folder for a new format; never change an old one."""

import gzip
import json
import re
import shutil
import sqlite3
from contextlib import closing
from http.cookiejar import CookieJar
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.server import open_url, running_server

RELEASES = [path.parent for path in sorted(Path(__file__).parent.glob("*/contents.json"))]
REPLACED_COLUMNS = {"shares_earlier", "spotlight"}  # see test_consent_migration.py and test_spotlight_migration.py


def attempts_in(export):
    return json.loads(gzip.decompress(export))["attempts"]


def rows_of(path):
    with closing(sqlite3.connect(path)) as database:
        database.row_factory = sqlite3.Row
        names = [row[0] for row in database.execute("SELECT name FROM sqlite_schema WHERE type = 'table'")]
        ours = [
            name for name in names if name.startswith(("auth_user", "people_", "learning_", "teams_", "workshops_"))
        ]
        return {name: [dict(row) for row in database.execute(f"SELECT * FROM {name} ORDER BY 1")] for name in ours}


def signed_in(server, host):
    visit = build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar())).open
    address = f"{server.url}/en/host/sign-in/"
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', visit(address).read().decode())[1]
    assert visit(address, urlencode({**host, "csrfmiddlewaretoken": token}).encode()).url.endswith("/en/host/")
    return visit


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
def test_a_released_database_opens_whole(release, tmp_path):
    contents = json.loads((release / "contents.json").read_text(encoding="utf-8"))
    (tmp_path / "data").mkdir()
    database = shutil.copy(release / "midturn.sqlite3", tmp_path / "data")
    before = rows_of(database)
    with running_server(tmp_path) as server:
        after = rows_of(database)
        visit = signed_in(server, contents["host"])
        for path, words in contents["pages"].items():
            page = visit(server.url + path).read().decode()
            assert [each for each in words if each not in page] == [], path
        for token in contents["learner_tokens"]:
            export = open_url(Request(f"{server.url}/en/me/export/", headers={"Cookie": f"midturn_learner={token}"}))
            assert len(attempts_in(export.read())) == contents["attempts"]
    for table, rows in before.items():
        for old, new in zip(rows, after[table], strict=True):
            kept = old.keys() - REPLACED_COLUMNS
            assert {name: new[name] for name in kept} == {name: old[name] for name in kept}, table


@pytest.mark.django_db
@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
def test_a_released_export_imports_whole(release, client):
    export = (release / "record.json.gz").read_bytes()
    client.post("/en/me/import/", {"file": SimpleUploadedFile("record.json.gz", export)})
    assert attempts_in(client.get("/en/me/export/").content) == attempts_in(export) != []


def test_there_is_a_release_to_open():
    assert RELEASES
