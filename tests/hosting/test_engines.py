"""A lesson, the sandbox and a vote in Firefox and in WebKit, against a real server."""

import json

import pytest

from tests.cli.samples import MISPLACED, NOTICE
from tests.hosting import engines
from tests.learning.support import find_part, tokens_for
from tests.programs import eventually
from tests.server import running_server
from tests.visitor import QUESTION, Presenter
from tutorial.course import load_course


@pytest.fixture(scope="module")
def server(engine, tmp_path_factory):
    """One for each engine, since only one visitor can become its first host."""
    with running_server(tmp_path_factory.mktemp("engines")) as running:
        yield running


@pytest.fixture(scope="module", params=["firefox", "webkit"])
def engine(request, tmp_path_factory):
    with getattr(engines, request.param)(tmp_path_factory.mktemp(request.param)) as opened:
        yield opened


def test_a_lesson_marks_an_answer_in_place_and_remembers_it(engine, server):
    engine.goto(server.url + find_part("check")[0].url)
    item, seed = (
        engine.run(f"return document.querySelector('.part-check [name={name}]').value") for name in ("item", "seed")
    )
    engine.run("window.isSamePage = true")
    for token in tokens_for(load_course().items[item], int(seed), right=True):
        engine.click(f".part-check label:has([value='{token}'])")
    engine.click(".part-check .question-foot button")
    engine.wait_for(".part-check [data-correct=true]")
    assert engine.run("return window.isSamePage")
    engine.goto(engine.run("return location.href"))
    engine.wait_for(".part-check [data-correct=true]")


def test_the_sandbox_reads_a_request_repairs_it_and_keeps_the_draft(engine, server):
    verdict = "#bench-root.is-ready:not(.is-checking) #bench-verdicts [data-verdict=request][data-state={}]".format
    engine.goto(f"{server.url}/en/sandbox/")
    engine.wait_for("#bench-root.is-ready:not(.is-checking)")
    engine.type("#paste-text", json.dumps(MISPLACED))
    engine.click(".paste-submit")
    engine.wait_for("#paste-status [data-when=one]")  # the example that the sandbox opens on is rejected too
    engine.wait_for(verdict("rejected"))
    engine.click("#repairs [data-repair]")
    engine.wait_for(verdict("accepted"))
    engine.goto(f"{server.url}/en/sandbox/")
    engine.wait_for(verdict("accepted"))
    engine.click("[data-tab=json]")
    editor = "return document.querySelector('#bench-json > *').shadowRoot?.textContent ?? ''"
    eventually(lambda: NOTICE["content"] in engine.run(editor))


def test_a_phone_joins_votes_and_follows_the_presenter(engine, server):
    presenter = Presenter(server.url)
    engine.goto(presenter.open_room(server))
    engine.type("#nickname", "Sam")
    engine.click("button", "Join the room")
    engine.click("label.option")
    engine.click("button", "Send my answer")
    engine.wait_for(".notice", "Your answer is saved.")
    assert presenter.count_answers() == 1
    presenter.move(QUESTION, "3.vote1")
    engine.wait_for("[data-moment^='3.vote1 ']")
