import pytest
from django.db import OperationalError, connection
from django.test import Client

from tutorial.site.logs import DiscreetFormatter

HTMX = {"HX-Request": "true"}


def test_a_missing_page_answers_in_the_language_of_its_address(client):
    response = client.get("/it/nowhere/")
    assert response.status_code == 404
    assert "A questo indirizzo non c’è nulla" in response.text
    assert 'href="/en/nowhere/"' in response.text


def test_an_error_in_an_htmx_request_goes_to_the_alert_and_leaves_the_page(client):
    response = client.get("/en/nowhere/", headers=HTMX)
    assert response["HX-Retarget"] == "#page-alert"
    assert "<html" not in response.text


def test_a_form_without_its_token_says_to_reload():
    response = Client(enforce_csrf_checks=True).post("/en/lessons/")
    assert response.status_code == 403
    assert "Reload it" in response.text


def test_an_oversize_form_is_refused_with_the_limit_and_the_command(client, settings):
    settings.PASTE_LIMIT = 1024 * 1024
    response = client.post("/en/sandbox/", {"draft": "x" * settings.PASTE_LIMIT})
    assert response.status_code == 413
    assert "up to 1 MB" in response.text
    assert "midturn check" in response.text


@pytest.mark.django_db
def test_the_health_check_follows_the_database(client):
    def fail(*query):
        raise OperationalError("disk I/O error")

    with connection.execute_wrapper(fail):
        assert client.get("/healthz").status_code == 503
    assert client.get("/healthz").status_code == 200


@pytest.mark.django_db
@pytest.mark.parametrize("page", ["pulse/", ""])
@pytest.mark.parametrize("language", ["en", "it"])
def test_an_outage_is_logged_without_the_key_of_a_room(client, caplog, language, page):
    def fail(*query):
        raise OperationalError("disk I/O error")

    key = "7f" * 16
    with connection.execute_wrapper(fail):
        assert client.get(f"/{language}/room/{key}/{page}").status_code == 503
    log = "\n".join(map(DiscreetFormatter().format, caplog.records))
    assert f"/room/<room:key>/{page}" in log
    assert key not in log


def test_the_policy_allows_no_inline_or_evaluated_script(client):
    policy = client.get("/en/nowhere/")["Content-Security-Policy"].split("; ")
    assert "script-src 'self'" in policy
