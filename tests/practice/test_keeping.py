"""What is kept, for how long, within which limits, and who can read it."""

import dataclasses
import json
import sqlite3
import time
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest
from django.db import connection
from django.test import Client
from django.utils import timezone

from tests.practice.agents import HANDBOOK, opening
from tests.server import open_url, running_server
from tutorial.formats import read
from tutorial.practice import limits, store
from tutorial.practice.models import Call, Endpoint
from tutorial.rules import check
from tutorial.site.database import back_up

pytestmark = pytest.mark.django_db


def test_calls_come_back_as_sent_with_only_the_headers_that_matter(practice):
    practice.post(opening(messages=[]), "a-beta", **{"x-api-key": "hush"})
    headers = {"anthropic-version": "2026-10-21", "anthropic-beta": "a-beta"}
    assert practice.kept() == [{"headers": headers, "body": opening(messages=[]), "practice_refused": True}]
    assert practice.state()["latest"][0]["status"] == 400


def test_a_schema_that_only_names_a_credential_is_kept_as_it_is(practice):
    properties = {name: {"type": "string", "description": "Needed."} for name in ("headers", "authorization_token")}
    body = opening(tools=[{"name": "fetch", "input_schema": {"type": "object", "properties": properties}}])
    practice.reply(body)
    assert practice.kept()[0]["body"] == body


def test_nul_and_lone_surrogates_survive(practice):
    text = "a\0b\ud800c\n\u2028è"
    whole = text.replace("\ud800", "")
    practice.reply(practice.grow(1, opening(system=whole, metadata={"user_id": whole})))
    assert practice.post(opening(system=text, metadata={"user_id": text})).status_code == 400
    assert practice.post(opening(**{text: text})).status_code in (200, 400)
    assert [request["body"]["system"] for request in practice.kept()] == [whole, whole, text, HANDBOOK]


def test_a_resent_message_is_stored_once(practice):
    last = practice.grow(20)
    assert Endpoint.objects.get().size < 2 * len(json.dumps(last))


def test_polling_answers_204_until_something_happens(practice):
    def status():
        return practice.client.get(f"{practice.path}/calls", {"seen": seen}).status_code

    seen = practice.state()["version"]
    assert status() == 204
    practice.reply(opening())
    assert status() == 200


def test_clearing_deletes_calls_and_cache_and_spares_other_urls(practice, new_practice):
    other = new_practice()
    other.reply(opening())
    body = practice.grow(2)
    assert practice.client.delete(f"{practice.path}/calls").status_code == 204
    assert (Call.objects.count(), practice.state()["draft"]) == (1, None)
    assert practice.reply(body)["usage"]["cache_read_input_tokens"] == 0
    assert [request["body"] for request in practice.kept()] == [body]


def test_an_expired_url_answers_404_and_is_purged(practice, new_practice, monkeypatch):
    practice.reply(opening())
    later = timezone.now() + limits.LIFETIME
    monkeypatch.setattr(timezone, "now", lambda: later)
    new_practice().reply(opening())
    assert practice.post(opening()).status_code == practice.client.get(f"{practice.path}/calls").status_code == 404
    store.purge()
    assert (Endpoint.objects.count(), Call.objects.count()) == (1, 1)


def test_a_server_that_nobody_visits_still_purges(tmp_path):
    def query(statement):
        with closing(sqlite3.connect(tmp_path / "data" / "midturn.sqlite3")) as database, database:
            return database.execute(statement).fetchall()

    with running_server(tmp_path) as server:
        base_url = json.load(open_url(f"{server.url}/api/practice", b""))["base_url"]
        open_url(f"{base_url}/v1/messages", json.dumps(opening()).encode()).close()
    assert query("SELECT count(*) FROM practice_call") == [(1,)]
    query("UPDATE practice_endpoint SET expires_at = '2020-01-01'")
    with running_server(tmp_path):
        deadline = time.monotonic() + 20
        while query("SELECT id FROM practice_call") and time.monotonic() < deadline:
            time.sleep(0.1)
        assert query("SELECT id FROM practice_call") == []


@pytest.mark.django_db(transaction=True)
def test_clearing_does_not_wait_for_a_reader_and_the_next_sweep_empties_the_journal(practice):
    if connection.vendor != "sqlite":
        pytest.skip("Only SQLite has this journal")
    name, patience = connection.settings_dict["NAME"], []

    def note_patience(execute, statement, *details):
        if "wal_checkpoint" in statement:
            patience.append(connection.connection.execute("PRAGMA busy_timeout").fetchone()[0])
        return execute(statement, *details)

    practice.reply(opening(system="kept-marker"))
    with closing(sqlite3.connect(name)) as reader:
        reader.executescript("BEGIN; SELECT * FROM practice_call")
        with connection.execute_wrapper(note_patience):
            store.clear(Endpoint.objects.get().pk)
        assert b"kept-marker" in Path(f"{name}-wal").read_bytes()
    assert patience == [100]
    assert connection.connection.execute("PRAGMA busy_timeout").fetchone() == (20_000,)
    store.purge()
    assert b"kept-marker" not in Path(f"{name}-wal").read_bytes()


@pytest.mark.django_db(transaction=True)
def test_a_backup_leaves_the_calls_out(practice, tmp_path):
    if connection.vendor != "sqlite":
        pytest.skip("PostgreSQL is backed up with its own tools")
    practice.reply(opening(system="kept-marker"))
    assert b"kept-marker" not in back_up(tmp_path / "copy.sqlite3").read_bytes()
    assert len(practice.kept()) == 1


@pytest.mark.parametrize(("method", "rest"), [("get", "calls"), ("delete", "calls"), ("post", "v1/messages")])
def test_someone_without_the_url_gets_nothing(practice, method, rest):
    practice.reply(opening())
    response = getattr(practice.client, method)(f"{practice.path}x/{rest}")
    assert (response.status_code, response.json()["error"]["type"]) == (404, "not_found_error")
    assert len(practice.kept()) == 1


@pytest.mark.parametrize(
    "text", ["", "{", "[]", "7", '{"max_tokens": NaN}', '{"a": 1e999}', "[" * 100_000, b"\xff", '{"betas": []}']
)
def test_a_body_that_is_no_request_gets_a_400_and_is_not_kept(practice, text):
    assert practice.refusal(text)["type"] == "invalid_request_error"
    assert practice.state()["count"] == 0


def test_other_methods_paths_and_options_are_refused_by_name(practice):
    assert practice.client.get("/api/practice")["Allow"] == practice.client.get(f"{practice.path}/v1/messages")["Allow"]
    assert "POST /v1/messages" in practice.client.get(f"{practice.path}/v1/models").json()["error"]["message"]
    assert "vertex" in practice.client.post("/api/practice?platform=moon").json()["error"]["message"]


def test_the_base_url_is_the_public_one(settings):
    settings.PUBLIC_URL = "http://learn.example.com"
    response = Client(SERVER_NAME="127.0.0.1").post("/api/practice")
    assert response.json()["base_url"].startswith("http://learn.example.com/api/practice/")


def test_an_oversize_request_gets_a_413(practice, settings):
    settings.PASTE_LIMIT = 2 * limits.MEGABYTE
    response = practice.post(opening(system="x" * limits.MEGABYTE))
    assert (response.status_code, response.json()["error"]["type"]) == (413, "request_too_large")


def test_a_url_full_of_text_refuses_more_and_what_it_holds_fits_a_paste(practice, settings):
    settings.PASTE_LIMIT = 40_000
    statuses = [practice.post(opening(system=letter * 9000)).status_code for letter in "abcd"]
    assert statuses == [200, 200, 200, 429]
    assert len(practice.state()["draft"]) < settings.PASTE_LIMIT


def test_a_url_full_of_calls_says_so_until_it_is_cleared(practice, monkeypatch):
    monkeypatch.setattr(limits, "MOST_CALLS", 2)
    response = practice.post(practice.grow(2))
    assert (response.status_code, response["x-should-retry"]) == (429, "false")
    practice.client.delete(f"{practice.path}/calls")
    practice.reply(opening())


@pytest.mark.usefixtures("still_clock")
def test_the_rate_is_limited_for_each_url(practice, new_practice, monkeypatch):
    monkeypatch.setattr(limits, "CALL_RATE", dataclasses.replace(limits.CALL_RATE, limit=2))
    response = practice.post(practice.grow(2))
    assert (response.status_code, response.json()["error"]["type"]) == (429, "rate_limit_error")
    assert 0 < int(response["retry-after"]) <= 60
    new_practice().reply(opening())


@pytest.mark.usefixtures("still_clock")
def test_making_urls_is_limited_by_address_and_in_all(monkeypatch):
    def status(address):
        return Client(SERVER_NAME="127.0.0.1", REMOTE_ADDR=address).post("/api/practice").status_code

    assert limits.NEW_URLS.limit >= 10 * 1000
    assert limits.NEW_URLS.window <= timedelta(days=1)
    monkeypatch.setattr(limits, "NEW_URLS", dataclasses.replace(limits.NEW_URLS, limit=1))
    monkeypatch.setattr(limits, "MOST_URLS", 2)
    assert [status(f"192.0.2.{number}") for number in (1, 1, 2, 3)] == [200, 429, 200, 429]


def test_past_the_servers_total_the_largest_url_loses_its_calls(practice, new_practice, monkeypatch):
    monkeypatch.setattr(limits, "MOST_BYTES", 22_000)
    hog = new_practice()
    hog.reply(opening(system="x" * 20_000))
    practice.reply(opening())
    assert (hog.state()["count"], practice.state()["count"]) == (0, 1)


def test_the_kept_calls_can_be_checked_as_a_log(practice):
    body = practice.grow(1)
    practice.refusal(body | {"system": "Changed."})
    report = check(read(json.dumps(practice.state())))
    assert [(each.verdict, each.recorded.status) for each in report.requests] == [("accepted", 200), ("rejected", 400)]
