"""Every recipe of the built-in lessons, run with its real framework against a server's practice endpoint."""

import json
import re

import pytest

from tests.recipes.running import FRAMEWORKS, require_frameworks, run_recipes
from tests.server import open_url, running_server
from tutorial.course import Scenario, load_course
from tutorial.course.conditions import parse_condition
from tutorial.formats import read

RECIPES = [recipe for lesson in load_course().lessons for recipe in lesson.recipes]
each_file = pytest.mark.parametrize("whole", [each for each in RECIPES if not each.claim], ids=lambda each: each.id)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    require_frameworks()
    with running_server(tmp_path_factory.mktemp("recipes")) as running:
        yield running


def new_practice_url(server):
    with open_url(f"{server.url}/api/practice", b"") as response:
        return json.load(response)["base_url"]


def worst(states, *order):
    return min(states, key=order.index)


def disproofs(claim, url, error):
    with open_url(f"{url}/calls") as response:
        run = Scenario(tuple(read(response.read().decode())))
    reports = run.report.requests
    if claim.states:
        states = {
            "request": run.result.verdict,
            "cache": worst([each.cache_state for each in reports[1:]], "lost", "off", "cold", "kept"),
            "thinking": worst([each.thinking_state for each in reports], "invalid", "unknown", "valid", "none"),
        }
        if states != claim.states:
            yield f"it gets {states}"
    refused = [number for number, call in enumerate(run.requests[:-1], 1) if call["status"] != 200]
    if refused != ([claim.retried] if claim.retried else []):
        yield f"requests {refused} are refused before the last"
    if claim.raises not in error or bool(error) != bool(claim.raises or claim.request == "rejected"):
        yield f"it raises {error or 'nothing'}"
    yield from (f"`{source}` does not hold" for source in claim.also if not parse_condition(source).holds(run))


@each_file
def test_each_recipe_gets_the_verdicts_that_its_page_claims(whole, server, tmp_path):
    claims = {each.name: each.claim for each in RECIPES if each.file == whole.file and each.claim}
    urls = {name: new_practice_url(server) for name in claims}
    errors = run_recipes(whole.file, urls, tmp_path)
    assert [f"{name}: {why}" for name in claims for why in disproofs(claims[name], urls[name], errors[name])] == []


@each_file
def test_the_versions_on_the_page_are_those_that_are_installed(whole):
    pins = {line.split()[0] for line in (FRAMEWORKS / "requirements.txt").read_text().splitlines()}
    packages = json.loads((FRAMEWORKS / "package.json").read_text())["dependencies"]
    assert set(whole.tested) <= pins | {f"{name}@{version}" for name, version in packages.items()}


@each_file
def test_every_recipe_of_a_file_has_a_claim(whole):
    functions = re.findall(r"^(?:def|async function) (\w+)\(\)", whole.file.read_text(), re.MULTILINE)
    assert set(functions) == {each.name for each in RECIPES if each.file == whole.file and each.claim}
