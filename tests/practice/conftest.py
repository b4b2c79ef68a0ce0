import json
from urllib.parse import urlsplit

import anthropic
import pytest
from django.test import Client

from tests.practice.agents import continued, opening
from tests.server import open_url, running_server
from tutorial.builder.draft import Draft


class Practice:
    """A practice URL, called through Django's client."""

    def __init__(self, query=""):
        self.client = Client(SERVER_NAME="127.0.0.1", enforce_csrf_checks=True)
        self.path = urlsplit(self.client.post(f"/api/practice{query}").json()["base_url"]).path

    def post(self, body, *betas, to="messages", **headers):
        headers = {"anthropic-version": "2026-10-21", "anthropic-beta": ",".join(betas), **headers}
        text = body if isinstance(body, str | bytes) else json.dumps(body)
        return self.client.post(f"{self.path}/v1/{to}", text, "application/json", headers=headers)

    def reply(self, body, *betas):
        response = self.post(body, *betas)
        assert response.status_code == 200, response.json()
        return response.json()

    def refusal(self, body, *betas):
        response = self.post(body, *betas)
        assert response.status_code == 400
        return response.json()["error"]

    def grow(self, calls, body=None, *betas):
        """The request that follows this many answered calls."""
        body = body or opening()
        for _ in range(calls):
            body = continued(body, self.reply(body, *betas)["content"])
        return body

    def state(self):
        return self.client.get(f"{self.path}/calls").json()

    def kept(self):
        return Draft.unpack(self.state()["draft"]).requests


@pytest.fixture
def new_practice(db):
    return Practice


@pytest.fixture
def practice(new_practice):
    return new_practice()


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    with running_server(tmp_path_factory.mktemp("practice"), "--workers", "2") as running:
        yield running


@pytest.fixture
def practice_url(server, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with open_url(f"{server.url}/api/practice", b"") as response:
        return json.load(response)["base_url"]


@pytest.fixture
def sdk(practice_url):
    # A new connection for each call, so that both server processes answer.
    with anthropic.Anthropic(
        base_url=practice_url, api_key="practice", default_headers={"Connection": "close"}
    ) as client:
        yield client
