import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.labs.support import LABS, each_language, needs_node
from tests.practice.conftest import practice_url, server  # noqa: F401
from tutorial.labs.download import files

# ruff: noqa: F811
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith(("ANTHROPIC", "DJANGO"))} | {
    "PYTHONPATH": str(Path(__file__).parents[2]),
    "no_proxy": "127.0.0.1",
}
CASES = [("hold-notices", "solution"), ("survive-restarts", "solution"), ("forward-requests", "solution")]
each_case = pytest.mark.parametrize(("name", "version"), [*CASES, ("hold-notices", "starter")])


def download(folder, name, language, version):
    lab = LABS[name]
    for file, text in files(lab.suite, language, getattr(lab, version)[language]).items():
        (folder / file).write_text(text, encoding="utf-8")


def command(folder, *words):
    return subprocess.run(words, cwd=folder, env=ENVIRONMENT, capture_output=True, text=True, timeout=300)


def assert_agent_ran(run, version):
    if version == "starter":
        assert run.returncode == 1
        assert "The call failed. 400 messages." in run.stderr  # it has two faults, and the API names one
    else:
        assert run.returncode == 0, run.stderr
        first, *later = map(int, re.findall(r"(\d+) tokens read", run.stdout))
        assert 0 == first < min(later)
        assert "end_turn" in run.stdout


@each_language
@each_case
def test_the_downloaded_test_passes_only_right_code(tmp_path, language, name, version):
    download(tmp_path, name, language, version)
    run = command(tmp_path, sys.executable, "-m", "pytest", "-q", "--disable-plugin-autoload")
    assert ("1 passed" if version == "solution" else "shortest list of events") in run.stdout


@each_case
def test_the_python_agent_runs_the_code_with_the_sdk(tmp_path, practice_url, name, version):
    download(tmp_path, name, "python", version)
    assert_agent_ran(command(tmp_path, sys.executable, "agent.py", practice_url), version)


def test_the_python_agent_asks_for_a_practice_url(tmp_path, server):
    download(tmp_path, "hold-notices", "python", "solution")
    assert "practice base URL" in command(tmp_path, sys.executable, "agent.py", server.url).stderr


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("agent")
    download(folder, "hold-notices", "typescript", "solution")
    options = ("--prefer-offline", "--ignore-scripts", "--no-audit", "--no-fund", "--fetch-retries=0")
    if not shutil.which("npm") or command(folder, "npm", "install", *options).returncode:
        pytest.skip(f"npm could not install {json.loads((folder / 'package.json').read_text())['dependencies']}")
    return folder


@needs_node
@each_case
def test_the_typescript_agent_runs_the_code_with_the_sdk(installed, practice_url, name, version):
    download(installed, name, "typescript", version)
    assert_agent_ran(command(installed, "npm", "start", practice_url), version)


@needs_node
def test_the_typescript_agent_asks_for_a_practice_url(installed, server):
    assert "practice base URL" in command(installed, "npm", "start", server.url).stderr
